package engine

import (
	"cmp"
	"context"
	"fmt"
)

// A Chart is what is known of a whole game under one rule: the values of single heaps, their periods, and the
// classes that determine the value of every board.
//
// With a pass, the values of the parts of a board do not determine the value of the whole. Their classes do. Two
// boards are in the same class if, whichever heaps are added to both, the results have the same value and the
// same plain value. Those heaps must be within the chart's reach, which is the last heap in HeapClasses unless the
// game is solved. To evaluate a board, look up the class of each heap in HeapClasses, add the classes using Sums,
// and read the value in Classes. docs/atlas.md has the theory and a worked example.
type Chart struct {
	Game Game
	Rule string

	// The plain value, the value under Rule, and the class of each single heap, indexed by the size of the heap
	// from 0. Values and HeapClasses may be shorter than Plain.
	Plain, Values, HeapClasses []int

	Classes []Class // smallest first
	Sums    [][]int // Sums[a][b] is the class of the sum of a board of class a and a board of class b

	PlainPeriod, ValuePeriod, ClassPeriod Period

	// Stopped says why the search for classes ended, or is empty if the game is solved.
	Stopped Stop
}

// A Class describes one class of boards: its smallest board, and the value and plain value that all its boards
// have.
type Class struct {
	Smallest     Position
	Value, Plain int
}

// A Budget bounds the work on one chart.
type Budget struct {
	MaxHeap    int
	MaxClasses int // 0 asks for single heaps alone
	Effort     int // multiplies the steps that may be taken
}

// classLimit is the largest MaxClasses of a budget.
const classLimit = 1000

// Check reports why the budget cannot be used under the rule, or nil.
func (b Budget) Check(rule string) error {
	switch {
	case rule != "restrictive" && rule != "nonempty":
		return fmt.Errorf("an atlas takes the rules restrictive and nonempty, not %s: "+
			"its proof holds only for those two rules", rule)
	case b.MaxHeap < 1 || b.MaxHeap > HeapSizeLimit:
		return fmt.Errorf("max-heap is %d, but must be from 1 to %d", b.MaxHeap, HeapSizeLimit)
	case b.MaxClasses < 0 || b.MaxClasses > classLimit:
		return fmt.Errorf("max-classes is %d, but must be from 0 to %d", b.MaxClasses, classLimit)
	case b.Effort < 1 || b.Effort > effortLimit:
		return fmt.Errorf("effort is %d, but must be from 1 to %d", b.Effort, effortLimit)
	}
	return nil
}

// stepsPerEffort is the number of steps in one unit of effort. The number was chosen, and not derived from
// measurements. A game that uses all of them takes a few seconds.
const stepsPerEffort = 1 << 30

// quickSteps limits a quick search to about half a second. If such a search fails, that time is wasted, and a
// refusal or a slower method still follows.
const quickSteps = stepsPerEffort / 16

// Chart searches for the classes and periods of a game, within the budget. The same arguments give the same chart
// on any machine. The chart is unproved until [Chart.Prove] has accepted it.
func (b Budget) Chart(ctx context.Context, game Game, rule string) (Chart, error) {
	return b.chart(ctx, game, rule, int64(b.Effort)*stepsPerEffort)
}

// Preview is like [Budget.Chart], but takes only enough steps for a fraction of a second. The chart from
// Budget.Chart reaches at least as far as the preview does.
func (b Budget) Preview(ctx context.Context, game Game, rule string) (Chart, error) {
	return b.chart(ctx, game, rule, quickSteps)
}

// chart allows the given number of steps for the classes, and the same number again for the single heaps.
func (b Budget) chart(ctx context.Context, game Game, rule string, steps int64) (_ Chart, err error) {
	defer catch(&err)
	if err := cmp.Or(b.Check(rule), CheckSum(game, "an atlas")); err != nil {
		return Chart{}, err
	}
	c, heaps := Chart{Game: game, Rule: rule, Stopped: AtMaxClasses}, newSingleHeaps(game, rule)
	if b.MaxClasses > 0 {
		c.findClasses(&allowance{ctx: ctx, steps: steps}, heaps, b)
	}
	c.findPeriods(&allowance{ctx: ctx, steps: steps}, heaps, b.MaxHeap)
	return c, ctx.Err()
}
