package plot

import (
	"bytes"
	"context"
	"fmt"
	"image/color"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"nimpass/internal/hint"
	"nimpass/internal/work"
)

// Formats lists the kinds of file that a figure can be drawn as.
func Formats() []string { return []string{"png", "svg", "pdf"} }

// A page is a picture that is ready to be written in any format.
type page struct {
	size Size
	zoom int           // the multiple of the usual resolution that a PNG gets
	inks color.Palette // the colours that draw uses, other than greys
	draw func(draw.Canvas)
}

var painters = map[string]func(context.Context, page) ([]byte, error){"png": paintPNG, "svg": paintSVG, "pdf": paintPDF}

// paint returns the contents of a file of the given format that shows the page. gonum/plot cannot be interrupted, so if
// ctx ends, paint returns at once and leaves the drawing to finish in the background.
func paint(ctx context.Context, format string, p page) ([]byte, error) {
	var file []byte
	err := work.Await(ctx, func() (err error) {
		file, err = painters[format](ctx, p)
		return err
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

// drawOnWhite draws the page on a canvas that starts transparent.
func (p page) drawOnWhite(c draw.Canvas) {
	fill(c, c.Rectangle, color.White)
	p.draw(c)
}

func paintSVG(_ context.Context, p page) ([]byte, error) {
	canvas := vgsvg.New(p.size.width, p.size.height)
	p.drawOnWhite(draw.New(canvas))
	var file bytes.Buffer
	_, err := canvas.WriteTo(&file)
	// This corrects four things in gonum/plot's SVG. The sharp corner of a line overshoots its point. An embedded PNG is
	// labelled image/jpg, which only browsers tolerate. The PNG is not stretched to fill its rectangle. And only the font
	// Liberation Sans is named, so we add fallback fonts whose characters have the same widths.
	return []byte(strings.NewReplacer(
		`<svg `, `<svg stroke-linejoin="round" `,
		`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`,
		`style="font-family:Liberation Sans;`, `style="font-family:'Liberation Sans',Arial,Helvetica,sans-serif;`,
	).Replace(file.String())), err
}

// checkFont returns an error if the font has no glyph for a character of the text. Without this error, the character
// would be left out silently.
func checkFont(format string, face font.Face, text string) error {
	for _, char := range text {
		if glyph, _ := face.Face.GlyphIndex(nil, char); glyph == 0 {
			err := fmt.Errorf("the font of a %s lacks the character %q, which occurs in %q", format, char, text)
			return hint.With(err, hint.Advice("an SVG, which can hold any character"))
		}
	}
	return nil
}
