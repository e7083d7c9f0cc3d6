package ask

import (
	"context"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/script"
)

// The notes in this file warn about a command that is valid, but may not be about the game that the user has in mind.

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

// EditedNotes warns if the game was named by the path of a script, and that script differs from the copy stored in this
// file.
func (f *File) EditedNotes(ctx context.Context, typed string) []hint.Note {
	if !script.IsPath(typed) {
		return nil
	}
	name, _ := f.GameName(ctx, typed) // An error is ignored here, because the question itself reports it.
	stored, has := f.carriedScript(ctx, name)
	source, err := script.ReadSource(typed)
	if !has || err != nil || source == stored.Source {
		return nil
	}
	const text = "Note: %s is not the script that %s was built from. The answer is for the script stored in the file."
	return []hint.Note{hint.Notef(text, typed, f.Path)}
}

// IgnoredFileNotes is for a solve command that was given this file but no --game. If the file does not have Nim, the
// note warns that solve still plays Nim, and not the file's game.
func (f *File) IgnoredFileNotes(ctx context.Context) []hint.Note {
	games := f.backend(ctx).Games(ctx)
	if len(games) == 0 || slices.Contains(games, engine.Nim().String()) {
		return nil
	}
	const text = "Note: this answer is for nim, because solve takes its game from --game and not from a file. " +
		"To ask %s about %s, use nimpass query value."
	return []hint.Note{hint.Notef(text, f.Path, games[0])}
}
