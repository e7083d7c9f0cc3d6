//go:build unix

package e2e

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nimpass/internal/plot"
	kit "nimpass/internal/testkit"
	"nimpass/queries"
)

// randomIndexes gives each table two indexes. Each has the columns that are keys first or not at all, and then the
// others in any order and direction, so that SQLite finds it worth using and reads the rows in another order.
func randomIndexes(t *testing.T, r *rand.Rand, path string) (script string) {
	file := kit.OpenFile(t, path)
	for _, table := range kit.Rows(t, file, `SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite*'`) {
		for n := range 2 {
			columns := kit.Rows(t, file, `SELECT name FROM pragma_table_info('`+table+`') ORDER BY cid`)
			rest := columns[r.IntN(min(3, len(columns))):]
			r.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
			for i := range columns {
				columns[i] = `"` + columns[i] + `"` + pickOne(r, "", " DESC")
			}
			script += fmt.Sprintf("CREATE INDEX mine_%s_%d ON %[1]s(%[3]s);\n", table, n, strings.Join(columns, ", "))
		}
	}
	return script + pickOne(r, "", "ANALYZE")
}

// everyAnswer runs each command that reads the file in a folder, and visits each sort of page.
func everyAnswer(t *testing.T, dir string) []string {
	arguments := map[queries.Kind][]string{
		queries.Value: {"0", "1"}, queries.Position: {"2+3", "1+2+3"}, queries.Rule: {"restrictive", "plain"},
	}
	lines := []string{
		"info", "games -d nimpass.db", "verify --run-script 2>&1 | grep -c 'is right'", "datasette",
		"export -d nimpass.db -f csv", "report --force --out x.html && cat x.html",
		"plot sequence --fixed 2 --force --out x.svg && cat x.svg",
	}
	for _, picture := range plot.Pictures() {
		lines = append(lines, "plot "+picture.Name+" --force --out x.svg && cat x.svg")
	}
	for _, q := range queries.For(kit.OpenFile(t, filepath.Join(dir, "nimpass.db")).About) {
		for round := range 2 {
			line := "query " + q.Name
			for i, p := range q.Params {
				if p.Required {
					line += " " + arguments[p.Kind][(round+i)%2]
				}
			}
			lines = append(lines, line)
		}
	}
	answers := sh(t, dir, "nimpass "+strings.Join(lines, " 2>&1; nimpass ")+" 2>&1; true")
	site := serve(t, dir, "")
	for _, page := range []string{"", "position/2+3", "position/3+5+9", "position/2+3?play=file", "sheet/2", "game/0.17"} {
		response, err := localClient.Get(site + page)
		kit.Must(t, err)
		body, err := io.ReadAll(response.Body)
		kit.Must(t, err)
		kit.Must(t, response.Body.Close())
		answers += string(body)
	}
	return strings.Split(answers, "\n")
}

func TestAUsersIndexesChangeNoAnswer(t *testing.T) {
	// These two once turned the order of the rows that a list was joined from.
	known := map[string]string{
		"sheets.db": `CREATE INDEX mine ON sheet_values(fixed, value)`,
		"small.db":  `CREATE INDEX mine ON class_sums(game, rule, sum)`,
	}
	for i, fixture := range formatFixtures(t) {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			t.Parallel()
			edited := func(script string) []string {
				dir := t.TempDir()
				kit.Must(t, os.WriteFile(filepath.Join(dir, "nimpass.db"), kit.Read(t, fixture), 0o600))
				kit.Edit(t, filepath.Join(dir, "nimpass.db"), script)
				return everyAnswer(t, dir)
			}
			want := edited("")
			if script := known[filepath.Base(fixture)]; script != "" {
				kit.Equal(t, script, edited(script), want)
			}
			for seed := range kit.Rounds(5) {
				script := randomIndexes(t, rand.New(rand.NewPCG(uint64(seed), uint64(i))), fixture)
				kit.Equal(t, script, edited(script), want)
			}
		})
	}
}
