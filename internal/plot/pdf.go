package plot

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"regexp"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A pdfCanvas is a vg.Canvas that writes a PDF. gonum/plot has such a canvas too, but its text is limited to the
// characters of Windows-1252, and it needs a temporary folder.
//
// The coordinates of a vg.Canvas are those of a PDF: points, from the lower left corner. So most methods write one
// operator of the PDF language. The library fpdf, which embeds the font and the images, measures y from the top.
type pdfCanvas struct {
	doc        *fpdf.Fpdf
	height     vg.Length
	lineWidth  vg.Length
	imageWidth int // the width in pixels of the last image
	err        error
}

func paintPDF(_ context.Context, p page) ([]byte, error) {
	paper := fpdf.SizeType{Wd: p.size.width.Points(), Ht: p.size.height.Points()}
	c := &pdfCanvas{doc: fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: paper}), height: p.size.height}
	c.doc.SetCatalogSort(true) // Otherwise the order of the file's parts differs from run to run.
	// fpdf writes into the font's bytes, which other pictures share.
	c.doc.AddUTF8FontFromBytes("LiberationSans", "", bytes.Clone(liberationsansregular.TTF))
	c.doc.AddPage()
	c.doc.SetFont("LiberationSans", "", 10)
	c.write("0 J 1 j") // A line ends at its last point, and has round corners. A sharp corner would overshoot its point.
	vg.Initialize(c)
	p.drawOnWhite(draw.NewCanvas(c, p.size.width, p.size.height))
	var file bytes.Buffer
	err := cmp.Or(c.err, c.doc.Output(&file))
	return withoutDates(file.Bytes()), err
}

var pdfDate = regexp.MustCompile(`/(?:CreationDate|ModDate) \(D:[^)]*\)`)

// withoutDates removes from a PDF the time at which it was made, so that the same picture is always the same bytes. It
// leaves spaces there, because a PDF refers to its parts by their offsets.
func withoutDates(pdf []byte) []byte {
	return pdfDate.ReplaceAllFunc(pdf, func(date []byte) []byte { return bytes.Repeat([]byte(" "), len(date)) })
}

func (c *pdfCanvas) write(operator string, operands ...float64) {
	var line []byte
	for _, operand := range operands {
		line = fmt.Appendf(line, "%.3f ", operand)
	}
	c.doc.RawWriteStr(string(line) + operator)
}

func (c *pdfCanvas) Push()                 { c.write("q") }
func (c *pdfCanvas) Pop()                  { c.write("Q") }
func (c *pdfCanvas) Translate(by vg.Point) { c.write("cm", 1, 0, 0, 1, by.X.Points(), by.Y.Points()) }
func (c *pdfCanvas) Scale(x, y float64)    { c.write("cm", x, 0, 0, y, 0, 0) }

func (c *pdfCanvas) Rotate(angle float64) {
	sin, cos := math.Sincos(angle)
	c.write("cm", cos, sin, -sin, cos, 0, 0)
}

func (c *pdfCanvas) SetLineWidth(width vg.Length) {
	c.lineWidth = width
	c.write("w", width.Points())
}

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	c.write(fmt.Sprintf("%.3f %.3f d", pattern, offset))
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	r, g, b, _ := colour.RGBA()
	const full = 0xffff
	c.write("rg", float64(r)/full, float64(g)/full, float64(b)/full)
	c.write("RG", float64(r)/full, float64(g)/full, float64(b)/full)
}

func (c *pdfCanvas) Stroke(path vg.Path) {
	if c.lineWidth > 0 { // A PDF would draw a width of 0 as the thinnest line that it can.
		c.trace(path)
		c.write("S")
	}
}

func (c *pdfCanvas) Fill(path vg.Path) {
	c.trace(path)
	c.write("f")
}

// trace writes a path. No picture has curves, other than the small circles on a line, for which a polygon will do.
func (c *pdfCanvas) trace(path vg.Path) {
	for _, part := range path {
		x, y := part.Pos.X.Points(), part.Pos.Y.Points()
		switch part.Type {
		case vg.MoveComp:
			c.write("m", x, y)
		case vg.LineComp:
			c.write("l", x, y)
		case vg.ArcComp:
			const sides = 24
			for i := range sides + 1 {
				sin, cos := math.Sincos(part.Start + part.Angle*float64(i)/sides)
				c.write("l", x+part.Radius.Points()*cos, y+part.Radius.Points()*sin)
			}
		case vg.CloseComp:
			c.write("h")
		}
	}
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.err = cmp.Or(c.err, checkFont("PDF", face, text))
	if c.err == nil {
		c.doc.SetFontSize(face.Font.Size.Points())
		c.doc.Text(at.X.Points(), (c.height - at.Y).Points(), text)
	}
}

// DrawImage draws a bitmap of cells, whose first colour is transparent.
func (c *pdfCanvas) DrawImage(r vg.Rectangle, picture image.Image) {
	// fpdf writes images of equal width in a random order. Empty columns on the right make each image wider than the last.
	bitmap := picture.(*image.Paletted)
	width, height := bitmap.Rect.Dx(), bitmap.Rect.Dy()
	c.imageWidth = max(width, c.imageWidth+1)
	wider := image.NewPaletted(image.Rect(0, 0, c.imageWidth, height), bitmap.Palette)
	for y := range height {
		copy(wider.Pix[y*wider.Stride:], bitmap.Pix[y*bitmap.Stride:][:width])
	}
	var file bytes.Buffer
	c.err = cmp.Or(c.err, png.Encode(&file, wider))
	name, options := fmt.Sprint(c.imageWidth), fpdf.ImageOptions{ImageType: "png"}
	c.doc.RegisterImageOptionsReader(name, options, &file)
	c.doc.ImageOptions(name, r.Min.X.Points(), (c.height - r.Max.Y).Points(),
		r.Size().X.Points()*float64(c.imageWidth)/float64(width), r.Size().Y.Points(), false, options, 0, "")
}
