package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// randomBounds allows either a few large heaps, so that the values need more than one word of a bitset, or many
// small heaps.
func randomBounds(r *rand.Rand) Bounds {
	heaps := 1 + r.IntN(7)
	b := Bounds{Heaps: heaps, MaxHeap: 1 + r.IntN([]int{400, 140, 30, 14, 9, 7, 5}[heaps-1])}
	switch r.IntN(5) {
	case 0:
		b.MaxCounters = 1 + r.IntN(b.Heaps*b.MaxHeap)
	case 1:
		b = Bounds{MaxCounters: 1 + r.IntN(20)}
	}
	return b
}

func rowsBy(t *testing.T, p Problem, method func(*solver) error) (rows []string) {
	t.Helper()
	var done, total int64
	s, err := p.solver(t.Context(), func(phase string, d, n int64) {
		done, total = d, n
		if d > n {
			t.Errorf("%+v: %s is at %d of %d", p, phase, d, n)
		}
	}, func(row Row) error {
		rows = append(rows, fmt.Sprint(row))
		return nil
	})
	if err == nil {
		err = method(s)
	}
	if err != nil || done != total {
		t.Fatalf("%+v: ended at %d of %d: %v", p, done, total, err)
	}
	return rows
}

func rulesOfEveryGame() []Rule {
	return slices.DeleteFunc(slices.Clone(catalogue()), func(r Rule) bool { return r.PassLegal == WhereMayPass })
}

func TestLinesAgreeWithWalk(t *testing.T) {
	r, rules := rand.New(rand.NewPCG(1, 2)), rulesOfEveryGame()
	for range 100 {
		p := Problem{Game: Nim(), Bounds: randomBounds(r)}
		for range 1 + r.IntN(2) {
			p.Rules = append(p.Rules, rules[r.IntN(len(rules))].Name)
		}
		if !slices.Equal(rowsBy(t, p, (*solver).lines), rowsBy(t, p, (*solver).walk)) {
			t.Fatalf("the solvers differ on %+v", p)
		}
	}
}

func TestSieveAgreesWithWalk(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		rule := []string{"plain", "permissive", "restrictive", "nonempty"}[r.IntN(4)]
		p := Problem{Nim(), []string{rule}, randomBounds(r), true, []int{0, 0, 1, 2, 5, 70, 1000}[r.IntN(7)], nil, nil}
		if !slices.Equal(rowsBy(t, p, (*solver).sieve), rowsBy(t, p, (*solver).walk)) {
			t.Fatalf("the solvers differ on %+v", p)
		}
	}
}

func TestAllIsSmallestFirstAndCounted(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		p := Problem{Game: Nim(), Rules: []string{Plain}, Bounds: randomBounds(r)}
		var before Position
		var positions, moves float64
		for q := range p.Bounds.All() {
			order := cmp.Or(before.Counters()-q.Counters(), len(before)-len(q), slices.Compare(before, q))
			positions++
			if positions > 1 && order >= 0 {
				t.Fatalf("%+v: %s follows %s", p.Bounds, q, before)
			}
			q.eachMove(p.Game, func(Position) { moves++ })
			before = slices.Clone(q)
		}
		if e, err := p.Estimate(); err != nil || e.Positions != positions || e.Moves != moves {
			t.Fatalf("%+v has %v positions and %v moves, but the estimate is %+v, %v", p.Bounds, positions, moves, e, err)
		}
	}
}

func TestCountsDoNotOverflow(t *testing.T) {
	for _, b := range []Bounds{{3, 255, 0}, {3, 16383, 0}, {40, 4, 0}, {200, 9, 0}, {4, 1_000_000, 0}, {30, 60, 0}, {200, 1_000_000, 0}} {
		want, _ := new(big.Int).Binomial(int64(b.Heaps+b.MaxHeap), int64(b.Heaps)).Float64()
		e, err := problem(t, "nim", Plain, b).Estimate()
		exact, near := e.Positions == want, math.Abs(e.Positions/want-1) < 1e-6
		if right := exact || want > 1<<53 && near || want > 1e30 && math.IsInf(e.Positions, 1); err != nil || !right {
			t.Errorf("%+v: got %v, %v, want %v", b, e.Positions, err, want)
		}
	}
	// The partitions of 0 to 40: OEIS A000070.
	if e, _ := problem(t, "kayles", Plain, Bounds{MaxCounters: 40}).Estimate(); e.Positions != 215_308 {
		t.Errorf("got %v positions to 40 counters", e.Positions)
	}
}

func TestSolveStops(t *testing.T) {
	sieved := problem(t, "nim", Plain, Bounds{Heaps: 3, MaxHeap: 9})
	sieved.Partial = true
	for _, p := range []Problem{sieved, problem(t, "nim", Plain, sieved.Bounds), problem(t, "half", Plain, sieved.Bounds)} {
		calls, full := 0, errors.New("full")
		if err := p.Solve(t.Context(), nil, func(Row) error { calls++; return full }); !errors.Is(err, full) || calls != 1 {
			t.Errorf("%+v: got %v after %d rows", p, err, calls)
		}
		ctx, cancel := context.WithCancel(t.Context())
		if err := p.Solve(ctx, nil, func(Row) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
			t.Errorf("%+v: got %v after a cancel", p, err)
		}
		cancel()
	}
}

// The target is a tuned solver at least 30 times faster than the walking one.
func BenchmarkSolversAt255(b *testing.B) {
	p := problem(b, "nim", "restrictive,permissive", Bounds{Heaps: 3, MaxHeap: 255})
	var seconds [2][]float64
	for range 3 {
		for i, method := range []func(*solver) error{(*solver).lines, (*solver).walk} {
			start := time.Now()
			s, err := p.solver(b.Context(), nil, func(Row) error { return nil })
			if err != nil || method(s) != nil {
				b.Fatal("the solve failed", err)
			}
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
			slices.Sort(seconds[i])
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seconds[0][1], "s-tuned")
	b.ReportMetric(seconds[1][1], "s-walk")
	b.ReportMetric(seconds[1][1]/seconds[0][1], "walk/tuned")
}

func TestPartialSizeIsNearOrARange(t *testing.T) {
	var odd []int
	for amount := 1; amount < 400; amount += 2 {
		odd = append(odd, amount)
	}
	problems := []Problem{{newSubtraction(odd), []string{"restrictive"}, Bounds{Heaps: 1, MaxHeap: 2000}, true, 0, nil, nil}}
	r := rand.New(rand.NewPCG(20, 21))
	for range 300 {
		heaps := 1 + r.IntN(8)
		b := Bounds{Heaps: heaps, MaxHeap: 1 + r.IntN([]int{5000, 600, 150, 50, 25, 16, 12, 10}[heaps-1])}
		switch r.IntN(6) {
		case 0, 1:
			b.MaxCounters = 1 + r.IntN(b.Heaps*b.MaxHeap)
		case 2:
			b = Bounds{MaxCounters: 1 + r.IntN(36)}
		case 3:
			b = Bounds{Heaps: 1 + r.IntN(60), MaxHeap: 1 + r.IntN(3)}
		}
		rule := []string{"plain", "permissive", "restrictive"}[r.IntN(3)]
		problems = append(problems, Problem{Nim(), []string{rule}, b, true, []int{0, 0, 1, 2, 5, 20, 70, 1000}[r.IntN(8)], nil, nil})
	}
	for _, p := range problems {
		e, err := p.Estimate()
		var rows float64
		if err := errors.Join(err, p.Solve(t.Context(), nil, func(Row) error { rows++; return nil })); err != nil {
			t.Fatal(err)
		}
		low, high := e.KeptRange[0], e.KeptRange[1]
		if low == high {
			low, high = low/3, high*3
		}
		if rows < low || rows > high {
			t.Errorf("%+v has %v rows, but the estimate is %v", p, rows, e.KeptRange)
		}
	}
}

func TestGamesCompare(t *testing.T) {
	games := make(map[Game]bool)
	for _, text := range []string{"subtract:1,2", "subtract:2, 1", "subtract:1,3", "kayles", ".77", "nim", "half"} {
		games[problem(t, text, Plain, Bounds{}).Game] = true
	}
	if len(games) != 5 {
		t.Errorf("got %v", games)
	}
}
