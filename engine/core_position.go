package engine

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
)

// A Position is a multiset of non-empty heaps, in ascending order.
type Position []int

// String writes the position as 1+2+7, and the empty board as 0.
func (p Position) String() string {
	if len(p) == 0 {
		return "0"
	}
	text := make([]byte, 0, 32)
	for _, heap := range p {
		text = append(strconv.AppendInt(text, int64(heap), 10), '+')
	}
	return string(text[:len(text)-1])
}

// Counters returns the number of counters on the board.
func (p Position) Counters() int {
	sum := 0
	for _, heap := range p {
		sum += heap
	}
	return sum
}

// xor returns the XOR of the heap sizes, which is the nim-sum in Nim.
func (p Position) xor() int {
	sum := 0
	for _, heap := range p {
		sum ^= heap
	}
	return sum
}

func (p Position) largest() int {
	if len(p) == 0 {
		return 0
	}
	return p[len(p)-1]
}

// wellFormed reports whether the heaps are non-empty and ascending.
func (p Position) wellFormed() bool { return slices.IsSorted(p) && (len(p) == 0 || p[0] > 0) }

// Compare orders positions smallest first: by the number of counters, then by the number of heaps, and then by the
// heaps compared number by number. So 3 comes before 1+2, and 1+2 before 1+1+1.
func (p Position) Compare(q Position) int {
	return cmp.Or(p.Counters()-q.Counters(), len(p)-len(q), slices.Compare(p, q))
}

// repeatsPrevious reports whether p[i] has the same size as p[i-1]. A move in such a heap leaves the same position
// as that move in the previous heap, so a caller that lists moves can skip it.
func (p Position) repeatsPrevious(i int) bool {
	return i > 0 && p[i] == p[i-1]
}

// with inserts a heap into p, keeping the heaps ascending, and returns the result. Like append, it may overwrite
// p's storage. A heap of 0 is not inserted.
func (p Position) with(heap int) Position {
	if heap == 0 {
		return p
	}
	i := len(p)
	p = append(p, heap)
	for ; i > 0 && p[i-1] > heap; i-- {
		p[i] = p[i-1]
	}
	p[i] = heap
	return p
}

// without returns a copy of p with the heap at index i removed.
func (p Position) without(i int) Position { return slices.Delete(slices.Clone(p), i, i+1) }

// dropZeros turns ascending slots into a position by removing the empty heaps at the front.
func dropZeros(slots []int) Position {
	for len(slots) > 0 && slots[0] == 0 {
		slots = slots[1:]
	}
	return slots
}

// cloneAll collects a copy of each board, for a sequence that reuses the storage of its boards.
func cloneAll(boards iter.Seq[Position]) (all []Position) {
	for board := range boards {
		all = append(all, slices.Clone(board))
	}
	return all
}

// hasMove reports whether the game allows an ordinary move from p.
func (p Position) hasMove(game Game) (found bool) {
	for i := 0; i < len(p) && !found; i++ {
		game.leaves(p[i], func(int, int) { found = true })
	}
	return found
}

// Moves calls visit once for each position that an ordinary move of the game reaches from p. The position passed to
// visit is only valid during that call.
//
// No position is visited twice, because moves in heaps of different sizes cannot leave the same position. A move
// replaces a heap by smaller heaps, so the heap that was played is the largest size whose count has changed.
//
// The error is a [DefinitionError], which only a game from [Define] can give.
func (p Position) Moves(game Game, visit func(Position)) (err error) {
	defer catch(&err)
	p.eachMove(game, visit)
	return nil
}

// eachMove is [Position.Moves] for the solvers' inner loops. It panics with a DefinitionError, which the solver's
// entry point catches.
func (p Position) eachMove(game Game, visit func(Position)) { p.eachMoveCaching(game, true, visit) }

// eachMoveCaching is eachMove, but lets the game cache the moves of a whole board only if again is set.
func (p Position) eachMoveCaching(game Game, again bool, visit func(Position)) {
	if boards, whole := game.boardMoves(p, again); whole {
		for _, to := range boards {
			visit(to)
		}
		return
	}
	next := make(Position, 0, len(p)+1)
	var i int
	leave := func(a, b int) {
		visit(append(append(next, p[:i]...), p[i+1:]...).with(a).with(b))
	}
	for i = range p {
		if !p.repeatsPrevious(i) {
			game.leaves(p[i], leave)
		}
	}
}
