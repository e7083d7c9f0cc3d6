package web_test

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"nimpass/internal/ask"
	kit "nimpass/internal/testkit"
	"nimpass/internal/web"
	"nimpass/schema"
)

type site struct {
	t *testing.T
	*httptest.Server
}

func newSite(t *testing.T, path string, limits web.Limits) site {
	server := httptest.NewServer(web.Handler(path, limits))
	t.Cleanup(server.Close)
	return site{t, server}
}

func defaultSite(t *testing.T) site {
	return newSite(t, kit.Build(t, kit.Default(t)), web.DefaultLimits())
}

// wholeState matches the markup that keeps a state on one line, which the tests of a page's text leave out.
var wholeState = regexp.MustCompile(`<span class="state">([^<]*)</span>`)

// try sends a GET request for path. The headers are alternating names and values.
func (s site) try(ctx context.Context, path string, headers ...string) (status int, body string, err error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+path, nil)
	if err != nil {
		return 0, "", err
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := s.Client().Do(r)
	if err != nil {
		return 0, "", err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, wholeState.ReplaceAllString(string(text), "$1"), err
}

func (s site) expect(path string, status int, text string, headers ...string) string {
	s.t.Helper()
	got, body, err := s.try(s.t.Context(), path, headers...)
	if err != nil || got != status || !strings.Contains(html.UnescapeString(body), text) {
		_, main, _ := strings.Cut(body, "<main")
		s.t.Errorf("%.200s %q: got %d, %v, want %d with %q\n%.1500s", path, headers, got, err, status, text, main)
	}
	return body
}

// expectRefusedDownload checks that a download fails with an error page that names the cause, and sends no part of the
// file.
func (s site) expectRefusedDownload(path, cause string) {
	s.t.Helper()
	if body := s.expect(path, http.StatusBadRequest, cause); !strings.HasPrefix(body, "<!doctype html>") {
		s.t.Errorf("%s sent %.100s", path, body)
	}
}

func sql(text string) string { return "/sql?q=" + url.QueryEscape(text) }

const forEver = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) `

func TestOnlyThisComputersUserIsServed(t *testing.T) {
	s, answer := defaultSite(t), sql("SELECT 6 * 7000")
	for _, host := range []string{"example.com", "localhost.example.com:80", "127.0.0.1.example.com"} {
		s.expect("/", http.StatusForbidden, "only at 127.0.0.1", "Host", host)
	}
	for _, header := range [][]string{{"Host", "localhost:1"}, {"Sec-Fetch-Site", "none"}, {"Sec-Fetch-Site", "same-origin"}, {"Referer", s.URL + "/"}} {
		s.expect(answer, http.StatusOK, "42000", header...)
	}
	for _, header := range [][]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://example.com"}, {"Origin", "null"}, {"Referer", "http://127.0.0.1:1/"},
	} {
		for _, path := range []string{answer, answer + "&format=csv", "/query/heaps?value=10"} {
			if body := s.expect(path, http.StatusForbidden, "nothing was run", header...); strings.Contains(body, "42000") || strings.Contains(body, "2&#43;5&#43;6") {
				t.Errorf("%s ran for %q", path, header)
			}
		}
	}
	s.expect("/position/3", http.StatusOK, "The position 3", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "navigate")
	s.expect("/position/3", http.StatusForbidden, "other sites", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "no-cors")
}

func TestSQLOnlyReads(t *testing.T) {
	path := kit.Build(t, kit.Default(t))
	s := newSite(t, path, web.DefaultLimits())
	for text, cause := range map[string]string{
		"DELETE FROM positions": "read-only", "VACUUM INTO '" + path + "2'": "read-only", "ATTACH '" + path + "' AS again": "ATTACH is not allowed",
		"SELECT 1; SELECT 2": "one SQL statement", ".tables": "one SQL statement", "SELECT randomblob(1e8)": "limit of 1 MiB",
		"SELECT '" + strings.Repeat("x", 20000) + "'": "limit of 16 KiB", "CREATE TEMP TABLE positions (x)": "Try WITH",
		"SELECT nimsum FROM positions": "did you mean nim_sum",
	} {
		s.expect(sql(text), http.StatusBadRequest, cause)
	}
	s.expect(sql("SELECT :n * 7")+"&:n=6000", http.StatusOK, "42000")
	s.expect(sql("SELECT :n * 7"), http.StatusOK, "Give a value for :n")
	s.expect(sql("SELECT count(*) * 1000 FROM positions"), http.StatusOK, "120000")
	kit.Equal(t, "files", kit.Files(t, filepath.Dir(path)), []string{"nimpass.db"})
}

func TestLimitsOfTimeAndMemory(t *testing.T) {
	kit.Long(t)
	path, limits := kit.Build(t, kit.Default(t)), web.DefaultLimits()
	limits.Memory = 50 << 20
	newSite(t, path, limits).expect(sql(forEver+"SELECT mex(i) FROM n"), http.StatusBadRequest, "more than the 50 MiB of memory")
	limits.SQLTime = 300 * time.Millisecond
	s := newSite(t, path, limits)
	s.expect(sql(forEver+"SELECT count(*) FROM n"), http.StatusBadRequest, "time limit of 300ms")
	s.expectRefusedDownload(sql(forEver+"SELECT i FROM n")+"&format=csv", "time limit of 300ms")
}

// After row 300 the statement searches for ever, so the page comes only if the counting interrupts it.
func TestCountingRowsStopsWithinTheSearchForARow(t *testing.T) {
	limits := web.DefaultLimits()
	limits.SQLTime = time.Hour
	s := newSite(t, kit.Build(t, kit.Default(t)), limits)
	s.shows(sql(forEver+"SELECT i, (SELECT period(1, 1)), '1+2' FROM n WHERE i BETWEEN 1 AND 300"),
		"Rows 1 to 200 of at least ", "They do not prove that the pattern goes on")
}

func TestSlowSQLDelaysNothingAndStopsWhenItsPageIsLeft(t *testing.T) {
	limits := web.DefaultLimits()
	limits.Requests, limits.SQLTime = 2, time.Hour
	s := newSite(t, kit.Build(t, kit.Default(t)), limits)
	until := func(want int) {
		for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
			if status, _, _ := s.try(t.Context(), sql("SELECT 1")); status == want {
				return
			}
		}
		t.Fatalf("no request got %d", want)
	}
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	for range limits.Requests {
		go func() {
			for ctx.Err() == nil { // Retry, because a probe sent by the function until may have taken the slot.
				_, _, _ = s.try(ctx, sql(forEver+"SELECT count(*) FROM n"))
			}
		}()
	}
	until(http.StatusServiceUnavailable)
	s.expect("/query/heaps?value=10", http.StatusOK, "2+5+6")
	leave()
	until(http.StatusOK)
}

func TestTwentyRequestsAtOnce(t *testing.T) {
	s := defaultSite(t)
	var group sync.WaitGroup
	for i := range 20 {
		group.Go(func() {
			s.expect(sql(fmt.Sprintf("SELECT count(*) * 1000 + %d FROM moves", i)), http.StatusOK, fmt.Sprint(1008000+i))
			s.expect(fmt.Sprint("/position/", i%7+1), http.StatusOK, fmt.Sprintf("<strong>%d</strong>", []int{2, 1, 4, 3, 6, 5, 8}[i%7]))
			s.expect("/", http.StatusOK, "1+1+1")
		})
	}
	group.Wait()
}

func TestTextStaysText(t *testing.T) {
	const markup = `</textarea><b x="y">`
	path := kit.Build(t, kit.Default(t))
	kit.Edit(t, path, `CREATE TABLE [`+markup+`] (heaps); INSERT INTO [`+markup+`] VALUES ('`+markup+`')`)
	s, typed := newSite(t, path, web.DefaultLimits()), url.QueryEscape(markup)
	for _, page := range []string{
		sql("SELECT heaps, heaps AS [" + markup + "], '1+2' AS to_heaps, heaps AS to_rule FROM [" + markup + "]"), "/position?heaps=" + typed, "/position/1?game=" + typed,
		"/query/heaps?rule=" + typed + "&value=" + typed, "/query/" + url.PathEscape(markup), "/position/1?play=you&from=" + typed,
	} {
		if _, body, err := s.try(t.Context(), page); err != nil || strings.Contains(body, "<b x") {
			t.Errorf("%s has markup, or fails: %v", page, err)
		}
	}
}

func TestLongResultsArePaged(t *testing.T) {
	s := defaultSite(t)
	moves := sql("SELECT * FROM moves")
	s.expect(moves, http.StatusOK, "Rows 1 to 200 of 1,008.")
	s.expect(moves+"&page=6", http.StatusOK, "Rows 1,001 to 1,008 of 1,008.")
	s.expect(moves+"&page=7", http.StatusBadRequest, "no page 7")
	if rows := strings.Count(s.expect(moves+"&page=2&format=jsonl", http.StatusOK, "from_id"), "\n"); rows != 1008 {
		t.Errorf("the download has %d rows", rows)
	}
	s.expect("/query/heaps?value=4&contains=3&contains=5&format=csv", http.StatusOK, "nim_sum\n3+3+5,3,11,5\n")
	s.expect("/query/heaps?value=4&contain=3", http.StatusBadRequest, "no such parameter")
	s.expect("/query/heaps?value=4&format=xml", http.StatusBadRequest, "unknown format")
	s.expect("/query/heap", http.StatusNotFound, "did you mean heaps")
}

func TestReportStandsAlone(t *testing.T) {
	onEachKindOfFile(t, func(t *testing.T, _, path string) {
		file, about := &ask.File{Path: path}, kit.OpenFile(t, path).About
		page, err := web.Report(t.Context(), file)
		kit.Must(t, err)
		kit.Must(t, file.Close())
		for _, match := range address.FindAllSubmatch(page, -1) {
			if !strings.HasPrefix(string(match[1]), "data:") {
				t.Errorf("%s links to %s", about.Summary(), match[1])
			}
		}
		if text := html.UnescapeString(string(page)); !strings.Contains(text, about.Command()) || !strings.Contains(text, about.StoredDigest()) ||
			!strings.Contains(text, "<td") || strings.Contains(text, "<form") {
			t.Errorf("the report of %s is wrong:\n%s", about.Summary(), text)
		}
	})
}

func TestTheSQLBoxGivesTheRowsOfTheForm(t *testing.T) {
	edit := regexp.MustCompile(`href="([^"]*)">Change it`)
	dataset, atlas := kit.Build(t, kit.Problem(t, "kayles", "no_repeat_2", 0, 0, 8)), kit.Atlas(t, schema.DefaultAtlas("nim", "kayles"))
	for page, path := range map[string]string{
		"/query/groups?": dataset, "/query/options?heaps=(2,1)": dataset, "/query/value?heaps=1,2&game=0.77": atlas, "/query/value?heaps=3&rule=plain": atlas,
	} {
		s := newSite(t, path, web.DefaultLimits())
		link := html.UnescapeString(edit.FindStringSubmatch(s.expect(page, http.StatusOK, "<td"))[1])
		s.expect(link+"&format=csv", http.StatusOK, s.expect(page+"&format=csv", http.StatusOK, ""))
	}
}

func TestAPositionNeedsOnlyTheRuleInForce(t *testing.T) {
	spec := schema.DefaultAtlas("half")
	spec.Rules = []string{"restrictive", "nonempty"}
	newSite(t, kit.Atlas(t, spec), web.DefaultLimits()).expect("/position/100?rule=nonempty", http.StatusOK, "That is the value")
}

func TestTheSQLPageDrawsItsRows(t *testing.T) {
	s := defaultSite(t)
	at := "/sql?q=" + url.QueryEscape("SELECT h1, nullif(h2, 3), '<b>' FROM positions WHERE counters > :n") + "&:n=4"
	s.expect(at, http.StatusOK, "Draw these rows as a picture")
	s.expect(at+"&view=picture", http.StatusOK, `<img src="data:image/svg+xml;base64,`)
	s.expect(at+"&view=picture", http.StatusOK, "leaves out 20 rows with a NULL")
	for format, start := range map[string]string{"png": "\x89PNG", "svg": "<?xml", "pdf": "%PDF"} {
		if file := s.expect(at+"&view=picture&format="+format, http.StatusOK, ""); !strings.HasPrefix(file, start) {
			t.Errorf("the %s starts with %.20q", format, file)
		}
	}
	s.expectRefusedDownload("/sql?format=png&q=SELECT+heaps,+1+FROM+positions", "an axis needs numbers")
	s.expect(at+"&view=picture", http.StatusForbidden, "nothing was run", "Sec-Fetch-Site", "cross-site")
}

func TestTheSQLPageDrawsLinesAndBars(t *testing.T) {
	s := newSite(t, kit.Build(t, kit.Default(t)), web.DefaultLimits())
	at := "/sql?view=picture&q=" + url.QueryEscape("SELECT counters + 1 AS n, count(*) FROM positions GROUP BY 1")
	title := "&title=" + url.QueryEscape(`<b>"β"</b>`)
	svg := s.expect(at+"&as=line&log=both&format=svg"+title, http.StatusOK, "")
	inOrder(t, svg, `<b>"β"</b>`, ">1<", ">10<", ">20<")
	page := s.expect(at+"&as=bars&log=y"+title, http.StatusOK, "drawn as bars")
	inOrder(t, page, `value="picture" hidden>`, "<option selected>bars", "<option selected>y")
	if strings.Contains(page+svg, "<b>") || !strings.Contains(linkIn(page, "pdf"), "as=bars") {
		t.Error("the title is not escaped, or the download is of another picture")
	}
	s.expect(at+"&as=pie", http.StatusBadRequest, "but not as")
	s.expect(at+"&log=z", http.StatusBadRequest, "must be x, y or both")

	partial := newSite(t, kit.Build(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 7, 0), 0)), web.DefaultLimits())
	none := "/sql?view=picture&q=" + url.QueryEscape("SELECT h1, period(h1, h2) FROM positions WHERE h1 > 9 GROUP BY 1")
	inOrder(t, partial.expect(none, http.StatusBadRequest, ""), "the statement gives no rows", "is partial", "describe only the rows")
}
