package engine

import (
	"context"
	"errors"
	"slices"
)

// UnknownWin stands in for the value of a position that is known to be a win, when the value itself is too costly
// to compute.
const UnknownWin = -1

// Decide is like [Board.Analyse], but has a fallback for a board of Nim whose values are too costly to compute. It
// then finds only the outcomes and the winning turns, which need just the board without its largest heap. The value
// of a win is then [UnknownWin].
func (b Board) Decide(ctx context.Context, names []string, memory float64, progress Progress) (*Analysis, error) {
	a, refusal := b.Analyse(ctx, names, memory, progress)
	if !errors.Is(refusal, ErrTooLarge) {
		return a, refusal
	}
	a, _ = b.newAnalysis(names) // This cannot fail: Analyse got past the same call.
	if !a.canSettleForOutcomes() {
		return nil, refusal
	}
	err := a.settleForOutcomes(ctx, names, memory, progress)
	if errors.Is(err, ErrTooLarge) {
		return nil, refusal
	} else if err != nil {
		return nil, err
	}
	a.valuesErr = refusal
	return a, nil
}

func (a *Analysis) settleForOutcomes(ctx context.Context, names []string, memory float64, progress Progress) error {
	rest, err := a.withoutLargestHeap().Analyse(ctx, names, memory, progress)
	if err == nil {
		laws, _ := oneMoreHeapLaws(a.rules)
		a.known = outcomeSolution{sheetSolution{laws: laws}, rest.known}
	}
	return err
}

// canSettleForOutcomes reports whether Decide's fallback applies: the game must be Nim, and every rule must obey
// the law that a value is one more heap.
func (a *Analysis) canSettleForOutcomes() bool {
	_, obeyed := oneMoreHeapLaws(a.rules)
	return a.game == Nim() && obeyed
}

func (a *Analysis) withoutLargestHeap() Board { return Board{{Nim(), a.start.withoutLargest()}} }

// Lack returns the reason why [Board.Decide] found only the outcomes, so that some values may be [UnknownWin]. It
// returns nil if all the values are known.
func (a *Analysis) Lack() error { return a.valuesErr }

// An outcomeSolution knows whether one board of Nim is a loss, and which moves win, but not the value of a win.
//
// Call the board without its largest heap the rest. A value is one more heap (see oneMoreHeapLaws), so the board is
// a loss exactly when the value of the rest equals the largest heap. For example, under restrictive 2+5 is worth 3.
// So 2+5+6 is a win, and lowering the 6 to 3 is a winning move.
type outcomeSolution struct {
	sheetSolution          // has no sheets; it answers for the rules under which the nim-sum determines the value
	rest          solution // the solution of the board without its largest heap
}

func (s outcomeSolution) value(p Position, rule int) int {
	switch {
	case s.laws[rule].OfNimSum != nil:
		return s.sheetSolution.value(p, rule)
	case s.rest.value(p.withoutLargest(), rule) == p.largest():
		return 0
	}
	return UnknownWin
}

// smallestMoveTo supports only the value 0, that is, winning moves. There are two kinds: lowering the largest heap
// to the value of the rest, and a move in the rest that makes the rest's value equal to the largest heap.
func (s outcomeSolution) smallestMoveTo(p Position, rule, value int, order func(p, q Position) int) (Position, bool) {
	if s.laws[rule].OfNimSum != nil {
		return s.sheetSolution.smallestMoveTo(p, rule, value, order)
	}
	var found []Position
	if worth := s.rest.value(p.withoutLargest(), rule); worth < p.largest() {
		found = append(found, slices.Clone(p.withoutLargest()).with(worth))
	}
	if rest, ok := s.rest.smallestMoveTo(p.withoutLargest(), rule, p.largest(), order); ok {
		found = append(found, rest.with(p.largest()))
	}
	return smallest(found, order)
}
