package plot

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// lines holds the lines of a panel.
type lines struct {
	series  [][]point // each in the order of x; a y of NaN is a gap
	styles  []seriesStyle
	thinned bool // some points have been left out, because they share a column with others
}

// dashes holds the pattern of each line, so that lines differ without their colours, and one shows through another.
var dashes = [maxTexts][]vg.Length{
	nil, {5, 2}, {1.2, 1.8}, {6, 2, 1.2, 2}, {10, 3}, {2.5, 2.5}, {6, 2, 1.2, 2, 1.2, 2}, {1.2, 4},
}

const lineWidth vg.Length = 1.2

// A seriesStyle is how one line and the dots on its rows are drawn.
type seriesStyle struct {
	line draw.LineStyle
	dot  draw.GlyphStyle
	// isBand means that the line goes up and down so much that it fills an area, in which dashes would be only noise.
	isBand bool
}

// dotShapes holds the dot of each line. All but the first are open, so that dots on one point do not hide each other.
var dotShapes = [maxTexts]draw.GlyphStyle{
	{Radius: 1.6, Shape: draw.CircleGlyph{}}, {Radius: 2.6, Shape: draw.RingGlyph{}},
	{Radius: 3.2, Shape: draw.SquareGlyph{}}, {Radius: 3.6, Shape: draw.TriangleGlyph{}},
	{Radius: 3.6, Shape: draw.CrossGlyph{}}, {Radius: 3.6, Shape: draw.PlusGlyph{}},
	{Radius: 3.8, Shape: draw.RingGlyph{}}, {Radius: 4.6, Shape: draw.SquareGlyph{}},
}

func styleOf(series int, p *panel, points []point) seriesStyle {
	s := seriesStyle{line: draw.LineStyle{Color: textColours[series], Width: lineWidth, Dashes: dashes[series]}}
	s.dot, s.isBand = dotShapes[series], isBand(p, points)
	s.dot.Color = s.line.Color
	if s.isBand {
		s.line.Width, s.line.Dashes = lineWidth/3, nil
	}
	return s
}

// asLines gives the figure a line for each series, which joins its rows in the order of x.
func (r *Rows) asLines(ctx context.Context, f *Figure) error {
	var xs, ys extent
	var counts [maxTexts]int
	err := r.spool.points(ctx)(func(at point) {
		xs.add(at.x)
		counts[int(at.z)]++
		if !math.IsNaN(at.y) {
			ys.add(at.y)
		}
	})
	if err := cmp.Or(err, r.checkNoRepeats(ctx)); err != nil {
		return err
	}
	p := f.panels[0]
	p.x, p.y = xs.looseAxis(r.X, r.LogX), ys.looseAxis(r.Y, r.LogY)
	f.shape, f.categories = chart, r.seriesKey()
	l := &lines{series: make([][]point, len(f.categories))}
	columns := make([][coarseBins]outline, len(l.series))
	err = r.spool.points(ctx)(func(at point) {
		if i := int(at.z); counts[i] <= maxCells {
			l.series[i] = append(l.series[i], at)
		} else {
			columns[i][bins{coarseBins, 1.0 / coarseBins, true}.index(p.x.fraction(at.x))].add(at)
		}
	})
	for i := range l.series {
		for _, column := range columns[i] {
			l.series[i] = append(l.series[i], column...)
		}
		slices.SortFunc(l.series[i], func(a, b point) int { return cmp.Compare(a.x, b.x) })
		l.series[i] = slices.CompactFunc(l.series[i], func(a, b point) bool { return a.x == b.x })
		l.thinned = l.thinned || len(l.series[i]) < counts[i]
		// The line goes on to its nearest rows beyond the range of x, and is cut off at the ends of the axis.
		beyond := r.beyond[""]
		if r.texts != nil {
			beyond = r.beyond[r.texts[i]]
		}
		l.series[i] = slices.Concat(beyond[0], l.series[i], beyond[1])
		l.styles = append(l.styles, styleOf(i, p, l.series[i]))
		f.categories[i].sample = new(l.styles[i])
	}
	p.content = l
	return err
}

// keepIfNearest keeps a row that lies beyond the range of x, if it is the nearest such row of its line on its side.
func (r *Rows) keepIfNearest(line string, at point) {
	if r.LogX && at.x <= 0 || r.LogY && at.y <= 0 {
		return
	}
	sides, side := r.beyond[line], 0
	if at.x > r.X.To {
		side = 1
	}
	if sides[side] == nil || math.Abs(at.x-r.X.From) < math.Abs(sides[side][0].x-r.X.From) {
		sides[side] = []point{at}
	}
	const mostLines = 1000 // Few of them can have a row within the range, or the picture is refused.
	if r.beyond == nil {
		r.beyond = make(map[string][2][]point)
	}
	if _, known := r.beyond[line]; known || len(r.beyond) < mostLines {
		r.beyond[line] = sides
	}
}

// An outline holds those points of a line within one narrow column that decide how the line looks there: the first,
// the last, the lowest, the highest, and a gap if there is one.
type outline []point

func (o *outline) add(p point) {
	if *o == nil {
		*o = slices.Repeat([]point{p}, 5)
	}
	first, last, lowest, highest, gap := &(*o)[0], &(*o)[1], &(*o)[2], &(*o)[3], &(*o)[4]
	if p.x < first.x {
		*first = p
	}
	if p.x > last.x {
		*last = p
	}
	if p.y < lowest.y || math.IsNaN(lowest.y) {
		*lowest = p
	}
	if p.y > highest.y || math.IsNaN(highest.y) {
		*highest = p
	}
	if math.IsNaN(p.y) {
		*gap = p
	}
}

func (l *lines) place(p *panel, area vg.Rectangle, _ device) (placed, error) {
	result := placed{zoom: 1, shared: l.thinned}
	for i, points := range l.series {
		// A dot on each row shows where the rows are. Close dots would hide the dashes, so then only a row with no
		// neighbour gets one, because no line shows that row.
		const roomForADot = 9
		hasDots := vg.Length(len(points))*roomForADot <= area.Size().X
		style, isBand := l.styles[i].line, l.styles[i].isBand
		dots := &plotter.Scatter{GlyphStyle: l.styles[i].dot}
		var plotters []plot.Plotter
		for _, piece := range pieces(p, points) {
			if hasDots || len(piece) == 1 {
				dots.XYs = append(dots.XYs, piece...)
			}
			// The time to turn a band into pixels grows with the square of its length, so it is drawn bit by bit.
			segments := len(piece)
			if isBand {
				segments = 4
			}
			for from := 0; from < len(piece)-1; from += segments {
				bit := piece[from:min(from+segments+1, len(piece))]
				plotters = append(plotters, &plotter.Line{XYs: bit, LineStyle: style})
			}
		}
		if isBand { // A band would hide any line below it.
			result.plotters = slices.Concat(plotters, result.plotters, []plot.Plotter{dots})
		} else {
			result.plotters = slices.Concat(result.plotters, plotters, []plot.Plotter{dots})
		}
	}
	return result, nil
}

func isBand(p *panel, points []point) bool {
	crossings := 0.0 // how many times the height of the panel the line travels
	for i := 1; i < len(points); i++ {
		if rise := math.Abs(p.y.fraction(points[i].y) - p.y.fraction(points[i-1].y)); !math.IsNaN(rise) {
			crossings += min(rise, 1)
		}
	}
	return crossings > 100
}

// pieces splits a line at its gaps, and returns the coordinates of each piece.
func pieces(p *panel, points []point) []plotter.XYs {
	all := []plotter.XYs{nil}
	for _, at := range points {
		if math.IsNaN(at.y) {
			all = append(all, nil)
		} else {
			all[len(all)-1] = append(all[len(all)-1], plotter.XY{X: p.x.coordinate(at.x), Y: p.y.coordinate(at.y)})
		}
	}
	return slices.DeleteFunc(all, func(piece plotter.XYs) bool { return piece == nil })
}
