package ask

import (
	"context"
	"slices"
	"sync"

	"nimpass/engine"
	"nimpass/internal/reach"
)

// completePartialView adds to a view what follows from a partial file, although that file lists no turns.
func (d dataset) completePartialView(ctx context.Context, v *View) {
	game, playable := d.file.Game(ctx, "")
	// A partial file stores every position up to some value. So if this position has no row, its value is higher, and it
	// is a win. If it has a row, v already has the value and addValue does nothing.
	if d.file.Decides(ctx, v.Subject, v.At) || v.Rule.Name == d.about.DefaultRule() && d.isSeed(ctx, v.State) {
		v.addValue(Worth{v.Rule, engine.UnknownWin})
	}
	own, known := v.Under(v.Rule)
	if !known {
		return
	}
	canMove := sync.OnceValue(func() bool { return hasMove(game, v) }) // This may run the game's script.
	// Where no move is left, a legal pass would win. So a loss that has no move has no legal turn at all.
	v.isOver = own.Mex == 0 && (v.At == "0" || playable && !canMove())
	switch v.Rule.PassLegal {
	case engine.WhereMayPass:
		var rows []struct{ Legal bool }
		// Without a row, or after a failed read, the legality of the pass stays unknown.
		_ = d.file.scan(ctx, &rows, `SELECT may_pass AS legal FROM positions WHERE heaps = ?`, v.At)
		if rows != nil {
			v.Pass = legalIf(rows[0].Legal)
		}
	case engine.WhileMove:
		if playable {
			v.Pass = legalIf(canMove())
		}
	}
}

// isSeed reports whether the state is certainly one of those from which the dataset's play starts. It cannot be certain
// of a state in the box if only a user's script can say whether that state is legal.
func (d dataset) isSeed(ctx context.Context, state []int) bool {
	switch {
	case state == nil:
		return false
	case !d.about.InBox(state):
		return d.about.IsStart(state)
	}
	game, playable := d.file.Game(ctx, "")
	if definition, _ := engine.DefinitionOf(game); playable && definition.Legal != nil {
		legal, err := definition.Legal([][]int{state})
		return err == nil && legal[0]
	}
	return !d.about.MayHaveIllegalStates()
}

// hasMove reports whether the position has a move in the game, which must be built in or shipped. If the game returns
// an error, hasMove reports true, so that play is never wrongly said to have ended.
func hasMove(game engine.Game, v *View) (found bool) {
	if v.State == nil {
		return v.Heaps.Moves(game, func(engine.Position) { found = true }) != nil || found
	}
	definition, _ := engine.DefinitionOf(game)
	options, err := definition.Options([][]int{v.State})
	return err != nil || slices.ContainsFunc(options[0], func(o engine.Option) bool {
		return o.Step == nil || reach.StepsToEdge(v.State, o.Step) > 0
	})
}
