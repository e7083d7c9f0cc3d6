// Package memory keeps a job within a budget of memory, so that the job fails with an error where Go would otherwise
// end the whole program.
//
// The budget measures the process. Nothing has to be counted by hand, so no structure can be forgotten. When the
// process outgrows the budget, the job's context ends. A job therefore has only two duties: to stop when its context
// ends, and to allocate its largest slices with [Make] and [Grow], which refuse a single allocation that would exceed
// the budget.
package memory

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"

	"nimpass/internal/limit"

	"github.com/dustin/go-humanize"
)

// Limits say how much memory a job may use, in bytes. Either limit may be infinite.
type Limits struct {
	// Growth is how much the process may grow during the job.
	Growth float64
	// Usable is the memory that the machine has for Go's heap, including what the heap holds already. Live data may
	// fill half of it. The other half is for garbage, for a slice that is being copied as it grows, and for the worker
	// processes of a script.
	Usable float64
	// Outside measures the memory that Go does not manage, whose growth counts against both limits. It may be nil.
	Outside func() float64
	// Overrun is called with the job's error if the job has been told to stop, and yet fills nearly all the usable
	// memory. It may be nil.
	Overrun func(error)
}

type budget struct {
	Limits
	heapAtStart, outsideAtStart float64

	exceeded *limit.Error // the error of a job that outgrows this budget
	stopJob  context.CancelCauseFunc
	mu       sync.Mutex // held from a measurement until the allocation that it has allowed
}

type budgetKey struct{}

const (
	watchInterval = 10 * time.Millisecond
	// leastUsable is enough for a small job, and fits in the reserve that a process keeps below the machine's limits.
	leastUsable = 32 << 20
	// garbageShare is how far garbage may exceed the budget before it is collected. Without this allowance, a job that
	// is close to its budget would spend all its time in the collector.
	garbageShare = 0.15
	// overrunShare is the share of the usable memory at which a job that has been told to stop is given up on.
	overrunShare = 0.9
	// outsideMargin makes memory outside Go's heap, which has no garbage, stop a job before the usable memory is gone.
	outsideMargin = 1.2
	// innerShare is the most that an inner budget gets of the budget around it.
	innerShare = 0.75
)

// Size returns the bytes of live data that the limits allow.
func (l Limits) Size() float64 { return min(l.Growth, max(l.Usable, leastUsable)/2) }

// Run runs a job with a context that ends once the process has outgrown the limits. If the job then fails, its error is
// or wraps a [limit.Error].
func (l Limits) Run(ctx context.Context, job func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	l.Usable = max(l.Usable, leastUsable)
	if l.Outside == nil {
		l.Outside = func() float64 { return 0 }
	}
	b := &budget{Limits: l, heapAtStart: heapBytes(), outsideAtStart: l.Outside(), stopJob: stop}
	b.exceeded = Refusal(l.Size())
	returned := make(chan struct{})
	defer close(returned)
	go b.watch(ctx, returned)
	err := job(context.WithValue(ctx, budgetKey{}, b))
	if err == nil || !errors.Is(context.Cause(ctx), b.exceeded) {
		return err
	}
	runtime.GC() // The next job needs the memory that this one took.
	if errors.Is(err, limit.ErrTooLarge) {
		return err
	}
	return b.exceeded // Any other error may be only an effect of the stop.
}

// Refusal returns the error for work that needs more than the given number of bytes.
func Refusal(bytes float64) *limit.Error {
	size := humanize.IBytes(uint64(min(bytes, math.MaxInt64)))
	reason := fmt.Sprintf("the work needs more than the %s of memory that it may use", size)
	return &limit.Error{Kind: limit.OnMemory, Reason: reason}
}

// Within runs a job whose live data may take the given number of bytes, as [Limits.Run] does. If ctx has a budget, the
// job gets only a part of that budget. So the job is stopped first, and its caller can go on in another way.
func Within(ctx context.Context, bytes float64, job func(context.Context) error) error {
	return Limits{Growth: min(bytes, innerShare*Size(ctx)), Usable: math.Inf(1)}.Run(ctx, job)
}

// HasBudget reports whether ctx belongs to a job that runs under a budget.
func HasBudget(ctx context.Context) bool { return ctx.Value(budgetKey{}) != nil }

// Size returns the bytes of live data that the budget of ctx allows, which is infinite if ctx has no budget.
func Size(ctx context.Context) float64 {
	b, limited := ctx.Value(budgetKey{}).(*budget)
	if !limited {
		return math.Inf(1)
	}
	return b.Size()
}

// Exceeded returns the error of the budget of ctx if err is that error, or if err only says that ctx has ended and the
// budget was the cause. Otherwise it returns nil. A job uses Exceeded to add how far it had come to the error.
func Exceeded(ctx context.Context, err error) *limit.Error {
	b, limited := ctx.Value(budgetKey{}).(*budget)
	if !limited {
		return nil
	}
	stoppedByBudget := errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), b.exceeded)
	if stoppedByBudget || errors.Is(err, b.exceeded) {
		return b.exceeded
	}
	return nil
}

// watch measures the process until the job has returned.
func (b *budget) watch(ctx context.Context, returned <-chan struct{}) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-returned:
			return
		case <-ticker.C:
		}
		switch {
		case ctx.Err() == nil:
			_ = b.allocate(0, func() {}) // The job learns of a failure through its context.
		case b.Overrun != nil && heapBytes()+b.outsideGrowth() > overrunShare*b.Usable:
			b.Overrun(b.exceeded)
			return
		}
	}
}

// allocate calls do if the budget has room for the given number of further bytes. Otherwise it ends the job's context,
// and returns a [limit.Error].
func (b *budget) allocate(bytes float64, do func()) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if bytes > b.left(1+garbageShare) {
		runtime.GC() // Much of the heap may be garbage.
		if bytes > b.left(1) {
			b.stopJob(b.exceeded)
			return b.exceeded
		}
	}
	do()
	return nil
}

// left returns how much the heap may still grow, if its allowance is stretched by the given factor.
func (b *budget) left(stretch float64) float64 {
	outside := b.outsideGrowth()
	return min(b.heapAtStart+stretch*(b.Growth-outside), stretch*(b.Usable-outsideMargin*outside)/2) - heapBytes()
}

func (b *budget) outsideGrowth() float64 { return max(0, b.Outside()-b.outsideAtStart) }

// heapBytes returns the size of the goroutines' stacks and of all the objects in Go's heap, including garbage that has
// not been collected yet.
func heapBytes() float64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"},
	}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}
