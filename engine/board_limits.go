package engine

import (
	"math"
	"slices"

	"nimpass/internal/words"
)

// The limits on solving one board position by position. Outside Nim, walkPositionLimit applies too.
const (
	nimPositionLimit = 2e9
	nimHeapLimit     = 2e10 // positions times the heaps on the board
	walkMoveLimit    = 2e9
	memoryLimit      = 2 << 30
)

// A workload is the cost of solving a board by visiting every position that play can reach from it. The counts are
// exact in Nim. In any other game whose boards are sums, they are meant to be too high rather than too low.
type workload struct {
	nim                      bool
	positions, moves, memory float64
	heaps                    float64 // the number of heaps on the board
	largest                  int     // the size of the board's largest heap
}

func (b Board) sizeBelow(nim bool, rules int) workload {
	s, width := workload{nim: nim, positions: 1}, float64(rules)
	var boardMoves, counters, heaps, cacheBytes float64
	for _, part := range b {
		s.largest = max(s.largest, part.Heaps.largest())
		if s.largest > HeapSizeLimit {
			inf := math.Inf(1)
			return workload{nim: nim, positions: inf, moves: inf, memory: inf, largest: s.largest}
		}
		moves := countMovesFrom(part.Game, part.Heaps)
		s.positions, boardMoves = s.positions*part.countBelow(), boardMoves+moves
		_, moveBytes := part.Game.moveCost()
		cacheBytes += float64(part.Heaps.largest()) * moves / 2 * moveBytes
		counters, heaps = counters+float64(part.Heaps.Counters()), heaps+float64(len(part.Heaps))
		if nim && len(part.Heaps) > 0 {
			s.memory = countCapped(lineCaps(part.Heaps)) * (4 + width*float64(4+8*valueWordsBelow(part.Heaps)))
		}
	}
	// The average position has about half as many moves as the board. Outside Nim, the memory includes a stack
	// frame of the recursion for each move of the longest play.
	s.moves, s.heaps = s.positions*boardMoves/2, heaps
	row := rowBytes(heaps, width)
	if nim {
		s.memory += boardMoves * (row + 24 + 8*heaps)
	} else {
		s.memory = cacheBytes + s.positions*row + min(counters, s.positions)*(1200+8*heaps+4*boardMoves)
	}
	return s
}

// rowBytes estimates the bytes that one position takes in a valueTable: its key, its entry in the map, and a value
// for each rule.
func rowBytes(heaps, rules float64) float64 { return 100 + 2*heaps + 8*rules }

// countMovesFrom counts the moves of a position. For a huge heap of a built-in game it may extrapolate from a
// smaller heap, instead of listing the moves.
func countMovesFrom(game Game, p Position) (moves float64) {
	if !game.isRegular() { // The moves of a definition cannot be extrapolated from a smaller heap.
		if p.largest() > HeapSizeLimit {
			return math.Inf(1)
		}
		p.eachMove(game, func(Position) { moves++ })
		return moves
	}
	const sample = 4096
	for _, heap := range slices.Compact(slices.Clone(p)) {
		tried, scale := heap, 1.0
		if heap > sample && (game.Splits() || !game.laws().Bounded) {
			tried, scale = sample, float64(heap)/sample
		}
		game.leaves(tried, func(int, int) { moves += scale })
	}
	return moves
}

// check returns an error that says which limit the workload exceeds, or nil if it exceeds none.
func (s workload) check(memory float64) error {
	n, memory := words.Number, min(memory, memoryLimit)
	positions := n(s.positions) + " positions"
	if !s.nim && s.positions <= words.MaxCount {
		positions = "up to " + positions
	}
	positions = "play from it can reach " + positions
	switch {
	case s.largest > HeapSizeLimit:
		return tooLargef("it has a heap of %d, and the limit is %s unless a proved period gives the value",
			s.largest, n(HeapSizeLimit))
	case s.nim && s.positions > nimPositionLimit:
		return tooLargef("%s, and the limit is %s", positions, n(nimPositionLimit))
	case s.nim && s.positions*s.heaps > nimHeapLimit:
		return tooLargef("%s, of up to %s heaps each, and the limit is %s heaps in all",
			positions, n(s.heaps), n(nimHeapLimit))
	case !s.nim && s.positions > walkPositionLimit:
		return tooLargef("%s, and the limit outside Nim is %s", positions, n(walkPositionLimit))
	case !s.nim && s.moves > walkMoveLimit:
		return tooLargef("%s, with about %s moves, and the limit outside Nim is %s moves",
			positions, n(s.moves), n(walkMoveLimit))
	case s.memory > memory:
		return tooLargef("%s, which need %s MiB of memory, and only %s MiB can be used",
			positions, n(s.memory/(1<<20)), n(memory/(1<<20)))
	}
	return nil
}
