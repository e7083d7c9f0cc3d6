package ask

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/states"
	"nimpass/internal/words"
)

// A backward question is a value, and what else is known of its board.
type backward struct {
	game                        engine.Game
	rule                        engine.Rule
	value                       int
	heapCount, counters, nimSum int // -1 where they are not given
	contains                    engine.Position
}

// hugeNumber stands for any larger one. It is as far out of reach, and sums of it cannot overflow.
const hugeNumber = math.MaxInt / 4

// newBackward takes a question without a value, such as losses, to ask for 0.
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

// leastBoard sizes the least board that meets the conditions on its heaps. It has a heap of 1 for each that is free.
func (b backward) leastBoard() (heaps, counters int) {
	heaps = max(b.heapCount, len(b.contains))
	return heaps, b.contains.Counters() + heaps - len(b.contains)
}

// fewestCounters is a number of counters below which no board has the value and the nim-sum.
func (b backward) fewestCounters() int {
	plain, _ := engine.ParseRule(engine.Plain) // The nim-sum is the value under plain.
	return max(engine.FewestCounters(b.game, b.rule, b.value), engine.FewestCounters(b.game, plain, b.nimSum))
}

// impossible gives the law by which no board at all answers the question, if there is one.
func (b backward) impossible() string {
	laws := b.rule.Laws()
	worthTheValue := func(nimSum int) bool { return nimSum >= 0 && laws.OfNimSum(nimSum) == b.value }
	_, least := b.leastBoard()
	// A board with a plain value above 0 has a move, and so has a heap that is worth its size.
	hasMove := b.nimSum > 0 || least > 0 && engine.LawsOf(b.game).WorthItsSize
	nonempty := least > 0 || hasMove && states.Coordinates(b.game) == nil // A state of zeros can have a move.
	switch {
	case b.heapCount >= 0 && b.heapCount < len(b.contains), b.counters >= 0 && b.counters < least:
		return "no board meets those conditions on its heaps"
	case b.counters >= 0 && b.counters < b.fewestCounters():
		return "such a board has at least " + words.Count(b.fewestCounters(), "counter")
	case max(b.value, b.nimSum) == hugeNumber:
		return "" // The number is not the one that was typed.
	case laws.OfNimSum != nil && b.nimSum >= 0 && !worthTheValue(b.nimSum):
		return fmt.Sprintf("under %s, every board of nim-sum %d is worth %d",
			b.rule.Name, b.nimSum, laws.OfNimSum(b.nimSum))
	case laws.OfNimSum != nil && !slices.ContainsFunc([]int{b.value - 1, b.value, b.value + 1}, worthTheValue):
		return fmt.Sprintf("under %s, no board is worth %d", b.rule.Name, b.value)
	case laws.Like != "" && laws.Like != engine.Plain && b.nimSum == b.value &&
		b.rule.PassLegal.Allows(hasMove, nonempty):
		return "the pass is worth the nim-sum, so where it is legal the value is another"
	}
	return ""
}

// firstOutside returns the fewest counters of any board that meets the conditions
// on its heaps and lies outside the bounds, or math.MaxInt if there is none.
func (b backward) firstOutside(bounds engine.Bounds) int {
	free := math.MaxInt // heaps besides those that it must contain
	if b.heapCount >= 0 {
		free = b.heapCount - len(b.contains)
	}
	if definition, _ := engine.DefinitionOf(b.game); definition.Heaps > 0 && bounds.Heaps >= definition.Heaps {
		free, bounds.Heaps = min(free, definition.Heaps-len(b.contains)), 0 // The game has no board with more heaps.
	}
	heaps, counters := b.leastBoard()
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
		// One more heap is too large, or one of those that are free grows to be.
		first = min(first, counters+bounds.MaxHeap+1-min(1, heaps-len(b.contains)))
	}
	if bounds.Heaps > 0 && b.heapCount < 0 {
		first = min(first, counters+bounds.Heaps+1-heaps)
	}
	return first
}

// pastTheBounds says what is known of the boards that the file lacks, where that is more than its bounds tell.
func (b backward) pastTheBounds(ctx context.Context, bounds engine.Bounds, rows int, flags []string) (notes []hint.Note) {
	first, fewest := b.firstOutside(bounds), b.fewestCounters()
	if first == math.MaxInt || b.counters >= 0 && b.counters < first {
		notes = append(notes, hint.Notef("This list is complete whatever the bounds."))
	} else if _, least := b.leastBoard(); rows == 0 && b.counters < 0 && fewest > max(least, first) {
		notes = append(notes, hint.Notef("No such board has fewer than %s.", words.Count(fewest, "counter")))
	}
	// One more heap need not meet the question's other conditions.
	onlyHeaps := b.counters < 0 && b.nimSum < 0 && (b.heapCount < 0 || b.heapCount == len(b.contains)+1)
	if rows > 0 || len(b.contains) == 0 || !onlyHeaps {
		return notes
	}
	if hints := byTarget(ctx, engine.Part{Game: b.game, Heaps: b.contains}, b.rule, b.value, flags); hints != nil {
		notes = append(notes, hint.Note{Text: "Exactly one more heap, which may be 0, gives those heaps that value:", Hints: hints})
	}
	return notes
}
