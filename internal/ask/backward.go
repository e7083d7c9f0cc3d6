package ask

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/words"
)

// A backward is a backward question: it asks which boards have a given value. It may put further conditions on the
// board: the number of heaps, the number of counters, the nim-sum, and heaps that the board must contain.
type backward struct {
	game                        engine.Game
	rule                        engine.Rule
	value                       int
	heapCount, counters, nimSum int // -1 where they are not given
	contains                    engine.Position
}

// hugeNumber replaces any larger number in a question. It is just as far beyond every file, and adding a few such
// numbers cannot overflow.
const hugeNumber = math.MaxInt / 4

// newBackward reads a backward question from q. A query with no value parameter, such as losses, asks for the value 0.
func newBackward(q *Question, game engine.Game, rule engine.Rule) backward {
	given := func(name string) int {
		n, ok := q.number(name)
		if !ok {
			return -1
		}
		return min(n, hugeNumber)
	}
	return backward{game, rule, max(0, given("value")), given("heap_count"), given("counters"), given("nim_sum"),
		q.position("contains")}
}

// smallestBoardSize returns the size of the smallest board that has the required heaps and the required number of
// heaps. Each heap that is not specified has one counter. For example, the smallest board of 4 heaps that contains 2+5
// is 1+1+2+5, with 9 counters.
func (b backward) smallestBoardSize() (heaps, counters int) {
	heaps = max(b.heapCount, len(b.contains))
	return heaps, b.contains.Counters() + heaps - len(b.contains)
}

// fewestCounters returns a lower bound on the counters of any board with the required value and nim-sum.
func (b backward) fewestCounters() int {
	plain, _ := engine.ParseRule(engine.Plain) // The nim-sum is the value under plain.
	return max(engine.FewestCounters(b.game, b.rule, b.value), engine.FewestCounters(b.game, plain, b.nimSum))
}

// whyImpossible returns the reason why no board of any size answers the question, or "" if no such reason is known.
func (b backward) whyImpossible() string {
	laws := b.rule.Laws()
	worthTheValue := func(nimSum int) bool { return nimSum >= 0 && laws.OfNimSum(nimSum) == b.value }
	_, least := b.smallestBoardSize()
	// The board is sure to have a move if the question requires a plain value above 0. It also has a move if it has any
	// heap in a game such as Nim, where the plain value of a heap is its size.
	hasMove := b.nimSum > 0 || least > 0 && engine.LawsOf(b.game).WorthItsSize
	// A board with a move is not empty, but a state can have a move even if all its coordinates are 0.
	nonempty := least > 0 || hasMove && !engine.HasStates(b.game)
	switch {
	case b.heapCount >= 0 && b.heapCount < len(b.contains), b.counters >= 0 && b.counters < least:
		return "no board meets those conditions on its heaps"
	case b.counters >= 0 && b.counters < b.fewestCounters():
		return "such a board has at least " + words.Count(b.fewestCounters(), "counter")
	case max(b.value, b.nimSum) == hugeNumber:
		return "" // hugeNumber has replaced the typed number, so the laws below cannot be applied.
	case laws.OfNimSum != nil && b.nimSum >= 0 && !worthTheValue(b.nimSum):
		return fmt.Sprintf("every board of nim-sum %d is worth %d", b.nimSum, laws.OfNimSum(b.nimSum))
	case laws.OfNimSum != nil && !slices.ContainsFunc([]int{b.value - 1, b.value, b.value + 1}, worthTheValue):
		// If any nim-sum gives this value, then a nim-sum within 1 of the value does (see engine.RuleLaws).
		return fmt.Sprintf("no board is worth %d", b.value)
	case laws.Like != "" && laws.Like != engine.Plain && b.nimSum == b.value &&
		b.rule.PassLegal.Allows(hasMove, nonempty):
		// The pass leads to an option that is worth the nim-sum, and a mex differs from the value of every option.
		return "passing leaves a position whose value is the nim-sum, " +
			"so a board on which the pass is legal cannot have that value itself"
	}
	return ""
}

// firstOutside returns the fewest counters of any board that lies outside the bounds, and has the required heaps and
// the required number of heaps. It returns math.MaxInt if there is no such board. So the file holds every candidate
// that has fewer counters than the result.
//
// For example, take the bounds "at most 3 heaps of at most 7", and boards that must contain a heap of 5. The first
// board outside is 1+1+1+5, with 8 counters. If the board must also have exactly 2 heaps, it is 5+8, with 13 counters.
func (b backward) firstOutside(bounds engine.Bounds) int {
	free := math.MaxInt // how many heaps the board may have besides the required heaps
	if b.heapCount >= 0 {
		free = b.heapCount - len(b.contains)
	}
	if definition, _ := engine.DefinitionOf(b.game); definition.Heaps > 0 && bounds.Heaps >= definition.Heaps {
		// The game itself allows no more heaps than bounds.Heaps does, so bounds.Heaps excludes no board.
		free, bounds.Heaps = min(free, definition.Heaps-len(b.contains)), 0
	}
	heaps, counters := b.smallestBoardSize()
	switch {
	case free < 0:
		return math.MaxInt
	case !bounds.Holds(b.contains), bounds.Heaps > 0 && heaps > bounds.Heaps,
		bounds.MaxCounters > 0 && counters > bounds.MaxCounters:
		return counters
	case free == 0:
		return math.MaxInt
	}
	first := cmp.Or(bounds.MaxCounters, math.MaxInt-1) + 1
	if bounds.MaxHeap > 0 {
		// Start from the smallest board that meets the conditions: the required heaps, and a heap of 1 for each further
		// heap that it must have. To exceed MaxHeap, grow one of those heaps of 1, or add a heap if there is none.
		first = min(first, counters+bounds.MaxHeap+1-min(1, heaps-len(b.contains)))
	}
	if bounds.Heaps > 0 && b.heapCount < 0 {
		first = min(first, counters+bounds.Heaps+1-heaps)
	}
	return first
}

// notesBeyondBounds says what is known about the boards outside the file's bounds. It may say that none of them answers
// the question, or how large an answer must be, or how solve can find an answer. rows is the number of rows in the
// answer.
func (b backward) notesBeyondBounds(
	ctx context.Context, bounds engine.Bounds, rows int, flags []string,
) (notes []hint.Note) {
	first, fewest := b.firstOutside(bounds), b.fewestCounters()
	if first == math.MaxInt || b.counters >= 0 && b.counters < first {
		notes = append(notes, hint.Notef("This list is complete whatever the bounds."))
	} else if _, least := b.smallestBoardSize(); rows == 0 && b.counters < 0 && fewest > max(least, first) {
		notes = append(notes, hint.Notef("No such board has fewer than %s.", words.Count(fewest, "counter")))
	}
	// solve --target finds one more heap that gives the required heaps the value. The resulting board might break a
	// condition on the counters, the nim-sum or the number of heaps, so suggest it only if none is in the way.
	onlyHeaps := b.counters < 0 && b.nimSum < 0 && (b.heapCount < 0 || b.heapCount == len(b.contains)+1)
	if rows > 0 || len(b.contains) == 0 || !onlyHeaps {
		return notes
	}
	if hints := targetHints(ctx, engine.Part{Game: b.game, Heaps: b.contains}, b.rule, b.value, flags); hints != nil {
		const text = "If one more heap is added to the heaps that you named, exactly one size of that heap (which " +
			"may be 0) gives this value. To find that size:"
		notes = append(notes, hint.Note{Text: text, Hints: hints})
	}
	return notes
}
