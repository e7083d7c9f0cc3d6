package plot

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"nimpass/internal/hint"
	"nimpass/internal/words"
)

// bars holds the bars of a panel. The bars that have the same x stand side by side, in the order of their series.
type bars struct {
	rows   []point
	series int
	gap    float64 // the least distance between two different x, as a share of the axis
}

const (
	longestName           = 24  // the most characters that are drawn of the text below a bar
	thinnestBar vg.Length = 0.5 // about one pixel of a PNG
	roomForName vg.Length = 9.5 // the height of a line of text
)

// asBars gives the figure a bar for each row.
func (r *Rows) asBars(ctx context.Context, f *Figure) error {
	f.shape, f.categories = chart, r.seriesKey()
	b := &bars{series: len(f.categories)}
	var xs, ys extent
	err := r.spool.points(ctx)(func(at point) {
		b.rows = append(b.rows, at)
		xs.add(at.x)
		ys.add(at.y)
	})
	if err := cmp.Or(err, r.checkNoRepeats(ctx)); err != nil {
		return err
	}
	slices.SortFunc(b.rows, func(a, b point) int { return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.z, b.z)) })

	p := f.panels[0]
	p.content, p.x = b, xs.looseAxis(r.X, r.LogX)
	// Whole numbers get bars that are 1 wide, if that is wide enough to see. Then a number with no row shows as a gap.
	gap := b.leastGap(r.LogX)
	if p.x.whole && !r.LogX && (math.IsInf(gap, 0) || xs.high-xs.low <= 100) {
		gap = 1
	}
	p.x.padding = gap / 2
	if math.IsInf(gap, 0) { // There is only one x, and nothing else to say how wide its bar should be.
		p.x = xs.looseAxis(r.X, r.LogX)
		p.x.padding = cmp.Or(p.x.padding, p.x.length()/10)
	}
	b.gap = 2 * p.x.fraction(p.x.low) // The padding is half a gap.
	if r.names != nil {
		p.x.names = distinctLabels(r.names, longestName)
	}

	if r.LogY { // A logarithmic axis has no 0, so there the bars rise from half the least y.
		ys.low /= 2
	} else {
		ys.add(0)
	}
	p.y = ys.looseAxis(r.Y, r.LogY)
	return nil
}

// leastGap returns the least distance between two different x, or between their logarithms. It is infinite if there
// is only one x.
func (b *bars) leastGap(log bool) float64 {
	gap := math.Inf(1)
	for i := 1; i < len(b.rows); i++ {
		left, right := b.rows[i-1].x, b.rows[i].x
		if left < right && log {
			gap = min(gap, math.Log(right/left))
		} else if left < right {
			gap = min(gap, right-left)
		}
	}
	return gap
}

func tooManyBars(cause string) error {
	return hint.With(errors.New(cause+", which is too many to tell apart"),
		hint.Advice("fewer bars, as coarser groups or a LIMIT would give"), hint.Advice("a larger --size"))
}

func (b *bars) place(p *panel, area vg.Rectangle, _ device) (placed, error) {
	const filled = 0.85 // The rest is the gap between the bars of different x.
	room := vg.Length(b.gap) * area.Size().X
	width := filled * room / vg.Length(b.series)
	if p.x.names != nil && room < roomForName {
		return placed{}, tooManyBars("at this size, the axis would have " + words.Count(len(p.x.names), "name"))
	}
	if width < thinnestBar && vg.Length(len(b.rows))*thinnestBar > filled*area.Size().X {
		return placed{}, tooManyBars("at this size, the picture would have " + words.Count(len(b.rows), "bar"))
	}
	if width < thinnestBar {
		return placed{}, hint.With(errors.New("at this size, some bars lie too close together to tell apart"),
			hint.Advice("CAST(… AS TEXT) on the first column, which spaces the bars evenly, or a logarithmic x axis"))
	}
	// A bar is stacked on one that is not drawn, and that ends at the coordinate from which the bars rise.
	foot := &plotter.BarChart{Values: plotter.Values{p.y.coordinate(0)}}
	if p.y.log {
		_, foot.Values[0], _ = p.y.scale()
	}
	result := placed{zoom: 1}
	for _, at := range b.rows {
		colour := textColours[int(at.z)]
		bar := &plotter.BarChart{
			Values: plotter.Values{p.y.coordinate(at.y) - foot.Values[0]}, XMin: p.x.coordinate(at.x),
			Width: width, Offset: width * vg.Length(at.z-float64(b.series-1)/2), Color: colour,
			LineStyle: draw.LineStyle{Color: colour},
		}
		// Only a bar that is too low to see gets an outline, which shows that its row is there.
		scale, from, to := p.y.scale()
		height := p.y.fraction(at.y) - max(0, scale.Normalize(from, to, foot.Values[0]))
		if vg.Length(math.Abs(height))*area.Size().Y < thinnestBar {
			bar.LineStyle.Width = thinnestBar
		}
		foot := *foot
		foot.XMin, foot.Offset = bar.XMin, bar.Offset // StackOn copies these.
		bar.StackOn(&foot)
		result.plotters = append(result.plotters, bar)
	}
	return result, nil
}
