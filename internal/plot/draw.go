package plot

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/palette/moreland"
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

// Write draws the figure as "png" or "svg".
func (f *Figure) Write(w io.Writer, format string) error {
	colours, err := f.colours()
	if err != nil {
		return err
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
		// The colour scale is itself a grid, one cell wide.
		bar := newGrid("", 0, colours.top, fineSide, least)
		for y := range bar.height {
			bar.put(0, y*bar.stepY, y*bar.stepY)
		}
		p := newPlot(cells{bar, colours, false})
		p.HideX()
		p.Y.Label.Text = f.scale
		p.Draw(draw.Canvas{Canvas: canvas, Rectangle: box(left, data.Min.Y, scaleWidth-margin, data.Size().Y)})
	}
	f.drawKey(page, vg.Point{X: (width-body)/2 + 3*margin, Y: margin}, colours)
	_, err = canvas.WriteTo(w)
	return err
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

// A ramp colours the numbers from 0 to top.
type ramp struct {
	top    int
	shades []color.Color
}

// colours runs from dark purple through green to yellow, as viridis does. It
// grows lighter evenly, so it reads the same in grey and without red or green.
func (f *Figure) colours() (ramp, error) {
	r := ramp{top: 1}
	for _, g := range f.panels {
		r.top = max(r.top, slices.Max(g.cells))
	}
	scale, err := moreland.NewLuminance([]color.Color{
		color.NRGBA{68, 1, 84, 255}, color.NRGBA{59, 82, 139, 255}, color.NRGBA{33, 145, 140, 255},
		color.NRGBA{94, 201, 98, 255}, color.NRGBA{235, 215, 35, 255},
	})
	if err != nil {
		return r, err
	}
	r.shades = scale.Palette(128).Colors()
	return r, nil
}

func (r ramp) of(n int) color.Color {
	return r.shades[int(float64(n)/float64(r.top)*float64(len(r.shades)-1))]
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
		if label.Color = color.Black; 2*n <= c.colours.top {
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
