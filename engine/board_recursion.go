package engine

import "slices"

// walkBelow solves a position of any game directly from the definition of a value, by memoised recursion. It fails
// with an error that wraps [ErrTooLarge] if its table would exceed maxRows rows.
func walkBelow(m *meter, game Game, start Position, rules []Rule, maxRows int) (*tableSolution, error) {
	known := newTableSolution(game, start, len(rules))
	w := walker{meter: m, game: game, rules: rules, steps: steps(rules), maxRows: maxRows, table: known.valueTable}
	w.solve(start, 0)
	return known, w.err
}

// A tableSolution reads the values of one board and of its options from a valueTable. Its methods hasMove and
// smallestMoveTo ignore their position argument, and answer for that board.
type tableSolution struct {
	*valueTable
	options []Position // the positions that one move can leave of the board
}

// newTableSolution lists the options of the board. The caller must fill the table, which has a column for each rule.
func newTableSolution(game Game, board Position, rules int) *tableSolution {
	t := &tableSolution{valueTable: newValueTable(rules)}
	board.eachMove(game, func(to Position) { t.options = append(t.options, slices.Clone(to)) })
	return t
}

func (t *tableSolution) hasMove(Position) bool { return len(t.options) > 0 }

func (t *tableSolution) smallestMoveTo(_ Position, rule, value int, order func(p, q Position) int) (Position, bool) {
	var found []Position
	for _, to := range t.options {
		if t.value(to, rule) == value {
			found = append(found, slices.Clone(to))
		}
	}
	return smallest(found, order)
}
