package plot

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	kit "nimpass/internal/testkit"
)

func TestDifferentTextsNeverLookAlike(t *testing.T) {
	long := strings.Repeat("x", 70)
	for _, texts := range [][]string{
		{long + "a", long + "b", long + "b" + long + "c", long + "b" + long + "d", long},
		{"a", "a ", " a", "a\u200b"}, {"a b", "a  b", "a   b", "a\u00a0b"}, {"", "''", " "}, {"\x01", `\x01`},
		{"é", "e\u0301"}, {"both", "both"},
	} {
		var looks []string
		for _, label := range distinctLabels(texts, longestLabel) {
			if slices.Contains(looks, look(label)) || len([]rune(label)) > longestLabel+len(" (9)") {
				t.Errorf("%q has the labels %q", texts, distinctLabels(texts, longestLabel))
			}
			looks = append(looks, look(label))
		}
	}
	kit.Equal(t, "labels", distinctLabels([]string{"b", "a"}, longestLabel), []string{"b", "a"})
}

func TestALongLabelStaysBesideItsAxis(t *testing.T) {
	size, err := ParseSize("8x8cm")
	kit.Must(t, err)
	f := figureOfRows(t, RowsRequest{Look: Look{Size: size, Title: new(string)}}, []row{named(0, 0, strings.Repeat("W", 60)), named(1, 1, "b")})
	f.y = strings.Repeat("a long name ", 5)
	l, err := f.layOut(t.Context(), "svg", "")
	kit.Must(t, err)
	in := l.panels[0]
	for _, line := range in.yLabel.lines {
		if in.yLabel.style.Width(line) > in.outer.Size().Y {
			t.Errorf("the label %q is longer than its panel", line)
		}
	}
	for _, line := range l.key {
		if line.width() > size.width {
			t.Errorf("the key's line %v is wider than the picture", line)
		}
	}
}

func TestTicksAreTrueAndDoNotOverlap(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 5))
	for range kit.Rounds(3000) {
		var numbers extent
		centre, log := []float64{0, 0.3, -7, 1e-200, 1e6, 9e15}[r.IntN(6)], r.IntN(3) == 0
		for range 2 {
			numbers.add(centre + []float64{0, 1, 1e-15, 1e-199, 0.37, 1000}[r.IntN(6)]*float64(r.IntN(30)))
		}
		a := numbers.looseAxis(nil, log && numbers.low > 0)
		if !numbers.fractional && !a.log && r.IntN(2) == 0 {
			a = cellAxis(numbers.low, numbers.high, 1)
			a.binary = r.IntN(2) == 0
		}
		ruler := ruler{a, vg.Length(60 + r.IntN(400)), r.IntN(2) == 0}
		ticks := slices.DeleteFunc(ruler.ticks(), plot.Tick.IsMinor)
		if len(ticks) == 0 || !ruler.fit(ticks) {
			t.Fatalf("%+v has the ticks %v", ruler, ticks)
		}
		for _, tick := range ticks {
			v, err := strconv.ParseFloat(strings.ReplaceAll(tick.Label, ",", ""), 64)
			if at := a.fraction(v); err != nil || a.coordinate(v) != tick.Value || math.IsNaN(at) || at < 0 || at > 1 {
				t.Fatalf("%+v has the tick %+v", ruler, tick)
			}
		}
	}
}
