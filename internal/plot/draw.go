package plot

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Figure is a picture that is ready to draw.
type Figure struct {
	title, subtitle string
	x, y            string // the axes
	scale           string // what colour shows; empty where a cell is only a mark of a loss
	blank           string // what an empty cell means
	merged          string // what a cell shows of a block of points
	counts          bool   // the numbers count things
	panels          []*grid
}

// The layout, in points.
const (
	panelSize   vg.Length = 300
	scaleWidth  vg.Length = 64
	margin      vg.Length = 12
	titleHeight vg.Length = 40
	keyHeight   vg.Length = 22
	leastWidth  vg.Length = 420
)

// Draw returns the figure as a "png" or "svg" file.
func (f *Figure) Draw(format string) ([]byte, error) {
	colours, err := f.colours()
	if err != nil {
		return nil, err
	}
	body := panelSize * vg.Length(len(f.panels))
	if f.scale != "" {
		body += scaleWidth
	}
	width, height := max(body+2*margin, leastWidth), titleHeight+panelSize+keyHeight+2*margin
	var canvas vg.CanvasWriterTo = vgsvg.New(width, height)
	if format == "png" {
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(160))}
	}
	page := draw.New(canvas)
	fill(page, page.Rectangle, color.White)
	page.FillText(style(14, text.XCenter), vg.Point{X: width / 2, Y: height - margin - 7}, f.title)
	subtitle := style(10, text.XCenter)
	subtitle.Font.Size *= min(1, (width-2*margin)/subtitle.Width(f.subtitle))
	page.FillText(subtitle, vg.Point{X: width / 2, Y: height - margin - 25}, f.subtitle)

	left := (width - body) / 2
	var data draw.Canvas
	for _, g := range f.panels {
		p := newPlot(cells{g, colours, f.scale != ""})
		p.Title.Text, p.X.Label.Text, p.Y.Label.Text = g.title, f.x, f.y
		area := draw.Canvas{Canvas: canvas, Rectangle: box(left, margin+keyHeight, panelSize-margin, panelSize)}
		p.Draw(area)
		data, left = p.DataCanvas(area), left+panelSize
	}
	if f.scale != "" {
		f.drawScale(draw.Canvas{Canvas: canvas, Rectangle: box(left, data.Min.Y, scaleWidth, data.Size().Y)}, colours)
	}
	f.drawKey(page, vg.Point{X: (width-body)/2 + 3*margin, Y: margin}, colours)
	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil {
		return nil, err
	}
	if format == "svg" {
		// The library embeds a PNG under the wrong type, which only browsers forgive,
		// and does not let it fill its box.
		return bytes.ReplaceAll(file.Bytes(), []byte(`xlink:href="data:image/jpg;`), []byte(`preserveAspectRatio="none" xlink:href="data:image/png;`)), nil
	}
	return file.Bytes(), nil
}

// drawScale draws the colour scale, which is itself a grid, one cell wide.
func (f *Figure) drawScale(area draw.Canvas, colours ramp) {
	top, number := colours.top, func(y int) int { return y }
	if colours.counts {
		top, number = bits.Len(uint(top))-1, func(y int) int { return 1 << y }
	}
	bar := newGrid("", 0, top, fineSide, least)
	for y := 0; y <= top; y += bar.stepY {
		bar.put(0, y, number(y))
	}
	p := newPlot(cells{bar, colours, false})
	p.HideX()
	p.Y.Label.Text = f.scale
	ticks := wholeTicks(0, float64(top))
	for i, tick := range ticks {
		ticks[i].Label = strconv.Itoa(number(int(tick.Value)))
	}
	p.Y.Tick.Marker = plot.ConstantTicks(ticks)
	data := p.DataCanvas(area)
	area.Max.X = data.Min.X + margin
	p.Draw(area)
}

// drawKey explains the cells that the colour scale does not.
func (f *Figure) drawKey(page draw.Canvas, at vg.Point, colours ramp) {
	label := style(9, text.XLeft)
	entry := func(swatch color.Color, meaning string) {
		if swatch != nil {
			square := box(at.X, at.Y, 9, 9)
			fill(page, square, swatch)
			frame(page, square)
			at.X += 13
		}
		page.FillText(label, vg.Point{X: at.X, Y: at.Y + 5.5}, meaning)
		at.X += label.Width(meaning) + margin
	}
	if f.scale == "" {
		entry(colours.of(0), "loss for the player to move")
	}
	entry(color.White, f.blank)
	if g := f.panels[0]; g.stepX > 1 || g.stepY > 1 {
		entry(nil, fmt.Sprintf("A cell covers %d × %d points and shows %s.", g.stepX, g.stepY, f.merged))
	}
}

func newPlot(c cells) *plot.Plot {
	p := plot.New()
	p.Title.TextStyle.Font, p.Title.Padding = sans(11), 5
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans(10), sans(9)
		axis.Label.Padding, axis.Padding, axis.Tick.Length = 4, 0, 3
		axis.Tick.Marker = plot.TickerFunc(wholeTicks)
	}
	p.Add(c)
	return p
}

// wholeTicks steps by powers of two, where the patterns of XOR repeat.
func wholeTicks(_, top float64) (ticks []plot.Tick) {
	step := math.Exp2(max(0, math.Ceil(math.Log2(top/8))))
	if top > 10_000 {
		step *= 2 // or the labels would touch
	}
	for at := 0.0; at <= top; at += step {
		ticks = append(ticks, plot.Tick{Value: at, Label: strconv.FormatFloat(at, 'f', 0, 64)})
	}
	return ticks
}

// cells draws a grid as a plot.Plotter.
type cells struct {
	*grid
	colours  ramp
	numbered bool // if there is room
}

func (c cells) DataRange() (xmin, xmax, ymin, ymax float64) {
	return -0.5, float64(c.width*c.stepX) - 0.5, -0.5, float64(c.height*c.stepY) - 0.5
}

func (c cells) Plot(area draw.Canvas, _ *plot.Plot) {
	// One image keeps an SVG small. It is enlarged here, or viewers would blur it.
	zoomX, zoomY := 2*fineSide/c.width, 2*fineSide/c.height
	picture := image.NewPaletted(image.Rect(0, 0, c.width*zoomX, c.height*zoomY), append(color.Palette{color.White}, c.colours.shades...))
	shade := make(map[color.Color]uint8)
	for i, colour := range picture.Palette {
		shade[colour] = uint8(i)
	}
	for i, n := range c.cells {
		if n == blank {
			continue
		}
		row := slices.Repeat([]uint8{shade[c.colours.of(n)]}, zoomX)
		for y := range zoomY {
			copy(picture.Pix[picture.PixOffset(i%c.width*zoomX, (c.height-1-i/c.width)*zoomY+y):], row)
		}
	}
	area.DrawImage(area.Rectangle, picture)
	frame(area, area.Rectangle)

	w, h := area.Size().X/vg.Length(c.width), area.Size().Y/vg.Length(c.height)
	label := style(8, text.XCenter)
	if !c.numbered || h < 11 || w < label.Width(strconv.Itoa(c.colours.top))+4 {
		return
	}
	for i, n := range c.cells {
		label.Color = color.Black
		if c.colours.lightness(n) < 0.55 {
			label.Color = color.White
		}
		if n != blank {
			centre := vg.Point{X: (vg.Length(i%c.width) + 0.5) * w, Y: (vg.Length(i/c.width)+0.5)*h + 1}
			area.FillText(label, area.Min.Add(centre), strconv.Itoa(n))
		}
	}
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func style(size vg.Length, align text.XAlignment) text.Style {
	return text.Style{Color: color.Black, Font: sans(size), XAlign: align, YAlign: text.YCenter, Handler: plot.DefaultTextHandler}
}

func box(x, y, width, height vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: x, Y: y}, Max: vg.Point{X: x + width, Y: y + height}}
}

func fill(c draw.Canvas, r vg.Rectangle, colour color.Color) {
	c.SetColor(colour)
	c.Fill(r.Path())
}

func frame(c draw.Canvas, r vg.Rectangle) {
	c.SetLineStyle(draw.LineStyle{Color: color.Black, Width: 0.5})
	c.Stroke(r.Path())
}
