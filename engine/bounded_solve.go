package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
)

// A Row is a solved position.
type Row struct {
	Position Position
	NimSum   int   // the XOR of the heaps' plain values; if boards are not sums, the board's plain value
	Values   []int // one for each of Rules(problem.Rules...), in that order
	MayPass  bool  // whether the pass of the rule "own" is legal; false unless the problem has that rule
}

// Solve calls yield with each position of the problem, smallest first, until yield returns an error or ctx ends. A
// row's slices are only valid during the call. The progress may be nil.
func (p Problem) Solve(ctx context.Context, progress Progress, yield func(Row) error) (err error) {
	defer catch(&err)
	s, err := p.solver(ctx, progress, yield)
	switch {
	case err != nil:
		return err
	case p.Game != Nim():
		return s.walk()
	case p.Partial:
		return s.sieve()
	default:
		return s.lines()
	}
}

// A solver holds the state that is common to the three methods of solving: walk, lines and sieve.
type solver struct {
	Problem
	meter
	tight Bounds
	rules []Rule
	steps []step
	yield func(Row) error
}

func (p Problem) solver(ctx context.Context, progress Progress, yield func(Row) error) (*solver, error) {
	estimate, err := p.Estimate()
	if err != nil {
		return nil, err
	}
	if estimate.nodes > math.MaxInt32 {
		return nil, fmt.Errorf("%w: a solver can index %d positions", ErrTooLarge, math.MaxInt32)
	}
	rules, err := Rules(p.Rules...)
	if err != nil {
		return nil, err
	}
	m := meter{ctx: ctx, progress: progress, phase: "solving", total: int64(estimate.Positions)}
	return &solver{p, m, p.Bounds.Tight(), rules, steps(rules), yield}, nil
}

// SolveHeaps returns the plain Grundy value of each single heap from 0 to the
// largest within the bounds. The progress may be nil.
func (p Problem) SolveHeaps(ctx context.Context, progress Progress) (_ []int, err error) {
	defer catch(&err)
	if err := cmp.Or(p.Check(), checkNoStates(p.Game)); err != nil {
		return nil, err
	}
	if !isSum(p.Game) {
		return p.walkHeaps(ctx)
	}
	largest, h := p.Bounds.Tight().MaxHeap, newSingleHeaps(p.Game, Plain)
	// In Nim a heap's plain value is its size. Using that law avoids work that is quadratic in the largest heap.
	for p.Game.laws().WorthItsSize && len(h.plain) <= largest {
		h.plain = append(h.plain, len(h.plain))
	}
	unlimited := &allowance{ctx: ctx, steps: math.MaxInt64}
	for len(h.plain) <= largest && ctx.Err() == nil {
		progress.report("single heaps", len(h.plain), largest)
		h.growTo(unlimited, min(len(h.plain)+1024, largest))
	}
	return h.plain, ctx.Err()
}
