//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

func TestThePromptFollowsAFileThatChanges(t *testing.T) {
	const prompt, totals = "nimpass> ", "SELECT count(*) || '/' || sum(restrictive) AS totals FROM positions;\r"
	dir := folderWith(t, "build")
	path := filepath.Join(dir, "nimpass.db")
	term := onTerminal(t, dir, "nimpass", "sql")
	term.expect(prompt)
	term.press(totals, "120/497", prompt)
	term.press("CREATE TEMP TABLE mine AS SELECT 6 * 7;\r", "\n", prompt)

	kit.Edit(t, path, `VACUUM; CREATE INDEX i ON positions (counters); CREATE TABLE notes AS SELECT 'seen' AS note`)
	term.press(totals, "120/497", prompt)
	term.press(".query losses\r", "1+2", prompt)
	term.press("SELECT upper(note), * FROM notes, mine;\r", "SEEN", "42", prompt)

	kit.Must(t, os.WriteFile(path, made(t, "build --game kayles --max-counters 8"), 0o644))
	for _, line := range []string{totals, ".query losses\r", ".tables\r", ".schema\r"} {
		term.press(line, "nimpass.db has changed since it was opened, and now holds other results: kayles", prompt)
	}
	term.press(".quit\r")
	term.succeeds()
}

func TestACommandWaitsForAWriter(t *testing.T) {
	dir := folderWith(t, "build")
	writer := prepare(t, dir, kit.Tool(t, "sqlite3"), "nimpass.db")
	keys, err := writer.StdinPipe()
	kit.Must(t, err)
	kit.Must(t, writer.Start())
	send := func(text string) {
		_, err := keys.Write([]byte(text))
		kit.Must(t, err)
	}
	send("BEGIN EXCLUSIVE; CREATE TABLE notes AS SELECT 'saved' AS note;\n.shell touch locked\n")
	eventually(t, func() string { return "the lock" }, func() bool {
		return strings.Contains(strings.Join(kit.Files(t, dir), " "), "locked")
	})
	contains(t, sh(t, dir, "! nimpass verify"), "nimpass.db is busy: another program has kept it locked")

	send(".shell sleep 0.3\nCOMMIT;\n")
	contains(t, sh(t, dir, "nimpass sql 'SELECT note FROM notes'"), "saved")
	kit.Must(t, keys.Close())
	kit.Must(t, writer.Wait())
}
