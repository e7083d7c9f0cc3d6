package web

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"html/template"
	"mime"
	"slices"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/plot"
	"nimpass/internal/sqltext"
	"nimpass/internal/words"
)

// An image is a picture on a page, in two layouts. The browser uses the narrow layout on a phone.
type image struct {
	Wide   template.URL
	Narrow template.Srcset
	Alt    string
}

// figure reads the data of the named kind of picture. The figure has no title, because a page has its own headings.
func (r request) figure(name string, s subject, fixed string) (*plot.Figure, error) {
	kind, err := plot.Find(name)
	if err != nil {
		return nil, hint.Blame(hint.Absent, err)
	}
	asked := plot.Request{Rule: s.Rule.Name, Game: s.Game, Fixed: fixed, Look: plot.Look{Title: new(string)}}
	return r.file.Figure(r.ctx, kind, asked, nil)
}

// imageOf returns an image that refers to the named kind of picture by its addresses under /picture. A report has no
// server to ask, so there the picture is drawn at once and embedded in the page.
func (r request) imageOf(name string, s subject, fixed, alt string) (*image, error) {
	if !r.static {
		address := func(layout string) string { return s.link("/picture/"+name, "fixed", fixed, "layout", layout) }
		return &image{template.URL(address("")), template.Srcset(address("narrow")), alt}, nil
	}
	figure, err := r.figure(name, s, fixed)
	if err != nil {
		return nil, err
	}
	return r.inlineImage(figure, alt)
}

// inlineImage draws the figure in both layouts, and returns an image that embeds them as data URLs.
func (r request) inlineImage(figure *plot.Figure, alt string) (*image, error) {
	wide, _, errWide := figure.Draw(r.ctx, "svg")
	narrow, _, errNarrow := figure.Narrow().Draw(r.ctx, "svg")
	if errNarrow != nil { // A phone has no room for some pictures, such as one of many bars, and must shrink the wide one.
		narrow = wide
	}
	return &image{template.URL(dataURL(wide)), template.Srcset(dataURL(narrow)), alt}, cmp.Or(errWide, r.ctx.Err())
}

// dataURL returns a data URL that contains the SVG.
func dataURL(svg []byte) string {
	return "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)
}

// An sqlPicture is the picture of the user's own statement.
type sqlPicture struct {
	Image     *image
	Notes     []note
	Downloads []link
	RowsAt    string // the address that shows the same result as a table
}

// pictureParams lists the parameters of an address that say how the rows of a statement are drawn.
var pictureParams = []string{"as", "log", "title"}

// pictureFields returns the form's fields for pictureParams.
func (r request) pictureFields() []field {
	return []field{
		{Name: "as", Label: "draw as", Value: r.params.Get("as"), Choices: plot.Forms()},
		{Name: "log", Label: "logarithmic axes", Value: r.params.Get("log"), Choices: logChoices, EmptyChoice: "none"},
		{Name: "title", Value: r.params.Get("title")},
	}
}

var logChoices = []string{"x", "y", "both"}

// rowsRequest reads pictureParams from the address.
func (r request) rowsRequest() (asked plot.RowsRequest, err error) {
	log, title := r.params.Get("log"), r.params.Get("title")
	if log != "" && !slices.Contains(logChoices, log) {
		return asked, fmt.Errorf("the parameter log must be %s, not %q", words.List(logChoices, "or"), log)
	}
	asked.LogX, asked.LogY = log == "x" || log == "both", log == "y" || log == "both"
	if strings.TrimSpace(title) != "" {
		asked.Title = &title
	}
	asked.As, err = plot.ParseForm(cmp.Or(r.params.Get("as"), string(plot.Points)))
	return asked, err
}

// pictureOfSQL draws the rows of a statement. The picture is embedded in its page, so that the statement runs only once
// and any error appears beside the form. If the request is for a download, pictureOfSQL sends the download instead, and
// returns nil. If it fails, it may still return the notes on the statement, which can explain why there are no rows.
func (r request) pictureOfSQL(statement sqltext.Statement, params sqltext.Params) (*sqlPicture, error) {
	format := r.params.Get("format")
	if format != "" && !slices.Contains(plot.Formats(), format) {
		return nil, fmt.Errorf("a picture can be downloaded as %s, but not as %q",
			words.List(plot.Formats(), "or"), format)
	}
	asked, err := r.rowsRequest()
	if err != nil {
		return nil, err
	}
	figure, notes, err := r.file.FigureOfSQL(r.ctx, statement, params, asked)
	p := &sqlPicture{}
	for _, n := range append(r.backend.Caveats(), notes...) {
		p.Notes = append(p.Notes, r.note(n))
	}
	if err != nil {
		return p, err
	}
	if format != "" {
		drawn, _, err := figure.Draw(r.ctx, format)
		if err == nil {
			r.attach("picture", "."+format, mime.TypeByExtension("."+format), bytes.NewReader(drawn), int64(len(drawn)))
		}
		return nil, err
	}
	image, err := r.inlineImage(figure, fmt.Sprintf("The rows of the statement, drawn as %s.", asked.As))
	if err != nil {
		return p, err
	}
	p.Image, p.RowsAt = image, r.addressWith("view", "rows")
	for _, format := range plot.Formats() {
		p.Downloads = append(p.Downloads, link{format, r.addressWith("format", format)})
	}
	return p, nil
}

func picture(r request) error {
	if err := r.checkParams("fixed", "layout"); err != nil {
		return err
	}
	figure, err := r.figure(r.PathValue("kind"), r.subject, r.params.Get("fixed"))
	if err != nil {
		return err
	}
	if r.params.Get("layout") == "narrow" {
		figure = figure.Narrow()
	}
	svg, _, err := figure.Draw(r.ctx, "svg")
	if err != nil {
		return err
	}
	r.out.Header().Set("Content-Type", "image/svg+xml")
	_, _ = r.out.Write(svg) // An error means that the client has disconnected.
	return nil
}
