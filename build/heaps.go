package build

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/queries"
	"nimpass/schema"
)

// A heapLayout is the [layout] of a game whose positions are boards of heaps. The dataset has every board within the
// bounds, and the id of a board is computed from its heaps (see [weights]). The moves are stored one to a row, except
// that a large dataset of Nim has a view that computes them.
type heapLayout struct {
	problem engine.Problem
	weights weights // nil if the ids would not fit in 64 bits
}

// movesBudget is the most moves that a dataset of Nim stores as rows. With more moves than this, moves is a view.
// A row takes about 13 bytes and the rest of a small file about 150 KB, so at this budget no file is half as large
// again as one with wider bounds. To refit it, read the sizes that go test ./build -v -run MuchLarger prints. It must
// stay above the 1,008 moves of the default file.
const movesBudget = 5_000

// heapContents returns the contents of a dataset whose positions are heaps, and their layout. It solves nothing.
func heapContents(p engine.Problem) (datasetContents, *heapLayout, error) {
	estimate, err := p.Estimate()
	if err != nil {
		return datasetContents{}, nil, err
	}
	d, err := outlineOf(p)
	if err != nil {
		return datasetContents{}, nil, err
	}
	l := &heapLayout{problem: p, weights: newWeights(p.Bounds)}
	d.layout, d.estimate = l, estimate
	// The file's extra indexes and views depend on this count. It is exact wherever they do.
	d.meta.Positions = int64(min(estimate.Kept, positionLimit))
	d.solver = l.rowSolver(p.Solve)
	if d.meta.HasMayPass() {
		d.solver = l.rowSolver(d.solveCountingPasses)
	}
	return d.withMovesDerived(estimate.Moves > movesBudget), l, nil
}

// solveCountingPasses solves a problem that has the rule own, and sets d.passesWithoutMove. That count includes the
// positions that a partial dataset leaves out. So this function solves the whole problem, and itself drops the rows
// whose value is above MaxValue.
func (d datasetContents) solveCountingPasses(ctx context.Context, progress engine.Progress,
	yield func(engine.Row) error) error {
	whole := d.problem
	whole.Partial, whole.MaxValue, *d.passesWithoutMove = false, 0, 0
	return whole.Solve(ctx, progress, func(r engine.Row) (err error) {
		hasMove := r.NimSum > 0 // A position with no move has the plain value 0.
		if r.MayPass && !hasMove {
			err = r.Position.Moves(whole.Game, func(engine.Position) { hasMove = true })
		}
		if r.MayPass && !hasMove {
			*d.passesWithoutMove++
		}
		if err != nil || d.problem.Partial && r.Values[len(r.Values)-1] > d.problem.MaxValue {
			return err
		}
		return yield(r)
	})
}

// rowSolver turns a solver of the engine's rows into a solver of rows of the table positions. With three slots, the
// board 2+7 gets the slots 7, 2, 0.
func (l *heapLayout) rowSolver(solve solver[engine.Row]) solver[*row] {
	return func(ctx context.Context, progress engine.Progress, yield func(*row) error) error {
		r := &row{slots: make([]int, len(l.weights))}
		return solve(ctx, progress, func(solved engine.Row) error {
			clear(r.slots)
			for i, heap := range solved.Position {
				r.slots[len(solved.Position)-1-i] = heap
			}
			r.nimSum, r.values, r.mayPass = solved.NimSum, solved.Values, solved.MayPass
			return yield(r)
		})
	}
}

// withMovesDerived returns the contents with moves as a view if that is wanted and possible, and as a table otherwise.
// Only a whole dataset of Nim can have the view.
func (d datasetContents) withMovesDerived(wanted bool) datasetContents {
	d.meta.MovesDerived, d.meta.Moves = wanted && d.problem.Game == engine.Nim() && !d.problem.Partial, 0
	if d.meta.MovesDerived {
		d.meta.Moves = int64(d.estimate.Moves)
	}
	return d
}

func (*heapLayout) contentsToVerify(_ context.Context, f checkedFile, m schema.Meta,
	p engine.Problem) (datasetContents, error) {
	d, l, err := heapContents(p)
	if err == nil && l.weights == nil {
		err = errIDsOverflow
	}
	if _, inScript := errors.AsType[*engine.DefinitionError](err); inScript {
		return d, asFaultOfDataset(err)
	}
	if err != nil {
		return d, fileFaults{"dataset: no dataset has these bounds: " + err.Error()}
	}
	// Every row takes more than a byte. So a small file that claims huge bounds can be rejected without solving them.
	fewestRows := d.estimate.Positions
	if p.Partial {
		fewestRows = float64(p.Bounds.Tight().MaxHeap)
	}
	if fewestRows > f.bytes {
		return d, fileFaults{fmt.Sprintf("dataset: its bounds (%s) give more rows than the file has bytes", m.Bounds())}
	}
	if err := l.checkLimits(d, room{math.Inf(1), machine.UsableMemory()}, d.cost(asSQLite)); err != nil {
		return d, hint.With(fmt.Errorf("the game must be solved again, and %w", err), moreMemory)
	}
	// Releases may differ in when they make moves a view, so the file's own choice is accepted.
	return d.withMovesDerived(m.MovesDerived), nil
}

func (*heapLayout) contentsToExport(_ *schema.Dataset, p engine.Problem) (datasetContents, error) {
	d, l, err := heapContents(p)
	if err == nil && l.weights == nil {
		err = errIDsOverflow
	}
	return d, err
}

func (l *heapLayout) identify(r *row, heaps engine.Position) {
	r.id, r.text = l.weights.id(heaps), heaps.String()
}

// canHold reports whether the slots are a board within the bounds, with its heaps largest first.
func (l *heapLayout) canHold(slots []int) bool {
	if slices.Min(slots) < 0 {
		return false
	}
	heaps := slots
	if end := slices.Index(slots, 0); end >= 0 {
		heaps = slots[:end]
	}
	largestFirst := slices.IsSortedFunc(slots, func(a, b int) int { return cmp.Compare(b, a) })
	return largestFirst && slots[0] <= engine.HeapSizeLimit && l.problem.Bounds.Holds(heaps)
}

func (*heapLayout) carries(queries.Query) bool { return true }

func (l *heapLayout) weightRows(emit emitter) {
	for j, slot := range l.weights {
		for size, weight := range slot {
			emit(int64(j+1), int64(size), weight)
		}
	}
}

func (l *heapLayout) heapRows(ctx context.Context, progress engine.Progress, emit emitter) error {
	values, err := l.problem.SolveHeaps(ctx, progress)
	for size, value := range values {
		emit(int64(size), int64(value))
	}
	return err
}

// moveTables returns the table moves, or no table if moves is a view.
func (l *heapLayout) moveTables(d datasetContents, progress engine.Progress, moves *int64) []tableRows {
	if d.meta.MovesDerived {
		return nil
	}
	return []tableRows{{name: "moves", key: 2, rows: func(ctx context.Context, emit emitter) (err error) {
		*moves, err = l.moveRows(ctx, int64(d.estimate.Positions), progress, emit)
		return err
	}}}
}

// moveRows emits a row for each move, and returns the number of moves. The number of positions is for the progress.
func (l *heapLayout) moveRows(ctx context.Context, positions int64, progress engine.Progress,
	emit emitter) (moves int64, err error) {
	var targets []int64
	list := func(next engine.Position) { targets = append(targets, l.weights.id(next)) }
	var done int64
	for p := range l.problem.Bounds.All() {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		done++
		if done%256 == 1 {
			progress("listing moves", done, positions)
		}
		targets = targets[:0]
		if err := p.Moves(l.problem.Game, list); err != nil {
			return 0, err
		}
		slices.Sort(targets)
		cells := []driver.Value{l.weights.id(p), nil}
		for _, cells[1] = range targets {
			emit(cells...)
		}
		moves += int64(len(targets))
	}
	return moves, nil
}

// widestDelta bounds the differences in the column id. The numbers in the other columns are small.
//
// The Parquet library ends the last block of a page with a fall to 0, so the range of the differences is the largest id
// plus the largest rise from one id to the next. The boards with the same number of counters form a level, and each
// level has S ids to itself, where S is the id of a single heap of 1 (see [weights]). So the largest id is below
// levels × S. A rise is below 2 × S, except in a partial dataset, which may skip whole levels.
func (l *heapLayout) widestDelta(column string) float64 {
	if column != "id" {
		return 0
	}
	levels, rise := l.problem.Bounds.Tight().MaxCounters+1, 2
	if l.problem.Partial {
		rise = levels
	}
	return float64(levels+rise) * float64(l.weights.id(engine.Position{1}))
}
