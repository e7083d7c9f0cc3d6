package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"nimpass/internal/access"
)

// A gate keeps the other users of this computer away from a file that they could not read themselves. Any user can
// connect to a port, so a request for such a file must bring a key that only the server's user has seen.
type gate struct {
	path      string
	isPrivate bool   // the file was not readable by everyone when the server started
	cookie    string // the name of the cookie; it has the port in it, because a browser shares cookies between ports
	key       string
	// singleUse is a second key, for a command line, which other users can read in the list of processes.
	singleUse string
	isUsed    atomic.Bool
}

func newGate(path, port string) *gate {
	return &gate{
		path: path, isPrivate: !access.IsPublic(path),
		cookie: "nimpass-key-" + port, key: rand.Text(), singleUse: rand.Text(),
	}
}

// query returns what the address of the first page needs after its path, to get in with the given key.
func (g *gate) query(key string) string {
	if !g.isPrivate {
		return ""
	}
	return "?key=" + key
}

// protect passes on the requests that may see the file, without their parameter key.
func (g *gate) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !g.isPrivate {
			if access.IsPublic(g.path) {
				next.ServeHTTP(w, r)
			} else {
				refuseEntry(w, "The file is gone, or not every user of this computer may read it any longer.",
					"Stop nimpass serve and start it again. It then prints an address with a key.")
			}
			return
		}
		r = r.Clone(r.Context())
		given := takeKey(r)
		isGiven := same(given, g.key) || same(given, g.singleUse) && !g.isUsed.Swap(true)
		hasCookie := slices.ContainsFunc(r.CookiesNamed(g.cookie), func(c *http.Cookie) bool {
			return same(c.Value, g.key)
		})
		if !isGiven && !hasCookie && !same(r.Header.Get("Authorization"), "Bearer "+g.key) {
			refuseEntry(w, "Not every user of this computer may read the file, so this page needs a key.",
				"Open the address that nimpass serve printed in its terminal, which ends in ?key=… "+
					"The key is new each time that the server starts.")
			return
		}
		if isGiven {
			http.SetCookie(w, &http.Cookie{
				Name: g.cookie, Value: g.key, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
			})
		}
		// A browser is sent on to the address without the key, so that an address which the user copies has none. A
		// script is answered at once, because it may keep no cookies.
		if given != "" && strings.Contains(r.Header.Get("Accept"), "text/html") {
			http.Redirect(w, r, "/"+strings.TrimLeft(r.URL.RequestURI(), "/"), http.StatusSeeOther)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// takeKey removes the parameter key from the request's address, and returns its value.
func takeKey(r *http.Request) (key string) {
	var others []string
	for param := range strings.SplitSeq(r.URL.RawQuery, "&") {
		if value, isKey := strings.CutPrefix(param, "key="); isKey {
			key = value
		} else {
			others = append(others, param)
		}
	}
	r.URL.RawQuery = strings.Join(others, "&")
	return key
}

// same compares two keys in a time that does not show where they differ.
func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// refuseEntry sends a page that has the given paragraphs, and nothing about the file.
func refuseEntry(w http.ResponseWriter, paragraphs ...string) {
	sendPage(w, "refused.html", &frame{
		Title: "No key", File: "nimpass", Static: true, Refusal: &note{Texts: paragraphs}, status: http.StatusForbidden,
	})
}
