package queries_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nimpass/engine"
	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
	"nimpass/queries"
	"nimpass/schema"
)

// Each answer is compared with the oracle: first from nimpass, and then from each sqlite3 shell, where the state is
// typed in another way.
func TestQueriesOfStatesAgreeWithBruteForce(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := rand.New(rand.NewPCG(73, 74))
		for range kit.Rounds(40) {
			oracle, _ := kit.RandomStates(t, r)
			oracle.Problem.Rules = append(oracle.Problem.Rules, "restrictive")
			path := kit.Build(t, oracle.Problem)
			d, o := kit.Open(t, path), answers{oracle, schema.DefaultAmong(oracle.Problem.Rules)}
			a, b := o.Positions[r.IntN(len(o.Positions))], o.Positions[r.IntN(len(o.Positions))]
			var values, moves, differences []string
			for _, rule := range d.RuleNames() {
				values = append(values, kit.Row(rule, o.Value(a, rule), o.Outcome(a, rule), a))
			}
			for _, p := range o.Positions {
				for _, to := range o.Moves(p) {
					moves = append(moves, kit.Row(p, to))
				}
				if o.value(p) != o.NimSum(p) {
					differences = append(differences, kit.Row(p, o.value(p), o.NimSum(p), o.Outcome(p, o.rule), o.Outcome(p, "plain")))
				}
			}
			script := "SELECT a.heaps, b.heaps FROM moves JOIN positions a ON a.id = from_id JOIN positions b ON b.id = to_id ORDER BY 0 + from_id, to_id;\n"
			wanted := moves
			check := func(name string, want []string, pairs ...string) {
				q, _ := queries.FindFor(d.Meta, name)
				args, typed := make(map[string]string), make(map[string]string)
				for pair := range slices.Chunk(pairs, 2) {
					args[pair[0]] = pair[1]
					typed[pair[0]] = [](func(string) string){
						strings.Clone, strings.NewReplacer("(", "", " ", "", ")", "").Replace, strings.NewReplacer("(", "{", ",", "", ")", "}").Replace,
					}[r.IntN(3)](pair[1])
				}
				var got []string
				if err := q.RunOn(t.Context(), d.File, args, kit.Collect(&got)); (err != nil) != slices.Equal(want, []string{"refused"}) {
					t.Fatalf("%s %v: %v", name, args, err)
				} else if err != nil {
					want = nil
				}
				kit.Equal(t, fmt.Sprint(d.Command(), ": ", name, args), got, want)
				script, wanted = script+".print "+name+"\n"+inline(q, typed, quoted), slices.Concat(wanted, []string{name}, want)
			}
			all, winning := o.turns(a)
			refused := []string{"refused"}
			check("value", values, "heaps", a)
			check("options", all, "heaps", a)
			check("winning-moves", winning, "heaps", a)
			check("compare", o.compare(a, b), "a", a, "b", b)
			check("losses", o.list(func(p string) bool { return o.value(p) == 0 }))
			check("heaps", o.list(func(p string) bool { return o.value(p) == o.value(a) }), "value", fmt.Sprint(o.value(a)))
			check("groups", o.classes(o.NimSum, o.value, spread))
			check("clues", o.classes(o.value, o.NimSum, clue))
			check("witnesses", o.pairs(1000))
			check("differences", differences, "rule_a", o.rule, "rule_b", "plain")
			check("value", refused, "heaps", strings.Replace(a, ")", ", 0)", 1))
			check("value", refused, "heaps", strings.Replace(a, "(", "(999", 1))
			check("heaps", refused, "value", "0", "contains", "1")
			check("company", refused, "a", a, "b", b)
			check("sequence", refused)
			check("components", refused)
			kit.Equal(t, d.Command(), shell(t, program, path, script), wanted)
		}
	})
}

// The moves of one state cost as much in a large file as in a small one.
func TestAStateIsLookedUpAndNotSought(t *testing.T) {
	game, err := script.Known(t.Context(), "queen")
	kit.Must(t, err)
	var paths []string
	for _, largest := range []int{20, 120} {
		paths = append(paths, kit.Build(t, engine.Problem{Game: game, Rules: []string{"restrictive"}, Bounds: engine.Bounds{MaxHeap: largest}}))
	}
	check := func(t *testing.T, steps meter) {
		for _, call := range []string{"value heaps=9,7", "options heaps=9,7", "winning-moves heaps=9,7", "compare a=9,7 b=3,4"} {
			q, args := parseCall(t, call)
			if small, large := steps(paths[0], inline(q, args, quoted)), steps(paths[1], inline(q, args, quoted)); large > small*11/10 {
				t.Errorf("%s takes %d steps, and %d in a larger file", call, small, large)
			}
		}
	}
	check(t, driverMeter(t))
	eachShell(t, func(t *testing.T, program string) { check(t, shellMeter(t, program)) })
}

// A coordinate is a column of positions, so SQL that joins that table could take it for a name of its own.
func TestNoNameOfACoordinateChangesAnAnswer(t *testing.T) {
	typed := map[queries.Kind]string{queries.Position: "2,1" + strings.Repeat(",0", 14), queries.Value: "1", queries.Rule: "restrictive"}
	script := ""
	for _, q := range queries.For(schema.Meta{}) {
		args := make(map[string]string)
		for _, p := range q.Params {
			if p.Required {
				args[p.Name] = typed[p.Kind]
			}
		}
		if q.Name != "predictors" { // It reads the columns of heaps, and a file of states does not carry it.
			script += inline(q, args, quoted) + "\n"
		}
	}
	buildWith := func(names []string) string {
		game, err := engine.Define(engine.Definition{Name: "script:mine", Source: "# It is not run.", Coordinates: names,
			Options: func(states [][]int) ([][]engine.Option, error) {
				left, down := make([]int, len(names)), make([]int, len(names))
				left[0], down[1] = -1, -1
				return slices.Repeat([][]engine.Option{{{Step: left}, {Step: down}}}, len(states)), nil
			}})
		kit.Must(t, err)
		return kit.Build(t, engine.Problem{Game: game, Rules: []string{"restrictive"}, Box: append([]int{3, 3}, make([]int, 14)...)})
	}
	harmless := strings.Fields("c1 c2 c3 c4 c5 c6 c7 c8 c9 c10 c11 c12 c13 c14 c15 c16")
	path := buildWith(harmless)
	objects, err := kit.Open(t, path).Objects()
	kit.Must(t, err)
	text := regexp.MustCompile(`--.*`).ReplaceAllString(strings.ToLower(fmt.Sprint(script, objects)), "")
	names := slices.DeleteFunc(regexp.MustCompile(`\b[a-z_]+\b`).FindAllString(text+" rowid true false", -1), func(name string) bool {
		return slices.Contains(strings.Fields("id heaps heap_count counters nim_sum may_pass plain restrictive"), name)
	})
	slices.Sort(names)
	program := kit.Tool(t, "sqlite3")
	want := shell(t, program, path, script)
	for some := range slices.Chunk(slices.Compact(names), len(harmless)) {
		kit.Equal(t, fmt.Sprint(some), shell(t, program, buildWith(slices.Concat(some, harmless[len(some):])), script), want)
	}
}
