package plot

import (
	"fmt"
	"image/color"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// pixelsPerInch is the usual resolution of a PNG.
const pixelsPerInch = 160

// A Size is the width and the height of a whole picture.
type Size struct {
	width, height vg.Length
	inPixels      bool // the user has chosen how many pixels a PNG has
}

var (
	sizeSyntax = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?([a-z]{2})? ?[x×*] ?(\d+(?:\.\d+)?) ?([a-z]{2})$`)
	units      = map[string]vg.Length{"mm": vg.Millimeter, "cm": vg.Centimeter, "in": vg.Inch, "pt": 1,
		"px": vg.Inch / pixelsPerInch}
)

// ParseSize reads a width and a height with their unit, such as 12x8cm.
func ParseSize(typed string) (Size, error) {
	match := sizeSyntax.FindStringSubmatch(strings.ToLower(strings.TrimSpace(typed)))
	if match == nil || units[match[4]] == 0 || match[2] != "" && match[2] != match[4] {
		return Size{}, fmt.Errorf("%q is not a width and a height in one of mm, cm, in, pt and px, such as 12x8cm",
			typed)
	}
	var sides [2]vg.Length
	for i, number := range []string{match[1], match[3]} {
		n, _ := strconv.ParseFloat(number, 64) // A number that overflows becomes +Inf, which is refused below.
		sides[i] = vg.Length(n) * units[match[4]]
		if sides[i] == 0 || sides[i] > 100*vg.Centimeter {
			return Size{}, fmt.Errorf("each side of %s must be above 0 and at most 100 cm", typed)
		}
	}
	return Size{sides[0], sides[1], match[4] == "px"}, nil
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func style(size vg.Length, align text.XAlignment) text.Style {
	return text.Style{Color: color.Black, Font: sans(size), XAlign: align, YAlign: text.YCenter,
		Handler: plot.DefaultTextHandler}
}

// drawCentred draws a line of text centred on a point. It shrinks the font if the text would be wider than width.
func drawCentred(c draw.Canvas, size vg.Length, at vg.Point, width vg.Length, line string) {
	s := style(size, text.XCenter)
	s.Font.Size *= min(1, width/s.Width(line))
	c.FillText(s, at, line)
}

func box(x, y, width, height vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: x, Y: y}, Max: vg.Point{X: x + width, Y: y + height}}
}

// grown returns the rectangle with a border of the given width on every side.
func grown(r vg.Rectangle, border vg.Length) vg.Rectangle {
	return box(r.Min.X-border, r.Min.Y-border, r.Size().X+2*border, r.Size().Y+2*border)
}

func fill(c draw.Canvas, r vg.Rectangle, colour color.Color) {
	c.SetColor(colour)
	c.Fill(r.Path())
}

func frame(c draw.Canvas, r vg.Rectangle) {
	c.SetLineStyle(draw.LineStyle{Color: color.Black, Width: 0.5})
	c.Stroke(r.Path())
}
