//go:build unix

package e2e

import (
	"bytes"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

// fillsTheFile writes more than SQLite's cache holds, so that the file itself changes before the commit.
const fillsTheFile = `CREATE TABLE big AS SELECT value, printf('%.100c', 'x') AS text FROM generate_series(1, 100000)`

func expectUnchanged(t *testing.T, dir string) {
	t.Helper()
	contains(t, sh(t, dir, "nimpass verify"), "is right")
	kit.Equal(t, "files", kit.Files(t, dir), []string{"nimpass.db"})
	if !bytes.Equal(kit.Read(t, filepath.Join(dir, "nimpass.db")), made(t, "build")) {
		t.Error("the file has changed")
	}
}

func TestAWriteThatIsStoppedLeavesTheFileAsItWas(t *testing.T) {
	const endless = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n`
	for _, signal := range []os.Signal{os.Kill, os.Interrupt} {
		dir := folderWith(t, "build")
		p := prepare(t, dir, "nimpass", "sql", "--write", fillsTheFile+";"+endless)
		kit.Must(t, p.Start())
		eventually(t, func() string { return "the file to grow" }, func() bool {
			info, err := os.Stat(filepath.Join(dir, "nimpass.db"))
			return err == nil && info.Size() > 2*int64(len(made(t, "build")))
		})
		kit.Must(t, p.Process.Signal(signal))
		if p.wait(); signal == os.Interrupt {
			contains(t, p.out.String(), "nothing was saved")
		}
		expectUnchanged(t, dir)
	}
}

func TestAWriteThatFailsLeavesTheFileAsItWas(t *testing.T) {
	for line, cause := range map[string]string{
		`ulimit -f 2000; ! nimpass sql --write "` + fillsTheFile + `"`:                     "more free space",
		`! nimpass sql --write "` + fillsTheFile + `; SELECT nothing_here"`:                "no such column",
		`nimpass sql --write -f csv "` + fillsTheFile + `; SELECT * FROM big" | head -n 1`: "the output was closed",
	} {
		dir := folderWith(t, "build")
		contains(t, sh(t, dir, line), "nothing was saved", cause)
		expectUnchanged(t, dir)
	}
}

func TestWritersTakeTurns(t *testing.T) {
	dir := folderWith(t, "build")
	sh(t, dir, `nimpass sql --write 'CREATE TABLE notes (n)'`)
	lacks(t, sh(t, dir, `for n in 1 2 3; do nimpass sql --write "INSERT INTO notes VALUES ($n)" & done; wait`), "nimpass")
	contains(t, sh(t, dir, `nimpass sql 'SELECT sum(n) FROM notes'`), "6")
}

func TestThePromptSavesEachStatement(t *testing.T) {
	const prompt = "nimpass> "
	dir := folderWith(t, "build")
	term := onTerminal(t, dir, "nimpass", "sql", "--write")
	term.expect("Each statement is saved", prompt)
	term.press("CREATE TABLE notes (n); INSERT INTO notes VALUES (20); SELECT nothing_here;\r", "no such column", prompt)
	kit.Edit(t, filepath.Join(dir, "nimpass.db"), `INSERT INTO notes SELECT n + 2 FROM notes`)
	term.press("BEGIN;\r", "no transactions", prompt)
	term.press("SELECT sum(n) FROM notes;\r", "42", prompt)
	term.press(".query value 1+2\r", "restrictive", prompt)
	term.press(".quit\r")
	term.succeeds()
}

func TestTheFirstPageLinksEachAdditionToTheSQLPage(t *testing.T) {
	for _, command := range []string{"build", "atlas kayles", "sheets --max-heap 2"} {
		dir := folderWith(t, command)
		sh(t, dir, `nimpass sql --write "CREATE VIEW [<b>it's \"mine\"] AS SELECT 6 * 7; CREATE INDEX i ON dataset (value)"`)
		site := serve(t, dir, "")
		_, list, _ := strings.Cut(fetch(t, site), `<ul id="additions">`)
		links := regexp.MustCompile(`href="/([^"]*)"`).FindAllStringSubmatch(list, 2)
		lacks(t, list, "<b>")
		contains(t, fetch(t, site+html.UnescapeString(links[0][1])), ">42<")
		contains(t, fetch(t, site+html.UnescapeString(links[1][1])), "CREATE INDEX i")
		contains(t, sh(t, dir, "nimpass report -o r.html && cat r.html"), "<li>index i</li>")
	}
}
