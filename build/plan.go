package build

import (
	"errors"
	"fmt"
	"sort"

	"github.com/dustin/go-humanize"

	"nimpass/engine"
	"nimpass/internal/draft"
	"nimpass/schema"
)

// positionLimit is the most positions that a build stores, or walks one by one.
const positionLimit = 2_000_000_000

// A TooLargeError says why a build is refused, and what would fit.
type TooLargeError struct {
	Reason string
	Fits   schema.Spec // with one bound lowered; zero if nothing fits
}

func (e *TooLargeError) Error() string { return e.Reason }

// Plan sizes a build at path without starting it. If the disk, the memory or a
// limit does not allow it, the error is a [TooLargeError].
func Plan(path string, problem engine.Problem) (Cost, error) {
	return planWith(path, problem, layout.cost)
}

// A costing gives the cost of writing a layout in one format.
type costing func(layout) Cost

func planWith(path string, problem engine.Problem, costOf costing) (Cost, error) {
	if err := problem.Check(); err != nil && !errors.Is(err, engine.ErrTooLarge) {
		return Cost{}, err
	}
	target, err := draft.For(path, true)
	if err != nil {
		return Cost{}, err
	}
	return plan(problem, roomAt(target.Path), costOf)
}

// spare returns the room that a suggested build may take, so that it still fits
// when it is run. Address space comes and goes in pieces of 64 MiB.
func (r room) spare() room {
	return room{0.9 * r.disk, max(r.memory/2, 0.9*r.memory-64<<20)}
}

func plan(problem engine.Problem, r room, costOf costing) (Cost, error) {
	cost, err := r.admit(problem, costOf)
	if err == nil {
		return cost, nil
	}
	lowered := problem
	bound := &lowered.Bounds.MaxHeap
	if problem.Bounds.MaxCounters > 0 {
		bound = &lowered.Bounds.MaxCounters
	}
	asked := *bound
	refused := func(n int) bool {
		*bound = n
		_, err := r.spare().admit(lowered, costOf)
		return n >= asked || err != nil
	}
	// The search comes from below, because small bounds are quick to size.
	high := 1
	for !refused(high) {
		high *= 2
	}
	*bound = high/2 + sort.Search(high/2, func(i int) bool { return refused(high/2 + i + 1) })
	refusal := &TooLargeError{Reason: err.Error()}
	if *bound > 0 {
		refusal.Fits, err = schema.SpecOf(lowered)
		if err != nil {
			return cost, err
		}
	}
	return cost, refusal
}

// admit sizes a problem, and says why it does not fit.
func (r room) admit(problem engine.Problem, costOf costing) (Cost, error) {
	l, err := newLayout(problem)
	if err != nil {
		return Cost{}, err
	}
	return l.admit(r, costOf(l))
}

func (l layout) admit(r room, cost Cost) (Cost, error) {
	all := l.estimate.Positions
	err := r.holds(cost)
	switch {
	case cost.Positions > positionLimit:
		err = fmt.Errorf("the limit is %s positions", humanize.Comma(positionLimit))
	case all > positionLimit && l.problem.Game != engine.Nim():
		err = fmt.Errorf("outside Nim all %.3g positions must be solved, and the limit is %s", all, humanize.Comma(positionLimit))
	case l.weights == nil:
		err = errIDs
	}
	if err != nil {
		return cost, fmt.Errorf("these bounds need %s, but %w", cost, err)
	}
	return cost, nil
}
