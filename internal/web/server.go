// Package web shows a nimpass file in a browser. Package ask computes the answers. This package lays them out as pages,
// links the pages to each other, draws the board, and chooses the file's turns when the user plays against the file.
// The pages need no JavaScript, and load nothing from the network.
package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/schema"
)

// A request is one visit to a page. Each request opens the file separately, so it cannot see another request's
// temporary tables, and cancelling it does not stop another request's query.
type request struct {
	*http.Request
	ctx    context.Context
	file   *ask.File
	out    http.ResponseWriter
	static bool // the page is a report: a single HTML file that works without the server

	// The method open fills in the remaining fields.
	about   schema.Description
	added   []schema.Object // the file's additions
	backend ask.Backend
	params  url.Values
	subject subject
	// subjectErr is the error in the game or the rule that the address names, if any. The subject then has the file's
	// default in place of the invalid part.
	subjectErr error
}

// open opens the file, reads its description, and parses the parameters and the subject from the address.
func (r *request) open() error {
	open, err := r.file.Open(r.ctx)
	if err != nil {
		return hint.Blame(cmp.Or(hint.FaultOf(err), hint.Absent), err)
	}
	r.about, r.added, r.backend = open.About, open.Additions, r.file.As(open.About)
	r.params, err = readParams(r.URL.RawQuery)
	r.subject, r.subjectErr = r.readSubject()
	return err
}

// pages maps each URL pattern to its handler. A handler that returns an error must not have sent anything, because the
// server then sends an error page.
var pages = map[string]func(request) error{
	"/{$}": home, "/position": findPosition, "/position/{heaps}": position,
	"/query": listQueries, "/query/{name}": query, "/sql": ownSQL, "/picture/{kind}": picture,
	"/game/{game}": gamePage, "/sheet/{fixed}": sheetPage, "/": notFound,
}

// Handler returns a handler that serves the file at path, and asks for no key. It is meant for a listener on a loopback
// address, and refuses requests that name any other host.
func Handler(path string, limits Limits) http.Handler {
	s := &server{path, limits, make(chan struct{}, limits.Requests), make(chan struct{}, limits.Requests)}
	mux := http.NewServeMux()
	for pattern, page := range pages {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, page) })
	}
	return guard(mux)
}

// guard sets the security headers, and refuses requests that the user of this computer did not make: those that name
// another host, and those that another site's page makes in the background. Following a link from another site is
// allowed.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; "+
			"form-action 'self'; frame-ancestors 'none'; base-uri 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		// Checking the host prevents DNS rebinding, in which another site points its own name at this address so that
		// the browser treats its pages and ours as one origin.
		host := (&url.URL{Host: strings.ToLower(r.Host)}).Hostname()
		switch mode := r.Header.Get("Sec-Fetch-Mode"); {
		case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host):
			http.Error(w, "nimpass answers only at 127.0.0.1 and localhost.", http.StatusForbidden)
		case crossSite(r) && (mode != "" && mode != "navigate" ||
			!slices.Contains([]string{"", "document"}, r.Header.Get("Sec-Fetch-Dest"))):
			http.Error(w, "nimpass does not answer other sites.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// crossSite reports whether the request came from a page of another site. An address that the user typed or pasted does
// not come from any page, so it is not cross-site.
func crossSite(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" && site != "same-origin" && site != "none" {
		return true
	}
	return slices.ContainsFunc([]string{r.Header.Get("Origin"), r.Header.Get("Referer")}, func(from string) bool {
		source, err := url.Parse(from)
		return from != "" && (err != nil || !strings.EqualFold(source.Host, r.Host))
	})
}

// errCrossSite is shown when a link from another site asks for a query or for SQL. The page fills in the form, but runs
// nothing until the user submits it.
var errCrossSite = hint.Blame(hint.Untrusted,
	errors.New("this link came from another site, so nothing was run: check the form, and submit it to run it"))
