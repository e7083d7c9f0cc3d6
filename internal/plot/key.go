package plot

import (
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A keyEntry is one item of the key (the legend below the panels): a square of colour, and what that colour means. If
// swatch is nil, the entry is only text.
type keyEntry struct {
	swatch  color.Color
	meaning string
	sample  *seriesStyle // if set, the entry shows this line in place of the square
	isText  bool         // the meaning is one of the texts in the user's rows
}

type keyLine []keyEntry

const (
	keyLineHeight vg.Length = 13
	swatchSide    vg.Length = 9
	sampleWidth   vg.Length = 22 // the length of the piece of a line that the key shows
)

var keyStyle = style(9, text.XLeft)

// key returns the entries of the key, which explains whatever the colour scale does not, and then the caption.
func (f *Figure) key(caption string) (entries []keyEntry) {
	inSome := func(has func(*panel) bool) bool { return slices.ContainsFunc(f.panels, has) }
	for z, category := range f.categories {
		// A text of the user's is listed even if it occurs only together with another, since "both" refers to it.
		if category.meaning != "" && (category.isText || f.colours.timesSeen[z] > 0) {
			entries = append(entries, category)
		}
	}
	if f.emptyMeaning != "" && inSome(func(p *panel) bool { return p.content.(*cells).hasEmpty(p) }) {
		empty := keyEntry{swatch: color.White, meaning: f.emptyMeaning}
		if f.greyIfEmpty {
			empty.swatch = lightGrey
		}
		entries = append(entries, empty)
	}
	if inSome(func(p *panel) bool { _, shown := p.periodBand(); return shown }) {
		entries = append(entries, keyEntry{swatch: periodTint, meaning: "the first period, proved to repeat for ever"})
	}
	if inSome(func(p *panel) bool { return p.unknown != nil }) {
		entries = append(entries, keyEntry{swatch: lightGrey, meaning: "not known"})
	}
	if caption != "" {
		entries = append(entries, keyEntry{meaning: caption})
	}
	return entries
}

// caption returns the sentences that the reader needs besides the key. If sharesPixels is set, different points share
// a pixel of the picture.
func (f *Figure) caption(sharesPixels bool) string {
	shared, severalNumbers := sharesPixels, false
	for _, p := range f.panels {
		if c, ok := p.content.(*cells); ok {
			shared, severalNumbers = shared || c.shared, severalNumbers || c.severalNumbers
		}
	}
	var sentence string
	switch {
	case shared && f.shape == chart:
		sentence = "Where points share a column, the line passes through the highest and the lowest of them."
	case shared && f.scale != "":
		sentence = "Where points share a cell, the cell shows the number that is farthest from the mean."
	case shared && len(f.categories) > 1:
		sentence = "Where points share a cell, the cell shows the rarest of their colours."
	case shared:
		sentence = "Where points share a cell, they are drawn as one."
	case severalNumbers:
		sentence = "A point that has several numbers shows the one that is farthest from the mean."
	}
	return strings.TrimSpace(sentence + " " + f.remark)
}

// wrapKey arranges the entries of the key in lines that fit the given width. An entry that is too long for a line is
// broken, and has its lines to itself.
func wrapKey(entries []keyEntry, width vg.Length) (lines []keyLine) {
	hasRoom := false // the last line may take another entry
	for _, e := range entries {
		parts := wrapped(keyStyle, e.meaning, width-e.indent())
		if last := len(lines) - 1; hasRoom && append(slices.Clone(lines[last]), e).width() <= width {
			lines[last] = append(lines[last], e)
			continue
		}
		for _, e.meaning = range parts {
			lines = append(lines, keyLine{e})
			e = keyEntry{}
		}
		hasRoom = len(parts) == 1
	}
	return lines
}

// indent returns the room that the entry's swatch takes.
func (e keyEntry) indent() vg.Length {
	switch {
	case e.sample != nil:
		return sampleWidth + 4
	case e.swatch != nil:
		return swatchSide + 4
	}
	return 0
}

func (l keyLine) width() vg.Length {
	width := -margin
	for _, e := range l {
		width += e.indent() + keyStyle.Width(e.meaning) + margin
	}
	return width
}

func (l keyLine) draw(page draw.Canvas, at vg.Point) {
	for _, e := range l {
		if e.sample != nil {
			middle := at.Add(vg.Point{X: sampleWidth / 2, Y: swatchSide / 2})
			page.StrokeLine2(e.sample.line, at.X, middle.Y, at.X+sampleWidth, middle.Y)
			if !e.sample.isBand {
				page.DrawGlyph(e.sample.dot, middle)
			}
		} else if e.swatch != nil {
			square := box(at.X, at.Y, swatchSide, swatchSide)
			fill(page, square, e.swatch)
			frame(page, square)
		}
		page.FillText(keyStyle, vg.Point{X: at.X + e.indent(), Y: at.Y + 5.5}, e.meaning)
		at.X += e.indent() + keyStyle.Width(e.meaning) + margin
	}
}
