package memory_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"nimpass/internal/limit"
	"nimpass/internal/memory"
)

const budget = 32 << 20

func isExceeded(err error) bool {
	large, ok := errors.AsType[*limit.Error](err)
	return ok && large.Kind == limit.OnMemory
}

func TestAJobThatCountsNothingIsStopped(t *testing.T) {
	var held [][]byte
	err := memory.Within(t.Context(), budget, func(ctx context.Context) error {
		for len(held) < 2*budget>>20 {
			held = append(held, make([]byte, 1<<20))
		}
		return waitForStop(ctx)
	})
	runtime.KeepAlive(held)
	if !isExceeded(err) {
		t.Errorf("the error is %v", err)
	}
}

func TestAnAllocationPastTheBudgetIsNeverMade(t *testing.T) {
	err := memory.Within(t.Context(), budget, func(ctx context.Context) error {
		_, err := memory.Grow(ctx, []int{1}, 1<<45)
		return err
	})
	if !isExceeded(err) {
		t.Errorf("the error is %v", err)
	}
}

func TestGarbageDoesNotCount(t *testing.T) {
	err := memory.Within(t.Context(), budget, func(ctx context.Context) (err error) {
		for i := 0; i < 100 && err == nil; i++ {
			_, err = memory.Make[byte](ctx, budget/8)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestAnInterruptionIsNotBlamedOnMemory(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if err := memory.Within(ctx, budget, context.Context.Err); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func waitForStop(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-time.After(time.Minute):
	}
	return ctx.Err()
}

func TestMemoryOutsideGoCountsAgainstEitherLimit(t *testing.T) {
	const terabyte = 1 << 40
	for _, limits := range []memory.Limits{{Growth: budget, Usable: math.Inf(1)}, {Growth: math.Inf(1), Usable: terabyte}} {
		var outside atomic.Int64
		limits.Outside = func() float64 { return float64(outside.Load()) }
		err := limits.Run(t.Context(), func(ctx context.Context) error {
			outside.Store(terabyte)
			return waitForStop(ctx)
		})
		if !isExceeded(err) {
			t.Errorf("with a growth of %v the error is %v", limits.Growth, err)
		}
	}
}

func TestAnErrorThatTheStopCausedIsReportedAsALackOfMemory(t *testing.T) {
	err := memory.Within(t.Context(), budget, func(ctx context.Context) error {
		_ = memory.Check(ctx, 2*budget)
		return errors.New("the file is damaged")
	})
	if !isExceeded(err) {
		t.Errorf("the error is %v", err)
	}
}

func TestAJobCanGoOnAfterAnInnerJobIsStopped(t *testing.T) {
	err := memory.Within(t.Context(), budget, func(ctx context.Context) error {
		inner := memory.Within(ctx, math.Inf(1), func(ctx context.Context) error { return memory.Check(ctx, budget) })
		if !isExceeded(inner) {
			t.Errorf("the inner error is %v", inner)
		}
		return ctx.Err()
	})
	if err != nil {
		t.Error(err)
	}
}

func TestASmallJobRunsEvenIfNothingIsFree(t *testing.T) {
	err := memory.Limits{Growth: math.Inf(1)}.Run(t.Context(), func(ctx context.Context) error {
		return memory.Check(ctx, 4<<20)
	})
	if err != nil {
		t.Error(err)
	}
}

func TestAJobThatIgnoresItsContextIsReported(t *testing.T) {
	var held [][]byte
	overrun, reported := make(chan error, 1), error(nil)
	limits := memory.Limits{Growth: math.Inf(1), Usable: 2 * budget, Overrun: func(err error) { overrun <- err }}
	_ = limits.Run(t.Context(), func(context.Context) error {
		for len(held) < 4*budget>>20 {
			held = append(held, make([]byte, 1<<20))
		}
		select {
		case reported = <-overrun:
		case <-time.After(time.Minute):
		}
		return nil
	})
	runtime.KeepAlive(held)
	if !isExceeded(reported) {
		t.Errorf("the report is %v", reported)
	}
}
