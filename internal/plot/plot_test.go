package plot

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg/draw"

	"nimpass/engine"
	kit "nimpass/internal/testkit"
	"nimpass/schema"
)

func figure(t *testing.T, f *schema.File, name string, request Request) *Figure {
	t.Helper()
	kind, err := Find(name)
	kit.Must(t, err)
	var figure *Figure
	if m, ok := f.About.(schema.Meta); ok {
		figure, err = kind.OfDataset(t.Context(), f, m, request)
	} else if _, ok := f.About.(schema.Sheets); ok {
		figure, err = OfSheets(t.Context(), f, request)
	} else {
		figure, err = OfAtlas(t.Context(), f, request)
	}
	kit.Must(t, err)
	return figure
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func drawn(t *testing.T, f *Figure, format string) []byte {
	t.Helper()
	file, _, err := f.Draw(t.Context(), format)
	kit.Must(t, err)
	return file
}

// eachCell visits every cell of a small panel of whole numbers, with its number or none.
func (p *panel) eachCell(visit func(x, y, n int)) {
	numbers := make(map[spot]int)
	for _, at := range p.content.(*cells).list {
		numbers[spot{at.x, at.y}] = 1 + int(at.z)
	}
	for x := p.x.low; x <= p.x.high; x++ {
		for y := p.y.low; y <= p.y.high; y++ {
			visit(int(x), int(y), numbers[spot{x, y}]-1)
		}
	}
}

func TestCellsAgreeWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(18, 19))
	for range kit.Rounds(150) {
		o := kit.RandomOracle(t, r)
		o.Problem.Rules = []string{"restrictive"}
		fixed := engine.Position{1, 2}[r.IntN(3):]
		request := Request{Fixed: fixed.String()}
		if r.IntN(2) == 0 {
			request.X, request.Y = &Range{r.IntN(2), 1 + r.IntN(9)}, &Range{0, r.IntN(9)}
		}
		d := kit.Open(t, kit.Build(t, o.Problem))
		check := func(name string, want func(rule string, x, y int) int) {
			if kind, _ := Find(name); !d.Limits().Holds(kind.smallestBoard(request)) || name == "groups" && o.NimSum(o.Positions[1]) == 0 {
				return
			}
			for _, g := range figure(t, d.File, name, request).panels {
				g.eachCell(func(x, y, got int) {
					if got != want(g.name, x, y) {
						t.Fatalf("%s: %s beside %s, panel %s, has %d at %d, %d", d.Command(), name, fixed, g.name, got, x, y)
					}
				})
			}
		}
		value := func(rule string, heaps ...int) int {
			if p := kit.Sum(engine.Position(heaps).String(), fixed.String()); slices.Contains(o.Positions, p) {
				return o.Mex(p, rule)
			}
			return none
		}
		marked := map[bool]int{true: 0, false: none}
		check("values", func(rule string, x, y int) int { return value(rule, x, y) })
		check("sheet", func(rule string, x, y int) int { return marked[value(rule, x, y) == 0] })
		check("sequence", func(rule string, x, y int) int { return marked[o.Mex(strconv.Itoa(x), rule) == y] })
		check("losses", func(rule string, x, y int) int {
			for z := range 15 {
				if value(rule, x, y, z) == 0 {
					return z
				}
			}
			return none
		})
		check("groups", func(rule string, x, y int) int {
			n := len(slices.DeleteFunc(slices.Clone(o.Positions), func(p string) bool { return o.NimSum(p) != x || o.Mex(p, rule) != y }))
			return map[bool]int{true: n, false: none}[n > 0]
		})
	}
}

func TestPicturesSayWhatTheyShowAndNoMore(t *testing.T) {
	small := kit.OpenFile(t, kit.Build(t, kit.Default(t)))
	large := kit.OpenFile(t, kit.Build(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 700, 0), 0)))
	atlas := kit.OpenFile(t, kit.Atlas(t, schema.DefaultAtlas("kayles", "nim", "octal:0.14")))
	sheets := kit.OpenFile(t, kit.Sheets(t, engine.Bounds{Heaps: 1, MaxHeap: 2}))
	const bitmap, fallback = `preserveAspectRatio="none" xlink:href="data:image/png;`, "'Liberation Sans',Arial,Helvetica,sans-serif"
	title, zoom := "a < b & <c>", &Range{0, 99}
	for _, c := range []struct {
		file       *schema.File
		kind       string
		request    Request
		has, lacks string // texts that the SVG must have and must not have, separated by |
	}{
		{small, "groups", Request{}, "permissive|no position|nim; at most 3 heaps", "<image"},
		{small, "groups", Request{Panel: "permissive", Look: Look{Title: &title}}, "permissive|a &lt; b &amp; &lt;c&gt;", "restrictive|Which|at most"},
		{small, "values", Request{}, "Grundy value", "outside the bounds|<image"},
		{small, "losses", Request{Look: Look{Title: new(string)}}, "plain (no pass)", "Losses"},
		{small, "sheet", Request{}, "beside 3|loss for|win", "share a cell"},
		{small, "sheet", Request{X: &Range{7, 7}, Y: &Range{7, 7}}, "win", "loss for"},
		{small, "sequence", Request{}, "plain (no pass)", "period"},
		{large, "losses", Request{}, bitmap, "share a cell"},
		{large, "sheet", Request{}, "beside 234", "<image|share a cell"},
		{large, "sheet", Request{X: zoom, Y: zoom}, "beside 234", "share a cell"},
		{atlas, "sequence", Request{}, "restrictive: period 12 from heap 71|the first period", "<image"},
		{atlas, "sequence", Request{X: &Range{500, 600}}, "period 12|512", "the first period"},
		{atlas, "sequence", Request{Game: "nim"}, "nim", "period"},
		{atlas, "sequence", Request{Game: "octal:0.14"}, "not known beyond heap 7|>7<|>1024<", "share a cell"},
		{atlas, "sequence", Request{Game: "octal:0.14", X: zoom}, ">not known<", ">7<"},
		{sheets, "sequence", Request{Fixed: "2", Y: &Range{-9, 0}}, ">-2<", ">2<"},
		{sheets, "sequence", Request{X: &Range{0, 1e6}}, "share a cell", "<nothing"},
		{sheets, "sequence", Request{Fixed: "2"}, "The sheet of 2|period 4 from heap 9|the first period|>-2<", "plain"},
		{sheets, "sequence", Request{X: &Range{1e12, 1e12 + 9}}, "period 2 from heap 1|1000000000008", "the first period"},
	} {
		f := figure(t, c.file, c.kind, c.request)
		svg := drawn(t, f, "svg")
		kit.Must(t, xml.Unmarshal(svg, new(struct{})))
		for _, text := range append(strings.Split(c.has+"|"+c.lacks, "|"), f.x, f.y, fallback) {
			if want := !slices.Contains(strings.Split(c.lacks, "|"), text); bytes.Contains(svg, []byte(text)) != want {
				t.Errorf("%s with %+v: %q should be there: %v", c.kind, c.request, text, want)
			}
		}
		picture := drawn(t, f, "png")
		if size := max(len(svg), len(picture), len(drawn(t, f, "pdf"))); size > 1<<20 {
			t.Errorf("%s takes %d bytes", c.kind, size)
		}
		_, err := png.Decode(bytes.NewReader(picture))
		kit.Must(t, err)
	}
}

// A PDF rendered by a real viewer (Poppler) must look like the PNG, whether the cells are vectors or a bitmap.
func TestPDFLooksLikeThePNG(t *testing.T) {
	kit.Long(t)
	render, read := kit.Tool(t, "pdftoppm"), kit.Tool(t, "pdftotext")
	size, err := ParseSize("1000 x 600 px")
	kit.Must(t, err)
	for _, largest := range []int{20, 200} {
		f := figure(t, kit.OpenFile(t, kit.Build(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, largest, 0), 0))), "losses", Request{Look: Look{Size: size, Title: new("Größe × β ≠ 2")}})
		run := func(program string, args ...string) []byte {
			command := exec.Command(program, args...)
			command.Stdin = bytes.NewReader(drawn(t, f, "pdf"))
			out, err := command.Output()
			kit.Must(t, err)
			return out
		}
		if text := string(run(read, "-", "-")); !strings.Contains(text, "Größe × β ≠ 2") || !strings.Contains(text, "first heap") {
			t.Errorf("the PDF has the text %q", text)
		}
		got, errGot := png.Decode(bytes.NewReader(run(render, "-png", "-r", "160", "-")))
		want, errWant := png.Decode(bytes.NewReader(drawn(t, f, "png")))
		kit.Must(t, errors.Join(errGot, errWant))
		if want.Bounds().Size() != image.Pt(1000, 600) {
			t.Errorf("the PNG is %v", want.Bounds())
		}
		differ := 0
		for i := range 1000 * 600 {
			a, b := color.GrayModel.Convert(got.At(i%1000, i/1000)).(color.Gray).Y, color.GrayModel.Convert(want.At(i%1000, i/1000)).(color.Gray).Y
			if max(a, b)-min(a, b) > 50 {
				differ++
			}
		}
		if differ > 1000*600/15 { // Some pixels always differ, at edges and in letters.
			t.Errorf("to %d, %d pixels differ", largest, differ)
		}
	}
}

func TestACharacterIsDrawnOrRefused(t *testing.T) {
	file := kit.OpenFile(t, kit.Build(t, kit.Default(t)))
	for title, refusedBy := range map[string]string{"Größe × 2": "", "ним ≠ β": "", "a ⊕ b": "png pdf", "∗4": "png pdf"} {
		for _, format := range Formats() {
			_, _, err := figure(t, file, "groups", Request{Look: Look{Title: &title}}).Draw(t.Context(), format)
			if strings.Contains(refusedBy, format) {
				kit.Fails(t, err, "lacks the character")
			} else {
				kit.Must(t, err)
			}
		}
	}
}

func TestAPDFRecordsNoTime(t *testing.T) {
	f := figure(t, kit.OpenFile(t, kit.Build(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 220, 0), 0))), "losses", Request{})
	first := drawn(t, f, "pdf")
	if bytes.Contains(first, []byte("Date (D:")) {
		t.Error("the PDF has a date")
	}
	for range 4 {
		if !bytes.Equal(drawn(t, f, "pdf"), first) {
			t.Fatal("two PDFs of one figure differ")
		}
	}
}

func TestAPNGHasItsSizeOnPaper(t *testing.T) {
	size, err := ParseSize("12x8cm")
	kit.Must(t, err)
	file := drawn(t, figure(t, kit.OpenFile(t, kit.Build(t, kit.Default(t))), "values", Request{Look: Look{Size: size}}), "png")
	picture, err := png.Decode(bytes.NewReader(file)) // Decode checks each chunk's length and checksum.
	kit.Must(t, err)
	_, resolution, found := bytes.Cut(file, []byte("pHYs"))
	if !found || resolution[8] != 1 {
		t.Fatal("there is no resolution in pixels per metre")
	}
	millimetres := func(pixels int, perMetre []byte) float64 {
		return math.Round(1000 * float64(pixels) / float64(binary.BigEndian.Uint32(perMetre)))
	}
	width, height := millimetres(picture.Bounds().Dx(), resolution), millimetres(picture.Bounds().Dy(), resolution[4:])
	if width != 120 || height != 80 {
		t.Errorf("the picture is %v by %v mm", width, height)
	}
}

func TestPaintingStopsWhenInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := paint(ctx, "png", page{size: Size{width: 99, height: 99}, zoom: 1, draw: func(draw.Canvas) {
		interrupt()
		<-t.Context().Done()
	}})
	kit.Fails(t, err, "canceled")
}

func TestColoursReadInGrey(t *testing.T) {
	grey := func(c color.Color) int { return int(color.GrayModel.Convert(c).(color.Gray).Y) }
	var greys []int
	for every := range slices.Chunk(shades(), 4) {
		greys = append(greys, grey(every[0]))
	}
	if !slices.IsSorted(greys) || slices.Max(greys) > 0xe0 {
		t.Errorf("the shades do not grow lighter and stay off white: %v", greys)
	}
	for i, a := range textColours {
		for _, b := range slices.Concat(textColours[:i], []color.Color{color.Black, color.White}) {
			if max(grey(a), grey(b))-min(grey(a), grey(b)) < 14 {
				t.Errorf("in grey, %v is %d and %v is %d", a, grey(a), b, grey(b))
			}
		}
	}
}
