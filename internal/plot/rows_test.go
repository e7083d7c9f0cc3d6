package plot

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"nimpass/internal/output"
	kit "nimpass/internal/testkit"
)

type row = []output.Cell

func number(v float64) (cell output.Cell) {
	_ = cell.Scan(v) // A float64 always scans.
	return cell
}

func numbers(values ...float64) (cells row) {
	for _, v := range values {
		cells = append(cells, number(v))
	}
	return cells
}

func named(x, y float64, text string) row { return append(numbers(x, y), output.Text(text)) }

// gridOf returns a row for each point of a grid, except where cell returns nil.
func gridOf(width, height int, cell func(x, y float64) row) (rows []row) {
	for i := range width * height {
		if r := cell(float64(i%width), float64(i/width)); r != nil {
			rows = append(rows, r)
		}
	}
	return rows
}

func tryRows(t *testing.T, request RowsRequest, rows []row) (*Figure, error) {
	r := Rows{RowsRequest: request}
	defer r.Close()
	if err := r.Read(output.List([]string{"a < b", "y", "c"}[:len(rows[0])], rows)); err != nil {
		return nil, err
	}
	f, _, err := r.Figure(t.Context(), "")
	return f, err
}

func figureOfRows(t *testing.T, request RowsRequest, rows []row) *Figure {
	t.Helper()
	f, err := tryRows(t, request, rows)
	kit.Must(t, err)
	return f
}

// checkTexts checks that the figure's SVG is XML, and has and lacks the texts, which are separated by |.
func checkTexts(t *testing.T, name string, f *Figure, has, lacks string) {
	t.Helper()
	svg := drawn(t, f, "svg")
	kit.Must(t, xml.Unmarshal(svg, new(struct{})))
	for _, text := range strings.Split(has+"|"+lacks, "|") {
		if want := !slices.Contains(strings.Split(lacks, "|"), text); bytes.Contains(svg, []byte(text)) != want {
			t.Errorf("%s: %q should be there: %v", name, text, want)
		}
	}
}

// readPNG draws a figure of one panel, and returns a function that reads the colour at a point as a reader would: from
// the place that the axes give it.
func readPNG(t *testing.T, f *Figure) (picture image.Image, at func(x, y float64) color.RGBA) {
	picture, err := png.Decode(bytes.NewReader(drawn(t, f, "png")))
	kit.Must(t, err)
	l, err := f.layOut(t.Context(), "png", f.caption(false))
	kit.Must(t, err)
	in, dpi := l.panels[0], float64(l.zoom*pixelsPerInch)
	return picture, func(x, y float64) color.RGBA {
		px := in.area.Min.X + vg.Length(in.plot.X.Norm(in.x.coordinate(x)))*in.area.Size().X
		py := in.area.Min.Y + vg.Length(in.plot.Y.Norm(in.y.coordinate(y)))*in.area.Size().Y
		return rgba(picture.At(int(px.Dots(dpi)), picture.Bounds().Dy()-1-int(py.Dots(dpi))))
	}
}

func rgba(c color.Color) color.RGBA { return color.RGBAModel.Convert(c).(color.RGBA) }

func TestEachRowShowsItsOwnColourAtItsOwnPlace(t *testing.T) {
	r := rand.New(rand.NewPCG(30, 2))
	texts := []string{"c", "a", "b"}
	for round := range kit.Rounds(40) {
		var random [2]func() float64
		for i := range random {
			centre, spread, unit := []float64{0, -700, 1e12}[r.IntN(3)], []int{2, 30, 700, 1500}[r.IntN(4)], []float64{1, 1, 0.37, 10}[r.IntN(4)]
			if round == 0 {
				spread = maxCells
			}
			random[i] = func() float64 { return centre + unit*float64(r.IntN(spread)-spread/3) }
		}
		want, rows := make(map[spot]color.Color), []row{}
		for i := range []int{20, 3000, 2 * fewSpots}[round%3] {
			at, text := spot{random[0](), random[1]()}, r.IntN(3)
			if i < 3 {
				text = i
			}
			rows = append(rows, named(at.x, at.y, texts[text]))
			if old, taken := want[at]; taken && old != textColours[text] {
				want[at] = color.Black
			} else {
				want[at] = textColours[text]
			}
		}
		f := figureOfRows(t, RowsRequest{}, rows)
		_, colourAt := readPNG(t, f)
		for at, colour := range want {
			if got := colourAt(at.x, at.y); got != rgba(colour) {
				t.Fatalf("round %d: %v is %v, and not %v, on the axes %+v and %+v", round, at, got, colour, f.panels[0].x, f.panels[0].y)
			}
		}
		checkTexts(t, "random rows", f, "a &lt; b", "share a cell")
	}
}

func TestOneExceptionIsSeen(t *testing.T) {
	for _, c := range []struct {
		width, height    int
		common, uncommon output.Cell
		size             string
		shared           bool
	}{
		{30, 1000, number(0), number(1), "8x6cm", false},
		{maxCells, 10, number(1), number(0), "16x16cm", false},
		{50_000, 2, number(5), number(-3), "16x16cm", true},
		{50_000, 2, number(5), number(9), "16x16cm", true},
		{50_000, 2, output.Text("holds"), output.Text("fails"), "16x16cm", true},
		{2000, 20, number(1), number(0), "600x400px", true},
	} {
		size, err := ParseSize(c.size)
		kit.Must(t, err)
		f := figureOfRows(t, RowsRequest{Look: Look{Size: size, NoKey: true}}, gridOf(c.width, c.height, func(x, y float64) row {
			if x == 17 && y == 1 {
				return append(numbers(x, y), c.uncommon)
			}
			return append(numbers(x, y), c.common)
		}))
		picture, colourAt := readPNG(t, f)
		if colourAt(17, 1) == colourAt(17, float64(c.height/2-1)) {
			t.Errorf("%+v: the exception has the colour of the other cells", c)
		}
		_, notes, err := f.Draw(t.Context(), "png")
		kit.Must(t, err)
		equal(t, "whether a caption says that cells are shared", len(notes) == 1, c.shared)
		if size.inPixels {
			equal(t, "pixels", picture.Bounds().Size(), image.Pt(600, 400))
		}
	}
}

func TestAnOutlierDoesNotFlattenTheOtherNumbers(t *testing.T) {
	for _, step := range []float64{0, 1e-3} { // With the second step, there are too many numbers to keep them all.
		f := figureOfRows(t, RowsRequest{}, gridOf(200, 200, func(x, y float64) row {
			z := step * math.Mod(x*201+y*7.1, 997)
			if x == y {
				z = map[bool]float64{true: 1e6, false: 3}[x == 0]
			}
			return numbers(x, y, z)
		}))
		_, colourAt := readPNG(t, f)
		if diagonal, beside := colourAt(5, 5), colourAt(0, 1); diagonal.G < beside.G+50 {
			t.Errorf("the diagonal is %v, and another cell is %v", diagonal, beside)
		}
		checkTexts(t, "an outlier", f, "uneven scale|>1,000,000<", "share a cell")
	}
	checkTexts(t, "one number", figureOfRows(t, RowsRequest{}, []row{numbers(1, 1, 5), numbers(2, 2, 5)}), ">5<", ">6<|uneven")
}

// Two texts alternate along a line, so closely that their marks overlap many times. Neither may bury the other.
func TestEquallyCommonTextsAreEquallyVisible(t *testing.T) {
	size, err := ParseSize("8x6cm")
	kit.Must(t, err)
	f := figureOfRows(t, RowsRequest{Look: Look{Size: size, Title: new(string), NoKey: true}},
		gridOf(1000, 1, func(x, _ float64) row { return named(x, x, []string{"a", "b"}[int(x)%2]) }))
	check := func(format string, file []byte) {
		picture, err := png.Decode(bytes.NewReader(file))
		kit.Must(t, err)
		var blue, orange int
		for i := range picture.Bounds().Dx() * picture.Bounds().Dy() {
			if c := rgba(picture.At(i%picture.Bounds().Dx(), i/picture.Bounds().Dx())); int(c.B) > int(c.R)+100 {
				blue++
			} else if int(c.R) > int(c.B)+100 {
				orange++
			}
		}
		if 3*min(blue, orange) <= max(blue, orange) {
			t.Errorf("the %s has %d blue and %d orange pixels", format, blue, orange)
		}
	}
	check("PNG", drawn(t, f, "png"))
	viewer := exec.Command(kit.Tool(t, "pdftoppm"), "-png", "-r", "600", "-")
	viewer.Stdin = bytes.NewReader(drawn(t, f, "pdf"))
	file, err := viewer.Output()
	kit.Must(t, err)
	check("PDF", file)
}

func TestManyPointsInASmallPictureAreDrawn(t *testing.T) {
	size, err := ParseSize("5x4cm")
	kit.Must(t, err)
	r := rand.New(rand.NewPCG(7, 8))
	rows := gridOf(fewSpots, 1, func(_, _ float64) row { return numbers(r.Float64(), r.Float64()) })
	svg := drawn(t, figureOfRows(t, RowsRequest{Look: Look{Size: size, Title: new(string)}}, rows), "svg")
	if shapes := bytes.Count(svg, []byte("Z")); shapes < fewSpots {
		t.Errorf("%d points are drawn as %d shapes", fewSpots, shapes)
	}
}

func TestOnlyAPointWithTwoTextsIsBoth(t *testing.T) {
	stripes := func(width int) []row {
		return gridOf(width, 1, func(x, y float64) row { return named(x, y, []string{"even", "odd"}[int(x)%2]) })
	}
	for _, width := range []int{1000, 50_000, 1<<20 + 1<<15} { // The last needs the temporary file, and two parts.
		if width > 1<<20 {
			kit.Long(t)
		}
		checkTexts(t, "stripes", figureOfRows(t, RowsRequest{}, stripes(width)), ">even<|>odd<", "both")
		f := figureOfRows(t, RowsRequest{}, append(stripes(width), named(600, 0, "odd")))
		equal(t, "points with both", f.colours.timesSeen[2], 1)
		_, colourAt := readPNG(t, f)
		equal(t, "the colour of that point", colourAt(600, 0), rgba(color.Black))
	}
}

func TestARegularGridIsAHeatMapAndOtherRowsAreNot(t *testing.T) {
	for _, c := range []struct {
		name string
		rows []row
		step float64
	}{
		{"tenths", gridOf(61, 61, func(x, y float64) row { return numbers(x/10, y/10, x) }), 0.1},
		{"tenths with rounding errors", gridOf(300, 300, func(x, y float64) row { return numbers(x*0.1+y*0.1-y/10, y, x) }), 0.1},
		{"tens", gridOf(9, 9, func(x, y float64) row { return numbers(10*x, y, x) }), 10},
		{"even numbers without colours", gridOf(9, 9, func(x, y float64) row { return numbers(2*x, 2*y) }), 1},
		{"a diagonal", gridOf(9, 1, func(x, _ float64) row { return numbers(x/10, x/10, x) }), 0},
		{"roots", gridOf(9, 9, func(x, y float64) row { return numbers(math.Sqrt(x), y, x) }), 0},
	} {
		f := figureOfRows(t, RowsRequest{}, c.rows)
		if got := f.panels[0].x.step; math.Abs(got-c.step) > 1e-9 {
			t.Errorf("%s: a cell is %v wide, and not %v", c.name, got, c.step)
		}
		checkTexts(t, c.name, f, "a &lt; b", "share a cell")
	}
}

func TestAPictureOfRowsSaysWhatItShows(t *testing.T) {
	long := strings.Repeat("long ", 14)
	for name, c := range map[string]struct {
		rows       []row
		request    RowsRequest
		has, lacks string
	}{
		"two texts":        {[]row{named(0, 0, "<pass>"), named(1, 1, "plain")}, RowsRequest{}, "a &lt; b|&lt;pass&gt;|plain", "both|share"},
		"both":             {[]row{named(0, 0, "<pass>"), named(0, 0, "plain"), named(1, 0, "plain")}, RowsRequest{}, ">both<|pass", "several"},
		"several":          {[]row{named(0, 0, "a"), named(0, 0, "b"), named(1, 0, "")}, RowsRequest{}, "several of these", "both"},
		"long texts":       {[]row{named(0, 0, long+"one"), named(1, 0, long+"two")}, RowsRequest{}, "one<|two<", "(1)"},
		"not XML":          {[]row{named(0, 0, "a\uffff\x01")}, RowsRequest{Look: Look{Title: new("\ufffe")}}, `a\uffff\x01|\ufffe`, "\uffff"},
		"far apart":        {[]row{numbers(0, 0), numbers(5000, 1)}, RowsRequest{}, ">5,000<", "share|4096"},
		"a range":          {[]row{numbers(0, 0), numbers(5000, 1)}, RowsRequest{X: &Span{-4, 4.5}}, ">-4<|>4<", ">5<"},
		"a lone fraction":  {[]row{numbers(-0.25, 0.5)}, RowsRequest{}, ">-0.25<|>0.50<", "NaN"},
		"tiny numbers":     {[]row{numbers(1e-14, 0), numbers(3e-13, 1), numbers(1e-13, 2)}, RowsRequest{}, ">1e-13<|>3e-13<", "share"},
		"several numbers":  {[]row{numbers(0, 0, -3), numbers(0, 0, 7), numbers(1, 0, 0)}, RowsRequest{}, "several numbers|>7<", "share"},
		"a fraction scale": {[]row{numbers(0, 0, 0.25), numbers(1, 0, 0.75)}, RowsRequest{}, ">0.50<", "several"},
		"no key":           {[]row{named(0, 0, "first"), named(1, 1, "second")}, RowsRequest{Look: Look{NoKey: true}}, "a &lt; b", "first"},
	} {
		f := figureOfRows(t, c.request, c.rows)
		checkTexts(t, name, f, c.has, c.lacks)
		drawn(t, f, "png")
		drawn(t, f, "pdf")
	}
}
