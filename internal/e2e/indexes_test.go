//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nimpass/engine"
	"nimpass/internal/plot"
	kit "nimpass/internal/testkit"
	"nimpass/queries"
	"nimpass/schema"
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

// commandsThatRead returns commands that read the file in a folder. The commands of one group differ only in their
// arguments, of which the file need not accept all.
func commandsThatRead(t *testing.T, dir string) (groups [][]string) {
	out := " --out " + filepath.Join(dir, "out")
	pictures := []string{"plot sequence --fixed 2" + out + ".svg"}
	for _, picture := range plot.Pictures() {
		pictures = append(pictures, "plot "+picture.Name+out+".svg")
	}
	groups = [][]string{{"info"}, {"datasette"}, {"report" + out + ".html"}, pictures}
	about := kit.OpenFile(t, filepath.Join(dir, "nimpass.db")).About
	if about.Carried() != nil {
		groups = append(groups, []string{"games"})
	}
	if about.Kind() == (schema.Meta{}).Kind() {
		groups = append(groups, []string{"export" + out + ".parquet"})
	}
	firstRule, _, _ := strings.Cut(cmp.Or(about.Entries()["rules"], "restrictive"), ",")
	arguments := map[queries.Kind][]string{
		queries.Value: {"0", "1"}, queries.Position: {"2+3", "1+2+3"}, queries.Rule: {firstRule, "plain"},
	}
	for _, q := range queries.Answered(about) {
		if rule, _ := engine.ParseRule(firstRule); q.Header.NeedsValues && !rule.HasValues {
			continue
		}
		var group []string
		for round := range 2 {
			command := "query " + q.Name
			for i, p := range q.Params {
				if p.Required && p.Kind == queries.Rule {
					command += " " + arguments[p.Kind][(round+i)%2]
				} else if p.Required {
					command += " " + arguments[p.Kind][round]
				}
			}
			group = append(group, command)
		}
		groups = append(groups, slices.Compact(group))
	}
	return groups
}

// everyAnswer runs each command that reads the file in a folder, and visits each sort of page. Two equal refusals would
// prove nothing, so some command of each group must succeed.
func everyAnswer(t *testing.T, dir string) []string {
	contains(t, inProcess(t, dir, "verify --run-script").stdout, "is right")
	var answers string
	for _, group := range commandsThatRead(t, dir) {
		var refusals []string
		for _, command := range group {
			result := inProcess(t, dir, command)
			answers += fmt.Sprintf("%s\n%s%s[exit %d]\n", command, result.stdout, result.stderr, result.status)
			if result.status != 0 {
				refusals = append(refusals, command+": "+result.stderr)
			} else if _, written, writesAFile := strings.Cut(command, "--out "); writesAFile {
				answers += string(kit.Read(t, written))
			}
		}
		if len(refusals) == len(group) {
			t.Errorf("every command of a group was refused:\n%s", strings.Join(refusals, ""))
		}
	}
	site := serve(t, dir, "")
	answers += fetch(t, site)
	for _, page := range []string{"position/2+3", "position/3+5+9", "position/2+3?play=file", "sheet/2", "game/0.17"} {
		response, err := localClient.Get(site + page)
		kit.Must(t, err)
		body, err := io.ReadAll(response.Body)
		kit.Must(t, err)
		kit.Must(t, response.Body.Close())
		answers += string(body)
	}
	return strings.Split(listsOfAdditions.ReplaceAllString(strings.ReplaceAll(answers, dir, ""), ""), "\n")
}

// listsOfAdditions matches where info and the first page list the user's indexes, and the hash of a report that does.
var listsOfAdditions = regexp.MustCompile(
	`(?m)^addition +index .*\n|\n<h2>Added to this file</h2>\n.*\n<ul id="additions">.*</ul>|Made by nimpass, \w+ -->`)

func TestAUsersIndexesChangeNoAnswer(t *testing.T) {
	// These two once turned the order of the rows that a list was joined from.
	known := map[string]string{
		"sheets.db": `CREATE INDEX mine ON sheet_values(fixed, value)`,
		"small.db":  `CREATE INDEX mine ON class_sums(game, rule, sum)`,
	}
	oneOfEachSchema := strings.Fields(`format1/default.db format1/kayles.db format1/moves-view.db format1/partial.db
		format2/small.db format3/sheets.db format4/queen.db format5/scripts.db format6/coins.db format7/misere.db
		format7/own.db`)
	for i, name := range oneOfEachSchema {
		fixture := fixturePath(t, name)
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			if name := filepath.Base(fixture); known[name] == "" && name != "default.db" {
				kit.Long(t)
			}
			t.Parallel()
			edited := func(script string) []string {
				dir := folderWithCopy(t, fixture)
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
