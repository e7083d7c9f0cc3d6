package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/internal/reach"
	"nimpass/internal/states"
	"nimpass/schema"
)

// A stateLayout has the solved states of a dataset, with their ids.
//
// Smallest first is the order of (counters, x1, …, xK−1), since those fix xK. So an id is that list read as one
// number, with a digit for each coordinate in a base that just holds it. The counters are the sum of the coordinates,
// which makes the id a weighted sum of them.
type stateLayout struct {
	*states.Solution
	weights []int64 // of a unit of each coordinate; nil if the ids would not fit, so that the states are counted
	ids     []int64 // by point
	kept    []int32 // the points that get a row, smallest first
	largest int64   // of the ids and the counters of those
	runs    *moveSets
}

// forAWalk is the memory that a graph may take. Its values, its ids and the collector take as much again each.
func (r room) forAWalk() float64 { return r.memory / 4 }

// stateContents solves a game of states, within so many bytes.
func stateContents(ctx context.Context, p engine.Problem, bytes float64, progress engine.Progress) (datasetContents, error) {
	d, err := stateOutline(p)
	if err != nil {
		return d, err
	}
	solved, err := states.Solve(ctx, p, bytes, progress)
	if err != nil {
		return d, err
	}
	l := &stateLayout{Solution: solved}
	positions := l.number(p)
	if positions == 0 {
		text := fmt.Sprintf("none of the states of %s within the box is legal", p.Game)
		return d, &engine.DefinitionError{Err: &reach.Mistake{Text: text, InSeeds: true}}
	}
	rows := float64(len(l.kept))
	d.states, d.estimate = l, engine.Estimate{Positions: rows, Kept: rows, Memory: solved.Bytes()}
	d.meta.Positions, d.meta.MovesDerived, d.meta.IDsCounted = int64(len(l.kept)), !p.Partial, l.weights == nil
	l.runs = newMoveSets(l, len(d.meta.Coordinates))
	for i := 0; i < len(l.kept) && !p.Partial; i++ {
		d.meta.Moves += int64(l.CountMoves(l.kept[i]))
	}
	for point, mayPass := range l.MayPass {
		if mayPass && l.CountMoves(int32(point)) == 0 {
			*d.passesWithoutMove++
		}
	}
	d.solver = func(ctx context.Context, progress engine.Progress, yield func(*row) error) error {
		r := &row{values: make([]int, len(d.rules))}
		for done, point := range l.kept {
			if done%1024 == 0 {
				progress("writing", int64(done), int64(len(l.kept)))
			}
			for i := range r.values {
				r.values[i] = l.Values.At(point, i)
			}
			r.id, r.slots, r.nimSum, r.point = l.ids[point], l.At(point), r.values[0], point
			r.mayPass, r.hasMove = l.MayPass != nil && l.MayPass[point], l.CountMoves(point) > 0
			if err := cmp.Or(ctx.Err(), yield(r)); err != nil {
				return err
			}
		}
		return nil
	}
	return d, nil
}

// stateOutline is outlineOf, and refuses coordinates that cannot be columns.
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

// number gives each position its id, and finds those that the problem keeps. It returns how many there are in all.
func (l *stateLayout) number(p engine.Problem) int {
	l.weigh()
	l.ids = make([]int64, l.Points())
	type ranked struct {
		id    int64
		point int32
	}
	var all []ranked
	for point := range l.Positions() {
		all = append(all, ranked{l.weightOf(l.At(point)), point})
	}
	slices.SortFunc(all, func(a, b ranked) int {
		if a.id != b.id {
			return cmp.Compare(a.id, b.id)
		}
		return states.Compare(l.At(a.point), l.At(b.point))
	})
	for place, r := range all {
		counters := int64(states.Counters(l.At(r.point)))
		if l.weights == nil && counters > 0 { // Either way, only the state of zeros has the id 0.
			r.id = int64(place + 1)
		}
		l.ids[r.point] = r.id
		if !p.Partial || l.Values.At(r.point, len(l.Rules)-1) <= p.MaxValue {
			l.kept, l.largest = append(l.kept, r.point), max(r.id, counters)
		}
	}
	return len(all)
}

// weigh chooses the weights. The bases also hold the states that slides jump over, or those could pass for positions.
func (l *stateLayout) weigh() {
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
	unit := int64(1) // of each digit in turn, and in the end of the counters
	for i := last - 1; i >= 0; i-- {
		l.weights[i], unit = unit, unit*int64(highest[i]+1)
	}
	for i := range l.weights {
		l.weights[i] += unit
	}
}

// weightOf returns the id of a state, or what a step adds to an id. It is 0 where the states are counted.
func (l *stateLayout) weightOf(numbers []int) (sum int64) {
	for i, weight := range l.weights {
		sum += weight * int64(numbers[i])
	}
	return sum
}

func (l *stateLayout) weightRows(emit emitter) {
	for i, weight := range l.weights {
		sizes := make(map[int]bool)
		for _, point := range l.kept {
			sizes[l.At(point)[i]] = true
		}
		for _, size := range slices.Sorted(maps.Keys(sizes)) {
			emit(int64(i+1), int64(size), weight*int64(size))
		}
	}
}

// claimedStates is claimedDataset for a game of states.
func claimedStates(ctx context.Context, f checkedFile, m schema.Meta, problem engine.Problem) (contents, error) {
	d, err := stateContents(ctx, problem, room{memory: machine.FreeMemory()}.forAWalk(), f.progress)
	switch {
	case errors.Is(err, engine.ErrTooLarge):
		return nil, hint.With(fmt.Errorf("it must be solved afresh, and %w", err), moreMemory)
	case err != nil:
		return nil, impossible{"dataset: " + err.Error()}
	}
	d.meta.ToolVersion = m.ToolVersion // It may differ between releases.
	return d, nil
}

// The costs of a state, besides those of its row. To refit them, run make bench, as for those of a build.
const (
	stateTime  = 2e-6 // asking a script that lists a few slides, and solving
	stateBytes = 180  // in the graph
)

// stateCost is that of writing the states as SQLite, or else as Parquet.
func (d datasetContents) stateCost(asSQLite bool) Cost {
	rows, slots, rules := d.estimate.Kept, float64(d.meta.Slots()), float64(len(d.rules))
	digits := math.Log10(rows+1)/slots + 1
	cost := Cost{Spec: d.meta.Spec, Positions: rows, Memory: 60e6 + 2*d.estimate.Memory, Disk: 5e3 + rows*(slots+rules),
		Seconds: d.estimate.Defining + rows*parquetRowTime}
	if asSQLite {
		indexes := float64(len(d.meta.Rules))
		cost.Disk = 130e3 + rows*(18+slots*(4+digits)+3*rules+12*indexes) + d.estimate.Moves*(14+slots) // Those are rows of move_runs.
		cost.Seconds = d.estimate.Defining + rows*(rowTime+(6+slots+rules)*cellTime+indexes*indexEntryTime)
		cost.sorting = rows * 24
	}
	return cost
}

// briefWalk is the memory in which a plan may walk. That takes a fraction of a second.
const briefWalk = 8 << 20

// untold is the caveat on a cost that is only the least.
const untold = " or any number more, since only the walk can count them"

// foreseeStates says what can be known of a game of states without the whole walk.
func foreseeStates(p engine.Problem, r room, costOf costing) (Cost, error) {
	if err := checkSense(p); err != nil {
		return Cost{}, err
	}
	d, err := stateContents(context.Background(), p, briefWalk, nil)
	large, unfinished := errors.AsType[*states.TooLargeError](err)
	if err != nil && (!unfinished || large.Points == 0) {
		return Cost{}, err
	}
	caveat := ""
	if unfinished {
		rows := float64(large.Points)
		caveat = untold
		if box := states.Box(p); box != nil && states.Volume(box) >= rows {
			rows, caveat = states.Volume(box), " if all the seeds are legal, play stays among them and the moves are regular"
		}
		d.estimate = engine.Estimate{Kept: rows, Memory: rows * stateBytes, Defining: rows * stateTime}
	}
	if !unfinished && !p.Partial {
		for _, point := range d.states.kept {
			d.states.runs.of(point)
		}
		d.estimate.Moves = float64(d.states.runs.rowCount)
	}
	cost := costOf(d)
	cost.caveat = caveat
	return cost, r.holdsOnDisk(cost)
}

// holdsOnDisk is holds for a game of states, whose walk keeps to the memory by itself.
func (r room) holdsOnDisk(cost Cost) error {
	if err := (room{r.disk, math.Inf(1)}).holds(cost); err != nil {
		return &TooLargeError{Reason: fmt.Sprintf("these seeds need %s, but %s", cost, err)}
	}
	return nil
}
