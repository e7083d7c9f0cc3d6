package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/memory"
	"nimpass/internal/reach"
	"nimpass/internal/states"
	"nimpass/queries"
	"nimpass/schema"
)

// This file lays out a game of states as a dataset: it puts the solved states in order, and gives each state an id.
//
// Package states solves the game in memory, as a graph. A point is the index of a state in that graph. The points are
// the positions, and also the states that were looked at and are not legal, such as those that a slide jumps over.
//
// The ids must rise smallest first: by the counters, which are the sum of the coordinates, and then by each coordinate
// in turn. The last coordinate follows from the counters and the other coordinates, so for K coordinates this is the
// lexicographic order of the list (counters, x1, …, xK−1). The id is that list read as the digits of one number, where
// the base of each coordinate is one more than the largest value of that coordinate.
//
// For example, take the states (x, y) up to (3, 2). The digit x has the base 4, so id = 4 × (x + y) + x = 5x + 4y:
//
//	state  (0, 0)  (0, 1)  (1, 0)  (0, 2)  (1, 1)  (2, 0)  …  (3, 2)
//	id        0       4       5       8       9      10    …    23
//
// The ids have gaps, but in return an id is a weighted sum of the coordinates, here with the weights 5 and 4. So SQL
// can compute the id of a state without an index. And a given step always changes the id by the same amount: the step
// (-1, 0) adds -5 to the id of every state. runs.go relies on that to store the moves compactly.
//
// With very large coordinates, weighted ids would not fit in 64 bits. The ids are then counted instead: the id of a
// position is 1 + its index in smallest-first order, except that the state of all zeros has the id 0.

// A stateLayout is the [layout] of a game of states. It holds the solved states, with their ids and their moves.
type stateLayout struct {
	*states.Solution
	weights []int64     // the weight of each coordinate in an id; nil if the ids are counted
	ids     []int64     // the id of each kept position, indexed by point
	kept    []int32     // the points that get a row, smallest first
	largest int64       // the largest id or number of counters among the kept points
	sizes   [][]int     // for each weighted coordinate, its distinct values in the kept points, ascending
	runs    *moveSets   // the moves; nil for a partial dataset or a Parquet file, which store none
	groups  int         // the number of rows of value_groups
	counts  stateCounts // the numbers from which the cost is estimated
}

// stateContents solves a game of states, and returns the contents of its dataset and their layout. It fails if play
// reaches more than mostPoints points.
func stateContents(ctx context.Context, p engine.Problem, as fileType, mostPoints int,
	progress engine.Progress) (datasetContents, *stateLayout, error) {
	d, err := stateOutline(p)
	if err != nil {
		return d, nil, err
	}
	solved, err := states.Solve(ctx, p, mostPoints, progress)
	if err != nil {
		return d, nil, err
	}
	l := &stateLayout{Solution: solved}
	if !l.hasPosition() {
		text := fmt.Sprintf("none of the states of %s within the box is legal", p.Game)
		return d, nil, &engine.DefinitionError{Err: &states.IllegalError{Game: p.Game.String(), Text: text}}
	}
	if err := l.assignIDs(ctx, p); err != nil {
		return d, nil, err
	}
	switch {
	case p.Partial && as == asParquet: // A partial dataset has no moves.
	case p.Partial:
		err = l.findSizes(ctx)
	case as == asParquet:
		d.meta.Moves, err = countMoves(ctx, l)
	default:
		err = l.findMovesAndGroups(ctx, orSilent(progress))
		d.meta.Moves = l.runs.moves
	}
	if err != nil {
		return d, nil, err
	}
	l.counts = l.count()
	rows := float64(len(l.kept))
	d.layout, d.estimate, d.solver = l, engine.Estimate{Positions: rows, Kept: rows}, l.rows
	d.meta.Positions, d.meta.MovesDerived, d.meta.IDsCounted = int64(len(l.kept)), !p.Partial, l.weights == nil
	for point, mayPass := range l.Values.MayPass {
		if mayPass && !l.HasMove(int32(point)) {
			*d.passesWithoutMove++
		}
	}
	return d, l, nil
}

// findMovesAndGroups prepares the tables of a whole SQLite file: it finds the runs of moves and the sizes of each
// coordinate, and counts the rows of value_groups. Finding the runs takes about as long as the other two steps
// together, so those steps run meanwhile on another core.
func (l *stateLayout) findMovesAndGroups(ctx context.Context, progress engine.Progress) error {
	var errMoves, errOthers error
	var others sync.WaitGroup
	others.Go(func() { errOthers = cmp.Or(l.findSizes(ctx), l.countGroups(ctx)) })
	l.runs, errMoves = gatherMoveSets(ctx, l, progress)
	others.Wait()
	return cmp.Or(errMoves, errOthers)
}

func (l *stateLayout) hasPosition() bool {
	for range l.Positions() {
		return true
	}
	return false
}

// rows is the solver of a dataset of states. The states have already been solved, so it only reads their values.
func (l *stateLayout) rows(ctx context.Context, progress engine.Progress, yield func(*row) error) error {
	r := &row{values: make([]int, len(l.Rules))}
	for done, point := range l.kept {
		if done%1024 == 0 {
			progress("writing", int64(done), int64(len(l.kept)))
		}
		for i := range r.values {
			r.values[i] = l.Values.At(point, i)
		}
		r.id, r.slots, r.nimSum = l.ids[point], l.At(point), r.values[0]
		r.mayPass, r.hasMove = l.Values.MayPass != nil && l.Values.MayPass[point], l.HasMove(point)
		if err := cmp.Or(ctx.Err(), yield(r)); err != nil {
			return err
		}
	}
	return nil
}

// stateOutline is like outlineOf, but also returns an error if the name of a coordinate cannot be the name of a column.
func stateOutline(p engine.Problem) (datasetContents, error) {
	d, err := outlineOf(p)
	if err != nil {
		return d, err
	}
	if _, err := d.meta.Objects(); err != nil {
		definition, _ := engine.DefinitionOf(p.Game)
		return d, &engine.DefinitionError{Err: fmt.Errorf("%s: %w", cmp.Or(definition.Origin, definition.Name), err)}
	}
	return d, nil
}

// assignIDs sorts the positions and gives them their ids. It lists in l.kept the positions that get a row: all of them,
// or in a partial problem those whose value is at most p.MaxValue.
func (l *stateLayout) assignIDs(ctx context.Context, p engine.Problem) (err error) {
	l.chooseWeights()
	isKept := func(point int32) bool { return !p.Partial || l.Values.At(point, len(l.Rules)-1) <= p.MaxValue }
	type ranked struct {
		id    int64
		point int32
	}
	var sorted []ranked
	for point := range l.Positions() {
		// A position that gets no row matters only to counted ids, which count that position too.
		if l.weights != nil && !isKept(point) {
			continue
		}
		sorted, err = memory.Grow(ctx, sorted, 1)
		if err != nil {
			return err
		}
		sorted = append(sorted, ranked{l.weightOf(l.At(point)), point})
	}
	slices.SortFunc(sorted, func(a, b ranked) int {
		if a.id != b.id {
			return cmp.Compare(a.id, b.id)
		}
		return states.Compare(l.At(a.point), l.At(b.point))
	})
	l.ids, err = memory.Make[int64](ctx, l.Points())
	if err != nil {
		return err
	}
	for index, r := range sorted {
		counters := int64(states.Counters(l.At(r.point)))
		// As with weighted ids, only the state of all zeros has the id 0.
		if l.weights == nil && counters > 0 {
			r.id = int64(index + 1)
		}
		l.ids[r.point] = r.id
		if isKept(r.point) {
			l.kept, l.largest = append(l.kept, r.point), max(r.id, counters)
		}
	}
	return ctx.Err()
}

// chooseWeights sets l.weights, or leaves it nil if weighted ids would not fit. The bases are chosen from all points,
// and not only from the positions. Otherwise an illegal state that a slide jumps over could get the same id as a
// position, and would then look like a move to that position.
func (l *stateLayout) chooseWeights() {
	highest := slices.Clone(l.At(0))
	for point := range int32(l.Points()) {
		for i, n := range l.At(point) {
			highest[i] = max(highest[i], n)
		}
	}
	last := len(highest) - 1
	if states.Volume(highest[:last])*float64(states.Counters(highest)+1) >= 1<<62 {
		return
	}
	l.weights = make([]int64, last+1)
	// unit is the place value of each digit in turn, from the lowest. After the loop it is the place value of the
	// counters. Each coordinate is a part of the counters, so that value is then added to every weight.
	unit := int64(1)
	for i := last - 1; i >= 0; i-- {
		l.weights[i], unit = unit, unit*int64(highest[i]+1)
	}
	for i := range l.weights {
		l.weights[i] += unit
	}
}

// weightOf returns the weighted sum of the numbers. For a state that is its id, and for a step it is the amount that
// the step adds to an id. If the ids are counted, it returns 0.
func (l *stateLayout) weightOf(numbers []int) (sum int64) {
	for i, weight := range l.weights {
		sum += weight * int64(numbers[i])
	}
	return sum
}

// findSizes fills in l.sizes, for the table id_weights.
func (l *stateLayout) findSizes(ctx context.Context) error {
	for i := range l.weights {
		sizes := make(map[int]bool)
		for _, point := range l.kept {
			sizes[l.At(point)[i]] = true
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		l.sizes = append(l.sizes, slices.Sorted(maps.Keys(sizes)))
	}
	return nil
}

func (l *stateLayout) weightRows(emit emitter) {
	for i, sizes := range l.sizes {
		for _, size := range sizes {
			emit(int64(i+1), int64(size), l.weights[i]*int64(size))
		}
	}
}

func (*stateLayout) contentsToVerify(ctx context.Context, f checkedFile, _ schema.Meta,
	p engine.Problem) (datasetContents, error) {
	d, _, err := stateContents(ctx, p, asSQLite, reach.PointLimit, f.Progress)
	if errors.Is(err, engine.ErrTooLarge) {
		return d, fmt.Errorf("the game must be solved again, and %w", err)
	}
	return d, asFaultOfDataset(err)
}

// contentsToExport fills in only the parts of the layout that an export reads: the number of rows, and the largest
// number in any of them.
func (*stateLayout) contentsToExport(file *schema.Dataset, p engine.Problem) (datasetContents, error) {
	d, err := outlineOf(p)
	if err != nil {
		return d, err
	}
	l := &stateLayout{counts: stateCounts{rows: float64(file.Positions)}}
	d.layout, d.estimate.Positions = l, float64(file.Positions)
	const largest = `SELECT max(id, counters) FROM positions ORDER BY id DESC LIMIT 1`
	err = file.Read(context.Background(), largest, func(rows *sqlx.Rows) error {
		if !rows.Next() {
			return nil
		}
		return rows.Scan(&l.largest)
	})
	if err != nil {
		return d, hint.Damaged(err)
	}
	return d, nil
}

// identify sets only the text, because the solver of a dataset of states has already set the id.
func (*stateLayout) identify(r *row, _ engine.Position) { r.text = reach.FormatState(r.slots) }

func (*stateLayout) canHold(slots []int) bool { return slices.Min(slots) >= 0 }

func (*stateLayout) carries(q queries.Query) bool { return !q.Header.NeedsHeaps }

// heapRows emits nothing, because a game of states has no single heaps.
func (*stateLayout) heapRows(context.Context, engine.Progress, emitter) error { return nil }

func (l *stateLayout) moveTables(datasetContents, engine.Progress, *int64) []tableRows {
	return l.runs.tables()
}

// widestDelta gives the same bound for every column, because a coordinate may be as large as an id, and may rise by its
// whole size in one row and fall by as much in another.
func (l *stateLayout) widestDelta(string) float64 { return 2 * float64(l.largest) }
