package plot

import (
	"context"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"nimpass/internal/hint"
)

// Draw renders the figure and returns the contents of the picture file. The format must be one of [Formats]. If the
// figure has a caption that its look leaves out, Draw returns the caption as a note.
func (f *Figure) Draw(ctx context.Context, format string) (file []byte, notes []hint.Note, err error) {
	// Whether points share a pixel is known only from the layout, and then the caption must say so.
	caption := f.caption(false)
	l, err := f.layOut(ctx, format, caption)
	if err == nil && f.caption(l.shared) != caption {
		caption = f.caption(l.shared)
		l, err = f.layOut(ctx, format, caption)
	}
	if err != nil {
		return nil, nil, err
	}
	if f.noKey && caption != "" {
		notes = append(notes, hint.Notef("Caption: %s", caption))
	}
	file, err = paint(ctx, format, page{l.size, l.zoom, f.inks(), func(c draw.Canvas) { f.draw(c, l) }})
	return file, notes, err
}

// inks returns every colour that the figure uses, other than black and white.
func (f *Figure) inks() color.Palette {
	inks := color.Palette{periodTint, lightGrey}
	if f.colours != nil {
		return append(inks, f.colours.palette[1:]...)
	}
	return append(inks, textColours[:]...)
}

func (f *Figure) draw(page draw.Canvas, l *layout) {
	top := l.size.height - margin
	for _, title := range l.titles {
		title.draw(page, vg.Point{X: l.size.width / 2, Y: top}, false)
		top -= title.height()
	}
	for _, in := range l.panels {
		f.drawBackground(page, in)
		in.draw(page)
		if title := in.title(); title != "" {
			centre := vg.Point{X: (in.area.Min.X + in.area.Max.X) / 2, Y: in.area.Max.Y + lineHeight/2 + 2}
			drawCentred(page, 11, centre, in.area.Size().X, title)
		}
	}
	if l.scale != nil {
		l.scale.draw(page)
	}
	for i, line := range l.key {
		y := margin*0.7 + vg.Length(len(l.key)-1-i)*keyLineHeight
		line.draw(page, vg.Point{X: (l.size.width - line.width()) / 2, Y: y})
	}
}

func (in framed) draw(page draw.Canvas) {
	in.plot.Draw(draw.Canvas{Canvas: page.Canvas, Rectangle: in.outer})
	frame(page, grown(in.area, gutter))
	middle := in.area.Min.Add(in.area.Size().Scale(0.5))
	in.xLabel.draw(page, vg.Point{X: middle.X, Y: in.outer.Min.Y - 2}, false)
	in.yLabel.draw(page, vg.Point{X: in.outer.Min.X - in.yLabelWidth(), Y: middle.Y}, true)
}

// drawBackground draws what lies behind the cells of a panel.
func (f *Figure) drawBackground(page draw.Canvas, in framed) {
	tint := func(band Range, colour color.Color) {
		edge := func(n int, side float64) vg.Length {
			return in.area.Min.X + in.area.Size().X*vg.Length(in.x.fraction(float64(n))+side*in.x.cellWidth())
		}
		left, right := edge(band.From, -0.5), edge(band.To, 0.5)
		marked := box(left, in.area.Min.Y-gutter, right-left, in.area.Size().Y+2*gutter)
		fill(page, marked, colour)
		frame(page, marked)
	}
	if f.greyIfEmpty && in.content.(*cells).hasEmpty(in.panel) {
		fill(page, in.area, lightGrey)
	}
	if band, ok := in.periodBand(); ok {
		tint(band, periodTint)
	}
	if in.unknown != nil {
		tint(*in.unknown, lightGrey)
	}
}

// drawScale draws the colours of the scale as bands. A scale of a few whole numbers has a band for each number.
func (c *colouring) drawScale(area draw.Canvas, _ *plot.Plot) {
	bands := float64(shadeCount)
	if c.scale.step > 0 {
		bands = min(bands, c.scale.cells())
	}
	for band := range int(bands) {
		lightness := float64(band) / max(bands-1, 1)
		if c.scale.log {
			lightness = 1 - lightness
		}
		// Each band reaches to the top and is then partly covered, so that no seams show.
		bottom := area.Y(float64(band) / bands)
		fill(area, box(area.Min.X, bottom, area.Size().X, area.Max.Y-bottom),
			c.palette[1+int(math.Round(lightness*(shadeCount-1)))])
	}
}
