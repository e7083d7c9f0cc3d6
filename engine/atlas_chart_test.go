package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var usualBudget = Budget{MaxHeap: 2000, MaxClasses: 100, Effort: 1}

func proved(t testing.TB, b Budget, game, rule string) Chart {
	t.Helper()
	c, err := b.Chart(t.Context(), problem(t, game, rule, Bounds{}).Game, rule)
	if err := cmp.Or(err, c.Prove(t.Context())); err != nil {
		t.Fatalf("%s under %s: %v", game, rule, err)
	}
	return c
}

func (p Period) String() string { return fmt.Sprintf("%d/%d", p.Start, p.Length) }

// The plain periods are from tczajka/octal-games, OEIS A002187 and A389690. The
// others come from a separate program.
func TestPeriods(t *testing.T) {
	for _, c := range []struct{ game, plain, restrictive, nonempty string }{
		{"kayles", "71/12", "71/12", ""}, {"dawsons-kayles", "53/34", "53/34", ""}, {"dawsons-chess", "52/34", "52/34", ""},
		{"0.17", "33/34", "33/34", ""}, {"subtract:1,2,3", "0/4", "4/4", "4/4"}, {"subtract:1,4,10", "16/11", "17/11", "17/11"},
		{"subtract:2,4,7", "8/3", "16/3", "10/3"}, {"subtract:2,12,14", "0/24", "46/24", "45/24"}, {"nim", "0/0", "0/0", "0/0"},
	} {
		for rule, want := range map[string]string{"restrictive": c.restrictive, "nonempty": c.nonempty} {
			if got := proved(t, usualBudget, c.game, rule); got.PlainPeriod.String() != c.plain || want != "" && got.ValuePeriod.String() != want {
				t.Errorf("%s under %s: got %s and %s", c.game, rule, got.PlainPeriod, got.ValuePeriod)
			}
		}
	}
	// Guy and Smith ask for 2 × 3479 + 2 × 349 + 3 terms, and one less proves nothing.
	for maxHeap, want := range map[int]string{7658: "3479/349", 7657: "0/0"} {
		if got := proved(t, Budget{maxHeap, 0, 1}, "0.156", "restrictive").PlainPeriod.String(); got != want {
			t.Errorf("0.156 to %d: got %s", maxHeap, got)
		}
	}
}

// OEIS A389690.
func TestLongestPeriodsOfSubtractionSets(t *testing.T) {
	games, _ := Subtractions(8)
	longest := make([]int, 8)
	for _, game := range games {
		i := game.laws().mostTaken - 1
		longest[i] = max(longest[i], proved(t, Budget{2000, 0, 1}, game.String(), "restrictive").PlainPeriod.Length)
	}
	if want := []int{2, 4, 6, 8, 10, 12, 22, 25}; !slices.Equal(longest, want) {
		t.Errorf("got %v, want %v", longest, want)
	}
}

// The expected classes come from a separate program.
func TestClasses(t *testing.T) {
	for game, want := range map[string]string{
		"kayles": "40 71/12 15", "dawsons-kayles": "42 53/34 15", "dawsons-chess": "42 52/34 15", "0.17": "11 33/34 7",
		"0.26": "33 8/4 6", "0.75": "25 8/2 5", "subtract:2,3": "27 10/5 4",
	} {
		c := proved(t, usualBudget, game, "restrictive")
		largest := slices.MaxFunc(c.Classes, func(a, b Class) int { return a.Value - b.Value }).Value
		if got := fmt.Sprint(len(c.Classes), c.ClassPeriod, largest); got != want || c.Stopped != "" {
			t.Errorf("%s: got %s, stopped at %q, want %s", game, got, c.Stopped, want)
		}
	}
	for _, c := range []struct {
		game, rule string
		maxHeap    int
		want       string // classes, reach, stop
	}{
		{"kayles", "restrictive", 1, "4 1 max_heap"}, {"kayles", "restrictive", 4, "11 4 max_heap"}, {"kayles", "restrictive", 5, "24 5 max_heap"},
		{"kayles", "restrictive", 8, "28 8 max_heap"}, {"kayles", "restrictive", 14, "30 14 max_heap"}, {"kayles", "restrictive", 26, "32 26 max_heap"},
		{"kayles", "restrictive", 27, "40 27 max_heap"}, {"nim", "restrictive", 2000, "14 3 max_classes"}, {"subtract:1,2", "restrictive", 2000, "23 7 max_classes"},
	} {
		chart := proved(t, Budget{c.maxHeap, 100, 1}, c.game, c.rule)
		if got := fmt.Sprint(len(chart.Classes), " ", len(chart.HeapClasses)-1, " ", chart.Stopped); got != c.want {
			t.Errorf("%s to %d: got %s, want %s", c.game, c.maxHeap, got, c.want)
		}
	}
	if got := len(proved(t, usualBudget, "0.26", "nonempty").Classes); got != 5 {
		t.Errorf("0.26 has %d classes under nonempty", got)
	}
}

// The counts come from a separate program, which took heaps to 1,200. The three
// codes left out take seconds each, and their plain values prove no period by heap 2,000.
func TestFamilies(t *testing.T) {
	octals, _ := Octals(2)
	subtractions, _ := Subtractions(6)
	for want, games := range map[int][]Game{43: octals, 23: subtractions} {
		solved := 0
		for _, game := range games {
			if !strings.Contains("octal:0.36 octal:0.74 octal:0.76 ", game.String()+" ") && proved(t, usualBudget, game.String(), "restrictive").Stopped == "" {
				solved++
			}
		}
		if len(games) != 63 || solved != want {
			t.Errorf("%d of %d are solved, want %d of 63", solved, len(games), want)
		}
	}
}

func randomGame(r *rand.Rand) string {
	switch r.IntN(8) {
	case 0:
		return []string{"nim", "half"}[r.IntN(2)]
	case 1, 2:
		return fmt.Sprintf("subtract:%d,%d,%d", 1+r.IntN(6), 1+r.IntN(6), 1+r.IntN(6))
	}
	return fmt.Sprintf("%d.%d%d%d", 4*(r.IntN(5)/4), 1+r.IntN(7), r.IntN(8), r.IntN(8)*r.IntN(2))
}

func (c Chart) classOfHeap(heap int) int { return c.HeapClasses[c.ClassPeriod.at(heap)] }

// Whichever limit stops the search, the chart that it returns must be right.
func TestChartsAgreeWithWalk(t *testing.T) {
	r, stops := rand.New(rand.NewPCG(23, 24)), map[Stop]int{}
	for range 150 {
		p := problem(t, randomGame(r), []string{"restrictive", "nonempty"}[r.IntN(2)], Bounds{MaxCounters: 22})
		b := Budget{[]int{9, 150, 150}[r.IntN(3)], 1 + r.IntN(130), 1}
		c, err := b.chart(t.Context(), p.Game, p.Rules[0], 1<<(12+r.IntN(14)))
		if err := cmp.Or(err, c.Prove(t.Context())); err != nil {
			t.Fatalf("%+v within %+v: %v", p, b, err)
		}
		stops[c.Stopped]++
		if c.Stopped != "" {
			p.Bounds.MaxHeap = len(c.HeapClasses) - 1
		}
		first := make(map[int]string)
		if len(c.HeapClasses) > 1 {
			err = p.Solve(t.Context(), nil, func(row Row) error {
				class := 0
				for _, heap := range row.Position {
					class = c.Sums[class][c.classOfHeap(heap)]
				}
				first[class] = cmp.Or(first[class], row.Position.String())
				if got := c.Classes[class]; got.Plain != row.Values[0] || got.Value != row.Values[1] || got.Smallest.String() != first[class] {
					return fmt.Errorf("%v is in the class %+v, whose first board is %s", row, got, first[class])
				}
				return nil
			})
		}
		if err != nil {
			t.Fatalf("%+v within %+v: %v", p, b, err)
		}
	}
	if len(stops) != 4 {
		t.Errorf("not every way to stop was tried: %v", stops)
	}
}

func TestPeriodsHoldFarPastTheirProof(t *testing.T) {
	r := rand.New(rand.NewPCG(25, 26))
	for range 80 {
		game, rule := randomGame(r), []string{"restrictive", "nonempty"}[r.IntN(2)]
		c := proved(t, Budget{150, 60, 1}, game, rule)
		far := 10 * len(c.Plain)
		check := func(what string, period Period, stored []int, truth func(heap int) int) {
			for heap := 0; period.Length > 0 && heap <= far; heap++ {
				if got := stored[period.at(heap)]; got != truth(heap) {
					t.Fatalf("%s under %s: by the period %s, heap %d has the %s %d, not %d", game, rule, period, heap, what, got, truth(heap))
				}
			}
		}
		var err error
		own := newSingleHeaps(c.Game, rule)
		own.growTo(&allowance{ctx: t.Context(), steps: 1 << 40}, far)
		check("plain value", c.PlainPeriod, c.Plain, func(heap int) int { return own.plain[heap] })
		var values []int
		if !c.Game.Splits() {
			err = problem(t, game, rule, Bounds{Heaps: 1, MaxHeap: far}).Solve(t.Context(), nil, func(row Row) error {
				values = append(values, row.Values[1])
				return nil
			})
		} else if c.Stopped == "" {
			// No walk reaches such heaps. The checker is made to prove them one by one, with no period.
			long := c
			long.Plain, long.ClassPeriod, long.ValuePeriod, long.Stopped, long.HeapClasses = own.plain, Period{}, Period{}, AtMaxHeap, nil
			for heap := range far + 1 {
				long.HeapClasses, values = append(long.HeapClasses, c.classOfHeap(heap)), append(values, c.Classes[c.classOfHeap(heap)].Value)
			}
			long.Values = values
			err = long.Prove(t.Context())
		}
		if err != nil {
			t.Fatalf("%s under %s: %v", game, rule, err)
		}
		check("value", c.ValuePeriod, c.Values, func(heap int) int { return values[heap] })
	}
}

func TestChartStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Budget{HeapSizeLimit, 100, effortLimit}).Chart(ctx, newOctal("036"), "restrictive"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
