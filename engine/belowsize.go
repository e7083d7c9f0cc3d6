package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// The limits on solving one board position by position.
const (
	nimPositionLimit  = 2e9
	nimHeapLimit      = 2e10 // over all positions
	walkPositionLimit = 1e7
	walkMoveLimit     = 2e9
	memoryLimit       = 2 << 30
)

// A size is the work below a board. It is exact in Nim, and otherwise on the high side.
type size struct {
	nim                      bool
	positions, moves, memory float64
	heaps                    float64 // on the board
	largest                  int
}

func (b Board) sizeBelow(nim bool, rules int) size {
	s, width := size{nim: nim, positions: 1}, float64(rules)
	var own, counters, heaps float64
	for _, part := range b {
		s.largest = max(s.largest, part.Heaps.largest())
		if s.largest > HeapSizeLimit {
			return size{nim, math.Inf(1), math.Inf(1), math.Inf(1), 0, s.largest}
		}
		s.positions *= part.countBelow()
		own += movesOf(part.Game, part.Heaps)
		counters, heaps = counters+float64(part.Heaps.Counters()), heaps+float64(len(part.Heaps))
		if nim && len(part.Heaps) > 0 {
			s.memory = countCapped(lineCaps(part.Heaps)) * (4 + width*float64(4+8*valueWordsBelow(part.Heaps)))
		}
	}
	// The average position has about half the moves of the board. A row of a table
	// takes its key and its place in a map, and a walk a frame for each move of a play.
	s.moves, s.heaps = s.positions*own/2, heaps
	row := 100 + 2*heaps + 8*width
	if nim {
		s.memory += own * row
	} else {
		s.memory = s.positions*row + min(counters, s.positions)*(1200+8*heaps+4*own)
	}
	return s
}

// movesOf counts the moves of a position, without listing those of a huge heap.
func movesOf(game Game, p Position) (moves float64) {
	const sample = 4096
	for _, heap := range slices.Compact(slices.Clone(p)) {
		tried, scale := heap, 1.0
		if _, mixed := game.(*mixture); !mixed && heap > sample && (game.Splits() || game.mostTaken() == unbounded) {
			tried, scale = sample, float64(heap)/sample
		}
		game.leaves(tried, func(int, int) { moves += scale })
	}
	return moves
}

// countBelow counts the positions that play can reach, and perhaps some more.
func (p Part) countBelow() float64 {
	caps := slices.Clone(p.Heaps)
	slices.Reverse(caps)
	if len(caps) == 0 {
		return 1
	}
	// Moves may keep a heap in one residue, and a split costs at least some counters.
	stride, splitCost := 0, math.MaxInt
	p.Game.leaves(caps[0], func(a, b int) {
		if a > 0 && stride != 1 {
			stride = gcd(stride, caps[0]-a-b)
		}
		if b > 0 {
			splitCost = min(splitCost, caps[0]-a-b)
		}
	})
	each := 1.0
	if splitCost < math.MaxInt {
		// Let a heap weigh its counters and one split. No move then adds weight.
		weight := 0
		for _, heap := range caps {
			weight, each = weight+heap+splitCost, each*countWeighing(heap+splitCost, heap, splitCost)
		}
		return min(each, countWeighing(weight, caps[0], splitCost))
	}
	for _, heap := range caps {
		each *= float64(heap/max(stride, 1) + 2)
	}
	return min(each, countCapped(caps))
}

// countless is where counting stops.
const countless = 1e30

// countCapped counts the positions whose heaps, largest first, are within the falling caps.
func countCapped(caps []int) float64 {
	atLeast := []float64{1} // by size: the ways to fill the slots so far, the last with at least that size
	for i, limit := range caps {
		next := make([]float64, limit+2)
		for size := limit; size >= 0; size-- {
			next[size] = next[size+1] + atLeast[size*min(i, 1)]
		}
		atLeast = next
		if atLeast[0] > countless {
			return math.Inf(1)
		}
	}
	return atLeast[0]
}

// countWeighing counts the boards of heaps up to largest, each weighing its size
// and extra, that weigh at most total.
func countWeighing(total, largest, extra int) (boards float64) {
	if float64(total)*float64(largest) > 1e7 {
		return math.Inf(1) // there are then far more boards than any limit allows
	}
	ways := make([]float64, total+1)
	ways[0] = 1
	for weight := 1 + extra; weight <= largest+extra; weight++ {
		for sum := weight; sum <= total; sum++ {
			ways[sum] += ways[sum-weight]
		}
	}
	for _, n := range ways {
		boards += n
	}
	return boards
}

// check says why the work is too large, or nothing.
func (s size) check(memory float64) error {
	positions := figure(s.positions) + " positions lie below it"
	if !s.nim && s.positions <= countless {
		positions = "up to " + positions
	}
	switch {
	case s.largest > HeapSizeLimit:
		return tooLarge(fmt.Sprintf("it has a heap of %d, and the limit is %s unless a period decides it", s.largest, figure(HeapSizeLimit)))
	case s.nim && s.positions > nimPositionLimit:
		return tooLarge(positions + ", and the limit is " + figure(nimPositionLimit))
	case s.nim && s.positions*s.heaps > nimHeapLimit:
		return tooLarge(fmt.Sprintf("%s, of up to %s heaps each, and the limit is %s heaps in all", positions, figure(s.heaps), figure(nimHeapLimit)))
	case !s.nim && s.positions > walkPositionLimit:
		return tooLarge(positions + ", and the limit outside Nim is " + figure(walkPositionLimit))
	case !s.nim && s.moves > walkMoveLimit:
		return tooLarge(fmt.Sprintf("%s, with about %s moves, and the limit outside Nim is %s moves", positions, figure(s.moves), figure(walkMoveLimit)))
	case s.memory > min(memory, memoryLimit):
		return tooLarge(fmt.Sprintf("%s, which need %s MiB of memory, and there are %s MiB for it", positions, figure(s.memory/(1<<20)), figure(min(memory, memoryLimit)/(1<<20))))
	}
	return nil
}

// tooLarge is [ErrTooLarge] for a board.
type tooLarge string

func (e tooLarge) Error() string { return "the board is too large: " + string(e) }
func (tooLarge) Unwrap() error   { return ErrTooLarge }

// figure writes a count with commas, or roughly if it is huge.
func figure(n float64) string {
	if n > countless {
		return fmt.Sprintf("over %.0e", countless)
	}
	if n >= 1<<53 {
		return fmt.Sprintf("%.1e", n)
	}
	digits := strconv.FormatFloat(n, 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
