package plot

import (
	"math/rand/v2"
	"slices"
	"testing"

	kit "nimpass/internal/testkit"
)

func TestCellsOfStatesAgreeWithBruteForce(t *testing.T) {
	r, drew := rand.New(rand.NewPCG(91, 92)), 0
	for range kit.Rounds(150) {
		o, _ := kit.RandomStates(t, r)
		if len(o.Problem.Box) != 2 || len(o.Positions) == 0 {
			continue
		}
		o.Problem.Rules, drew = []string{"restrictive", "misere_restrictive"}, drew+1
		d := kit.Open(t, kit.Build(t, o.Problem))
		check := func(f *Figure, rules []string, absent int, cell func(position, rule string) int) {
			for i, g := range f.panels {
				want := slices.Repeat([]int{absent}, len(g.cells))
				for _, p := range o.Positions {
					want[kit.State(p)[1]*g.x.cells+kit.State(p)[0]] = cell(p, rules[i])
				}
				if len(f.panels) != len(rules) || g.name != rules[i] || !slices.Equal(g.cells, want) {
					t.Fatalf("%s: the panel %s of %s has %v, and not %v", d.Command(), g.name, f.title, g.cells, want)
				}
			}
		}
		marked := func(position, rule string) int {
			return map[string]int{"loss": 0, "win": blank}[o.Outcome(position, rule)]
		}
		check(figure(t, d.File, "values", Request{}), []string{"restrictive", "plain"}, blank, o.Mex)
		check(figure(t, d.File, "losses", Request{}), []string{"restrictive", "plain"}, faintCell, marked)
		check(figure(t, d.File, "losses", Request{Rule: "misere_restrictive"}), []string{"misere_restrictive", "misere"}, faintCell, marked)
	}
	if drew == 0 {
		t.Error("no game had two coordinates")
	}
}
