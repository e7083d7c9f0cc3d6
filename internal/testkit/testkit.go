// Package testkit holds what the tests of several packages share.
package testkit

import (
	"context"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/schema"
)

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Fails fails the test unless err names the cause.
func Fails(t testing.TB, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error with %q", err, cause)
	}
}

// Equal fails the test at the first row that differs.
func Equal(t testing.TB, what string, got, want []string) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			t.Fatalf("%s, from row %d:\n got %q\nwant %q",
				what, i+1, got[i:min(i+3, len(got))], want[i:min(i+3, len(want))])
		}
	}
}

// CollectGarbage empties the heap of garbage. A memory budget counts from the size of the heap when the job begins, so
// a test of a small budget must not begin among the garbage of other tests.
func CollectGarbage() {
	runtime.GC()
	runtime.GC() // A sync.Pool lets go of its contents only in the second collection.
}

// slowTools are the programs whose tests take so long that only a thorough run makes them.
var slowTools = regexp.MustCompile(`^(chromium|datasette|pandas|fastparquet|tmux|sqlite3-.*)$`)

// Tool returns the path of a program that a test needs. It skips the test if the program is missing, or if the program
// is slow and the run is not thorough. A program that NIMPASS_REQUIRE names is never skipped: the test fails without
// it.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	Needs(t, name, err)
	return path
}

// Needs is like [Tool] for anything that is not a program, such as a Python module. The caller looks for the thing, and
// passes the error of that search.
func Needs(t testing.TB, name string, missing error) {
	t.Helper()
	required := slices.Contains(strings.Fields(os.Getenv("NIMPASS_REQUIRE")), name)
	switch {
	case missing != nil && required:
		t.Fatalf("%s is required: %v", name, missing)
	case missing != nil:
		t.Skipf("skipped: %s is not installed", name)
	case slowTools.MatchString(name) && !required:
		Long(t)
	}
}

// Problem spells a problem as the command line does.
func Problem(t testing.TB, game, rules string, heaps, maxHeap, maxCounters int) engine.Problem {
	t.Helper()
	g, err := engine.ParseGame(game)
	Must(t, err)
	return engine.Problem{Game: g, Rules: strings.Split(rules, ","),
		Bounds: engine.Bounds{Heaps: heaps, MaxHeap: maxHeap, MaxCounters: maxCounters}}
}

// Default is the problem of nimpass build with no flags.
func Default(t testing.TB) engine.Problem {
	return Problem(t, "nim", "restrictive,permissive", 3, 7, 0)
}

// Capped makes a problem partial.
func Capped(p engine.Problem, maxValue int) engine.Problem {
	p.Partial, p.MaxValue = true, maxValue
	return p
}

// Build builds a dataset in a new folder, and returns its path.
func Build(t testing.TB, p engine.Problem) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "nimpass.db")
	_, err := build.Build(t.Context(), path, p, build.Options{})
	Must(t, err)
	return path
}

// Atlas makes an atlas in a new folder, and returns its path.
func Atlas(t testing.TB, spec schema.AtlasSpec) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "nimpass.db")
	_, err := build.Atlas(t.Context(), path, spec, build.Options{})
	Must(t, err)
	return path
}

// Sheets makes a file of sheets in a new folder, and returns its path.
func Sheets(t testing.TB, bounds engine.Bounds) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "nimpass.db")
	_, err := build.Sheets(t.Context(), path, engine.SheetBudget{Bounds: bounds, Effort: 1}, build.Options{})
	Must(t, err)
	return path
}

// OpenFile opens a file of any format until the test ends.
func OpenFile(t testing.TB, path string) *schema.File {
	t.Helper()
	f, err := schema.OpenFile(t.Context(), path)
	Must(t, err)
	t.Cleanup(func() { Must(t, f.Close()) })
	return f
}

// Open opens a dataset until the test ends.
func Open(t testing.TB, path string) *schema.Dataset {
	t.Helper()
	d, err := schema.Open(t.Context(), path)
	Must(t, err)
	t.Cleanup(func() { Must(t, d.Close()) })
	return d
}

// Edit runs SQL on a file, as someone with sqlite3 might.
func Edit(t testing.TB, path, script string) {
	t.Helper()
	db, err := sqlx.Open("sqlite", path)
	Must(t, err)
	_, err = db.Exec(script)
	Must(t, err)
	Must(t, db.Close())
}

// Collect reads rows as sqlite3 prints them by default: 1|text|, NULL being blank.
func Collect(into *[]string) func(*sqlx.Rows) error {
	return func(rows *sqlx.Rows) error {
		columns, err := rows.Columns()
		cells, pointers := make([]sql.NullString, len(columns)), make([]any, len(columns))
		for i := range cells {
			pointers[i] = &cells[i]
		}
		for err == nil && rows.Next() {
			err = rows.Scan(pointers...)
			fields := make([]string, len(cells))
			for i, cell := range cells {
				fields[i] = cell.String
			}
			*into = append(*into, strings.Join(fields, "|"))
		}
		return err
	}
}

// A querier is a dataset or any other open file.
type querier interface {
	Query(ctx context.Context, query string, read func(*sqlx.Rows) error, args ...any) error
}

// Rows runs SQL and collects its rows.
func Rows(t testing.TB, d querier, query string) (rows []string) {
	t.Helper()
	if err := d.Query(t.Context(), query, Collect(&rows)); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return rows
}

// Read returns the bytes of a file.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return data
}

// Files lists the names in a folder.
func Files(t testing.TB, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	Must(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Thorough reports whether this is a run of make test-all, which takes the longer runs too.
func Thorough() bool { return os.Getenv("NIMPASS_THOROUGH") != "" }

// Rounds gives a seeded test all its rounds in a thorough run, and otherwise the first tenth of them.
func Rounds(all int) int {
	if Thorough() {
		return all
	}
	return (all + 9) / 10
}

// Long skips a test that takes seconds, unless the run is thorough.
func Long(t testing.TB) {
	t.Helper()
	if !Thorough() {
		t.Skip("skipped: it takes long, so only make test-all runs it")
	}
}

// Absolute returns a path that holds in any folder.
func Absolute(t testing.TB, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	Must(t, err)
	return path
}
