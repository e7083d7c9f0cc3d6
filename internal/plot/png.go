package plot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"runtime"
	"slices"

	"git.sr.ht/~sbinet/gg"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"nimpass/internal/hint"
	"nimpass/internal/mark"
	"nimpass/internal/memory"
)

// A PNG in which each of 4,096 cells has a pixel of its own has some 30 million pixels. gonum/plot draws with four
// bytes for each pixel. So a large PNG is drawn in horizontal bands, and is kept with one byte for each pixel.
const (
	bandPixels = 4 << 20
	maxPixels  = 64 << 20 // With its cells and their bitmap, a PNG of this size takes about 200 MiB to draw.
)

// pixels returns the width and the height of a PNG at the usual resolution.
func (s Size) pixels() image.Point {
	return image.Pt(int(math.Round(s.width.Dots(pixelsPerInch))), int(math.Round(s.height.Dots(pixelsPerInch))))
}

// maxZoom returns the largest multiple of the usual resolution that a PNG of this size may have.
func (s Size) maxZoom() int {
	if s.inPixels {
		return 1
	}
	return max(1, int(math.Sqrt(maxPixels/float64(max(1, s.pixels().X*s.pixels().Y)))))
}

func paintPNG(ctx context.Context, p page) ([]byte, error) {
	size := p.size.pixels().Mul(p.zoom)
	band := image.NewRGBA(image.Rect(0, 0, size.X, min(size.Y, bandPixels/size.X)))
	var picture image.Image = band
	var encoder png.Encoder
	var err error
	if band.Rect.Dy() == size.Y {
		err = p.drawBand(band, 0)
	} else {
		picture, err = p.drawInBands(ctx, band, size)
		encoder.CompressionLevel = png.BestSpeed // Harder compression would take longer than all the drawing.
	}
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = encoder.Encode(&file, picture)
	return withResolution(file.Bytes(), p.zoom*pixelsPerInch), err
}

func (p page) drawInBands(ctx context.Context, band *image.RGBA, size image.Point) (image.Image, error) {
	pixels, err := memory.Make[uint8](ctx, size.X*size.Y)
	if err != nil {
		return nil, hint.With(fmt.Errorf("a PNG of that size: %w", err), hint.Advice("a smaller --size, or an SVG or a PDF"))
	}
	palette := slices.Clone(p.inks)
	for grey := 0; grey <= 255; grey += 5 { // for the edges of letters
		palette = append(palette, color.Gray{Y: uint8(grey)})
	}
	nearest := make(map[uint32]uint8)
	var last uint32 // Most pixels have the colour of the one before.
	var ink uint8
	for top := 0; top < size.Y; top += band.Rect.Dy() {
		if err := cmp.Or(ctx.Err(), p.drawBand(band, size.Y-top-band.Rect.Dy())); err != nil {
			return nil, err
		}
		runtime.GC() // Drawing leaves garbage, which would otherwise grow as large as the picture.
		rows := pixels[top*size.X : min(top+band.Rect.Dy(), size.Y)*size.X]
		for i := range rows {
			rgba := band.Pix[4*i : 4*i+4]
			if colour := binary.NativeEndian.Uint32(rgba); colour != last {
				if _, found := nearest[colour]; !found {
					nearest[colour] = uint8(palette.Index(color.RGBA{rgba[0], rgba[1], rgba[2], rgba[3]}))
				}
				last, ink = colour, nearest[colour]
			}
			rows[i] = ink
		}
	}
	return &image.Paletted{Pix: pixels, Stride: size.X, Rect: image.Rectangle{Max: size}, Palette: palette}, nil
}

// drawBand draws the part of the page that starts the given number of pixels above the page's lower edge.
func (p page) drawBand(band *image.RGBA, above int) error {
	pen := gg.NewContextForRGBA(band)
	pen.SetLineCapButt()
	pen.InvertY()
	pen.Translate(0, -float64(above))
	c := &pngCanvas{band: band, above: above}
	c.Canvas = vgimg.NewWith(vgimg.UseImageWithContext(band, pen), vgimg.UseDPI(p.zoom*pixelsPerInch))
	p.draw(draw.NewCanvas(c, p.size.width, p.size.height))
	return c.err
}

// A pngCanvas draws on one band of a PNG. It records an error for the first character that its font lacks.
type pngCanvas struct {
	*vgimg.Canvas
	band  *image.RGBA
	above int
	err   error
}

func (c *pngCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.err = cmp.Or(c.err, checkFont("PNG", face, text))
	c.Canvas.FillString(face, at, text)
}

// DrawImage copies a bitmap of cells, whose first colour is transparent. gonum/plot would blur it.
func (c *pngCanvas) DrawImage(r vg.Rectangle, picture image.Image) {
	bitmap := picture.(*image.Paletted)
	dots := func(l vg.Length) int { return int(math.Round(l.Dots(c.DPI()))) }
	bottom := c.band.Rect.Dy() + c.above
	target := image.Rect(dots(r.Min.X), bottom-dots(r.Max.Y), dots(r.Max.X), bottom-dots(r.Min.Y))
	inks := make([][4]uint8, len(bitmap.Palette))
	for i, colour := range bitmap.Palette {
		rgba := color.RGBAModel.Convert(colour).(color.RGBA)
		inks[i] = [4]uint8{rgba.R, rgba.G, rgba.B, rgba.A}
	}
	visible := target.Intersect(c.band.Rect)
	columns := make([]int, visible.Dx()) // The bitmap is enlarged if another panel needs a higher resolution.
	for i := range columns {
		columns[i] = (visible.Min.X + i - target.Min.X) * bitmap.Rect.Dx() / target.Dx()
	}
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		from := bitmap.Pix[(y-target.Min.Y)*bitmap.Rect.Dy()/target.Dy()*bitmap.Stride:]
		to := c.band.Pix[c.band.PixOffset(visible.Min.X, y):]
		for i, column := range columns {
			if ink := from[column]; ink != 0 {
				*(*[4]uint8)(to[4*i:]) = inks[ink]
			}
		}
	}
}

// pngHeaderBytes is the length of the signature and the chunk IHDR, with which every PNG starts.
const pngHeaderBytes = 33

// withResolution adds a pHYs chunk to a PNG. That chunk gives the pixels per metre, without which the picture has no
// size on paper. Go's encoder cannot write the chunk.
func withResolution(png []byte, perInch int) []byte {
	const inMetres = 1
	perMetre := binary.BigEndian.AppendUint32(nil, uint32(math.Round(float64(perInch)/0.0254)))
	return slices.Insert(png, pngHeaderBytes, mark.PNGChunk("pHYs", slices.Concat(perMetre, perMetre, []byte{inMetres}))...)
}
