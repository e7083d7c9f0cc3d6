package queries_test

import (
	"database/sql"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"nimpass/engine"
	kit "nimpass/internal/testkit"
	"nimpass/queries"
	"nimpass/schema"
)

func quoted(value string) string { return "'" + value + "'" }

func integerIfPossible(value string) string {
	if _, err := strconv.Atoi(value); err == nil {
		return value
	}
	return quoted(value)
}

// inline writes the arguments into the SQL, and NULL for the others. A literal
// behaves as a parameter does, and the shell of SQLite 3.25 cannot bind any.
func inline(q queries.Query, args map[string]string, literal func(string) string) string {
	return regexp.MustCompile(`:\w+`).ReplaceAllStringFunc(q.SQL, func(name string) string {
		if value, ok := args[name[1:]]; ok {
			return literal(value)
		}
		return "NULL"
	})
}

func shell(t *testing.T, program, path, script string) []string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, "-init", "/dev/null", "-batch", "-bail", "-readonly", path)
	command.Stdin = strings.NewReader(script)
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s\n%s", program, err, out, script)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

func eachShell(t *testing.T, test func(t *testing.T, program string)) {
	for _, name := range []string{"sqlite3", "sqlite3-3.25"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, kit.Tool(t, name))
		})
	}
}

func TestEveryQueryInARealSQLite(t *testing.T) {
	examples := map[string]string{
		"value": "0", "nim_sum": "1", "heap_count": "3", "counters": "7", "contains": "3", "rule": "restrictive",
		"heaps": "3", "a": "3", "b": "1+2", "rule_a": "restrictive", "rule_b": "plain",
	}
	eachShell(t, func(t *testing.T, program string) {
		for _, p := range []engine.Problem{
			kit.Default(t),
			kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 20, 0), 1),
			kit.Problem(t, "nim", "restrictive", 2, 170, 0), // moves is a view
			kit.Problem(t, "nim", "restrictive_3,permissive_2,no_repeat,no_repeat_2,per_player", 4, 4, 0),
			kit.Problem(t, "kayles", "restrictive,nonempty", 0, 0, 12),
		}[:max(2, kit.Rounds(5))] {
			path := kit.Build(t, p)
			d := kit.Open(t, path)
			for _, q := range queries.For(schema.Meta{}) {
				// Each case has the arguments for the shell, and those for Run that must give the same.
				blank, junk, required, all := map[string]string{}, map[string]string{}, map[string]string{}, map[string]string{}
				for _, param := range q.Params {
					blank[param.Name], junk[param.Name], all[param.Name] = "", "0x", examples[param.Name]
					if param.Required {
						required[param.Name] = examples[param.Name]
					}
				}
				padded, several := maps.Clone(blank), maps.Clone(required)
				maps.Copy(padded, required)
				if _, ok := several["heaps"]; ok {
					several["heaps"] = "2+2"
				}
				var script string
				var want []string
				add := func(label, sql string, args map[string]string) {
					script += "\n.print " + label + "\n" + sql
					want = append(want, label)
					_ = q.RunOn(t.Context(), d.File, args, kit.Collect(&want)) // what Run refuses must give no rows
				}
				add("unbound", q.SQL, nil)
				for i, args := range []map[string]string{blank, junk, required, padded, all, several} {
					add(fmt.Sprint("text", i), inline(q, args, quoted), args)
					add(fmt.Sprint("integers", i), inline(q, args, integerIfPossible), args)
					if !strings.HasSuffix(program, "3.25") {
						set := ".parameter clear\n"
						for name, value := range args {
							set += fmt.Sprintf(".parameter set :%s \"%s\"\n", name, integerIfPossible(value))
						}
						add(fmt.Sprint("bound", i), set+q.SQL, args)
					}
				}
				kit.Equal(t, d.Command()+": "+q.Name, shell(t, program, path, script), want)
			}
			const views = `SELECT * FROM options WHERE heaps = '1+2' AND to_value = '1' ORDER BY rule;
				SELECT * FROM position_heaps WHERE size = '2' AND copies = '2' ORDER BY 1;
				SELECT * FROM position_values WHERE value = '1' ORDER BY 1, 2;
				SELECT * FROM positions_by_value WHERE value = '1' ORDER BY 1, 3;
				SELECT * FROM moves WHERE from_id < 2000 AND to_id = '0' ORDER BY 1;
				PRAGMA integrity_check`
			var want []string
			for query := range strings.SplitSeq(views, ";") {
				want = append(want, kit.Rows(t, d, query)...)
			}
			kit.Equal(t, d.Command()+": views", shell(t, program, path, views+";"), want)
		}
	})
}

func TestStoredSQLTakesHeapsInAnyOrderAndSpaces(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		for _, p := range []engine.Problem{kit.Default(t), kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 7, 0), 20)} {
			path := kit.Build(t, p)
			d := kit.Open(t, path)
			for _, call := range []string{
				"value heaps=2+3+4", "options heaps=2+3+4", "winning-moves heaps=2+3+4", "compare a=2+3+4 b=2+3+4", "heaps value=5 contains=2+3+4",
			} {
				q, args := parseCall(t, call)
				if !q.Answers(d.Meta) {
					continue
				}
				args["value"] = strings.Split(ask(t, d, "value heaps=2+3+4")[min(1, len(p.Rules)-1)], "|")[1]
				want := shell(t, program, path, inline(q, args, quoted))
				if len(want) == 0 {
					t.Fatalf("%s gives no rows", call)
				}
				for _, typed := range []string{"4+3+2", "2 + 3 + 4", " 3 2  4 ", "0+02+4+3"} {
					sql := strings.ReplaceAll(inline(q, args, quoted), "'2+3+4'", quoted(typed))
					kit.Equal(t, call+" as "+typed, shell(t, program, path, sql), want)
				}
			}
		}
	})
}

// The stored SQL repeats the choice of schema.DefaultAmong.
func TestEveryQueryHasTheFilesDefaultRuleWithoutNimpass(t *testing.T) {
	t.Parallel()
	game := kit.Script(t, "def leaves(heap): return range(heap)\ndef may_pass(board): return max([0] + board) > 2")
	for rules, want := range map[string]string{
		"restrictive,own": "own", "permissive,restrictive": "restrictive", "nonempty,plain": "nonempty",
		"restrictive_3": "restrictive_3", "plain,no_repeat": "plain", "misere": "misere",
	} {
		p := kit.Problem(t, "nim", rules, 3, 4, 0)
		p.Game = game
		d := kit.Open(t, kit.Build(t, p))
		kit.Equal(t, rules, []string{d.DefaultRule()}, []string{want})
		for _, q := range queries.For(d.Meta) {
			bare := func(rule string) (rows []string) {
				given := map[string]string{"rule": rule, "heaps": "2+3", "a": "3", "b": "1+2", "value": "1"}
				var args []any
				for _, p := range q.Params {
					args = append(args, sql.Named(p.Name, given[p.Name]))
				}
				kit.Must(t, d.Read(t.Context(), q.SQL, kit.Collect(&rows), args...))
				return rows
			}
			kit.Equal(t, rules+": "+q.Name, bare(""), bare(want))
			if q.Name == "losses" && bare("") == nil {
				t.Errorf("%s: there are no losses", rules)
			}
		}
	}
}
