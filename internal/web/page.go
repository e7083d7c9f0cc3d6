package web

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"

	"nimpass/engine"
	"nimpass/internal/hint"
)

//go:embed templates
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"comma": humanize.Comma, "count": func(n int) string { return humanize.Comma(int64(n)) },
		"clip": hint.Clip, "prose": prose, "splitAtLegal": splitAtLegal,
		"style": func() (template.CSS, error) {
			text, err := files.ReadFile("templates/style.css")
			return template.CSS(text), err
		},
	}).ParseFS(files, "templates/*.html"))
})

// shortState matches a state that fits on one line of a phone.
var shortState = regexp.MustCompile(`\(\d{1,5}(?:, \d{1,5}){1,4}\)`)

// prose escapes a text for a page, and keeps each state in it from breaking across two lines.
func prose(text string) template.HTML {
	return template.HTML(shortState.ReplaceAllString(template.HTMLEscapeString(text), `<span class="state">$0</span>`))
}

var definitionOfLegal = regexp.MustCompile(`(?m)^(?:def +)?legal\b`)

// splitAtLegal splits a script's source at the start of its function legal, so that the page can put an anchor there.
// The second part is empty if the script has no such function.
func splitAtLegal(source string) [2]string {
	at := definitionOfLegal.FindStringIndex(source)
	if at == nil {
		return [2]string{source, ""}
	}
	return [2]string{source[:at[0]], source[at[0]:]}
}

// A frame holds the template data that every page has.
type frame struct {
	Title   string
	File    string
	Subject subject
	Chosen  string // the rule under which the navigation links open, if it differs from this page's rule
	Nav     []link // the navigation links, starting with the home page
	Game    link   // the subject's game, linked to the game's page if there is one
	Static  bool   // the page is a report, so it has no links and no forms
	Refusal *note  // why the page has no answer; nil if nothing went wrong
	status  int    // the HTTP status
}

// A link is a text with an address. If Href is empty, it is shown as plain text.
type link struct{ Text, Href string }

func (r request) frame(title string) frame {
	s, name := r.subject.under(r.subject.chosen), filepath.Base(r.file.Path)
	f := frame{Title: title, File: name, Subject: r.subject, Static: r.static, status: http.StatusOK}
	// The navigation links keep the subject's game and chosen rule, if the file has them. The backend is nil if the
	// file could not be opened.
	if r.backend != nil {
		s.namesGame = r.backend.HasChoiceOfGame() && slices.Contains(r.backend.Games(r.ctx), s.Game)
		if !slices.Contains(r.backend.Rules(), s.Rule.Name) {
			s.Rule, _ = engine.ParseRule(r.file.DefaultRule(r.ctx))
		}
		f.Game = link{gameName(s.Game), r.gameLink(s, s.Game)}
	}
	if s.Rule != r.subject.Rule {
		f.Chosen = s.Rule.Name
	}
	f.Nav = []link{{name, s.link("/")}, {"Questions", s.link("/query")}, {"SQL", s.link("/sql")}}
	return f
}

// refuse shows err on the page, with what to try next, and sets the page's HTTP status. It does nothing if err is nil.
func (r request) refuse(f *frame, err error) {
	if err == nil {
		return
	}
	if r.ctx.Err() != nil {
		err = context.Cause(r.ctx)
	}
	why := r.note(r.file.Explain(err))
	if errors.Is(err, errCrossSite) { // Unlike the form, this link keeps the page number and the format.
		why.Links = append(why.Links, link{"Run it exactly as the link asks", r.URL.RequestURI()})
	}
	statuses := map[hint.Fault]int{
		hint.Absent: http.StatusNotFound, hint.Untrusted: http.StatusForbidden, hint.Busy: http.StatusServiceUnavailable,
	}
	f.Refusal, f.status = &why, cmp.Or(statuses[hint.FaultOf(err)], http.StatusBadRequest)
}

// A page is the data of one template.
type page interface{ common() *frame }

func (f *frame) common() *frame { return f }

func render(name string, v page) ([]byte, error) {
	var text bytes.Buffer
	err := templates().ExecuteTemplate(&text, name, v)
	return text.Bytes(), err
}

// send sends a page, unless another program has kept one of the page's statements from reading the file.
func (r request) send(name string, v page) {
	if err := r.file.Disturbance(); err != nil && v.common().Refusal == nil {
		r.fail(err)
		return
	}
	sendPage(r.out, name, v)
}

func sendPage(w http.ResponseWriter, name string, v page) {
	text, err := render(name, v)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(v.common().status)
	_, _ = w.Write(text) // An error means that the client has disconnected.
}

func (r request) fail(err error) {
	f := r.frame("No answer")
	r.refuse(&f, err)
	r.send("refused.html", &f)
}

func notFound(request) error {
	return hint.Blame(hint.Absent, errors.New("there is no page at this address"))
}
