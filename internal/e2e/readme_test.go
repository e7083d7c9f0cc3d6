//go:build unix

package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

// Each kind of file, with the answer views that it has, and the queries of its recipes.
var explained = []struct{ command, views, recipes string }{
	{"build", "clues groups losses witnesses", "groups,heaps 0"},
	{"build --game kayles --max-counters 9 --rules nonempty", "clues groups losses witnesses", "groups,heaps 0"},
	{"build --heaps 2 --rules per_player", "losses", "losses"},
	{"build --max-heap 9 --max-value 1 --rules nonempty", "losses", "losses,heaps 0"},
	{"atlas kayles nim --rules nonempty --max-heap 200", "", "groups,heaps 0"},
	{"atlas kayles --max-classes 0", "", "periods"},
	{"build --game wythoff", "clues groups losses witnesses", "groups,heaps 0"},
	{"sheets --max-heap 3", "", "periods,formula"},
}

func eachExplainedFile(t *testing.T, test func(t *testing.T, dir string, views, recipes []string)) {
	for _, c := range explained {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			test(t, folderWith(t, c.command), strings.Fields(c.views), strings.Split(c.recipes, ","))
		})
	}
}

func TestAnswerViewsAreTheQueries(t *testing.T) {
	eachExplainedFile(t, func(t *testing.T, dir string, views, _ []string) {
		f := kit.OpenFile(t, filepath.Join(dir, "nimpass.db"))
		kit.Equal(t, "views", kit.Rows(t, f, `SELECT substr(name, 8) FROM sqlite_master WHERE name GLOB 'answer_*' ORDER BY 1`), views)
		if f.Additions != nil {
			t.Errorf("the file has the additions %v", f.Additions)
		}
		for line := range strings.Lines(kit.Rows(t, f, `SELECT text FROM readme WHERE topic = 'begin'`)[0]) {
			if strings.HasPrefix(line, "SELECT") {
				kit.Rows(t, f, line)
			}
		}
		for _, program := range []string{"sqlite3", "sqlite3-3.25"} {
			for _, view := range views {
				got := sh(t, dir, kit.Tool(t, program)+" -init /dev/null -batch -header -separator , nimpass.db 'SELECT * FROM answer_"+view+"'")
				kit.Equal(t, view, strings.Split(got, "\n"), strings.Split(sh(t, dir, "nimpass query -f csv "+view+" 2>/dev/null"), "\n"))
			}
		}
	})
}

func TestReadmeRecipesRunAsWritten(t *testing.T) {
	eachExplainedFile(t, func(t *testing.T, dir string, _, recipes []string) {
		var want []string
		for _, query := range recipes {
			_, rows, _ := strings.Cut(sh(t, dir, "nimpass query -f csv --limit 3 "+query+" 2>/dev/null"), "\n")
			want = append(want, strings.Fields(strings.ReplaceAll(rows, " ", ","))...)
		}
		f := kit.OpenFile(t, filepath.Join(dir, "nimpass.db"))
		for topic, program := range map[string]string{"in sqlite3": "sh -e", "in python": "python3 -", "in pandas": "python3 -", "remake": ""} {
			t.Run(topic, func(t *testing.T) {
				text := kit.Rows(t, f, `SELECT text FROM readme WHERE topic = '`+topic+`'`)[0]
				switch topic {
				case "remake":
					sh(t, dir, text+" -d again.db && cmp nimpass.db again.db")
					return
				case "in pandas":
					kit.Long(t)
					kit.Needs(t, "pandas", exec.Command("python3", "-c", "import pandas").Run())
					text = "import pandas; pandas.set_option('display.width', 999, 'display.max_columns', 99)\n" + text
				default:
					kit.Tool(t, strings.Replace(topic[3:], "python", "python3", 1))
				}
				p := prepare(t, dir, strings.Fields(program)...)
				p.Stdin = strings.NewReader(text)
				if err := p.Run(); err != nil {
					t.Fatalf("%v\n%s", err, &p.out)
				}
				// Each tool has its own punctuation, and its own word for NULL.
				contains(t, justCells(p.out.String()), strings.Fields(justCells(strings.Join(want, "\x00")))...)
			})
		}
	})
}

func justCells(text string) string {
	cells := strings.FieldsFunc(strings.ReplaceAll(text, "None", ""), func(r rune) bool { return strings.ContainsRune(" ,|()[]'\n", r) })
	return strings.ReplaceAll(strings.Join(cells, ","), "\x00", " ")
}
