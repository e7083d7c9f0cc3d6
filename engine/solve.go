package engine

import (
	"context"
	"fmt"
	"math"
)

// A Row is a solved position.
type Row struct {
	Position Position
	NimSum   int   // the XOR of the heaps' own Grundy values
	Values   []int // one for each of Rules(problem.Rules...), in that order
}

// Progress is told now and then how far a phase of long work has come.
type Progress func(phase string, done, total int64)

// Solve calls yield with each position of the problem, smallest first, until it
// fails or ctx ends. A row's slices are only valid during the call. The progress
// may be nil.
func (p Problem) Solve(ctx context.Context, progress Progress, yield func(Row) error) error {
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

// A solver holds what the three methods of solving share.
type solver struct {
	Problem
	meter
	tight Bounds
	steps []step
	yield func(Row) error
}

// A meter tells how far a phase has come.
type meter struct {
	ctx         context.Context
	progress    Progress // may be nil
	phase       string
	done, total int64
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
	return &solver{p, m, p.Bounds.Tight(), steps(rules), yield}, nil
}

// tick counts one unit of work, and reports whether to stop.
func (m *meter) tick() error {
	m.done++
	if m.progress != nil && (m.done%1024 == 1 || m.done == m.total) {
		m.progress(m.phase, m.done, m.total)
	}
	return m.ctx.Err()
}

// HeapValues returns the plain Grundy value of each single heap from 0 to the
// largest within the bounds.
func (p Problem) HeapValues(ctx context.Context) ([]int, error) { return p.SolveHeaps(ctx, nil) }

// SolveHeaps is [Problem.HeapValues] with progress, which may be nil.
func (p Problem) SolveHeaps(ctx context.Context, progress Progress) ([]int, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	largest := p.Bounds.Tight().MaxHeap
	values := make([]int, 0, largest+1)
	if p.Game == Nim() {
		// The loop below would take quadratic time.
		single := Problem{Game: p.Game, Rules: []string{Plain}, Bounds: Bounds{Heaps: 1, MaxHeap: largest}}
		err := single.Solve(ctx, nil, func(row Row) error {
			values = append(values, row.Values[0])
			return nil
		})
		return values, err
	}
	var seen valueSet
	for heap := 0; heap <= largest && ctx.Err() == nil; heap++ {
		if heap > 0 {
			// Sprague and Grundy: two heaps are worth the XOR of their values.
			p.Game.leaves(heap, func(a, b int) { seen.add(values[a] ^ values[b]) })
		}
		values = append(values, seen.takeMex())
		if progress != nil && heap%1024 == 0 {
			progress("single heaps", int64(heap), int64(largest))
		}
	}
	return values, ctx.Err()
}

// xor returns the XOR of the heap sizes, which is the nim-sum in Nim.
func (p Position) xor() int {
	sum := 0
	for _, heap := range p {
		sum ^= heap
	}
	return sum
}
