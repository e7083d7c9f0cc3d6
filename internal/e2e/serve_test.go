//go:build unix

package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"nimpass/internal/access"
	kit "nimpass/internal/testkit"
)

// startServer runs a command line that starts the real server, and returns the address that the server prints.
func startServer(t testing.TB, dir, line string) (*process, *url.URL) {
	p := prepare(t, dir, "sh", "-c", "exec "+line+" --port 0")
	p.Stdout = nil
	out, err := p.StdoutPipe()
	kit.Must(t, err)
	kit.Must(t, p.Start())
	t.Cleanup(func() { p.wait() }) // the end of the test kills it
	printed, err := bufio.NewReader(out).ReadString('\n')
	kit.Must(t, err)
	address, err := url.Parse(strings.TrimSpace(printed))
	kit.Must(t, err)
	return p, address
}

// serve starts the real server, and returns an address to which the path of a page can be added.
func serve(t testing.TB, dir, flags string) string { return serveWith(t, dir, "nimpass", flags) }

// serveWith is serve with another copy of the program. A test's folder is private, so the server wants a key. The
// address is that of a proxy which adds the key to each request.
func serveWith(t testing.TB, dir, program, flags string) string {
	_, address := startServer(t, dir, program+" serve "+flags)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address.Host})
	proxy.Transport, proxy.ErrorLog = localClient.Transport, log.New(io.Discard, "", 0) // A browser may leave a page early.
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Authorization", "Bearer "+address.Query().Get("key"))
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return front.URL + "/"
}

// localClient uses no proxy.
var localClient = &http.Client{Transport: &http.Transport{}, Timeout: patience}

func fetch(t testing.TB, address string) string {
	response, err := localClient.Get(address)
	kit.Must(t, err)
	body, err := io.ReadAll(response.Body)
	kit.Must(t, err)
	kit.Must(t, response.Body.Close())
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", address, response.Status)
	}
	return string(body)
}

func TestServeSaysThatItsPortIsInUse(t *testing.T) {
	dir, _ := withOld(t)
	port := regexp.MustCompile(`^http://127\.0\.0\.1:(\d+)/$`).FindStringSubmatch(serve(t, dir, ""))[1]
	contains(t, sh(t, dir, "! nimpass serve --port "+port), "cannot listen on port "+port, "already in use", "try: nimpass serve --port 0")
}

// visit asks for a page with the given headers, as names and values in turn. It returns the status, the address that
// the client ended at, and the page.
func visit(t *testing.T, client *http.Client, address string, headers ...string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	kit.Must(t, err)
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	response, err := client.Do(request)
	kit.Must(t, err)
	body, err := io.ReadAll(response.Body)
	kit.Must(t, errors.Join(err, response.Body.Close()))
	return fmt.Sprintf("%s at <%s>\n%s", response.Status, response.Request.URL.RequestURI(), body)
}

func clientWithCookies(t *testing.T) *http.Client {
	jar, err := cookiejar.New(nil)
	kit.Must(t, err)
	return &http.Client{Transport: localClient.Transport, Jar: jar, Timeout: patience}
}

func TestAPrivateFileIsShownOnlyWithTheKey(t *testing.T) {
	dir := folderWith(t, "build")
	kit.Edit(t, filepath.Join(dir, "nimpass.db"), `CREATE TABLE diary AS SELECT 'secret' AS entry`)
	kit.Must(t, os.Chmod(filepath.Join(dir, "nimpass.db"), 0o600))
	_, address := startServer(t, dir, "nimpass serve")
	site, key := "http://"+address.Host, address.Query().Get("key")
	diary := site + "/sql?q=SELECT+*+FROM+diary&format=csv"

	for _, page := range []string{site, diary, diary + "&key=", diary + "&key=" + key[1:], site + "/picture/groups"} {
		refusal := visit(t, localClient, page, "Authorization", "Bearer ", "Cookie", "nimpass-key-"+address.Port()+"=")
		contains(t, refusal, "403 Forbidden", "the address that nimpass serve printed")
		lacks(t, refusal, "secret", "nimpass.db", key)
	}
	contains(t, visit(t, localClient, diary+"&key="+key), "200 OK", "secret")
	contains(t, visit(t, localClient, diary, "Authorization", "Bearer "+key), "200 OK", "secret")

	browser := clientWithCookies(t)
	first := visit(t, browser, address.String(), "Accept", "text/html")
	contains(t, first, "200 OK at </>")
	lacks(t, first, key)
	contains(t, visit(t, browser, diary), "200 OK", "secret")
}

func TestTheKeyThatOpensABrowserWorksOnce(t *testing.T) {
	dir := folderWith(t, "build")
	sh(t, dir, `chmod 600 nimpass.db; mkdir bin; printf '#!/bin/sh\necho "$1" > tmp; mv tmp opened\n' > bin/open; `+
		`chmod +x bin/open; cp bin/open bin/xdg-open`)
	_, address := startServer(t, dir, `env PATH="$PWD/bin:$PATH" nimpass serve --open`)
	eventually(t, func() string { return "the browser" }, func() bool {
		return slices.Contains(kit.Files(t, dir), "opened")
	})
	opened, browser := strings.TrimSpace(string(kit.Read(t, filepath.Join(dir, "opened")))), clientWithCookies(t)
	lacks(t, opened, address.Query().Get("key"))
	contains(t, visit(t, browser, opened, "Accept", "text/html"), "200 OK at </>")
	contains(t, visit(t, clientWithCookies(t), opened, "Accept", "text/html"), "403 Forbidden")
	contains(t, visit(t, browser, opened, "Accept", "text/html"), "200 OK at </>")
}

func TestAPublicFileNeedsNoKeyWhileItIsPublic(t *testing.T) {
	dir := folderWith(t, "build")
	sh(t, dir, "chmod a+rx . .. nimpass.db")
	if !access.IsPublic(filepath.Dir(dir)) {
		t.Skip("the temporary folder is private")
	}
	_, address := startServer(t, dir, "nimpass serve")
	contains(t, visit(t, localClient, address.String()), "200 OK at </>")
	sh(t, dir, "chmod o-r nimpass.db")
	contains(t, visit(t, localClient, address.String()), "403 Forbidden", "start it again")
}

func TestADownloadLeavesNoFileWhenTheServerIsStopped(t *testing.T) {
	const endless = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n`
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		dir, temp := folderWith(t, "build"), t.TempDir()
		server, address := startServer(t, dir, "env TMPDIR="+temp+" nimpass serve")
		address.Path, address.RawQuery = "/sql", address.RawQuery+"&format=csv&q="+url.QueryEscape(endless)
		// Creating the download's file changes the time of its folder.
		kit.Must(t, os.Chtimes(temp, time.Time{}, time.Unix(0, 0)))
		var download sync.WaitGroup
		download.Go(func() {
			if response, err := localClient.Get(address.String()); err == nil {
				_ = response.Body.Close()
			}
		})
		eventually(t, func() string { return "the download" }, func() bool {
			info, err := os.Stat(temp)
			return err == nil && info.ModTime().Unix() > 0 && kit.Files(t, temp) == nil
		})
		kit.Must(t, server.Process.Signal(signal))
		if status := server.wait(); signal == os.Interrupt && status != 0 {
			t.Errorf("exit %d:\n%s", status, &server.out)
		}
		download.Wait()
		kit.Equal(t, "the temporary folder", kit.Files(t, temp), nil)
	}
}
