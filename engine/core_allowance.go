package engine

import "context"

// An allowance counts down the steps that a search may take. Counting steps instead of time makes a search stop at
// the same point on every machine. Once the allowance is spent, the functions that are running return at once with
// meaningless results, so a caller must check spent before it uses a result.
type allowance struct {
	ctx     context.Context
	steps   int64
	stopped Stop
}

func (a *allowance) spend(steps int) {
	before := a.steps
	a.steps -= int64(steps)
	if a.steps < 0 || before>>20 != a.steps>>20 && a.ctx.Err() != nil {
		a.stop(AtEffort)
	}
}

func (a *allowance) stop(why Stop) {
	if a.stopped == "" {
		a.stopped = why
	}
}

func (a *allowance) spent() bool { return a.stopped != Solved }

// A Stop names the part of a search's budget that ran out.
type Stop string

// The reasons why a search ends.
const (
	Solved       Stop = "" // nothing ran out, so the game is solved
	AtMaxHeap    Stop = "max_heap"
	AtMaxClasses Stop = "max_classes"
	AtEffort     Stop = "effort"
)

// effortLimit is the largest effort that a search accepts. The effort multiplies the steps in an allowance.
const effortLimit = 1000
