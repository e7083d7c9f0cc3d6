package plot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/internal/mark"
	"nimpass/internal/work"
)

// Formats lists the kinds of file that a figure can be drawn as.
func Formats() []string { return []string{"png", "svg", "pdf"} }

var painters = map[string]func(Size, func(draw.Canvas)) ([]byte, error){
	"png": paintPNG, "svg": paintSVG, "pdf": paintPDF,
}

// paint lets the function picture draw on a canvas of the given format, and returns the contents of the resulting file.
// gonum/plot cannot be interrupted, so if ctx ends, paint returns at once and leaves the drawing to finish in the
// background.
func paint(ctx context.Context, format string, size Size, picture func(draw.Canvas)) ([]byte, error) {
	var file []byte
	err := work.Await(ctx, func() (err error) {
		file, err = painters[format](size, picture)
		return err
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

func canvasBytes(canvas io.WriterTo) ([]byte, error) {
	var file bytes.Buffer
	_, err := canvas.WriteTo(&file)
	return file.Bytes(), err
}

func paintSVG(size Size, picture func(draw.Canvas)) ([]byte, error) {
	canvas := vgsvg.New(size.width, size.height)
	picture(draw.New(canvas))
	file, err := canvasBytes(canvas)
	// This corrects three things in gonum/plot's SVG. An embedded PNG is labelled image/jpg, which only browsers
	// tolerate. The PNG is not stretched to fill its rectangle. And only the font Liberation Sans is named, so we add
	// fallback fonts whose characters have the same widths.
	return []byte(strings.NewReplacer(
		`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`,
		`style="font-family:Liberation Sans;`, `style="font-family:'Liberation Sans',Arial,Helvetica,sans-serif;`,
	).Replace(string(file))), err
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

// A pngCanvas is a canvas that records an error for the first character that its font lacks.
type pngCanvas struct {
	vgimg.PngCanvas
	err error
}

func (c *pngCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.err = cmp.Or(c.err, checkFont("PNG", face, text))
	c.PngCanvas.FillString(face, at, text)
}

func paintPNG(size Size, picture func(draw.Canvas)) ([]byte, error) {
	const bytesPerPixel = 2 * 4 // gonum/plot makes an image with four channels, and then copies it.
	need := bytesPerPixel * size.width.Dots(pixelsPerInch) * size.height.Dots(pixelsPerInch)
	if free := machine.UsableMemory(); need > max(free, smallPNG) {
		err := fmt.Errorf("a PNG of that size takes %s of memory, and %s is free",
			humanize.IBytes(uint64(need)), humanize.IBytes(uint64(free)))
		return nil, hint.With(err, hint.Advice("a smaller --size, or an SVG or a PDF"))
	}
	canvas := &pngCanvas{}
	canvas.Canvas = vgimg.NewWith(vgimg.UseWH(size.width, size.height), vgimg.UseDPI(pixelsPerInch))
	picture(draw.New(canvas))
	if canvas.err != nil {
		return nil, canvas.err
	}
	file, err := canvasBytes(canvas)
	if err != nil {
		return nil, err
	}
	return withResolution(file), nil
}

// smallPNG is the number of bytes that a PNG may always use, however little memory is reported as free. That much fits
// in the address space that the program has reserved at its start.
const smallPNG = 32 << 20

// withResolution adds a pHYs chunk to a PNG. That chunk gives the pixels per metre, without which the picture has no
// size on paper. Go's encoder cannot write the chunk.
func withResolution(png []byte) []byte {
	const headerEnd = 33 // The signature and the chunk IHDR have fixed lengths.
	const inMetres = 1
	perMetre := binary.BigEndian.AppendUint32(nil, uint32(math.Round(pixelsPerInch/0.0254)))
	return slices.Insert(png, headerEnd, mark.PNGChunk("pHYs", slices.Concat(perMetre, perMetre, []byte{inMetres}))...)
}
