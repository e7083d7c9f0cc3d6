package web

import (
	"encoding/base64"
	"html/template"

	"nimpass/internal/hint"
	"nimpass/internal/plot"
)

// draw gives a picture no title, since a page has its own headings.
func (r request) draw(name string, s subject, fixed string) ([]byte, error) {
	kind, err := plot.Find(name)
	if err != nil {
		return nil, hint.Blame(hint.Absent, err)
	}
	asked := plot.Request{Rule: s.Rule.Name, Game: s.Game, Fixed: fixed, Title: new(string)}
	figure, err := r.file.Figure(r.ctx, kind, asked, nil)
	if err != nil {
		return nil, err
	}
	return figure.Draw(r.ctx, "svg")
}

// pictureAt returns the address of a picture. In a page that stands alone, that is the picture itself.
func (r request) pictureAt(name string, s subject, fixed string) (template.URL, error) {
	if !r.static {
		return template.URL(s.link("/picture/"+name, "fixed", fixed)), nil
	}
	svg, err := r.draw(name, s, fixed)
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)), err
}

func picture(r request) error {
	if err := r.only("fixed"); err != nil {
		return err
	}
	svg, err := r.draw(r.PathValue("kind"), r.subject, r.params.Get("fixed"))
	if err != nil {
		return err
	}
	r.out.Header().Set("Content-Type", "image/svg+xml")
	_, _ = r.out.Write(svg) // The reader has left.
	return nil
}
