package work_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"nimpass/internal/work"
)

// A batch is a call of Each whose jobs end only when the test says so. It must be used inside synctest.Test, where
// synctest.Wait returns once every goroutine is blocked.
type batch struct {
	endings []chan error // job i returns what it receives from endings[i]
	result  chan error   // receives what Each returns

	mu      sync.Mutex
	running map[int]context.Context
}

func startBatch(ctx context.Context, jobs, workers int) *batch {
	b := &batch{result: make(chan error, 1), running: map[int]context.Context{}}
	for range jobs {
		b.endings = append(b.endings, make(chan error))
	}
	go func() { b.result <- work.Each(ctx, jobs, workers, func(int) {}, b.job) }()
	synctest.Wait()
	return b
}

func (b *batch) job(ctx context.Context, i int) error {
	b.mu.Lock()
	b.running[i] = ctx
	b.mu.Unlock()
	err := <-b.endings[i]
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.running, i)
	return err
}

// end makes job i return err, and waits until Each has reacted.
func (b *batch) end(i int, err error) {
	b.endings[i] <- err
	synctest.Wait()
}

// jobs returns the numbers of the running jobs, and the numbers of those among them whose context has ended.
func (b *batch) jobs() (running, cancelled []int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i := range b.endings {
		if ctx, ok := b.running[i]; ok {
			running = append(running, i)
			if ctx.Err() != nil {
				cancelled = append(cancelled, i)
			}
		}
	}
	return running, cancelled
}

func (b *batch) expect(t *testing.T, running, cancelled []int) {
	t.Helper()
	gotRunning, gotCancelled := b.jobs()
	if !slices.Equal(gotRunning, running) || !slices.Equal(gotCancelled, cancelled) {
		t.Fatalf("the jobs %v run and %v are cancelled, want %v and %v", gotRunning, gotCancelled, running, cancelled)
	}
	if len(running) > 0 && len(b.result) > 0 {
		t.Fatalf("Each has returned while the jobs %v run", running)
	}
}

func (b *batch) expectResult(t *testing.T, want error) {
	t.Helper()
	if err := <-b.result; !errors.Is(err, want) {
		t.Errorf("Each returned %v, want %v", err, want)
	}
}

func TestEachRunsEveryJobOnceAndCountsThemFromZero(t *testing.T) {
	for _, c := range []struct{ jobs, workers int }{{0, 0}, {0, 3}, {1, 1}, {2, 8}, {200, 1}, {200, 8}} {
		calls := make([]atomic.Int32, c.jobs)
		var reports []int
		var reporting atomic.Bool
		report := func(ended int) {
			if reporting.Swap(true) {
				t.Errorf("%+v: two reports of progress overlap", c)
			}
			runtime.Gosched() // gives another report the chance to overlap with this one
			reports = append(reports, ended)
			reporting.Store(false)
		}
		err := work.Each(t.Context(), c.jobs, c.workers, report, func(_ context.Context, i int) error {
			calls[i].Add(1)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		want := []int{0}
		for i := range calls {
			want = append(want, i+1)
			if n := calls[i].Load(); n != 1 {
				t.Errorf("%+v: job %d ran %d times", c, i, n)
			}
		}
		if !slices.Equal(reports, want) {
			t.Errorf("%+v: the reports are %v", c, reports)
		}
	}
}

func TestEachStartsAJobOnlyWhenAWorkerIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := startBatch(t.Context(), 4, 2)
		b.expect(t, []int{0, 1}, nil)
		b.end(1, nil)
		b.expect(t, []int{0, 2}, nil)
		b.end(0, nil)
		b.expect(t, []int{2, 3}, nil)
		b.end(2, nil)
		b.expect(t, []int{3}, nil)
		b.end(3, nil)
		b.expectResult(t, nil)
	})
}

func TestAFailureCancelsOnlyHigherJobsAndStartsNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failure := errors.New("job 1 failed")
		b := startBatch(t.Context(), 10, 4)
		b.end(1, failure)
		b.expect(t, []int{0, 2, 3}, []int{2, 3})
		b.end(2, context.Canceled)
		b.end(0, nil)
		b.expect(t, []int{3}, []int{3})
		b.end(3, nil)
		b.expectResult(t, failure)
	})
}

func TestEachReturnsTheLowestFailureInWhateverOrderTheJobsEnd(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		synctest.Test(t, func(t *testing.T) {
			var lowest error
			errs := make([]error, 12)
			for i := len(errs) - 1; i >= 0; i-- {
				if r.IntN(5) == 0 {
					errs[i] = fmt.Errorf("job %d failed", i)
					lowest = errs[i]
				}
			}
			b := startBatch(t.Context(), len(errs), 1+r.IntN(len(errs)))
			for running, cancelled := b.jobs(); len(running) > 0; running, cancelled = b.jobs() {
				i := running[r.IntN(len(running))]
				if slices.Contains(cancelled, i) {
					b.end(i, context.Canceled)
				} else {
					b.end(i, errs[i])
				}
			}
			b.expectResult(t, lowest)
		})
	}
}

func TestTheEndOfTheContextCancelsEveryJobAndOutranksAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		b := startBatch(ctx, 10, 2)
		cancel()
		b.expect(t, []int{0, 1}, []int{0, 1})
		b.end(1, nil)
		b.expect(t, []int{0}, []int{0})
		b.end(0, errors.New("job 0 failed"))
		b.expectResult(t, context.Canceled)
	})
}

func TestEachStartsNoJobIfTheContextHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		b := startBatch(ctx, 3, 2)
		b.expect(t, nil, nil)
		b.expectResult(t, context.Canceled)
	})
}

func TestAwaitReturnsWhatTheJobReturns(t *testing.T) {
	for _, want := range []error{nil, errors.New("the job failed")} {
		if err := work.Await(t.Context(), func() error { return want }); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

// synctest.Test also fails this test if the goroutine of the job is still blocked after the job has returned.
func TestAwaitLeavesTheJobRunningWhenTheContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		release := make(chan struct{})
		err := work.Await(ctx, func() error {
			cancel()
			<-release
			return nil
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the error of the context", err)
		}
		release <- struct{}{}
	})
}
