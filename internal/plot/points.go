package plot

import (
	"cmp"
	"context"
	"image/color"
	"math/bits"
	"slices"
)

// asPoints gives the figure a cell or a mark for each row.
func (r *Rows) asPoints(ctx context.Context, f *Figure) error {
	f.shape, f.panels[0].points = largeSquare, r.spool.points(ctx)
	switch {
	case r.hasNumbers:
		f.scale = r.columns[2]
	case r.texts == nil:
		f.categories = plainMarks
	default:
		several := "several of these"
		if len(r.texts) == 2 {
			several = "both"
		}
		labels := distinctLabels(append(slices.Clone(r.texts), several), longestLabel)
		for i, colour := range append(slices.Clone(textColours[:len(r.texts)]), color.Black) {
			f.categories = append(f.categories, keyEntry{swatch: colour, meaning: labels[i], isText: i < len(r.texts)})
		}
		var united spool
		defer united.close()
		if err := r.uniteTexts(ctx, &united); err != nil {
			return err
		}
		r.Close() // This frees memory for the cells.
		f.panels[0].points = united.points(ctx)
	}
	return f.gather(ctx, func(s *survey) (x, y axis) { return s.axes([2]*Span{r.X, r.Y}, [2]bool{r.LogX, r.LogY}) })
}

// plainMarks is the one category of a picture whose points have no colour of their own.
var plainMarks = []keyEntry{{swatch: markColour}}

// uniteTexts adds one point to united for each spot that has rows. If those rows have different texts, the z of the
// point is the index after that of the last text.
func (r *Rows) uniteTexts(ctx context.Context, united *spool) (err error) {
	errOfGroup := r.spool.group(ctx, func(p point) spot { return spot{p.x, p.y} }, func(point) {},
		func(at spot, texts textSet) {
			z := bits.TrailingZeros8(uint8(texts))
			if texts != 1<<z {
				z = len(r.texts)
			}
			if err == nil {
				err = united.add(point{at.x, at.y, float64(z)})
			}
		})
	return cmp.Or(errOfGroup, err)
}
