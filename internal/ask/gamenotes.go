package ask

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/script"
)

// This file looks for signs that a command is not about the game that the user has in mind.

// OrderNotes warns that a list of heaps typed for a scripted game has been sorted, so that 3,1 is read as 1+3. The
// script's author may have meant the order to matter.
func OrderNotes(game engine.Game, typed string) []hint.Note {
	board, err := input.Position(typed)
	_, isScript := engine.DefinitionOf(game)
	if !isScript || engine.HasStates(game) || err != nil || !input.LosesOrder(typed) {
		return nil
	}
	const text = "Note: heaps have no order, so %s is read as %s. " +
		"Where the order matters, define options in the script."
	return []hint.Note{hint.Notef(text, strings.TrimSpace(typed), board)}
}

// checkScriptIsStored returns an error if the game was typed as the path of a script, and this file was made from a
// script of the same name that has other code. The command again is the request, without its -d flag.
func (f *File) checkScriptIsStored(ctx context.Context, typed string, again hint.Command) error {
	if !script.IsPath(typed) || f.InBrowser { // In the browser, a path is only a name, and no script is read.
		return nil
	}
	name, _ := f.GameName(ctx, typed) // The caller reports an error.
	stored, has := f.carriedScript(ctx, name)
	source, err := script.ReadSource(typed)
	switch {
	case !has || errors.Is(err, fs.ErrNotExist): // Whoever receives a file has only the name of its script.
		return nil
	case err != nil || script.Code(source) == script.Code(stored.Source):
		return err
	}
	if at := slices.Index(again, typed); at >= 0 {
		again = slices.Concat(again[:at], []string{name}, again[at+1:])
	}
	remake := f.withScriptSource(ctx, f.backend(ctx).remakeHint(ctx), typed)
	if remake.Commands != nil {
		remake.Commands = append(remake.Commands, WithFileFlag(f.unusedPath(), again))
		remake.Remark = "That answers for " + typed + " as it is now."
	}
	return hint.With(fmt.Errorf("%s is not the script that %s was made from", typed, f.Path), remake, hint.Hint{
		Commands: []hint.Command{WithFileFlag(f.Path, again)}, Remark: "That answers for the script that is stored in the file.",
	})
}
