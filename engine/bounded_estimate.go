package engine

import (
	"cmp"
	"math"
)

// An Estimate predicts the size and cost of a problem without solving it. Its counts are floating point so that
// they cannot overflow: they are exact below 2^53, and infinite past about 10^30.
type Estimate struct {
	Positions float64 // positions within the bounds; exact
	Kept      float64 // rows that Solve yields; rough for a partial problem
	Moves     float64 // distinct ordinary moves; exact in Nim, close elsewhere
	MeanHeaps float64 // heaps in the average position
	Memory    float64 // bytes that Solve holds; close
	Steps     float64 // iterations of Solve's innermost loops; rough
	Defining  float64 // seconds that one solve spends in a Definition, judged from a sample of calls; rough
	// KeptRange holds the fewest and the most rows that Solve may yield. Both equal Kept if Kept is known to be
	// right within a factor of three.
	KeptRange [2]float64

	nodes float64 // positions that the solver indexes
}

// Estimate predicts the size and cost of the problem, or returns the reason why it cannot be solved.
func (p Problem) Estimate() (_ Estimate, err error) {
	defer catch(&err)
	if err := cmp.Or(p.Check(), checkNoStates(p.Game)); err != nil {
		return Estimate{}, err
	}
	rules, err := Rules(p.Rules...)
	if err != nil {
		return Estimate{}, err
	}
	b, width := p.Bounds.Tight(), float64(len(rules))
	c := count(b)
	e := Estimate{Positions: c.positions(b.Heaps)}
	if inf := e.Positions; math.IsInf(inf, 1) {
		return Estimate{inf, inf, inf, float64(b.Heaps), inf, inf, 0, [2]float64{inf, inf}, inf}, nil
	}
	for heaps := range b.Heaps {
		e.MeanHeaps += 1 - c.positions(heaps)/e.Positions
	}
	if p.Game.isRegular() {
		e.Moves = countMoves(p.Game, b)
	} else {
		e.sampleMoves(p)
	}
	e.Kept = e.Positions
	e.KeptRange = [2]float64{e.Kept, e.Kept}
	if p.Partial {
		e.estimateKept(p, c)
	}
	lines := min(e.MeanHeaps+1, float64(b.Heaps), float64(b.MaxHeap)+1) // the lines through a position
	switch {
	case p.Game != Nim():
		e.nodes = e.Positions
		e.Memory += e.nodes * 4 * (1 + width)
		// Each option is built and numbered heap by heap, and then read for each rule.
		e.Steps = e.Moves * (4 + e.MeanHeaps + width)
	case p.Partial:
		e.nodes = c.positions(max(b.Heaps-2, 0))
		planes, words := float64(min(p.MaxValue, b.highestValue())+1), float64(b.MaxHeap/64+1)
		e.Memory = e.nodes*(4+8*planes*words*min(1, float64(b.Heaps-1))) + e.Kept*2*float64(b.Heaps)
		// A search for a top reads a part of each row that crosses the stem.
		e.Steps = c.positions(b.Heaps-1) * planes * lines * (2 + words/16)
	default:
		e.nodes = c.positions(b.Heaps - 1)
		e.Memory = e.nodes * (4 + width*float64(4+8*b.valueWords()))
		e.Steps = e.Positions * lines * (e.MeanHeaps + 8*width)
	}
	return e, nil
}

// estimateKept estimates how many positions are worth at most p.MaxValue.
func (e *Estimate) estimateKept(p Problem, c census) {
	b, values := p.Bounds.Tight(), float64(p.MaxValue)+1
	// Values spread over about as many numbers as a heap has sizes, and over
	// fewer where positions have few moves.
	spread := min(float64(b.MaxHeap), e.Moves/e.Positions*2/3) + 1
	e.Kept = math.Ceil(e.Positions * min(1, values/spread))
	if p.Game == Nim() {
		// A line holds each value at most once.
		e.Kept = min(e.Kept, c.positions(b.Heaps-1)*values)
		e.KeptRange = [2]float64{e.Kept, e.Kept}
		return
	}
	// In other games the number of moves says little about the values, so the range is left wide open. For example,
	// if a move may take any odd amount, a heap can have thousands of moves and yet every second heap is a loss.
	e.KeptRange = [2]float64{1, e.Positions}
}

// countMoves estimates the total number of moves of all positions within tight bounds. For each heap size, it
// multiplies the moves of one such heap by the number of positions that have a heap of that size. For large heaps
// it counts the moves of only some sizes, and interpolates linearly between them.
func countMoves(game Game, b Bounds) float64 {
	// A position with a heap of size h is that heap plus any board with one heap fewer and at most MaxCounters − h
	// counters. within[c] counts those boards with at most c counters.
	within := count(b.withFewerHeaps(1)).byCounters
	for i := 1; i < len(within); i++ {
		within[i] += within[i-1]
	}
	var total, before float64
	for from := 0; from < b.MaxHeap; {
		to := min(from+1+from/64*8, b.MaxHeap)
		after := 0.0
		game.leaves(to, func(int, int) { after++ })
		slope := (after - before) / float64(to-from)
		for heap := from + 1; heap <= to; heap++ {
			total += (before + slope*float64(heap-from)) * within[min(b.MaxCounters-heap, len(within)-1)]
		}
		from, before = to, after
	}
	return total
}
