package schema

import (
	"context"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/script"
	"nimpass/internal/words"
)

// A Script is a row of the scripts table: a game that a file carries as text.
type Script struct {
	Game        string      `db:"game"`
	Defines     engine.Form `db:"defines"`    // the function that gives the moves: leaves, moves or options
	Heaps       int         `db:"most_heaps"` // the most heaps that a board can have, or 0 for no limit
	Description string      `db:"description"`
	Source      string      `db:"source"` // empty for a game that a Go program defined
}

// HasSource reports whether the file has the text of the game. It has none for a game that a Go program defined.
func (s Script) HasSource() bool { return s.Source != "" }

// HasCodeOf reports whether two scripts are the same apart from their comments and layout.
func (s Script) HasCodeOf(other Script) bool {
	return script.Code(s.Source) == script.Code(other.Source)
}

// Constants returns the constants of a user's script. It reads the script's text, and does not run it.
func (s Script) Constants() []script.Constant {
	if !script.IsUserScript(s.Game) {
		return nil
	}
	return script.Constants(s.Source)
}

// ScriptsOf returns the rows of the scripts table for the given games, sorted by name. A built-in game has no row.
func ScriptsOf(games ...engine.Game) (scripts []Script) {
	for _, game := range games {
		if d, ok := engine.DefinitionOf(game); ok {
			scripts = append(scripts, Script{d.Name, engine.FormOf(game), d.Heaps, d.Description, d.Source})
		}
	}
	slices.SortFunc(scripts, func(a, b Script) int { return strings.Compare(a.Game, b.Game) })
	return scripts
}

// ErrScriptNotRun is wrapped by the error of any work that would have to run a script found in a file. nimpass runs
// such a script only when the user asks it to.
var ErrScriptNotRun = script.ErrNotRun

// readScripts reads and validates the scripts table, if the file has it. The table must not be empty, and each script
// must belong to one of games, which are the games that the dataset table names.
func (from source) readScripts(ctx context.Context, games []string) ([]Script, error) {
	if !from.hasScripts {
		return nil, nil
	}
	if err := from.requireCommon("scripts"); err != nil {
		return nil, err
	}
	var scripts []Script
	if err := from.conn.SelectContext(ctx, &scripts, `
		SELECT game, coalesce(defines, '') AS defines, CAST(coalesce(most_heaps, 0) AS INTEGER) AS most_heaps,
			substr(coalesce(description, ''), 1, ?1) AS description, substr(coalesce(source, ''), 1, ?1) AS source
		FROM scripts ORDER BY game LIMIT ?2`, script.SizeLimit+1, script.FamilyLimit); err != nil {
		return nil, err
	}
	for _, s := range scripts {
		_, err := engine.ParseGame(s.Game)
		isBuiltIn := err == nil
		switch {
		case !words.GameName.MatchString(s.Game) || isBuiltIn || !slices.Contains(games, s.Game):
			return nil, changedf("the scripts table names a game %.70q", s.Game)
		case !slices.Contains([]engine.Form{engine.LeavesForm, engine.MovesForm, engine.OptionsForm}, s.Defines),
			s.Heaps < 0, max(len(s.Source), len(s.Description)) > script.SizeLimit:
			return nil, changedf("the scripts table has an invalid row for %s", s.Game)
		}
	}
	if len(scripts) == 0 {
		return nil, changedf("the scripts table is empty")
	}
	return scripts, nil
}
