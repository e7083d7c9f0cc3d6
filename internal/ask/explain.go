package ask

import (
	"errors"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/limit"
	"nimpass/internal/script"
	"nimpass/internal/states"
	"nimpass/schema"
)

// A wrongFormError is the engine's error for a move that the script's form does not allow. The form is the function
// that the script defines: leaves, moves or options. FormThatFits names a form that would allow the move, if any would.
type wrongFormError interface {
	error
	FormThatFits() (engine.Form, bool)
}

// adviceOnForm has the advice for each form that a wrongFormError can name.
var adviceOnForm = map[engine.Form]string{
	engine.MovesForm: "def moves(board) in place of leaves(heap), if that move is intended. " +
		"The function moves lists the whole boards that a move can leave, " +
		"and may split a heap into any number of heaps. nimpass games moore prints an example",
	engine.OptionsForm: "def options(x, y, …) with a coordinate for each heap, if that move is intended. " +
		"Its moves may merge, shift or add counters, as long as play ends. nimpass games queen prints an example",
}

// Explain turns an error into a note for the user. Errors from the engine and from SQLite carry no hints of their own,
// so Explain adds suitable hints to them.
func (f *File) Explain(err error) hint.Note {
	note := hint.Note{Text: err.Error(), Hints: hint.Of(err)}
	if note.Hints != nil {
		return note
	}
	if e, ok := errors.AsType[*engine.UnknownError](err); ok {
		known := strings.Join(e.Known, ", ") + ", or script:NAME for a script that is stored in a file"
		if e.IsRule {
			known = "plain, permissive, restrictive, nonempty, no_repeat, per_player, own, " +
				"misere or misere_restrictive; " +
				"for N passes, from 2 to 8, permissive_N, restrictive_N, nonempty_N or no_repeat_N"
		}
		return hint.Note{Text: note.Text + hint.Nearest(e.Name, e.Known), Hints: []hint.Hint{{Advice: known}}}
	}
	if _, ok := errors.AsType[*engine.DefinitionError](err); ok {
		note.Hints = []hint.Hint{script.FixAdvice}
	}
	if e, ok := errors.AsType[wrongFormError](err); ok {
		if form, fits := e.FormThatFits(); fits {
			note.Hints = []hint.Hint{{Advice: adviceOnForm[form]}}
		}
	}
	if e, ok := errors.AsType[*states.IllegalError](err); ok {
		note.Hints = []hint.Hint{f.legalHint(e.Game)}
	}
	if errors.Is(err, engine.ErrNoSum) {
		note.Hints = []hint.Hint{hint.Advice("a game in which each move changes one heap, such as a script that " +
			"defines leaves(heap). The commands \"nimpass build\" and \"nimpass solve\" do take this game, if no " +
			"other heaps are added to its board")}
	}
	if errors.Is(err, engine.ErrNoMayPass) {
		note.Hints = []hint.Hint{hint.Advice("a script of your own with def may_pass, " +
			"which takes the same coordinates as options in a game of states, and otherwise the board; " +
			"nimpass games NAME prints a script to start from")}
	}
	if e, ok := errors.AsType[*limit.Error](err); ok && e.Kind == limit.OnMemory {
		note.Hints = []hint.Hint{f.adviceOnMemory()}
	}
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		switch e.Code() & 0xff {
		case sqlite3.SQLITE_NOMEM:
			note.Hints = []hint.Hint{f.adviceOnMemory()}
		case sqlite3.SQLITE_CORRUPT:
			note.Hints = []hint.Hint{hint.Run(WithFileFlag(f.Path, hint.Command{"nimpass", "verify"}))}
		case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
			note.Hints = []hint.Hint{hint.Advice("free some disk space, " +
				"also in the system's temporary folder, where SQLite sorts")}
		}
	}
	return note
}

func (f *File) adviceOnMemory() hint.Hint {
	if f.InBrowser {
		return hint.Advice("a smaller question, such as SQL with a LIMIT or a condition that ends its recursion. " +
			"The requests that run at the same time share the server's memory, " +
			"so the command line may have more for this one")
	}
	return hint.Advice("a smaller task, or more free memory: nimpass uses up to half of what is free")
}

// legalHint returns the hint for a state that a script's function legal has rejected. Where it can, the hint gives the
// command that prints the script.
func (f *File) legalHint(game string) hint.Hint {
	h := hint.Hint{Remark: "The script's function legal rejects this state, so no file of this game has it."}
	isCarried := f.open != nil && slices.ContainsFunc(f.open.About.Carried(), func(s schema.Script) bool {
		return s.Game == game && s.HasSource()
	})
	switch _, isShipped := script.ShippedSource(game); {
	case isShipped:
		h.Commands = []hint.Command{{"nimpass", "games", game}}
	case isCarried:
		h.Commands = []hint.Command{{"nimpass", "games", "-d", f.Path}}
	default:
		return hint.Advice("a state that the script's function legal accepts")
	}
	h.ShowsLegal = isCarried
	return h
}
