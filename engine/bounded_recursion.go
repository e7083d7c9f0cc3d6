package engine

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"nimpass/internal/limit"
	"nimpass/internal/words"
)

// This file solves positions directly from the definition of a value, by memoised recursion. Unlike the solvers that
// fill an index, it can follow a move to any position. So it gives the values of the single heaps within some bounds
// even where boards are not sums, and it can also solve one board with no bounds at all.

// walkHeaps is [Problem.SolveHeaps] for a game whose boards are not sums.
func (p Problem) walkHeaps(ctx context.Context) (values []int, err error) {
	rules, _ := Rules()
	w := walker{meter: &meter{ctx: ctx}, game: p.Game, steps: steps(rules), maxRows: walkPositionLimit,
		table: newValueTable(1), cachesMoves: true}
	for heap := 0; heap <= p.Bounds.Tight().MaxHeap && w.err == nil; heap++ {
		if row := w.solve(Position{}.with(heap), 0); w.err == nil {
			values = append(values, int(w.table.values[row]))
		}
	}
	return values, w.err
}

// walkPositionLimit is the most positions that a walk may visit, if it finds the positions by following moves.
const walkPositionLimit = 1e7

// stackDepth is the depth at which the recursion continues in a new goroutine, to get a fresh stack. A play can be
// a million moves long, which is more than one goroutine's stack may hold.
const stackDepth = 10_000

// A walker holds the state of a recursion over positions.
type walker struct {
	*meter
	game    Game
	rules   []Rule
	steps   []step
	maxRows int
	table   *valueTable
	// cachesMoves is set if later work will ask for the same moves. The walker itself asks only once for each board.
	cachesMoves bool

	options []int // a stack, on which each call of solve pushes the rows of its position's options
	values  []int
	seen    valueSet
	err     error
}

// solve returns the row of the table that holds the position's values. The result is meaningless if w.err is set.
func (w *walker) solve(p Position, depth int) int {
	if row, ok := w.table.find(p); ok || w.err != nil {
		return row
	}
	w.err = w.ctx.Err() // A long play takes much memory before its first position is solved.
	if w.err != nil {
		return 0
	}
	if depth == stackDepth {
		var row int
		var deeper sync.WaitGroup
		deeper.Go(func() {
			defer catch(&w.err)
			row = w.solve(p, 0)
		})
		deeper.Wait()
		return row
	}
	firstOption := len(w.options)
	p.eachMoveCaching(w.game, w.cachesMoves, func(next Position) {
		row := w.solve(next, depth+1)
		w.options = append(w.options, row)
	})
	at := situation{hasMove: len(w.options) > firstOption, nonempty: len(p) > 0}
	if w.err == nil {
		at.mayPass, w.err = mayPassAt(w.ctx, w.game, w.rules, p)
	}
	if w.err != nil {
		return 0
	}
	w.values = slices.Grow(w.values[:0], len(w.steps))[:len(w.steps)]
	w.seen.mexOfRows(w.values, w.steps, w.table.values, w.options[firstOption:], at)
	w.options, w.err = w.options[:firstOption], w.tick()
	if len(w.table.rows) >= w.maxRows {
		w.err = w.tooManyRows()
	}
	return w.table.add(p, w.values)
}

func (w *walker) tooManyRows() error {
	if w.maxRows >= walkPositionLimit {
		return tooLargef("play from it can reach more than the limit of %s positions", words.Number(walkPositionLimit))
	}
	reason := fmt.Sprintf("play from it reaches at least %s positions, which fill the memory that it may use",
		words.Number(float64(w.maxRows)))
	return boardTooLarge(&limit.Error{Kind: limit.OnMemory, Reason: reason})
}

// A valueTable holds the values of positions, with a row for each position and a column for each rule.
type valueTable struct {
	width  int            // the number of rules
	rows   map[string]int // the row of each position, by its heaps encoded as varints
	values []int32
	key    []byte // the key of the position that was last passed to find
}

func newValueTable(width int) *valueTable {
	return &valueTable{width: width, rows: make(map[string]int)}
}

func (t *valueTable) find(p Position) (row int, ok bool) {
	t.key = t.key[:0]
	for _, heap := range p {
		t.key = binary.AppendUvarint(t.key, uint64(heap))
	}
	row, ok = t.rows[string(t.key)]
	return row, ok
}

func (t *valueTable) add(p Position, values []int) (row int) {
	t.find(p)
	row = len(t.rows)
	t.rows[string(t.key)] = row
	for _, value := range values {
		t.values = append(t.values, int32(value))
	}
	return row
}

func (t *valueTable) value(p Position, rule int) int {
	row, _ := t.find(p)
	return int(t.values[row*t.width+rule])
}
