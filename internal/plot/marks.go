package plot

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// This file places the cells of a panel on the page.
//
// A cell can be too small to see. If such cells are rare, each is drawn as a mark: a larger square at the same place. A
// mark covers only the background, which is the empty cells and the one colour that most cells have. Every other cell
// is drawn on top of the marks at its true size, so that no mark hides it.

// A placement is the cells of a panel, fitted to an area of the page. It is a plot.Plotter.
type placement struct {
	*cells
	panel      *panel
	area       vg.Rectangle
	cell       vg.Point // the true size of a cell
	background uint8    // the ink that marks may cover, or 0 if they may cover only empty cells
	layers     []layer  // how the cells of the other inks are drawn, smallest first
	bitmap     *bitmap  // nil if the cells are drawn as vector shapes
}

// A layer draws the cells of some inks at one size.
type layer struct {
	size vg.Point
	has  func(ink uint8) bool
}

const (
	// largestMark is the side of a mark that has room.
	largestMark vg.Length = 2 * gutter
	// legible is the side from which a cell is easy to see.
	legible vg.Length = 1.5
	// markedShare is the largest share of a panel that marks may cover. More would hide the gaps between them.
	markedShare = 1.0 / 9
)

func (c *cells) place(p *panel, area vg.Rectangle, d device) (placed, error) {
	width, height := c.size(p)
	pl := &placement{cells: c, panel: p, area: area}
	pl.cell = vg.Point{X: vg.Length(width) * area.Size().X, Y: vg.Length(height) * area.Size().Y}
	pl.chooseMarks()
	result := placed{plotters: []plot.Plotter{pl}, zoom: 1, shared: c.shared}
	// A PNG ends up as pixels anyway, and the cells are sharper if they are drawn as a bitmap.
	if d.isPNG {
		var sharesPixels bool
		result.zoom, sharesPixels = pl.zoom(d.maxZoom)
		result.shared = result.shared || sharesPixels
		pl.bitmap = pagePixels(area, result.zoom)
	} else if c.grid != nil {
		pl.bitmap = cellPixels(area, width, height)
	}
	if pl.bitmap != nil {
		return result, pl.paintBitmap(d.ctx)
	}
	return result, nil
}

// chooseMarks sets the background and the layers.
func (pl *placement) chooseMarks() {
	counts, total := pl.countInks(), 0
	for _, n := range counts {
		total += n
	}
	shareOf := func(count int, size vg.Point) float64 {
		return float64(count) * float64(size.X/pl.area.Size().X*size.Y/pl.area.Size().Y)
	}
	if most := slices.Max(counts[:]); 2*most > total && shareOf(most, pl.cell) > markedShare {
		pl.background = uint8(slices.Index(counts[:], most))
		counts[pl.background], total = 0, total-most
	}
	// A few marks cannot form shapes, however close they are. Nor do they need the full length of a long, thin cell.
	const fewMarks = 100
	if total <= fewMarks && pl.background == 0 && min(pl.cell.X, pl.cell.Y) < legible {
		pl.cell = vg.Point{X: min(pl.cell.X, largestMark), Y: min(pl.cell.Y, largestMark)}
	}
	isMarked := func(ink uint8) bool { return ink != pl.background }
	pl.layers = []layer{{pl.cell, isMarked}}
	// Points with next to no size of their own get the smallest marks even if those cover too much. Otherwise they would
	// not be seen at all.
	const smallestMark = 0.25
	areDust := shareOf(total, pl.cell) < markedShare/10
	for _, side := range []vg.Length{largestMark, 2, 1.5, 1, 0.7, 0.5, 0.35, smallestMark} {
		mark := pl.enlarged(side)
		coversTooMuch := shareOf(total, mark) > markedShare && (side > smallestMark || !areDust)
		if coversTooMuch || side > 1 && total > fewMarks && pl.isCrowded(mark) {
			continue
		}
		if slices.Max(counts[:]) == total { // Marks of one colour cannot hide each other.
			pl.layers = []layer{{mark, isMarked}}
			return
		}
		pl.layers = append(pl.layers, layer{pl.enlarged(side / 2), isMarked}, layer{mark, isMarked})
		if pl.colours.scale == nil { // A very rare text gets large marks even among crowded ones.
			pl.layers = append(pl.layers, layer{pl.enlarged(largestMark), func(ink uint8) bool {
				return isMarked(ink) && 100*counts[ink] < total
			}})
		}
		pl.layers = slices.CompactFunc(pl.layers, func(a, b layer) bool { return a.size == b.size })
		return
	}
}

// enlarged returns the size of a cell, with each side that is not legible made at least as long as side. A cell that
// is long in one direction grows only to the area of the largest mark, or to a thickness of 1.
func (pl *placement) enlarged(side vg.Length) vg.Point {
	size := pl.cell
	side = min(side, max(1, largestMark*largestMark/max(size.X, size.Y)))
	if size.X < legible {
		size.X = max(size.X, side)
	}
	if size.Y < legible {
		size.Y = max(size.Y, side)
	}
	return size
}

// isCrowded reports whether marks of the given size would run together and form shapes of their own. It lays a mesh of
// that size over the panel, and tests whether more than a tenth of the marks fall where there is one already.
func (pl *placement) isCrowded(mark vg.Point) bool {
	taken, count := make(map[spot]bool), 0
	pl.each(pl.panel, func(x, y float64, ink uint8) {
		if ink != pl.background {
			at := pl.centre(x, y).Sub(pl.area.Min)
			taken[spot{math.Floor(float64(at.X / mark.X)), math.Floor(float64(at.Y / mark.Y))}] = true
			count++
		}
	})
	return 10*len(taken) < 9*count
}

// centre returns the point of the page that lies at the given fractions of the axes.
func (pl *placement) centre(x, y float64) vg.Point {
	return pl.area.Min.Add(vg.Point{X: vg.Length(x) * pl.area.Size().X, Y: vg.Length(y) * pl.area.Size().Y})
}

// Plot implements plot.Plotter.
func (pl *placement) Plot(page draw.Canvas, _ *plot.Plot) {
	if pl.bitmap != nil {
		page.DrawImage(pl.bitmap.covers, pl.bitmap.Paletted)
	} else {
		pl.drawShapes(page, layer{pl.cell, func(ink uint8) bool { return ink == pl.background }})
		for _, l := range slices.Backward(pl.layers) {
			pl.drawShapes(page, l)
		}
	}
	pl.drawNumbers(page)
}

// drawShapes draws a layer as rectangles. Neighbouring cells overlap slightly, because viewers would otherwise show
// seams between them.
func (pl *placement) drawShapes(page draw.Canvas, l layer) {
	if l.size.X == 0 || l.size.Y == 0 || len(pl.list) == 0 {
		return
	}
	overlap := min(0.25, l.size.X/8, l.size.Y/8)
	size := l.size.Add(vg.Point{X: overlap, Y: overlap})
	// One path for each colour makes a small file. But marks overlap, so they are drawn in batches that keep their order.
	batches := 1
	if l.size != pl.cell {
		batches = 64
	}
	for batch := range slices.Chunk(pl.list, len(pl.list)/batches+1) {
		paths := make([]vg.Path, len(pl.colours.palette)) // by rank, so that what stands out is drawn last
		for _, at := range batch {
			if ink := pl.colours.ink(at.z); l.has(ink) {
				corner := pl.centre(pl.panel.x.fraction(at.x), pl.panel.y.fraction(at.y)).Sub(size.Scale(0.5))
				path := &paths[pl.colours.rank[ink]]
				*path = append(*path, box(corner.X, corner.Y, size.X, size.Y).Path()...)
			}
		}
		for rank, path := range paths {
			if path != nil {
				page.SetColor(pl.colours.palette[slices.Index(pl.colours.rank[:], rank)])
				page.Fill(path)
			}
		}
	}
}

// drawNumbers prints the number of each cell in the cell, if the numbers are whole and there is room for all of them.
func (pl *placement) drawNumbers(page draw.Canvas) {
	numbers := pl.colours.numbers
	if pl.colours.scale == nil || numbers.fractional || pl.shared {
		return
	}
	label := style(8, text.XCenter)
	format := func(z float64) string { return strconv.Itoa(int(z)) }
	if pl.cell.Y < 11 || pl.cell.X < max(label.Width(format(numbers.low)), label.Width(format(numbers.high)))+4 {
		return
	}
	for _, at := range pl.list {
		label.Color = color.Black
		if pl.colours.lightness(at.z) < 0.55 {
			label.Color = color.White
		}
		centre := pl.centre(pl.panel.x.fraction(at.x), pl.panel.y.fraction(at.y))
		page.FillText(label, centre.Add(vg.Point{Y: 1}), format(at.z))
	}
}
