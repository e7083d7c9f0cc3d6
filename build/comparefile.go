package build

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"nimpass/engine"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

// errWrongSetup ends a comparison early, after a setup table (see [tableRows]) was found to be wrong.
var errWrongSetup = errors.New("the file's tables of rules or bounds do not match its description")

// compareAll compares every table of the file with c, and adds the differences to the report. It returns the number of
// rows in the longest table.
func (r *Report) compareAll(ctx context.Context, f *schema.File, c contents,
	progress engine.Progress) (longest int64, err error) {
	wrongSetup, unreadable := false, r.compareExtras(f)
	var reworded []string
	_, err = c.produce(ctx, progress, func(t tableRows) error {
		if unreadable[t.name] {
			return nil
		}
		if wrongSetup && !t.setup {
			return errWrongSetup // every row would differ
		}
		found, err := compare(ctx, f, t)
		longest, wrongSetup = max(longest, found.seen), wrongSetup || t.setup && len(found.faults) > 0
		r.Faults = append(r.Faults, found.faults...)
		if err != nil || !found.textDiffers {
			return err
		}
		code, err := codeInTable(ctx, f, t.name)
		r.Faults, reworded = append(r.Faults, faultsOfCode(f.About.Kind(), code...)...), append(reworded, t.name)
		return err
	})
	if reworded != nil {
		const note = "this release would write other text in %s, as is usual for a file of another release. " +
			"The code there was checked, and the prose was not"
		tables := "the table "
		if len(reworded) > 1 {
			tables = "the tables "
		}
		r.Notes = append(r.Notes, fmt.Sprintf(note, tables+words.List(reworded, "and")))
	}
	if errors.Is(err, errWrongSetup) {
		return longest, nil
	}
	return longest, r.add(asFault(err))
}

// compareExtras checks the definitions of the file's extras (see [queries.Extras]). The returned map is true for the
// name of each extra that is absent, or differs from this release's. The rows of those extras must not be read.
func (r *Report) compareExtras(f *schema.File) (unreadable map[string]bool) {
	about := f.About
	if meta, isOld := asReadByRelease1(about); isOld {
		about = meta // Which views a dataset has depends on its default rule.
	}
	want, _ := queries.Extras(about) // This already succeeded when the file was opened.
	unreadable = make(map[string]bool)
	for _, object := range want {
		unreadable[object.Name] = !slices.ContainsFunc(f.Extras, object.Same)
	}
	for _, object := range f.Extras {
		_, belongs := unreadable[object.Name]
		switch {
		case slices.ContainsFunc(want, object.Same):
		case object.Type == "index": // An index changes no answer.
			r.Notes = append(r.Notes, notChecked("index "+object.Name))
		case !belongs || faultsOfCode(f.About.Kind(), codeOfExtra(f.About, object)) != nil:
			const fault = "the %s %s is not as any release of nimpass up to this one makes it. " +
				"If it is your own, give it another name"
			r.Faults = append(r.Faults, fmt.Sprintf(fault, object.Type, object.Name))
		}
	}
	return unreadable
}

// notChecked returns the note on something that a user has added to the file, such as "table notes".
func notChecked(addition string) string {
	return "the " + addition + " is not part of the format, and was not checked"
}
