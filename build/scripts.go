package build

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"nimpass/engine"
	"nimpass/internal/machine"
	"nimpass/internal/script"
	"nimpass/internal/words"
	"nimpass/schema"
)

// scriptTables returns the table scripts, or no table if the file has no scripts.
func scriptTables(scripts []schema.Script) []tableRows {
	if scripts == nil {
		return nil
	}
	rows := func(_ context.Context, emit emitter) error {
		for _, s := range scripts {
			emit(s.Game, string(s.Defines), orNull(int64(s.Heaps)), s.Description, orNull(s.Source))
		}
		return nil
	}
	return []tableRows{
		{name: "scripts", key: 1, setup: true, textColumns: []string{"description", "source"}, rows: rows},
	}
}

// checkScripts checks that the scripts, which are sorted by name, can be stored in one file. Besides the limits on
// their number and size, it makes sure that no game can be mistaken for another: each has a name of its own, and a
// user's script does not have the name of a game that ships with nimpass.
func checkScripts(scripts []schema.Script) error {
	if len(scripts) > script.FamilyLimit {
		return fmt.Errorf("there are %s, and the limit for one file is %s",
			words.Count(len(scripts), "script"), words.Number(script.FamilyLimit))
	}
	for i, s := range scripts {
		source, _ := script.ShippedSource(s.Game)
		name, _ := script.Name(s.Game)
		switch {
		case name != s.Game || !script.IsUserScript(s.Game) && source != s.Source:
			return fmt.Errorf("a game of your own is stored under a name such as script:mine, and not as %s", s.Game)
		case len(s.Source) > script.SizeLimit || len(s.Description) > script.SizeLimit:
			return fmt.Errorf("the script of %s is longer than the limit of %d MiB", s.Game, script.SizeLimit>>20)
		case i > 0 && scripts[i-1].Game == s.Game:
			return fmt.Errorf("two scripts would both be stored as %s", s.Game)
		}
	}
	return nil
}

// loadGame returns a game that the file names. The name of a built-in or shipped game always means nimpass's own
// version of that game, whatever script the file stores under the name. Any other script is run only if the caller of
// the verification allowed that.
func (f checkedFile) loadGame(ctx context.Context, name string) (engine.Game, error) {
	carried := f.About.Carried()
	i := slices.IndexFunc(carried, func(s schema.Script) bool { return s.Game == name })
	if !script.IsUserScript(name) || i < 0 {
		game, err := script.Known(ctx, name)
		if err == nil && (schema.ScriptsOf(game) != nil) != (i >= 0) {
			err = fmt.Errorf("the file lacks the script of %s", name)
		}
		*f.loaded = append(*f.loaded, game)
		if err != nil {
			return nil, asFaultOfDataset(err)
		}
		return game, nil
	}
	switch {
	case carried[i].Source == "":
		return nil, fmt.Errorf("%s was defined by a program, and the file carries no script for it", name)
	case !f.RunScripts:
		return nil, fmt.Errorf("%s comes with the file, and %w", name, schema.ErrScriptNotRun)
	}
	game, err := f.loadScript(ctx, carried[i])
	*f.loaded = append(*f.loaded, game)
	return game, asFault(err)
}

func (f checkedFile) loadScript(ctx context.Context, s schema.Script) (engine.Game, error) {
	if f.asRelease1 {
		return script.LoadAsRelease1(ctx, s.Game, s.Game, s.Source)
	}
	return script.Load(ctx, s.Game, s.Game, s.Source, func(line script.Line) {
		if f.Print != nil {
			f.Print(line.String())
		}
	})
}

// mayBeReread reports whether the check runs a user's script that was read differently when the file was built. The
// releases 1.x gave a script Starlark's meaning where that differs from Python's, and ran scripts that are ambiguous.
func (f checkedFile) mayBeReread() bool {
	isUsers := func(s schema.Script) bool { return script.IsUserScript(s.Game) && s.Source != "" }
	return f.RunScripts && isOfRelease1(f.About) && slices.ContainsFunc(f.About.Carried(), isUsers)
}

// verifyAsRelease1 checks a file again, after a first check has ended with faults or an error. If the file is right
// for the old reading of its scripts, then the new reading is all that the first check has found. Otherwise the faults
// under the old reading are the real ones.
func (f checkedFile) verifyAsRelease1(ctx context.Context, path string, first Report, firstErr error) (Report, error) {
	if machine.Failed(firstErr) {
		return first, firstErr
	}
	f.asRelease1 = true
	second, err := f.verify(ctx, path)
	if err != nil || second.Faults != nil {
		return second, err
	}
	if firstErr != nil { // The game that the script now describes is too large.
		first.Faults = append(first.Faults, firstErr.Error())
	}
	first.Reread = &Reread{Release: releaseOf(f.About), Refusal: cmp.Or(first.stoppedBy, firstErr)}
	return first, nil
}
