package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nimpass/internal/reach"
)

// A Problem is a game, rules and bounds to solve.
type Problem struct {
	Game   Game
	Rules  []string // the rules asked for; [Rules] adds plain and the rules that these lead to
	Bounds Bounds
	// A Partial problem keeps only the positions worth at most MaxValue under
	// its one rule.
	Partial  bool
	MaxValue int

	// A game of states has seeds instead of bounds, and its positions are all the states that play can reach from
	// the seeds. The seeds are given by exactly one of Box, Starts and Bounds.MaxHeap. A MaxHeap of n is short for
	// a Box with n as every coordinate.
	Box    []int   // the seeds are the legal states with no coordinate above the matching number here
	Starts [][]int // the seeds are exactly these states
}

// Check reports why the problem cannot be solved, or nil.
func (p Problem) Check() error {
	rules, err := Rules(p.Rules...)
	if err != nil {
		return err
	}
	b := p.Bounds
	switch {
	case p.Game == nil || len(p.Rules) == 0:
		return errors.New("a problem needs a game and a rule")
	case min(b.Heaps, b.MaxHeap, b.MaxCounters, p.MaxValue) < 0:
		return errors.New("a bound cannot be negative")
	case p.Partial && len(p.Rules) > 1:
		return fmt.Errorf("max-value applies to a single rule, but %d rules were given", len(p.Rules))
	case p.Partial && len(rules) > 1 && !rules[1].HasValues:
		return fmt.Errorf("max-value needs a rule with values, and %s has only wins and losses", rules[1].Name)
	case p.Partial && len(rules) > 1 && rules[1].AfterPass != Plain, p.Partial && len(rules) > 2:
		return fmt.Errorf("max-value works only without a pass or with a single pass, as under restrictive, "+
			"and %s allows more than one. Leave out max-value to keep all positions", rules[1].Name)
	case HasStates(p.Game):
		return cmp.Or(checkOwnPass(p.Game, rules), p.checkSeeds())
	}
	return cmp.Or(checkOwnPass(p.Game, rules), p.checkBounds())
}

func (p Problem) checkBounds() error {
	b, tight := p.Bounds, p.Bounds.Tight()
	switch {
	case p.Box != nil || p.Starts != nil:
		return fmt.Errorf("a box or a start is for a game of states, and %s is a game of heaps", p.Game)
	case surelySplits(p.Game) && (b.Heaps > 0 || b.MaxCounters == 0):
		// A game from Define is not refused here. Its moves are checked one by one, in checkWithin.
		return fmt.Errorf("%s splits heaps, so a move could exceed any bound on the number of heaps: "+
			"bound it by max-counters instead", p.Game)
	case b.MaxCounters == 0 && (b.Heaps == 0 || b.MaxHeap == 0):
		return errors.New("the bounds need max-counters, or both heaps and max-heap")
	case tight.Heaps > HeapCountLimit:
		return fmt.Errorf("the bounds allow %d heaps, and the limit is %d", tight.Heaps, HeapCountLimit)
	case tight.MaxHeap > HeapSizeLimit:
		return fmt.Errorf("%w: they allow a heap of %d, and the limit is %d", ErrTooLarge, tight.MaxHeap, HeapSizeLimit)
	}
	return checkHeaps(p.Game, tight.Heaps)
}

// maxStarts keeps the command that rebuilds a file short enough for a shell's command line.
const maxStarts = 1000

func (p Problem) checkSeeds() error {
	names, given := p.Game.definition().Coordinates, p.Starts
	if p.Box != nil {
		given = [][]int{p.Box}
	}
	switch {
	case p.Bounds.Heaps > 0 || p.Bounds.MaxCounters > 0:
		return fmt.Errorf("%s is a game of states, which has no heaps or counters to bound: "+
			"give max-heap, a box or a start", p.Game)
	case (p.Bounds.MaxHeap > 0) == (len(given) > 0) || p.Box != nil && p.Starts != nil:
		return errors.New("a game of states needs exactly one of these: max-heap, a box, or starts")
	case len(given) > maxStarts:
		return fmt.Errorf("there are %d starts, and the limit is %d", len(given), maxStarts)
	}
	for _, state := range given {
		if len(state) != len(names) || slices.Min(state) < 0 || slices.Max(state) > reach.LargestCoordinate {
			return fmt.Errorf("%.200s is not a state of %s: a state has a number from 0 to 10^15 for each of (%s)",
				reach.FormatState(state), p.Game, strings.Join(names, ", "))
		}
	}
	return nil
}
