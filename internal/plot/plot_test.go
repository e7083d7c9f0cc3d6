package plot

import (
	"bytes"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nimpass/engine"
	kit "nimpass/internal/testkit"
	"nimpass/schema"
)

func figure(t *testing.T, d *schema.Dataset, name string, request Request) *Figure {
	t.Helper()
	f, err := Kinds()[slices.IndexFunc(Kinds(), func(k Kind) bool { return k.Name == name })].Figure(t.Context(), d, request)
	kit.Must(t, err)
	return f
}

func TestCellsAgreeWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(18, 19))
	for range 60 {
		o := kit.RandomOracle(t, r)
		o.Problem.Rules = []string{"restrictive"}
		d := kit.Open(t, kit.Build(t, o.Problem))
		if d.Slots() < 3 || d.Holding([]int{1, 1, 1}).MaxCounters != d.MaxCounters {
			continue
		}
		board := func(heaps ...int) (string, bool) {
			text := engine.Position(slices.DeleteFunc(slices.Sorted(slices.Values(heaps)), func(h int) bool { return h == 0 })).String()
			return text, slices.Contains(o.Positions, text)
		}
		check := func(name string, want func(rule string, x, y int) int) {
			for i, g := range figure(t, d, name, Request{Fixed: &engine.Position{1}}).panels {
				for at, got := range g.cells {
					if x, y := at%g.width, at/g.width; got != want([]string{"restrictive", "plain"}[i], x, y) {
						t.Fatalf("%s: %s, panel %d, has %d at %d, %d", d.Command(), name, i, got, x, y)
					}
				}
			}
		}
		value := func(rule string, heaps ...int) int {
			if p, ok := board(heaps...); ok {
				return o.Mex(p, rule)
			}
			return blank
		}
		check("values", func(rule string, x, y int) int { return value(rule, x, y, 1) })
		check("sheet", func(rule string, x, y int) int { return -min(1, max(value(rule, x, y, 1), -value(rule, x, y, 1))) })
		check("losses", func(rule string, x, y int) int {
			for z := range 15 {
				if value(rule, x, y, z) == 0 {
					return z
				}
			}
			return blank
		})
		check("groups", func(rule string, x, y int) int {
			n := len(slices.DeleteFunc(slices.Clone(o.Positions), func(p string) bool { return o.NimSum(p) != x || o.Mex(p, rule) != y }))
			return map[bool]int{true: n, false: blank}[n > 0]
		})
	}
}

func TestPicturesAreLabelledAndModest(t *testing.T) {
	small := kit.Open(t, kit.Build(t, kit.Default(t)))
	large := kit.Open(t, kit.Build(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 700, 0), 0)))
	for _, c := range []struct {
		d          *schema.Dataset
		kind, text string
	}{
		{small, "groups", "permissive"}, {small, "values", "Grundy value"}, {small, "losses", "plain (no pass)"}, {small, "sheet", "heap of 3"},
		{large, "losses", "2 × 2"}, {large, "sheet", "3 × 3"},
	} {
		f := figure(t, c.d, c.kind, Request{})
		svg, err := f.Draw("svg")
		kit.Must(t, err)
		for _, text := range []string{c.text, "nim; at most 3 heaps", "restrictive", f.x, f.y, `preserveAspectRatio="none" xlink:href="data:image/png;`} {
			if !strings.Contains(string(svg), text) {
				t.Errorf("%s lacks %q", c.kind, text)
			}
		}
		picture, err := f.Draw("png")
		kit.Must(t, err)
		if size := max(len(svg), len(picture)); size > 1<<20 {
			t.Errorf("%s takes %d bytes", c.kind, size)
		}
		_, err = png.Decode(bytes.NewReader(picture))
		kit.Must(t, err)
	}
}

func TestColoursReadInGrey(t *testing.T) {
	r, err := (&Figure{}).colours()
	kit.Must(t, err)
	var greys []uint16
	for i := 0; i < len(r.shades); i += 4 {
		greys = append(greys, color.Gray16Model.Convert(r.shades[i]).(color.Gray16).Y)
	}
	if !slices.IsSorted(greys) || slices.Max(greys) > 0xe000 {
		t.Errorf("the shades do not grow lighter and stay off white: %v", greys)
	}
}
