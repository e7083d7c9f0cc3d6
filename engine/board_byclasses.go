package engine

import (
	"context"
	"fmt"
	"slices"
)

// This file solves a board with heaps of any size from a [Chart], which holds the proved periods and classes of a game
// under one rule. A class is a set of boards that can replace each other within any larger board without changing its
// value.

// A chartSolution solves a board by looking its heaps up in charts, without visiting the positions below the board.
type chartSolution struct {
	game     Game      // the game, or a foldedGame that leaves out the moves which the periods make redundant
	readings []reading // by rule
}

// A reading is a recipe for the value of a board under one rule. It maps each heap to a number with of, combines
// those numbers with add, starting from 0, and turns the result into the value with worth.
//
// For example, under permissive the number is the heap's plain value, add is XOR, and worth is XOR with 1. Under
// the chart's own rule the number is usually the heap's class, add looks in Chart.Sums, and worth is the value of a
// class.
type reading struct {
	of     func(heap int) int
	add    func(x, y int) int
	worth  func(sum int) int
	period Period // the period of the sequence of(0), of(1), of(2), …
}

// reading returns the recipe for computing the value of a board under a rule from this chart. It also reports whether
// the chart knows enough to give the values of p and of its options under that rule.
func (c *Chart) reading(rule Rule, p Position) (reading, bool) {
	covers := func(terms []int, period Period) bool { return p.largest() < len(terms) || period.Length > 0 }
	laws := rule.Laws()
	switch {
	case laws.OfNimSum != nil:
		plain := func(heap int) int { return c.Plain[c.PlainPeriod.at(heap)] }
		xor := func(x, y int) int { return x ^ y }
		return reading{plain, xor, laws.OfNimSum, c.PlainPeriod}, covers(c.Plain, c.PlainPeriod)
	case laws.Like != c.Rule:
		return reading{}, false
	case covers(c.HeapClasses, c.ClassPeriod):
		class := func(heap int) int { return c.HeapClasses[c.ClassPeriod.at(heap)] }
		sum := func(x, y int) int { return c.Sums[x][y] }
		return reading{class, sum, func(class int) int { return c.Classes[class].Value }, c.ClassPeriod}, true
	}
	// A board of one heap that never splits needs no classes: it and its options are all in c.Values.
	value := func(heap int) int { return c.Values[c.ValuePeriod.at(heap)] }
	alone := len(p) <= 1 && covers(c.Values, c.ValuePeriod) && (len(p) == 0 || !splitsUpTo(c.Game, p[0]))
	return reading{c.ValuePeriod.at, func(x, y int) int { return x + y }, value, Period{}}, alone
}

// readCharts returns a solution that reads each rule's values from chartFor(rule). It returns nil unless, for every
// rule, that chart gives the values of the position and its options.
func readCharts(game Game, p Position, rules []Rule, chartFor func(Rule) *Chart) solution {
	s, period := chartSolution{game: game}, Period{0, 1}
	for _, rule := range rules {
		r, ok := chartFor(rule).reading(rule, p)
		if !ok {
			return nil
		}
		s.readings, period = append(s.readings, r), period.joint(r.period)
	}
	if laws := game.laws(); period.Length > 0 && laws.Bounded && game.Splits() {
		s.game = foldedGame{game, Period{guySmith(laws.mostTaken)(period), period.Length}}
	}
	return s
}

// quickClasses is the most classes that a quick search for the chart of one board may find.
const quickClasses = 400

// byClasses makes a quick search for the charts that the rules need, and proves them. It returns nil unless they
// give the values of the position and its options under every rule.
func byClasses(ctx context.Context, game Game, p Position, rules []Rule) solution {
	budget := Budget{MaxHeap: min(max(p.largest(), 1), HeapSizeLimit), Effort: 1}
	var needed []string
	for _, rule := range rules {
		switch laws := rule.Laws(); {
		case laws.OfNimSum != nil:
		case laws.Like == "":
			return nil
		case !slices.Contains(needed, laws.Like):
			needed = append(needed, laws.Like)
		}
	}
	if needed == nil {
		needed = []string{"restrictive"} // Any chart has the plain values.
	} else if len(p) > 1 || game.Splits() {
		budget.MaxClasses = quickClasses
	}
	charts := make([]Chart, len(needed))
	for i, rule := range needed {
		// The error can be ignored: if ctx has ended, Prove fails below too.
		charts[i], _ = budget.chart(ctx, game, rule, quickSteps)
	}
	s := readCharts(game, p, rules, func(rule Rule) *Chart {
		return &charts[max(0, slices.Index(needed, rule.Laws().Like))]
	})
	if s == nil || slices.ContainsFunc(charts, func(c Chart) bool { return c.Prove(ctx) != nil }) {
		return nil
	}
	return s
}

// Analyse solves a position of the chart's game by looking it up in the chart, under the chart's rule or plain. It
// fails if the chart does not give the value of the position. It does not prove the chart, so a wrong chart gives wrong
// answers.
func (c Chart) Analyse(p Position, rule string) (_ *Analysis, err error) {
	defer catch(&err)
	a, err := Board{{c.Game, p}}.newAnalysis([]string{rule})
	if err != nil {
		return nil, err
	}
	if err := (proof{Chart: c}).shape(); err != nil {
		return nil, err
	}
	if !c.PlainPeriod.fits(c.Plain) || !c.ValuePeriod.fits(c.Values) || !c.ClassPeriod.fits(c.HeapClasses) {
		return nil, fmt.Errorf("the stored values of %s end before one of their periods is complete", c.Game)
	}
	a.known = readCharts(c.Game, a.start, a.rules, func(Rule) *Chart { return &c })
	if a.known == nil {
		return nil, fmt.Errorf("what is known of %s does not give the value of %s under %s", c.Game, p, rule)
	}
	return a, nil
}

func (s chartSolution) value(p Position, rule int) int {
	r, sum := s.readings[rule], 0
	for _, heap := range p {
		sum = r.add(sum, r.of(heap))
	}
	return r.worth(sum)
}

func (s chartSolution) hasMove(p Position) bool { return p.hasMove(s.game) }

// smallestMoveTo takes only a few steps for each move, however many heaps the board has. For each heap, it adds up
// the other heaps just once. It also compares two moves using only the two heaps that they are made in, which is
// valid because adding the same heaps to two boards does not change their order.
func (s chartSolution) smallestMoveTo(p Position, rule, value int, order func(p, q Position) int) (Position, bool) {
	r := s.readings[rule]
	from := make([]int, len(p)+1) // from[i] is the sum, by r.add, of the heaps p[i:]
	for i, heap := range slices.Backward(p) {
		from[i] = r.add(from[i+1], r.of(heap))
	}
	best, before := -1, 0
	var bestA, bestB int
	for i, heap := range p {
		others := r.add(before, from[i+1])
		before = r.add(before, r.of(heap))
		if p.repeatsPrevious(i) {
			continue
		}
		s.game.leaves(heap, func(a, b int) {
			if r.worth(r.add(r.add(others, r.of(a)), r.of(b))) != value {
				return
			}
			if best < 0 || order(Position{p[best]}.with(a).with(b), Position{heap}.with(bestA).with(bestB)) < 0 {
				best, bestA, bestB = i, a, b
			}
		})
	}
	if best < 0 {
		return nil, false
	}
	return p.without(best).with(bestA).with(bestB), true
}

// A foldedGame lists only some of the moves of a huge heap, so that the heap need not try every way to split.
//
// Its period starts after the heaps that prove the periods of the charts. A larger heap is given the moves of the
// first heap at the same point of that period, with the extra counters added to the larger part. In Kayles the
// period is 12 and starts at 168. A heap of 1000 = 172 + 69 × 12 gets the moves of 172, so the move from 172 to
// 5+166 becomes the move from 1000 to 5+994.
//
// No value is lost. Each move that is left out has two large parts. Moving whole periods from its smaller part to
// its larger part gives a listed move that leaves the same value, and a smaller board.
type foldedGame struct {
	Game
	period Period
}

func (f foldedGame) leaves(heap int, leave func(a, b int)) {
	first := f.period.at(heap)
	f.Game.leaves(first, func(a, b int) { leave(a+heap-first, b) })
}
