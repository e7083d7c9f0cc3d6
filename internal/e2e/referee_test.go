//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

// renamed changes a game or a rule wherever an atlas names it.
func renamed(column, from, to string) (edit string) {
	for _, table := range []string{"games", "sequences", "classes", "class_sums"} {
		edit += fmt.Sprintf("UPDATE %s SET %s = '%s' WHERE %[2]s = '%[4]s';", table, column, to, from)
	}
	return edit + fmt.Sprintf("UPDATE dataset SET value = replace(value, '%s', '%s')", from, to)
}

// Each checker is taken from the file's own readme.
func TestARefereesCheckerProvesAFileAndCatchesAForgery(t *testing.T) {
	kit.Long(t)
	const five, solved, single = ` WHERE fixed = '5'`, ` WHERE game = 'octal:0.17'`, ` WHERE game = 'subtract:1,4,10'`
	for command, forgeries := range map[string][]string{
		"sheets --max-heap 6": {
			`UPDATE sheet_values SET value = value + 1` + five + ` AND heap = 27`,
			`UPDATE sheets SET period = 4, preperiod = 24` + five,
			`UPDATE sheets SET period = 16` + five + `; INSERT INTO sheet_values SELECT fixed, heap + 8, value + 8 FROM sheet_values` + five + ` AND heap >= 20`,
			`UPDATE sheets SET preperiod = 21` + five + `; INSERT INTO sheet_values SELECT fixed, 28, value + 8 FROM sheet_values` + five + ` AND heap = 20`,
			`DELETE FROM sheets` + five,
			`UPDATE sheet_parts SET fixed = '4' WHERE rest = '0' AND heap = 5`,
			`UPDATE sheet_parts SET fixed = '0+2' WHERE fixed = '2'`,
			`UPDATE sheet_parts SET rest = '02' WHERE rest = '2'`,
			`UPDATE sheets SET ordinal = 1` + five,
			`UPDATE sheets SET fixed = 'five'` + five,
			`UPDATE dataset SET value = 'kayles' WHERE key = 'game'`,
			`UPDATE dataset SET value = 'permissive' WHERE key = 'rules'`,
		},
		"atlas 0.17 nim half 4.3 subtract:1,4,10 --rules restrictive,nonempty --max-heap 150 --max-classes 40": {
			`UPDATE class_sums SET sum = 1` + solved + ` AND a = 3 AND b = 3`,
			`UPDATE classes SET value = 9` + solved + ` AND class = 10`,
			`UPDATE classes SET heaps = '1+1+1' WHERE game = 'nim' AND class = 1`,
			`UPDATE sequences SET value = 9 WHERE game = 'half' AND heap = 150`,
			`UPDATE games SET period = 68` + solved,
			`UPDATE games SET preperiod = 16` + single,
			`UPDATE games SET plain_preperiod = 17` + single,
			`UPDATE games SET plain_period = 1, plain_preperiod = 150 WHERE game = 'nim'`,
			`UPDATE games SET solved = 1 WHERE game = 'nim'`,
			`DELETE FROM sequences` + solved + ` AND heap > 100; UPDATE games SET reach = 100` + solved,
			`UPDATE games SET stopped = NULL WHERE game = 'nim'`,
			`UPDATE classes SET counters = 99` + solved + ` AND class = 10`,
			`UPDATE classes SET heaps = '0+' || heaps` + solved,
			`UPDATE class_sums SET sum = 999` + solved + ` AND a = 3 AND b = 3`,
			`UPDATE dataset SET value = 'kayles' WHERE key = 'games'`,
			renamed("rule", "restrictive", "permissive"),
			renamed("game", "octal:0.17", "other:0.17"),
		},
	} {
		t.Run(strings.Fields(command)[0], func(t *testing.T) {
			t.Parallel()
			python, good := kit.Tool(t, "python3"), folderWith(t, command)
			checker := kit.Rows(t, kit.OpenFile(t, filepath.Join(good, "nimpass.db")), `SELECT text FROM readme WHERE topic = 'proof'`)[0]

			script := filepath.Join(good, "check.py")
			kit.Must(t, os.WriteFile(script, []byte(checker), 0o600))
			contains(t, sh(t, good, python+" check.py nimpass.db"), "Proved: ")
			for _, forgery := range forgeries {
				dir := folderWith(t, command)
				kit.Edit(t, filepath.Join(dir, "nimpass.db"), forgery)
				contains(t, sh(t, dir, "! "+python+" '"+script+"' nimpass.db"), "NOT PROVED: ")
			}
		})
	}
}

func TestTheAtlasCheckerRunsAScriptOnlyWhenTold(t *testing.T) {
	python, dir := kit.Tool(t, "python3"), folderWith(t, "atlas grundy squares --max-heap 20 --max-classes 30")
	check := python + " '" + kit.Absolute(t, root+"/build/readme/atlas.py") + "' nimpass.db"
	contains(t, sh(t, dir, "! "+check), "NOT PROVED", "--run-script")
	contains(t, sh(t, dir, check+" --run-script"), "Proved: ")
	kit.Edit(t, filepath.Join(dir, "nimpass.db"), `UPDATE sequences SET value = 7 WHERE heap = 20`)
	contains(t, sh(t, dir, "! "+check+" --run-script"), "NOT PROVED")

	// Python's strings lack Starlark's method elems.
	const digits = "def leaves(heap):\n    return [heap - int(d) for d in str(heap).elems() if d != '0']\n"
	kit.Must(t, os.WriteFile(filepath.Join(dir, "digits.star"), []byte(digits), 0o600))
	said := sh(t, dir, "nimpass atlas -q digits.star --max-heap 20 --force && ! "+check+" --run-script")
	contains(t, said, "NOT PROVED: script:digits under restrictive: this program cannot tell", "elems")
	if strings.Contains(said, "Traceback") {
		t.Errorf("the checker crashed:\n%s", said)
	}
}
