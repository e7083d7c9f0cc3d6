package build

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sort"

	"nimpass/engine"
	"nimpass/internal/limit"
	"nimpass/internal/machine"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

// This file estimates what a dataset of heaps needs. The estimate follows from the bounds, without any solving. So if a
// problem is too large, it is cheap to search for smaller bounds that fit.

func (*heapLayout) plan(_ context.Context, p engine.Problem, r room, as fileType,
	_ engine.Progress) (datasetContents, Cost, error) {
	d, cost, err := r.contentsIfTheyFit(p, as)
	if _, inScript := errors.AsType[*engine.DefinitionError](err); err == nil || inScript {
		return d, cost, err
	}
	return d, cost, r.refusalWithSmallerBounds(p, as, err)
}

func (l *heapLayout) dryRun(p engine.Problem, r room, as fileType) (Cost, error) {
	_, cost, err := l.plan(context.Background(), p, r, as, nil)
	return cost, err
}

// contentsIfTheyFit returns the contents and the cost of a problem, with an error if they do not fit in r.
func (r room) contentsIfTheyFit(problem engine.Problem, as fileType) (datasetContents, Cost, error) {
	d, l, err := heapContents(problem)
	if err != nil {
		return d, Cost{}, err
	}
	cost := d.cost(as)
	return d, cost, l.checkLimits(d, r, cost)
}

// checkLimits returns an error if the contents, at the given cost, exceed the room or a fixed limit of nimpass.
func (l *heapLayout) checkLimits(d datasetContents, r room, cost Cost) error {
	all := d.estimate.Positions
	err := r.checkFits(cost)
	switch {
	case cost.Positions > positionLimit:
		err = fmt.Errorf("the limit is %s positions", words.Number(positionLimit))
	case all > positionLimit && d.problem.Game != engine.Nim():
		err = fmt.Errorf("in any game but Nim all %.3g positions must be solved, even if few are kept, "+
			"and the limit is %s",
			all, words.Number(positionLimit))
	case l.weights == nil:
		err = errIDsOverflow
	}
	if err != nil {
		return &limit.Error{Reason: fmt.Sprintf("these bounds need %s, but %s", cost, err)}
	}
	return nil
}

// refusalWithSmallerBounds returns the [TooLargeError] for a problem that does not fit, with bounds that do fit if
// there are any.
func (r room) refusalWithSmallerBounds(problem engine.Problem, as fileType, reason error) error {
	refusal := &TooLargeError{Reason: reason.Error(), Fits: r.withMargin().largestBounds(problem, as)}
	if refusal.Fits == nil { // Every build has a fixed cost, which may fit only without the margin.
		refusal.Fits = r.largestBounds(problem, as)
	}
	return refusal
}

// largestBounds lowers one bound of the problem until it fits: the most counters if the problem has that bound, and
// otherwise the largest heap. It returns nil if even a bound of 1 does not fit.
func (r room) largestBounds(problem engine.Problem, as fileType) *engine.Bounds {
	bound := &problem.Bounds.MaxHeap
	if problem.Bounds.MaxCounters > 0 {
		bound = &problem.Bounds.MaxCounters
	}
	asked := *bound
	refused := func(n int) bool {
		*bound = n
		_, _, err := r.contentsIfTheyFit(problem, as)
		return n >= asked || err != nil
	}
	// Double from 1 and then bisect, because the cost of small bounds is quick to estimate.
	high := 1
	for !refused(high) {
		high *= 2
	}
	*bound = high/2 + sort.Search(high/2, func(i int) bool { return refused(high/2 + i + 1) })
	if *bound == 0 {
		return nil
	}
	return &problem.Bounds
}

// withMargin returns the part of the room that a suggested build may take. The margin is there so that the suggestion
// still fits when the user runs it.
func (r room) withMargin() room {
	const share = 0.9
	if machine.LimitsAddresses() {
		return room{share * r.disk, max(r.memory/2, share*r.memory-machine.AddressPiece)}
	}
	return room{share * r.disk, share * r.memory}
}

func (l *heapLayout) cost(d datasetContents, as fileType) Cost {
	if as == asParquet {
		return l.parquetCost(d)
	}
	return l.sqliteCost(d)
}

// sqliteCost estimates the size of each row from SQLite's record format, and the time from the number of rows and
// cells.
func (l *heapLayout) sqliteCost(d datasetContents) Cost {
	e, b := d.estimate, d.problem.Bounds.Tight()
	cost := Cost{
		Spec: d.meta.Spec, Positions: e.Kept, Disk: e.Kept, Memory: e.Kept, Seconds: e.Kept, rowRange: e.KeptRange,
	}
	if math.IsInf(e.Kept, 1) {
		return cost
	}
	// integerBytes is the mean size in SQLite of an integer drawn uniformly from 0 to n. The integers 0 and 1 take no
	// bytes, those below 128 take one, and those below 32768 take two.
	integerBytes := func(n float64) float64 {
		return max(0, 1-2/(n+1)) + max(0, 1-128/(n+1)) + max(0, 1-32768/(n+1))
	}
	idBits := 63.0
	if l.weights != nil {
		idBits = math.Log2(float64(l.weights[0][1]) * float64(b.MaxCounters+1))
	}
	largest := min(float64(b.MaxHeap), float64(b.MaxCounters)/max(1, e.MeanHeaps))
	moves, width := e.Moves/e.Positions, float64(5+b.Heaps+len(d.rules))
	value := integerBytes(min(float64(b.MaxHeap), moves))
	heaps := e.MeanHeaps * (integerBytes(largest) + 1 + max(1, math.Log10(largest)+0.2))
	row := 5 + idBits/7 + width + heaps + integerBytes(float64(b.MaxCounters)) + value*float64(1+len(d.rules))
	overhead := 130e3 + float64(b.MaxHeap)*(10+14*float64(min(b.Heaps, 4)))
	cost.Disk = overhead + e.Kept*row
	cost.diskRange = [2]float64{overhead + e.KeptRange[0]*row, overhead + e.KeptRange[1]*row}
	cost.Seconds = e.Defining + e.Steps*stepTime + e.Kept*(rowTime+width*cellTime) +
		float64(b.MaxHeap)*2*(rowTime+3*cellTime)

	var groupBytes float64
	if !d.problem.Partial {
		objects, _ := d.meta.Objects() // Any error is reported when the file is written.
		indexes := 0.0
		for _, object := range objects {
			if object.Type == "index" {
				indexes++
			}
		}
		// A rule whose value follows from the nim-sum has one group for each nim-sum, and no index.
		nimSums := min(float64(int(1)<<bits.Len(uint(b.MaxHeap))), 2*moves+2)
		firsts, others := nimSums*float64(len(d.rules)), (indexes-1)*min(e.Kept/3, nimSums*(moves+2))
		groups := firsts + others
		groupBytes = firsts*120 + others*80 // The first group of each rule and nim-sum also pays for its groupRow.
		entry := 6.5 + idBits/8 + value
		cost.Disk += e.Kept*indexes*entry + groups*45
		cost.sorting = e.Kept * entry * 2 // A merge sort holds both its input and its output.
		cost.Seconds += e.Kept*indexes*indexEntryTime + groups*(rowTime+9*cellTime)
		extras, _ := queries.Extras(d.meta)
		if slices.ContainsFunc(extras, func(o schema.Object) bool { return o.Type == "index" }) {
			cost.Disk += e.Kept * (5 + idBits/8 + e.MeanHeaps*(1+max(1, math.Log10(largest)+0.2)))
			cost.Seconds += e.Kept * 2 * indexEntryTime
		}
		if !d.meta.MovesDerived {
			cost.Disk += e.Moves * (7 + 2.3*idBits/8)
			cost.Seconds += e.Moves * moveTime
		}
	}
	// Go's garbage collector lets memory grow to about twice what is in use.
	cost.Memory = 40e6 + 2*(e.Memory+groupBytes+float64(b.MaxHeap)*40)
	return cost
}

// parquetCost assumes that the values of a rule do not compress. It assumes that the heaps compress well, because they
// change regularly from row to row, except in a partial dataset, which skips positions.
func (*heapLayout) parquetCost(d datasetContents) Cost {
	e, b := d.estimate, d.problem.Bounds.Tight()
	width, noise := float64(5+b.Heaps+len(d.rules)), math.Log2(2+min(float64(b.MaxHeap), e.Moves/e.Positions))/8
	row := 0.5*e.MeanHeaps + noise*float64(len(d.rules))
	if d.problem.Partial {
		row = 2.7 * e.MeanHeaps * math.Log2(2+float64(b.MaxHeap)) / 8
	}
	return Cost{
		Spec: d.meta.Spec, Positions: e.Kept, Disk: 5e3 + e.Kept*row, Memory: 100e6 + 2*e.Memory + width*1e6,
		Seconds:  e.Defining + e.Steps*stepTime + e.Kept*(parquetRowTime+width*parquetCellTime),
		rowRange: e.KeptRange, diskRange: [2]float64{5e3 + e.KeptRange[0]*row, 5e3 + e.KeptRange[1]*row},
	}
}
