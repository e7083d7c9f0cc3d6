// Package ask is the one way from a question to its answer. It takes text as it
// was typed, and returns rows with the notes that say how far they hold. The
// command line, the prompt and the browser only present those.
package ask

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/schema"
)

// DefaultPath is the file that is meant when none is named.
const DefaultPath = "nimpass.db"

// guardedBytes is the longest text or blob in a guarded file's SQL.
const guardedBytes = 1 << 20

// A File is the file at a path. It is opened by the first question.
type File struct {
	Path string
	// Guarded keeps the user's own SQL from other files and from huge values.
	Guarded bool
	open    *schema.File
}

// Show takes the rows of an answer. It need not read them all.
type Show func(output.Rows) error

// Open returns the open file, or says why there is none and what to try.
func (f *File) Open(ctx context.Context) (*schema.File, error) {
	if f.open != nil {
		return f.open, nil
	}
	open, err := schema.OpenFile(ctx, f.Path)
	if err != nil {
		return nil, f.cannotOpen(err)
	}
	f.open = open
	if f.Guarded {
		err = open.LimitValues(guardedBytes)
	}
	return open, err
}

// Dataset is Open for something that only a dataset can do. A hint repeats it with the command again.
func (f *File) Dataset(ctx context.Context, what string, again hint.Command) (*schema.Dataset, error) {
	open, err := f.Open(ctx)
	if err == nil {
		if m, ok := open.About.(schema.Meta); ok {
			return &schema.Dataset{File: open, Meta: m, Added: open.Added}, nil
		}
		err = wrongKind{what, open.About}
	}
	return nil, f.remedy(ctx, err, wish{again: again, datasets: func(like schema.Spec) ([]schema.Spec, error) { return []schema.Spec{like}, nil }})
}

// Close releases the file, if it was opened.
func (f *File) Close() error {
	if f.open == nil {
		return nil
	}
	return f.open.Close()
}

// errNoFile marks a file that does not exist.
var errNoFile = errors.New("the file does not exist")

// wrongKind is the error of asking one kind of file for what only the other has.
type wrongKind struct {
	what string
	has  schema.Description
}

func (e wrongKind) Error() string {
	if _, ok := e.has.(schema.Atlas); ok {
		return e.what + " needs a dataset, and the file is an atlas"
	}
	return e.what + " needs an atlas, and the file is a dataset"
}

var otherFile = hint.Advice("name another file with -d")

func (f *File) cannotOpen(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return hint.With(fmt.Errorf("there is no dataset or atlas at %s: %w", f.Path, errNoFile), offer(f.Path, nil, DefaultSpec()), otherFile)
	case hint.Of(err) != nil, errors.Is(err, context.Canceled):
		return err
	}
	return hint.With(err, hint.Advice("check the name after -d, or get the file again"))
}

// On returns the command as it is typed for the file at path.
func On(path string, command hint.Command) hint.Command {
	if path == DefaultPath {
		return command
	}
	return command.With("-d", path)
}

// Info lists what the file says about itself, and the command that remakes it.
func (f *File) Info(ctx context.Context) (output.Rows, error) {
	open, err := f.Open(ctx)
	if err != nil {
		return output.Rows{}, err
	}
	entries := open.About.Entries()
	entries["command"] = open.About.Command()
	if m, ok := open.About.(schema.Meta); ok {
		entries["stored_rules"], entries["bounds"] = strings.Join(m.RuleNames(), ","), m.Bounds()
	}
	var rows [][]output.Cell
	for key := range strings.FieldsSeq(`game games octals subtractions rules stored_rules bounds heaps max_heap max_counters max_value
		max_classes effort positions moves moves_as charts solved format_version tool_version digest command`) {
		if value, ok := entries[key]; ok {
			rows = append(rows, []output.Cell{output.Text(key), output.Text(value)})
		}
	}
	return output.List([]string{"key", "value"}, rows), nil
}
