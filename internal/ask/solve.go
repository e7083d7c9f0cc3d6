package ask

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/internal/output"
	"nimpass/queries"
	"nimpass/schema"
)

// Solve gives the value, the outcome and a winning turn of a board under plain and
// under each rule. With everyTurn it gives the turns under each rule instead.
func Solve(ctx context.Context, board engine.Board, names []string, everyTurn bool, progress engine.Progress) (output.Rows, []hint.Note, error) {
	a, err := board.Analyse(ctx, names, machine.FreeMemory()/2, progress)
	if errors.Is(err, engine.ErrTooLarge) {
		err = hint.With(err, hint.Advice("smaller or fewer heaps; only a game with few classes takes any board"))
	}
	if err != nil {
		return output.Rows{}, nil, err
	}
	if everyTurn {
		return turnRows(a, names)
	}
	var rows [][]output.Cell
	for i, name := range append([]string{engine.Plain}, names...) {
		if i > 0 && name == engine.Plain {
			continue
		}
		rule, _ := engine.ParseRule(name)
		var winning output.Cell
		if turn, found := a.WinningTurn(rule); found && turn.Pass {
			winning = output.Text("pass")
		} else if found {
			winning = output.Text(turn.To.String())
		}
		value, outcome := worth(rule, a.Value(rule))
		rows = append(rows, []output.Cell{output.Text(name), value, outcome, winning})
	}
	return output.List([]string{"rule", "value", "outcome", "winning_turn"}, rows), nil, nil
}

func worth(rule engine.Rule, mex int) (value, outcome output.Cell) {
	if rule.HasValues {
		value = output.Number(mex)
	}
	if mex == 0 {
		return value, output.Text("loss")
	}
	return value, output.Text("win")
}

var turnColumns = []string{"kind", "to_heaps", "to_rule", "to_value", "to_outcome", "heaps", "rule"}

// turnRows has the columns of the query options. With several rules, a last one tells them apart.
func turnRows(a *engine.Analysis, names []string) (output.Rows, []hint.Note, error) {
	columns := turnColumns[:6+min(1, len(names)-1)]
	from := output.Text(a.Board().String())
	var rows [][]output.Cell
	for _, name := range names {
		rule, _ := engine.ParseRule(name)
		turns, err := a.Turns(rule)
		if err != nil {
			return output.Rows{}, nil, hint.With(err, hint.Advice("the same without --options"))
		}
		for _, turn := range turns {
			kind := "move"
			if turn.Pass {
				kind = "pass"
			}
			value, outcome := worth(turn.Rule, turn.Value)
			row := []output.Cell{output.Text(kind), output.Text(turn.To.String()), output.Text(turn.Rule.Name), value, outcome, from, output.Text(name)}
			rows = append(rows, row[:len(columns)])
		}
	}
	if rows == nil {
		return output.List(columns, nil), []hint.Note{hint.Notef("No legal turn: the player to move has lost.")}, nil
	}
	return output.List(columns, rows).Long(), nil, nil
}

// solveCommand returns the solve that answers a question about one position, if
// that would be accepted. The question may be nil.
func (q *Question) solveCommand(ctx context.Context, like schema.Spec) hint.Command {
	game, err := engine.ParseGame(like.Game)
	if q == nil || err != nil || !slices.Contains([]string{"value", "options", "winning-moves"}, q.Name) {
		return nil
	}
	command, rules := hint.Command{"nimpass", "solve", q.values["heaps"]}, like.Rules
	if game != engine.Nim() {
		command = append(command, "--game", like.Game)
	}
	if q.Name != "value" || q.values["rule"] != "" {
		rules = []string{cmp.Or(q.values["rule"], queries.DefaultRule(schema.Meta{Spec: like}))}
	}
	if !slices.Equal(rules, []string{"restrictive"}) {
		command = append(command, "--rules", strings.Join(rules, ","))
	}
	if q.Name != "value" {
		command = append(command, "--options")
	}

	// A solve that reports progress has been accepted, and need go no further.
	ctx, accept := context.WithCancelCause(ctx)
	defer accept(nil)
	accepted := errors.New("accepted")
	a, err := engine.Board{{Game: game, Heaps: q.position("heaps")}}.Analyse(ctx, rules, machine.FreeMemory()/2, func(string, int64, int64) { accept(accepted) })
	if err == nil && q.Name != "value" {
		rule, _ := engine.ParseRule(rules[0])
		_, err = a.Turns(rule)
	}
	if err != nil && !errors.Is(context.Cause(ctx), accepted) {
		return nil
	}
	return command.With(q.Flags...)
}
