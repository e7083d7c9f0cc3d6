package plot

import (
	"image"
	"image/color"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// cells draws a grid as a plot.Plotter.
type cells struct {
	*grid
	colours  ramp
	numbered bool      // print each cell's number in the cell, if there is room
	vectors  bool      // draw the cells as vector shapes instead of one bitmap
	dot      vg.Length // the minimum side of a cell drawn as a shape, so that a lone point can be seen
}

var (
	periodTint = color.NRGBA{250, 226, 170, 255}
	lightGrey  = color.Gray{Y: 222}
)

// inAxes returns a plot of the grid with its two axes. The number of ticks is chosen for an area of the given size.
func (c cells) inAxes(size vg.Point) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans(10), sans(9)
		axis.Label.Padding, axis.Padding, axis.Tick.Length = 4, 0, 3
	}
	widest := labelWidth(c.x.ticks(8))
	p.X.Tick.Marker, p.Y.Tick.Marker = c.x.ticks(size.X/(widest+22)), c.y.ticks(size.Y/28)
	p.Add(c)
	return p
}

func (c cells) DataRange() (xmin, xmax, ymin, ymax float64) {
	xmin, xmax = c.x.edges()
	ymin, ymax = c.y.edges()
	return xmin, xmax, ymin, ymax
}

// periodBand returns the part of the first period that lies within the x axis. It reports false if no part does.
func (g *grid) periodBand() (Range, bool) {
	r := Range{max(g.period.Start, g.x.From), min(g.period.Start+g.period.Length-1, g.x.To)}
	return r, r.From <= r.To
}

func (c cells) Plot(area draw.Canvas, p *plot.Plot) {
	w, h := area.Size().X/vg.Length(c.x.cells), area.Size().Y/vg.Length(c.y.cells)
	tint := func(band Range, colour color.Color) {
		x, _ := p.Transforms(&area)
		left, right := x(float64(band.From)-0.5), x(float64(band.To)+0.5)
		marked := box(left, area.Min.Y, right-left, area.Size().Y)
		fill(area, marked, colour)
		frame(area, marked)
	}
	if band, ok := c.periodBand(); ok {
		tint(band, periodTint)
	}
	if c.unknown != nil {
		tint(*c.unknown, lightGrey)
	}
	if c.vectors {
		c.asVectors(area, w, h)
	} else {
		area.DrawImage(area.Rectangle, c.asBitmap())
	}
	frame(area, area.Rectangle)

	label := style(8, text.XCenter)
	widest := max(label.Width(strconv.Itoa(c.colours.from)), label.Width(strconv.Itoa(c.colours.from+c.colours.top)))
	if !c.numbered || h < 11 || w < widest+4 {
		return
	}
	for i, n := range c.cells {
		label.Color = color.Black
		if c.colours.lightness(n) < 0.55 {
			label.Color = color.White
		}
		if n != emptyCell {
			centre := vg.Point{X: (vg.Length(i%c.x.cells) + 0.5) * w, Y: (vg.Length(i/c.x.cells)+0.5)*h + 1}
			area.FillText(label, area.Min.Add(centre), strconv.Itoa(c.colours.from+n))
		}
	}
}

// asVectors draws the cells, each w wide and h high, with one path for each colour. Neighbouring cells overlap
// slightly, because viewers would otherwise show seams between them.
func (c cells) asVectors(area draw.Canvas, w, h vg.Length) {
	paths, overlap := make([]vg.Path, len(c.colours.shades)), min(0.25, w/8, h/8)
	drawnW, drawnH := max(w, c.dot), max(h, c.dot)
	corner := vg.Point{X: area.Min.X - (drawnW-w)/2, Y: area.Min.Y - (drawnH-h)/2}
	for i, n := range c.cells {
		if n != emptyCell {
			x, y := corner.X+vg.Length(i%c.x.cells)*w, corner.Y+vg.Length(i/c.x.cells)*h
			cell := box(x, y, drawnW+overlap, drawnH+overlap)
			paths[c.colours.shade(n)] = append(paths[c.colours.shade(n)], cell.Path()...)
		}
	}
	for shade, path := range paths {
		if path != nil {
			area.SetColor(c.colours.shades[shade])
			area.Fill(path)
		}
	}
}

// asBitmap returns the cells as an image. Each cell is a block of several pixels, because a viewer that had to enlarge
// an image with one pixel for each cell would blur it.
func (c cells) asBitmap() image.Image {
	width, height := c.x.cells, c.y.cells
	zoomX, zoomY := 2*fineSide/width, 2*fineSide/height
	picture := image.NewPaletted(image.Rect(0, 0, width*zoomX, height*zoomY),
		append(color.Palette{color.Transparent}, c.colours.shades...))
	for i, n := range c.cells {
		if n == emptyCell {
			continue
		}
		row := slices.Repeat([]uint8{uint8(1 + c.colours.shade(n))}, zoomX)
		for y := range zoomY {
			copy(picture.Pix[picture.PixOffset(i%width*zoomX, (height-1-i/width)*zoomY+y):], row)
		}
	}
	return picture
}
