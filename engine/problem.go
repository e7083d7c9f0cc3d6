package engine

import (
	"errors"
	"fmt"
)

// A Problem is a game, rules and bounds to solve.
type Problem struct {
	Game   Game
	Rules  []string // as asked for; see [Rules] for those that come with them
	Bounds Bounds
	// A Partial problem keeps only the positions worth at most MaxValue under
	// its one rule.
	Partial  bool
	MaxValue int
}

// ErrTooLarge marks bounds that make sense but pass a limit of the solvers.
var ErrTooLarge = errors.New("the bounds are too large")

// Check reports why the problem cannot be solved, or nil.
func (p Problem) Check() error {
	rules, err := Rules(p.Rules...)
	if err != nil {
		return err
	}
	b, tight := p.Bounds, p.Bounds.Tight()
	switch {
	case p.Game == nil || len(p.Rules) == 0:
		return errors.New("a problem needs a game and a rule")
	case min(b.Heaps, b.MaxHeap, b.MaxCounters, p.MaxValue) < 0:
		return errors.New("a bound cannot be negative")
	case surelySplits(p.Game) && (b.Heaps > 0 || b.MaxCounters == 0): // Other moves are checked as they are made.
		return fmt.Errorf("%s splits heaps, so bounds on their number are not closed under its moves: bound it by max-counters instead", p.Game)
	case b.MaxCounters == 0 && (b.Heaps == 0 || b.MaxHeap == 0):
		return errors.New("the bounds need max-counters, or both heaps and max-heap")
	case tight.Heaps > HeapCountLimit:
		return fmt.Errorf("the bounds allow %d heaps, and the limit is %d", tight.Heaps, HeapCountLimit)
	case p.Partial && len(p.Rules) > 1:
		return fmt.Errorf("max-value caps one rule, not %d", len(p.Rules))
	case p.Partial && len(rules) > 1 && rules[1].AfterPass != Plain, p.Partial && len(rules) > 2:
		return fmt.Errorf("max-value needs plain, or a rule with values whose pass leads straight to plain, which %s is not", rules[1].Name)
	case tight.MaxHeap > HeapSizeLimit:
		return fmt.Errorf("%w: they allow a heap of %d, and the limit is %d", ErrTooLarge, tight.MaxHeap, HeapSizeLimit)
	}
	return checkHeaps(p.Game, tight.Heaps)
}
