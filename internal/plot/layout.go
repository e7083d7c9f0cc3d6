package plot

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"nimpass/internal/hint"
)

// The lengths of the layout, in points. The font sizes do not scale with the size of the picture.
const (
	narrowSide  vg.Length = 230 // the side of a panel on a phone
	minAreaSide vg.Length = 40  // the least length of an axis
	margin      vg.Length = 10
	lineHeight  vg.Length = 17
	// gutter is the gap between the ends of the axes and their frame, so that the frame hides no cell.
	gutter vg.Length = 1.5
)

// panelSizes holds the default size of a panel with its labels, for each shape of figure.
var panelSizes = map[shape]vg.Point{
	squares: {X: 300, Y: 300}, strips: {X: 600, Y: 180}, largeSquare: {X: 440, Y: 440}, chart: {X: 480, Y: 320},
}

// A layout gives each part of a figure its place on the page.
type layout struct {
	size   Size
	titles []paragraph
	panels []framed
	scale  *framed // nil if the figure has no colour scale
	key    []keyLine
	zoom   int  // the multiple of the usual resolution that a PNG needs
	shared bool // different points share a cell or a pixel
}

// A framed is a panel in its place.
type framed struct {
	*panel
	plot           *plot.Plot
	xLabel, yLabel paragraph
	outer          vg.Rectangle // with the ticks, but not the labels of the axes
	area           vg.Rectangle // between the axes
}

// layOut places the parts of the figure, with the given caption. The margins, titles, colour scale and key have fixed
// sizes, and the panels share the remaining space.
func (f *Figure) layOut(ctx context.Context, format, caption string) (*layout, error) {
	columns, rows, each := vg.Length(len(f.panels)), vg.Length(1), panelSizes[f.shape]
	if f.shape == strips || f.narrow {
		columns, rows = rows, columns
	}
	if f.narrow {
		each = vg.Point{X: narrowSide, Y: min(each.Y, narrowSide)}
	}
	l := &layout{size: f.size, zoom: 1}
	if f.size == (Size{}) {
		l.size.width = margin + columns*each.X + f.scaleWidth(each.Y)
	}
	above, below := margin, margin/2
	for i, title := range []string{f.title, f.subtitle} {
		l.titles = append(l.titles, fitted(title, []vg.Length{14, 10}[i], l.size.width-2*margin))
		above += l.titles[i].height()
	}
	if !f.noKey {
		l.key = wrapKey(f.key(caption), l.size.width-2*margin)
		below += keyLineHeight * vg.Length(len(l.key))
	}
	if f.size == (Size{}) {
		l.size.height = above + rows*each.Y + below
	}
	each.Y = (l.size.height - above - below) / rows
	each.X = (l.size.width - margin - f.scaleWidth(each.Y)) / columns

	d := device{ctx: ctx, isPNG: format == "png", maxZoom: l.size.maxZoom()}
	for i, p := range f.panels {
		column, row := vg.Length(i%int(columns)), vg.Length(i/int(columns))
		outer := box(margin+column*each.X, l.size.height-above-(row+1)*each.Y+margin/2, each.X-margin, each.Y-margin)
		if p.name != "" {
			outer.Max.Y -= lineHeight
		}
		in := inAxes(p, outer, f.x, f.y)
		if min(in.area.Size().X, in.area.Size().Y) < minAreaSide {
			return nil, f.noRoom()
		}
		content, err := p.content.place(p, in.area, d)
		if err != nil {
			return nil, err
		}
		in.add(content.plotters...)
		l.panels, l.zoom, l.shared = append(l.panels, in), max(l.zoom, content.zoom), l.shared || content.shared
	}
	if f.scaleWidth(each.Y) > 0 {
		l.scale = f.placeScale(l.size.width-f.scaleWidth(each.Y), l.panels[len(l.panels)-1].area)
	}
	return l, nil
}

func (f *Figure) noRoom() error {
	savings := "--no-title or --no-key"
	if len(f.panels) > 1 {
		savings = "--panel, " + savings
	}
	return hint.With(errors.New("at that size there is no room for the panels"),
		hint.Advice("a larger --size, or %s", savings))
}

// inAxes places a panel with its axes, their ticks and their labels within the given room. gonum/plot could place the
// labels too, but it takes the middle of a logarithmic axis to be near its end, and shortens the axis for that.
func inAxes(p *panel, room vg.Rectangle, xLabel, yLabel string) framed {
	in := framed{panel: p, plot: plot.New(), area: room}
	in.plot.BackgroundColor = nil
	// The labels depend on the lengths of the axes, which depend on the room that the labels take. Each round starts
	// from the lengths that the last round left.
	for range 3 {
		in.xLabel = setAxis(&in.plot.X, ruler{p.x, max(in.area.Size().X, minAreaSide), true}, xLabel)
		in.yLabel = setAxis(&in.plot.Y, ruler{p.y, max(in.area.Size().Y, minAreaSide), false}, yLabel)
		in.outer = vg.Rectangle{Min: room.Min.Add(vg.Point{X: in.yLabelWidth(), Y: in.xLabel.height()}), Max: room.Max}
		in.area = in.plot.DataCanvas(draw.Canvas{Rectangle: in.outer}).Rectangle
	}
	return in
}

// yLabelWidth returns the room for the label of the y axis, with a gap before the ticks.
func (in framed) yLabelWidth() vg.Length { return in.yLabel.height() + 3 }

// setAxis gives an axis of gonum/plot its scale and its ticks, and returns its label fitted to its length.
func setAxis(a *plot.Axis, r ruler, label string) paragraph {
	a.Scale, a.Min, a.Max = r.scale()
	a.Width, a.Padding, a.Tick.Length, a.Tick.Label.Font = 0, gutter, 3, tickStyle.Font
	ticks := r.ticks()
	if r.names != nil && labelWidth(ticks)+4 > r.length/vg.Length(len(ticks)) {
		a.Tick.Label.Rotation, a.Tick.Label.XAlign, a.Tick.Label.YAlign = math.Pi/2, text.XRight, text.YCenter
		for i := range ticks {
			ticks[i].Label += "\u00a0" // An upright label would otherwise touch its tick.
		}
	}
	a.Tick.Marker = ticks
	return fitted(label, 10, r.length+margin)
}

// A plotterFunc draws between the axes of a plot. Unlike the plotters of gonum/plot, it does not move the axes.
type plotterFunc func(draw.Canvas, *plot.Plot)

// Plot implements plot.Plotter.
func (f plotterFunc) Plot(c draw.Canvas, p *plot.Plot) { f(c, p) }

func (in framed) add(plotters ...plot.Plotter) {
	for _, plotter := range plotters {
		in.plot.Add(plotterFunc(plotter.Plot))
	}
}

// scaleWidth returns the width of the colour scale with its labels, beside a panel of the given height. It returns 0 if
// the figure has no scale.
func (f *Figure) scaleWidth(panelHeight vg.Length) vg.Length {
	if f.colours == nil || f.colours.scale == nil {
		return 0
	}
	const belowAxis = 50 // about what the labels of the x axis and the panel's title take
	trial := f.placeScale(0, box(0, 0, 0, max(panelHeight-belowAxis, minAreaSide)))
	return trial.outer.Max.X + margin
}

// placeScale places the colour scale from the given left edge on, with the same top and bottom as a panel's area.
func (f *Figure) placeScale(left vg.Length, beside vg.Rectangle) *framed {
	const barWidth, roomToMeasureIn = 10, 1000
	scale := *f.colours.scale
	in := &framed{panel: &panel{}, plot: plot.New()}
	in.plot.BackgroundColor = nil
	in.plot.HideX()
	in.plot.X.Min, in.plot.X.Max, in.plot.X.Padding = 0, 1, 0
	label := f.scale
	if len(scale.ranked) > 1 {
		label += " (uneven scale)"
	}
	in.yLabel = setAxis(&in.plot.Y, ruler{scale, beside.Size().Y, false}, label)
	in.outer = box(left+in.yLabelWidth(), beside.Min.Y, roomToMeasureIn, beside.Size().Y)
	in.area = in.plot.DataCanvas(draw.Canvas{Rectangle: in.outer}).Rectangle
	in.outer.Max.X, in.area.Max.X = in.area.Min.X+barWidth, in.area.Min.X+barWidth
	in.add(plotterFunc(f.colours.drawScale))
	return in
}
