package queries_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nimpass/engine"
	kit "nimpass/internal/testkit"
	"nimpass/queries"
	"nimpass/schema"
)

// answers works out the shipped queries by brute force, under one rule.
type answers struct {
	*kit.Oracle
	rule string
}

func (o answers) value(p string) int { return o.Mex(p, o.rule) }

func (o answers) list(keep func(p string) bool) (rows []string) {
	for _, p := range o.Positions {
		if keep(p) {
			rows = append(rows, kit.Row(p, len(kit.Heaps(p)), kit.Counters(p), o.NimSum(p)))
		}
	}
	return rows
}

// classes groups the positions by key, and returns a row for each group in order of key. The function row makes that
// row from the positions of the group and the distinct results of measure on them.
func (o answers) classes(key, measure func(string) int, row func(key int, class []string, measures []int) string) (rows []string) {
	classes := map[int][]string{}
	for _, p := range o.Positions {
		classes[key(p)] = append(classes[key(p)], p)
	}
	for _, k := range slices.Sorted(maps.Keys(classes)) {
		rows = append(rows, row(k, classes[k], distinct(classes[k], measure)))
	}
	return rows
}

func distinct(class []string, measure func(string) int) (measures []int) {
	for _, p := range class {
		measures = append(measures, measure(p))
	}
	slices.Sort(measures)
	return slices.Compact(measures)
}

func heapCount(p string) int { return len(kit.Heaps(p)) }

func spread(key int, class []string, measures []int) string {
	return kit.Row(key, len(class), len(measures), strings.Trim(fmt.Sprint(measures), "[]"))
}

func clue(value int, class []string, sums []int) string {
	heaps, counters := distinct(class, heapCount), distinct(class, kit.Counters)
	var fixes []string
	for i, measures := range [][]int{sums, heaps, counters} {
		if len(measures) == 1 {
			fixes = append(fixes, []string{"nim_sum", "heap_count", "counters"}[i])
		}
	}
	return kit.Row(spread(value, class, sums), heaps[0], slices.Max(heaps), counters[0], slices.Max(counters), strings.Join(fixes, " "))
}

// pairs lists, for each nim-sum, the first two positions that differ in value. The rows are in order of the second
// position.
func (o answers) pairs(mostHeaps int) (rows []string) {
	first, done := map[int]string{}, map[int]bool{}
	for _, b := range o.Positions {
		if sum := o.NimSum(b); heapCount(b) > 0 && heapCount(b) <= mostHeaps && !done[sum] {
			a := cmp.Or(first[sum], b)
			if first[sum], done[sum] = a, o.value(a) != o.value(b); done[sum] {
				rows = append(rows, kit.Row(sum, a, o.value(a), b, o.value(b)))
			}
		}
	}
	return rows
}

func (o answers) predictors() (rows []string) {
	for i, number := range []func(string) int{
		kit.Counters, heapCount,
		func(p string) int { return slices.Max(append(kit.Heaps(p), 0)) },
		func(p string) int { return append(kit.Heaps(p), 0)[0] },
	} {
		classes := o.classes(func(p string) int { return 1000*o.NimSum(p) + number(p) }, o.value,
			func(_ int, _ []string, values []int) string { return fmt.Sprint(len(values) > 1) })
		rows = append(rows, kit.Row([]string{"counters", "heap_count", "largest", "smallest"}[i], len(classes), strings.Count(fmt.Sprint(classes), "true")))
	}
	return rows
}

func (o answers) compare(a, b string) (rows []string) {
	sides := map[int][2]kit.Option{}
	for side, p := range []string{a, b} {
		for _, to := range slices.Backward(o.Options(p, o.rule)) {
			pair := sides[o.Mex(to.Position, to.Rule)]
			pair[side] = to
			sides[o.Mex(to.Position, to.Rule)] = pair
		}
	}
	for _, value := range slices.Sorted(maps.Keys(sides)) {
		pair := sides[value]
		rows = append(rows, kit.Row(value, pair[0].Position, pair[1].Position, pair[0].Kind, pair[1].Kind, a, b))
	}
	return rows
}

func (o answers) company(a, b string) []string {
	for _, c := range o.Positions {
		x, y := kit.Sum(a, c), kit.Sum(b, c)
		if slices.Contains(o.Positions, x) && slices.Contains(o.Positions, y) && o.value(x) != o.value(y) {
			return []string{kit.Row(c, o.value(x), o.value(y))}
		}
	}
	return nil
}

func (o answers) turns(p string) (all, winning []string) {
	for _, to := range o.Options(p, o.rule) {
		outcome := o.Outcome(to.Position, to.Rule)
		all = append(all, kit.Row(to.Kind, to.Position, to.Rule, o.Value(to.Position, to.Rule), outcome, p))
		if outcome == "loss" {
			winning = append(winning, kit.Row(to.Kind, to.Position, to.Rule, p))
		}
	}
	return all, winning
}

// needingValues returns the expected answers of the queries that need a rule with values.
func (o answers) needingValues(a, b string) map[string][]string {
	var sequence []string
	for _, p := range o.Positions {
		if heapCount(p) <= 1 {
			sequence = append(sequence, kit.Row(p, o.NimSum(p), o.value(p)))
		}
	}
	// Two positions of one value need a company to tell them apart.
	twin := o.Positions[slices.IndexFunc(o.Positions, func(p string) bool { return o.value(p) == o.value(a) })]
	heap, heaps := append(kit.Heaps(a), 0)[0], fmt.Sprintf("heaps value=%d ", o.value(a))
	sharing := func(measure func(string) int) []string {
		return o.list(func(p string) bool { return o.value(p) == o.value(a) && measure(p) == measure(a) })
	}
	return map[string][]string{
		"groups":     o.classes(o.NimSum, o.value, spread),
		"clues":      o.classes(o.value, o.NimSum, clue),
		"witnesses":  o.pairs(1000),
		"predictors": o.predictors(),
		"sequence":   sequence,
		"components": slices.SortedFunc(slices.Values(o.pairs(1)), func(a, b string) int {
			return cmp.Or(strings.Index(a, "|")-strings.Index(b, "|"), cmp.Compare(a, b))
		}),
		fmt.Sprint("witnesses nim_sum=", o.NimSum(a)): slices.DeleteFunc(o.pairs(1000), func(row string) bool {
			return !strings.HasPrefix(row, kit.Row(o.NimSum(a), ""))
		}),
		"company a=" + a + " b=" + b:                    o.company(a, b),
		"company a=" + a + " b=" + twin:                 o.company(a, twin),
		"compare a=" + a + " b=" + b:                    o.compare(a, b),
		heaps:                                           sharing(o.value),
		fmt.Sprint(heaps, "nim_sum=", o.NimSum(a)):      sharing(o.NimSum),
		fmt.Sprint(heaps, "heap_count=", heapCount(a)):  sharing(heapCount),
		fmt.Sprint(heaps, "counters=", kit.Counters(a)): sharing(kit.Counters),
		fmt.Sprint(heaps, "contains=", heap): o.list(func(p string) bool {
			return o.value(p) == o.value(a) && (heap == 0 || slices.Contains(kit.Heaps(p), heap))
		}),
		heaps + "contains=" + b: o.list(func(p string) bool {
			rest := kit.Heaps(p)
			for _, heap := range kit.Heaps(b) {
				i := slices.Index(rest, heap)
				if i < 0 {
					return false
				}
				rest = slices.Delete(rest, i, i+1)
			}
			return o.value(p) == o.value(a)
		}),
	}
}

func TestQueriesAgreeWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	for i := range kit.Rounds(90) {
		oracle := kit.RandomOracle(t, r)
		if i%9 == 8 {
			oracle = kit.RandomScript(t, r, i%2 == 0)
		}
		d := kit.Open(t, kit.Build(t, oracle.Problem))
		check := func(call string, want []string) {
			t.Helper()
			kit.Equal(t, d.Command()+": "+call, ask(t, d, call), want)
		}
		a, b, rules := oracle.Positions[r.IntN(len(oracle.Positions))], oracle.Positions[r.IntN(len(oracle.Positions))], d.RuleNames()
		var values []string
		for _, rule := range rules {
			o, with, other := answers{oracle, rule}, " rule="+rule, rules[r.IntN(len(rules))]
			values = append(values, kit.Row(rule, o.Value(a, rule), o.Outcome(a, rule), a))
			all, winning := o.turns(a)
			check("options heaps="+a+with, all)
			check("winning-moves heaps="+a+with, winning)
			check("losses"+with, o.list(func(p string) bool { return o.Outcome(p, rule) == "loss" }))
			check("losses heap_count=2"+with, o.list(func(p string) bool { return o.Outcome(p, rule) == "loss" && heapCount(p) == 2 }))
			var differences []string
			for _, p := range o.Positions {
				x, y := o.Value(p, rule), o.Value(p, other)
				if o.Outcome(p, rule) != o.Outcome(p, other) || x != "" && y != "" && x != y {
					differences = append(differences, kit.Row(p, x, y, o.Outcome(p, rule), o.Outcome(p, other)))
				}
			}
			check("differences rule_a="+rule+" rule_b="+other, differences)
			for call, want := range o.needingValues(a, b) {
				if strings.HasPrefix(call, "company") && !d.IsSum() && o.Value(a, rule) != "" {
					refused(t, d, call+with, "not a sum")
				} else if o.Value(a, rule) != "" {
					check(call+with, want)
				} else {
					refused(t, d, call+with, "has only outcomes")
				}
			}
		}
		check("value heaps="+a, values)
		for _, row := range ask(t, d, "known-results") {
			if !strings.HasSuffix(row, "|1") {
				t.Errorf("%s: %s", d.Command(), row)
			}
		}
	}
}

func TestPartialFilesAnswerInFullOrNotAtAll(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	for range kit.Rounds(40) {
		o := answers{kit.RandomOracle(t, r), []string{"plain", "permissive", "restrictive", "nonempty"}[r.IntN(4)]}
		p := kit.Capped(o.Problem, r.IntN(3))
		p.Rules = []string{o.rule}
		d, with := kit.Open(t, kit.Build(t, p)), " rule="+o.rule
		kit.Equal(t, d.Command(), ask(t, d, "losses"), o.list(func(q string) bool { return o.value(q) == 0 }))
		kit.Equal(t, d.Command(), ask(t, d, fmt.Sprint("heaps value=", p.MaxValue)), o.list(func(q string) bool { return o.value(q) == p.MaxValue }))
		for _, call := range []string{
			"groups", "witnesses", "clues", "predictors", "sequence", "components", "options heaps=1", "compare a=0 b=1", "company a=0 b=1",
			fmt.Sprint("heaps value=", p.MaxValue+1),
		} {
			refused(t, d, call+with, "partial")
		}
		if o.rule != engine.Plain {
			refused(t, d, "losses rule=plain", "partial")
			refused(t, d, "winning-moves heaps=1 rule=plain", "partial")
			refused(t, d, "differences rule_a=plain rule_b="+o.rule, "partial")
		}
		for _, q := range o.Positions {
			if _, winning := o.turns(q); p.Game == engine.Nim() {
				kit.Equal(t, d.Command()+": "+q, ask(t, d, "winning-moves heaps="+q), winning)
			} else if q == "1" {
				refused(t, d, "winning-moves heaps=1"+with, "partial")
			}
			if o.value(q) <= p.MaxValue {
				kit.Equal(t, d.Command(), ask(t, d, "value heaps="+q), []string{kit.Row(o.rule, o.value(q), o.Outcome(q, o.rule), q)})
			} else if heapCount(q) == 1 {
				refused(t, d, "value heaps="+q, "partial")
			}
		}
	}
}

func TestOutsideIsNotTheSameAsNone(t *testing.T) {
	p := kit.Problem(t, "nim", "restrictive", 3, 7, 12)
	for _, p := range []engine.Problem{p, kit.Capped(p, 0)} {
		d := kit.Open(t, kit.Build(t, p))
		for board, bounds := range map[string][3]int{"7+8": {3, 8, 15}, "1+1+1+1": {4, 7, 12}, "4+4+5": {3, 7, 13}} {
			call := "winning-moves heaps=" + board
			refused(t, d, call, "outside")
			q, _ := queries.FindFor(d.Meta, "winning-moves")
			proposed, err := q.Datasets(d.Spec, map[string]string{"heaps": board})
			kit.Must(t, err)
			if got := proposed[0]; [3]int{got.Heaps, got.MaxHeap, got.MaxCounters} != bounds {
				t.Errorf("%s: the nearest dataset is %s", call, got.Summary())
			}
		}
		for _, junk := range []string{"", " ", "1 000", "1+ +2", "1+", "+1", "1++2", "1.0", "x", "-1"} {
			for _, name := range []string{"winning-moves", "value"} {
				q, _ := queries.FindFor(schema.Meta{}, name)
				refusedWith(t, d, q, map[string]string{"heaps": junk}, "")
			}
		}
	}
}
