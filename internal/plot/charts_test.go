package plot

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"nimpass/internal/output"
	kit "nimpass/internal/testkit"
)

func TestALineJoinsItsRowsInTheOrderOfXAndBridgesNoGap(t *testing.T) {
	gap := row{number(50), {}}
	f := figureOfRows(t, RowsRequest{As: Line}, []row{numbers(20, 10), numbers(100, 0), gap, numbers(0, 0), numbers(40, 0), numbers(60, 0)})
	_, colourAt := readPNG(t, f)
	for at, want := range map[spot]color.Color{
		{10, 5}: textColours[0], {30, 5}: textColours[0], {80, 0}: textColours[0], {50, 0}: color.White, {60, 5}: color.White,
	} {
		equal(t, "the colour at "+strconv.Itoa(int(at.x)), colourAt(at.x, at.y), rgba(want))
	}
}

func TestALineRunsOnToTheEndOfTheRange(t *testing.T) {
	rows := []row{numbers(-9, 9), numbers(0, 0), numbers(10, 10), numbers(20, 0), numbers(30, 10), numbers(40, 0)}
	_, colourAt := readPNG(t, figureOfRows(t, RowsRequest{As: Line, X: &Span{5, 25}}, rows))
	equal(t, "before the first row", colourAt(7, 7), rgba(textColours[0]))
	equal(t, "after the last row", colourAt(23, 3), rgba(textColours[0]))
}

func TestOneDotDoesNotHideAnother(t *testing.T) {
	_, colourAt := readPNG(t, figureOfRows(t, RowsRequest{As: Line}, []row{named(1, 2, "c"), named(1, 2, "d"), named(2, 3, "e")}))
	equal(t, "the dot that is drawn first", colourAt(1, 2), rgba(textColours[0]))
}

func TestALongLineKeepsItsSpikes(t *testing.T) {
	rows := gridOf(50_000, 1, func(x, _ float64) row { return numbers(x, map[float64]float64{777: 9, 31_415: -4}[x]) })
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	f := figureOfRows(t, RowsRequest{As: Line}, rows)
	kept := f.panels[0].content.(*lines).series[0]
	for _, want := range []point{{0, 0, 0}, {777, 9, 0}, {31_415, -4, 0}, {49_999, 0, 0}} {
		if !slices.Contains(kept, want) {
			t.Errorf("the line has lost %v", want)
		}
	}
	checkTexts(t, "a long line", f, "share a column", "share a cell")
}

func TestEachBarRisesFromZeroToItsRow(t *testing.T) {
	rows := []row{named(1, 30, "b"), named(1, 5, "a"), named(2, -10, "b"), named(4, 1, "a")}
	_, colourAt := readPNG(t, figureOfRows(t, RowsRequest{As: Bars}, rows))
	for at, want := range map[spot]color.Color{
		{0.8, 29}: textColours[0], {0.8, 0.5}: textColours[0], {0.8, -1}: color.White, {1.2, 4.5}: textColours[1], {1.2, 5.5}: color.White,
		{1.8, -9}: textColours[0], {1.8, 1}: color.White, {2.2, -1}: color.White, {3, 0.5}: color.White, {4.2, 0.5}: textColours[1],
	} {
		if got := colourAt(at.x, at.y); got != rgba(want) {
			t.Errorf("%v is %v, and not %v", at, got, want)
		}
	}
	_, colourAt = readPNG(t, figureOfRows(t, RowsRequest{As: Bars, LogY: true}, []row{numbers(1, 1), numbers(2, 1000)}))
	equal(t, "a bar of 1 on a logarithmic axis", colourAt(1, 0.9), rgba(textColours[0]))
	equal(t, "above that bar", colourAt(1, 1.1), rgba(color.White))
}

func TestEveryFormDrawsOnEveryAxis(t *testing.T) {
	powers := gridOf(4, 2, func(x, y float64) row {
		return named(math.Pow(10, x), 0.5*math.Pow(3, x)+y, []string{"<one>", "two"}[int(y)])
	})
	for _, form := range Forms() {
		for _, rows := range [][]row{powers, powers[:1], {numbers(0.37, 7)}} {
			for _, request := range []RowsRequest{{}, {LogX: true}, {LogY: true, Y: &Span{0.5, 19}}, {X: &Span{0, 10}, Y: &Span{0.5, 7}}} {
				request.As = Form(form)
				if form == "bars" && len(rows) > 1 && !request.LogX && request.X == nil {
					continue // These bars are too close together, which another test covers.
				}
				f := figureOfRows(t, request, rows)
				checkTexts(t, form, f, "a &lt; b", "NaN|Inf|share")
				drawn(t, f, "pdf")
			}
		}
		f := figureOfRows(t, RowsRequest{As: Form(form), LogX: true, LogY: true}, powers)
		checkTexts(t, form, f, ">10<|>100<|>1,000<|&lt;one&gt;|>two<", "1e")
	}
	checkTexts(t, "lines", figureOfRows(t, RowsRequest{As: Line}, powers), "stroke-dasharray", "share")
	checkTexts(t, "numbered lines", figureOfRows(t, RowsRequest{As: Line}, []row{numbers(1, 1, 3), numbers(1, 2, 4)}), ">c = 3<|>c = 4<", "share")
}

func TestRowsThatWouldMisleadAreRefused(t *testing.T) {
	count := func(n int, each func(x float64) row) []row {
		return gridOf(n, 1, func(x, _ float64) row { return each(x) })
	}
	text := func(x string, y float64) row { return row{output.Text(x), number(y)} }
	for want, c := range map[string]struct {
		request RowsRequest
		rows    []row
	}{
		"a row has y = 0.0":              {RowsRequest{LogY: true}, []row{numbers(1, 1), numbers(2, 0)}},
		"a row has a < b = -2.0":         {RowsRequest{As: Line, LogX: true}, []row{numbers(-2, 1)}},
		`two rows of "b" have a < b = 1`: {RowsRequest{As: Line}, []row{named(1, 1, "a"), named(1, 2, "b"), named(1, 2, "b")}},
		"would hide the other":           {RowsRequest{As: Bars}, []row{text("x", 1), text("x", 2)}},
		"more than 8 lines":              {RowsRequest{As: Line}, count(9, func(x float64) row { return numbers(x, x, x) })},
		"more than 4,096 bars":           {RowsRequest{As: Bars}, count(5000, func(x float64) row { return numbers(x, x) })},
		"would have 2,000 bars":          {RowsRequest{As: Bars}, count(2000, func(x float64) row { return numbers(x, x) })},
		"would have 99 names":            {RowsRequest{As: Bars}, count(99, func(x float64) row { return text(strconv.Itoa(int(x)), x) })},
		"too close together":             {RowsRequest{As: Bars}, []row{numbers(1, 1), numbers(2, 1), numbers(1e6, 1)}},
		"mixes numbers and texts":        {RowsRequest{As: Bars}, []row{numbers(1, 1), text("x", 1)}},
		"cannot be logarithmic":          {RowsRequest{As: Bars, LogX: true}, []row{text("x", 1)}},
		"a bar ends at y = 500":          {RowsRequest{As: Bars, Y: &Span{0, 20}}, []row{numbers(1, 5), numbers(2, 500)}},
		"cannot tell numbers below":      {RowsRequest{}, []row{numbers(1e-300, 1)}},
	} {
		f, err := tryRows(t, c.request, c.rows)
		if err == nil {
			_, _, err = f.Draw(t.Context(), "svg")
		}
		kit.Fails(t, err, want)
	}
}
