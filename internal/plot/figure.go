package plot

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"nimpass/engine"
	"nimpass/internal/hint"
)

// A Figure is a picture that is ready to draw.
type Figure struct {
	title, subtitle string
	x, y            string // the labels of the axes
	panels          []*panel
	size            Size // the size of the whole picture, or zero to compute a size that suits the panels
	ofHeaps         bool // the numbers are heaps and their values, whose patterns repeat at powers of two

	// These fields describe the colours. A figure has either a scale or categories.
	scale      string     // the label of the colour scale
	counts     bool       // the numbers on the scale are counts
	categories []keyEntry // the colour and the meaning of each z; one with no meaning is left out of the key
	colours    *colouring // set by gather, in a figure of cells

	// These fields describe the key and the caption below the panels. An empty text is left out.
	emptyMeaning string // what an empty cell means
	greyIfEmpty  bool   // an empty cell is grey, because white is one of the categories
	remark       string // a sentence for the caption
	noKey        bool

	shape  shape
	narrow bool // the panels lie one above another, and are small enough for a phone
}

// A shape is the default size and arrangement of a figure's panels.
type shape int

const (
	squares shape = iota // side by side
	strips               // wide, and one above another
	largeSquare
	chart // one panel that is wider than it is high
)

// A panel is one pair of axes with what is drawn between them.
type panel struct {
	name      string // the name of the panel's rule
	x, y      axis
	points    pointSource // in a panel of cells, until the figure has gathered them
	content   content
	period    engine.Period // the proved period along the x axis, or zero if there is none
	endsEarly bool          // the x axis ends soon after the last value that is known, although other panels go on
	unknown   *Range        // the part of the x axis for which the file has no values, or nil
}

// The content of a panel is its cells, its lines or its bars.
type content interface {
	// place fits the content to the area between the panel's axes.
	place(p *panel, area vg.Rectangle, d device) (placed, error)
}

// A device describes the file that a figure is being drawn into.
type device struct {
	ctx     context.Context
	isPNG   bool
	maxZoom int // the largest multiple of the usual resolution that the PNG may have
}

// placed is the content of a panel after it has been fitted to its area.
type placed struct {
	plotters []plot.Plotter
	zoom     int  // the multiple of the usual resolution that a PNG needs for the content
	shared   bool // different points share a cell or a pixel
}

// A Look holds the user's options for any kind of picture. A field with its zero value selects the default.
type Look struct {
	Title *string // nil for the default title; an empty string for no title
	Size  Size
	NoKey bool // leave out the key and the caption
}

// apply gives the figure the look. A title of the user's also removes the subtitle.
func (l Look) apply(f *Figure) {
	f.size, f.noKey = l.Size, l.NoKey
	if l.Title != nil {
		f.title, f.subtitle = escaped(*l.Title), ""
	}
}

// Narrow returns a copy of the figure that is laid out for the screen of a phone, where a wide picture would shrink
// until its text could not be read.
func (f Figure) Narrow() *Figure {
	f.narrow = true
	return &f
}

// keepPanel removes every panel except the panel of the named rule. If rule is empty, all the panels stay.
func (f *Figure) keepPanel(rule string) error {
	var names []string
	for _, p := range f.panels {
		names = append(names, p.name)
	}
	if i := slices.Index(names, rule); i >= 0 {
		f.panels = f.panels[i : i+1]
	} else if rule != "" {
		return hint.With(fmt.Errorf("this picture has no panel %s: it has %s", rule, strings.Join(names, ", ")),
			hint.Advice("--rule %s, to draw that rule", rule))
	}
	return nil
}

// gather reads the points of each panel into its cells. If chooseAxes is not nil, it sets the axes of each panel from
// the survey of the panel's points.
func (f *Figure) gather(ctx context.Context, chooseAxes func(*survey) (x, y axis)) (err error) {
	surveys := make([]*survey, len(f.panels))
	for i, p := range f.panels {
		if surveys[i], err = takeSurvey(p.points); err != nil {
			return err
		}
	}
	f.colours = f.colouringOf(surveys)
	for i, p := range f.panels {
		if chooseAxes != nil {
			p.x, p.y = chooseAxes(surveys[i])
		}
		if p.content, err = gatherCells(ctx, p, surveys[i], f.colours); err != nil {
			return err
		}
		p.points = nil
	}
	return nil
}

// periodBand returns the part of the first period that lies within the x axis. It reports false if no part does.
func (p *panel) periodBand() (Range, bool) {
	r := Range{max(p.period.Start, int(p.x.low)), min(p.period.Start+p.period.Length-1, int(p.x.high))}
	return r, p.period.Length > 0 && r.From <= r.To
}

func (p *panel) title() string {
	title := p.name
	if title == engine.Plain || title == "misere" {
		title += " (no pass)"
	}
	if p.period.Length > 0 {
		title += fmt.Sprintf(": period %d from heap %d", p.period.Length, p.period.Start)
	}
	if p.endsEarly {
		title += fmt.Sprintf(": not known beyond heap %d", p.unknown.From-1)
	}
	return title
}
