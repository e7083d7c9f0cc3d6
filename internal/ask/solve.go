package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/limit"
	"nimpass/internal/machine"
	"nimpass/internal/output"
	"nimpass/internal/words"
)

// Solve solves one position without a file. It returns a row for plain and for each named rule, with the value, the
// outcome and a winning turn.
func Solve(
	ctx context.Context, start Start, names []string, progress engine.Progress,
) (rows output.Rows, notes []hint.Note, err error) {
	err = start.solve(ctx, names, false, progress, func(s solved) error {
		rows, notes = valueRows(s, names)
		return nil
	})
	return rows, notes, err
}

func valueRows(s solved, names []string) (output.Rows, []hint.Note) {
	var rows [][]output.Cell
	var notes []hint.Note
	var wonAlready []string
	for _, rule := range withPlain(names) {
		var winning output.Cell
		if turn, found := s.winningTurn(rule); found && turn.Pass {
			winning = output.Text("pass")
		} else if found {
			winning = output.Text(turn.To)
		} else if s.Value(rule) != 0 && rule.Misere {
			wonAlready = append(wonAlready, rule.Name)
		}
		rows = append(rows, append(Worth{rule, s.Value(rule)}.Cells(), winning))
		if s.Value(rule) == engine.UnknownWin {
			notes = []hint.Note{hint.Notef("A value is blank because %s.\n"+
				"The outcome and the winning turn are exact: they need "+
				"only the board without its largest heap.", s.Lack())}
		}
	}
	if wonAlready != nil {
		notes = append(notes, hint.Notef("Under %s there is no legal turn, so the player to move has won.",
			words.List(wonAlready, "and")))
	}
	return output.List([]string{"rule", "value", "outcome", "winning_turn"}, rows), notes
}

// withRuleAdvice adds a hint to the error that a board is too large. If only some of the named rules make it too large,
// the hint suggests solving under the other rules.
func withRuleAdvice(ctx context.Context, err error, board engine.Board, names []string) error {
	if !errors.Is(err, engine.ErrTooLarge) {
		return err
	}
	within := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, refusal := board.Check(ctx, []string{name}, solveMemory())
		return refusal != nil
	})
	if len(within) == 0 || len(within) == len(names) {
		return withSolveAdvice(err)
	}
	return hint.With(err, hint.Advice("--rules %s, since the board is too large only under the other rules",
		strings.Join(within, ",")))
}

// withSolveAdvice adds general advice to the error that a board is too large. It returns any other error unchanged.
func withSolveAdvice(err error) error {
	if !errors.Is(err, engine.ErrTooLarge) {
		return err
	}
	if large, ok := errors.AsType[*limit.Error](err); ok && large.Kind == limit.OnMemory {
		return hint.With(err, hint.Advice("smaller or fewer heaps, or more free memory: "+
			"nimpass uses up to half of what is free, and at most 2 GiB"))
	}
	return hint.With(err, hint.Advice("smaller or fewer heaps. Very large heaps can be solved only in a game that "+
		"nimpass atlas solves, such as kayles, or in Nim when at most two heaps are large, and not under every rule"))
}

// withPlain returns the rule plain, followed by the named rules without duplicates. The names must be valid.
func withPlain(names []string) (rules []engine.Rule) {
	for _, name := range append([]string{engine.Plain}, names...) {
		if rule, _ := engine.ParseRule(name); !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// SolveTarget finds the one Nim heap that, when added to the board, gives the board the target value. It returns a row
// for plain and for each named rule, and refuses a rule unless the following law holds (docs/sheets.md has the proof).
//
// A board X is worth v exactly when X together with a Nim heap of v is a loss. So X+h is worth v exactly when X+h+v is
// a loss, which is exactly when X+v is worth h. The missing heap is therefore the value of the board together with a
// heap of the target. For example, under restrictive 2+5+10 is worth 6, so 6 is the heap that makes 2+5 worth 10.
func SolveTarget(
	ctx context.Context, board engine.Board, names []string, target int, progress engine.Progress,
) (output.Rows, error) {
	for _, rule := range withPlain(names) {
		if rule.Laws().Like == "" {
			const text = "--target cannot use the rule %s. It needs a rule under which a board has the value v " +
				"exactly when adding a Nim heap of v makes it a loss"
			return output.Rows{}, hint.With(hint.Usagef(text, rule.Name),
				hint.Advice("--rules with only shared passes, such as restrictive, permissive or nonempty"),
				hint.Advice("nimpass query heaps, on a dataset of that rule"))
		}
	}
	a, err := withNimHeap(board, target).Analyse(ctx, names, solveMemory(), progress)
	if errors.Is(err, engine.ErrTooLarge) {
		err = fmt.Errorf("the size of the heap to add equals the value of %s, and %w", withNimHeap(board, target), err)
	}
	if err != nil {
		return output.Rows{}, withSolveAdvice(err)
	}
	var rows [][]output.Cell
	for _, rule := range withPlain(names) {
		heap := a.Value(rule)
		rows = append(rows, []output.Cell{output.Text(rule.Name), output.Number(heap),
			output.Text(withNimHeap(board, heap).String())})
	}
	return output.List([]string{"rule", "heap", "heaps"}, rows), nil
}

// withNimHeap returns a copy of the board with one more Nim heap of the given size.
func withNimHeap(board engine.Board, heap int) engine.Board {
	return append(slices.Clone(board), engine.Part{Game: engine.Nim(), Heaps: engine.Position{heap}}).Merged()
}

// SolveTurns solves one position without a file, and lists every legal turn, in the same columns as the query
// "options". If several rules are named, an extra last column gives the rule of each row.
func SolveTurns(
	ctx context.Context, start Start, names []string, progress engine.Progress,
) (output.Rows, []hint.Note, error) {
	rules, turnsByRule := make([]engine.Rule, len(names)), make([][]Turn, len(names))
	err := start.solve(ctx, names, true, progress, func(s solved) (err error) {
		for i := 0; i < len(names) && err == nil; i++ {
			rules[i], _ = engine.ParseRule(names[i])
			turnsByRule[i], err = s.turns(rules[i])
		}
		return err
	})
	if err != nil {
		return output.Rows{}, nil, err
	}
	columns, notes := turnColumns, []hint.Note{hint.Notef("These are the turns under %s.", words.List(names, "and"))}
	if len(names) > 1 {
		columns = append(slices.Clone(columns), "rule")
	}
	if !slices.ContainsFunc(turnsByRule, func(turns []Turn) bool { return len(turns) > 0 }) {
		return output.List(columns, nil), append(notes, endOfPlay(rules...)), nil
	}
	// There may be millions of turns, so each becomes a row only as it is printed.
	rows, from, rule := output.List(columns, nil).Long(), output.Text(start.String()), 0
	rows.Next = func() ([]output.Cell, error) {
		for rule < len(names) && len(turnsByRule[rule]) == 0 {
			rule++
		}
		if rule == len(names) {
			return nil, nil
		}
		turn := turnsByRule[rule][0]
		turnsByRule[rule] = turnsByRule[rule][1:]
		return append(turn.Cells(), from, output.Text(names[rule]))[:len(columns)], nil
	}
	return rows, notes, nil
}

// solveMemory returns the number of bytes that a solve may use.
func solveMemory() float64 { return machine.MemoryLimits().Size() }
