package plot

import (
	"context"
	"image"
	"math"

	"gonum.org/v1/plot/vg"

	"nimpass/internal/memory"
)

// A bitmap is the cells of a panel as pixels. It reaches a little beyond the axes, as a mark on the edge does.
type bitmap struct {
	*image.Paletted
	covers vg.Rectangle // the part of the page that the pixels cover
	pixel  vg.Point     // the size of a pixel
}

// pagePixels returns a bitmap, not yet painted, whose pixels are exactly those of a PNG with the given zoom.
func pagePixels(area vg.Rectangle, zoom int) *bitmap {
	const pixel = vg.Inch / pixelsPerInch
	round := func(to func(float64) float64, p vg.Point) vg.Point {
		return vg.Point{X: vg.Length(to(float64(p.X / pixel))), Y: vg.Length(to(float64(p.Y / pixel)))}.Scale(pixel)
	}
	outer := grown(area, gutter)
	return &bitmap{
		covers: vg.Rectangle{Min: round(math.Floor, outer.Min), Max: round(math.Ceil, outer.Max)},
		pixel:  vg.Point{X: pixel, Y: pixel}.Scale(1 / vg.Length(zoom)),
	}
}

// cellPixels returns a bitmap, not yet painted, for an SVG or a PDF. Its cells take the given shares of the area's width
// and height, and each is a whole number of pixels. That is more than one pixel if the cells are few, because a viewer
// blurs a bitmap that it has to enlarge.
func cellPixels(area vg.Rectangle, width, height float64) *bitmap {
	fit := func(side vg.Length, share float64) (pixel, border vg.Length) {
		const leastPixels = 1500
		pixel = side * vg.Length(share/math.Ceil(leastPixels*share))
		return pixel, pixel * vg.Length(math.Ceil(float64(gutter/pixel)))
	}
	var pixel, border vg.Point
	pixel.X, border.X = fit(area.Size().X, width)
	pixel.Y, border.Y = fit(area.Size().Y, height)
	return &bitmap{covers: vg.Rectangle{Min: area.Min.Sub(border), Max: area.Max.Add(border)}, pixel: pixel}
}

// pixelsOf returns the pixels of a rectangle with the given centre and size. There is always at least one.
func (b *bitmap) pixelsOf(centre, size vg.Point) image.Rectangle {
	span := func(centre, size, pixel vg.Length) (from, to int) {
		const tieBreak = 0.500001 // Two cells must round the edge between them in the same way.
		from, to = int((centre-size/2)/pixel+tieBreak), int((centre+size/2)/pixel+tieBreak)
		if from == to {
			from = int(centre / pixel)
		}
		return from, max(to, from+1)
	}
	var r image.Rectangle
	r.Min.X, r.Max.X = span(centre.X-b.covers.Min.X, size.X, b.pixel.X)
	r.Min.Y, r.Max.Y = span(b.covers.Max.Y-centre.Y, size.Y, b.pixel.Y)
	return r
}

// zoom returns the least multiple of the usual resolution of a PNG at which no two cells share a pixel. If limit is too
// low for that, or if the points are too close together for any resolution, zoom also reports that pixels are shared.
func (pl *placement) zoom(limit int) (zoom int, shared bool) {
	pixels := pl.area.Size().Scale(pixelsPerInch / vg.Inch)
	enoughFor := func(columns, rows float64) int {
		return int(math.Ceil(max(columns/float64(pixels.X), rows/float64(pixels.Y))))
	}
	if pl.grid != nil {
		zoom = enoughFor(1/pl.columns.width, 1/pl.rows.width)
		return min(zoom, limit), zoom > limit
	}
	if !pl.separable {
		limit = 1
	}
	mostTaken := 0
	for try := 1; try <= min(limit, enoughFor(maxCells, maxCells)) && mostTaken < len(pl.list); try++ {
		b, taken := pagePixels(pl.area, try), make(map[image.Point]bool)
		pl.each(pl.panel, func(x, y float64, _ uint8) { taken[b.pixelsOf(pl.centre(x, y), pl.cell).Min] = true })
		if len(taken) > mostTaken {
			zoom, mostTaken = try, len(taken)
		}
	}
	return max(zoom, 1), mostTaken < len(pl.list)
}

// paintBitmap paints the cells at their true size, and then lets each mark spread over the background around its cell.
func (pl *placement) paintBitmap(ctx context.Context) error {
	b := pl.bitmap
	bounds := b.pixelsOf(b.covers.Min.Add(b.covers.Size().Scale(0.5)), b.covers.Size())
	pixels, err := memory.Make[uint8](ctx, bounds.Dx()*bounds.Dy())
	if err != nil {
		return err
	}
	b.Paletted = &image.Paletted{Pix: pixels, Stride: bounds.Dx(), Rect: bounds, Palette: pl.colours.palette}
	paint := func(l layer, isCell bool) {
		pl.each(pl.panel, func(x, y float64, ink uint8) {
			if !l.has(ink) {
				return
			}
			r := b.pixelsOf(pl.centre(x, y), l.size).Intersect(bounds)
			for row := r.Min.Y; row < r.Max.Y; row++ {
				line := pixels[row*b.Stride:][r.Min.X:r.Max.X]
				for i, old := range line {
					if isCell {
						line[i] = pl.colours.stronger(old, ink)
					} else if old == 0 || old == pl.background {
						line[i] = ink
					}
				}
			}
		})
	}
	paint(layer{pl.cell, func(uint8) bool { return true }}, true)
	for _, l := range pl.layers {
		if l.size != pl.cell {
			paint(l, false)
		}
	}
	return ctx.Err()
}
