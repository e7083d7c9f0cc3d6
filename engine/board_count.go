package engine

import (
	"math"
	"slices"
)

// countBelow counts the positions that play can reach from the part's heaps. The count is exact in Nim, and may be
// too high in other games, where it is the lesser of two upper bounds:
//   - The first counts the boards that each heap can become on its own, and multiplies those counts.
//   - The second collects every heap size that can arise from any of the heaps, and counts the boards that can be
//     made of those sizes.
func (p Part) countBelow() float64 {
	caps := slices.Clone(p.Heaps)
	slices.Reverse(caps)
	if p.Game == Nim() {
		return countCapped(caps)
	}
	moveSteps, _ := p.Game.moveCost()
	t := tracer{game: p.Game, steps: tracedMoves / moveSteps, from: make([]int, p.Heaps.largest()+1)}
	separately, splitCost := 1.0, noSplit
	var live []int // the heaps that have a move, largest first
	var d descent
	var ways float64
	var copies int
	for i, heap := range caps {
		if i == 0 || heap != caps[i-1] {
			d, copies = t.trace(heap), 0
			ways = d.count([]int{heap})
		}
		// Equal heaps are interchangeable. If one heap can become w boards, k copies of it can become at most
		// C(w+k−1, k) boards, which is the number of multisets. Each copy contributes one factor of that binomial.
		copies++
		separately *= (ways + float64(copies-1)) / float64(copies)
		if len(d.sizes) > 1 {
			live, splitCost = append(live, heap), min(splitCost, d.splitCost)
		}
	}
	all := descent{splitCost: splitCost}
	for size, heap := range t.from {
		if heap > 0 || size < len(t.everySize) {
			all.sizes = append(all.sizes, size)
		}
	}
	return math.Round(min(separately, all.count(live)))
}

// A descent summarises what play can turn some heaps into.
type descent struct {
	sizes     []int // every heap size that can arise, ascending
	splitCost int   // the fewest counters that a move takes when it splits a heap, or noSplit
}

const noSplit = math.MaxInt

// count returns an upper bound on the number of boards that can arise from the heaps, given that only d.sizes
// occur. The heaps are listed largest first.
func (d descent) count(heaps []int) float64 {
	if d.splitCost == noSplit {
		caps := make([]int, len(heaps))
		for i, heap := range heaps {
			caps[i], _ = slices.BinarySearch(d.sizes, heap)
		}
		return countCapped(caps)
	}
	// Give each heap a weight: its counters plus splitCost. A split adds a heap, but takes at least splitCost
	// counters, so no move increases the total weight. It is therefore enough to count the boards that weigh no
	// more than the starting heaps.
	total := Position(heaps).Counters() + len(heaps)*d.splitCost
	if float64(total)*float64(len(d.sizes)) > 1e7 {
		return math.Inf(1) // Counting them would take too long.
	}
	byWeight, boards := make([]float64, total+1), 0.0
	byWeight[0] = 1
	for _, size := range d.sizes {
		for weight := size + d.splitCost; size > 0 && weight <= total; weight++ {
			byWeight[weight] += byWeight[weight-size-d.splitCost]
		}
	}
	for _, n := range byWeight {
		boards += n
	}
	return boards
}

// tracedMoves is the number of moves that a tracer may follow, which takes a few hundredths of a second.
const tracedMoves = 5_000_000

// A tracer finds the heap sizes that can arise from a heap, by following moves until its steps run out.
type tracer struct {
	game      Game
	steps     int
	from      []int // for each size, the last traced heap from which that size arose, or 0
	everySize []int // 0, 1, 2, … up to the largest heap for which the steps ran out
}

// trace returns the descent of one heap. If the steps run out, it assumes that every smaller size can arise.
func (t *tracer) trace(heap int) descent {
	d := descent{[]int{heap}, noSplit}
	reach := func(size int) {
		if t.from[size] != heap {
			t.from[size], d.sizes = heap, append(d.sizes, size)
		}
	}
	t.from[heap] = heap
	for i := 0; i < len(d.sizes) && t.steps > 0; i++ {
		size := d.sizes[i]
		if size == 0 {
			continue
		}
		t.game.leaves(size, func(a, b int) {
			t.steps--
			reach(a)
			if b > 0 {
				reach(b)
				d.splitCost = min(d.splitCost, size-a-b)
			}
		})
	}
	if t.steps > 0 {
		slices.Sort(d.sizes)
		return d
	}
	for len(t.everySize) <= heap {
		t.everySize = append(t.everySize, len(t.everySize))
	}
	// A game from Define is assumed to split heaps only if a traced move did. If that is wrong the count may be too
	// low, which is safe, because walkBelow also enforces the limit on positions as it goes.
	if surelySplits(t.game) || d.splitCost != noSplit {
		return descent{t.everySize[:heap+1], 0}
	}
	return descent{t.everySize[:heap+1], noSplit}
}
