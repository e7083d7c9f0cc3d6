package plot

import (
	"fmt"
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
		check := func(f *Figure, rules []string, cell func(position, rule string) int) {
			equal(t, "panels", len(f.panels), len(rules))
			for i, g := range f.panels {
				g.eachCell(func(x, y, got int) {
					want := none
					if p := fmt.Sprintf("(%d, %d)", x, y); slices.Contains(o.Positions, p) {
						want = cell(p, rules[i])
					}
					if g.name != rules[i] || got != want {
						t.Fatalf("%s: the panel %s of %s has %d at %d, %d, and not %d", d.Command(), g.name, f.title, got, x, y, want)
					}
				})
			}
		}
		marked := func(position, rule string) int {
			return map[string]int{"loss": 0, "win": 1}[o.Outcome(position, rule)]
		}
		check(figure(t, d.File, "values", Request{}), []string{"restrictive", "plain"}, o.Mex)
		check(figure(t, d.File, "losses", Request{}), []string{"restrictive", "plain"}, marked)
		check(figure(t, d.File, "losses", Request{Rule: "misere_restrictive"}), []string{"misere_restrictive", "misere"}, marked)
	}
	if drew == 0 {
		t.Error("no game had two coordinates")
	}
}

func TestStatesOfOneAndOfThreeCoordinatesAgreeWithBruteForce(t *testing.T) {
	r, drew := rand.New(rand.NewPCG(93, 94)), make(map[int]bool)
	for range kit.Rounds(150) {
		o, _ := kit.RandomStates(t, r)
		coordinates := len(o.Problem.Box)
		if coordinates%2 == 0 || len(o.Positions) == 0 {
			continue
		}
		o.Problem.Rules, drew[coordinates] = []string{"restrictive"}, true
		file := kit.OpenFile(t, kit.Build(t, o.Problem))
		// check compares a picture with the oracle. The function locate returns a position's y coordinate in the
		// picture, and the number shown there or none.
		check := func(name string, locate func(state []int, value int) (y, shown int)) {
			for _, g := range figure(t, file, name, Request{}).panels {
				least := make(map[[2]int]int) // one more than the number, so that a missing key gives none
				for _, p := range o.Positions {
					y, shown := locate(kit.State(p), o.Mex(p, g.name))
					at := [2]int{kit.State(p)[0], y}
					if shown != none && (least[at] == 0 || shown+1 < least[at]) {
						least[at] = shown + 1
					}
				}
				g.eachCell(func(x, y, got int) {
					if got != least[[2]int{x, y}]-1 {
						t.Fatalf("the panel %s of %s has %d at %d, %d, and not %d", g.name, name, got, x, y, least[[2]int{x, y}]-1)
					}
					delete(least, [2]int{x, y})
				})
				equal(t, "points beyond the axes of "+name, len(least), 0)
			}
		}
		if coordinates == 1 {
			check("sequence", func(_ []int, value int) (int, int) { return value, 0 })
			continue
		}
		sizes := make([]int, 100)
		for _, p := range o.Positions {
			sizes[kit.State(p)[2]]++
		}
		fullest := slices.Index(sizes, slices.Max(sizes))
		onlyIf := func(holds bool, n int) int { return map[bool]int{true: n, false: none}[holds] }
		check("losses", func(state []int, value int) (int, int) { return state[1], onlyIf(value == 0, state[2]) })
		check("values", func(state []int, value int) (int, int) { return state[1], onlyIf(state[2] == fullest, value) })
	}
	if len(drew) < 2 {
		t.Errorf("the games had only these numbers of coordinates: %v", drew)
	}
}
