package build_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"nimpass/build"
	"nimpass/engine"
	kit "nimpass/internal/testkit"
)

func verified(t *testing.T, path string) build.Report {
	t.Helper()
	report, err := build.Verify(t.Context(), path, nil)
	kit.Must(t, err)
	kit.Equal(t, "faults of "+path, report.Faults, nil)
	return report
}

func caught(t *testing.T, path, what, want string) {
	t.Helper()
	report, err := build.Verify(t.Context(), path, nil)
	if err != nil {
		report.Faults = []string{err.Error()}
	}
	if got := strings.Join(report.Faults, "\n"); !strings.Contains(got, want) {
		t.Errorf("%s\n got %s\nwant %s", what, got, want)
	}
}

func TestVerifyCatchesEachKindOfChange(t *testing.T) {
	const row = ` WHERE heaps = '1+2'`
	whole := map[string]string{
		`UPDATE positions SET restrictive = 5` + row:         `heaps "1+2": restrictive is 5, should be 0`,
		`UPDATE positions SET restrictive = NULL` + row:      `restrictive is NULL`,
		`UPDATE positions SET plain = x'03'` + row:           `plain is x'03', should be 3`,
		`UPDATE positions SET h2 = 1.5` + row:                `h2 is 1.5, should be 1`,
		`UPDATE positions SET counters = 4` + row:            `counters is 4`,
		`UPDATE positions SET heaps = '2+1'` + row:           `heaps is "2+1"`,
		`UPDATE positions SET id = -1` + row:                 `id -1, heaps "1+2": the row does not belong`,
		`DELETE FROM positions` + row:                        `heaps "1+2": the row is missing`,
		`DELETE FROM positions WHERE heaps = '7+7+7'`:        `heaps "7+7+7": the row is missing`,
		`INSERT INTO positions (heaps) VALUES ('8')`:         `heaps "8": the row does not belong`,
		`UPDATE positions SET permissive = 99`:               `positions: 115 more wrong rows`,
		`DELETE FROM moves WHERE to_id = 0`:                  `to_id 0: the row is missing`,
		`INSERT INTO moves VALUES (0, 0)`:                    `moves, from_id 0, to_id 0: the row does not belong`,
		`UPDATE value_groups SET positions = 1`:              `value_groups, rule "permissive", nim_sum 0, value 1: positions is 1, should be 15`,
		`UPDATE heap_values SET plain = 0`:                   `heap_values, size 1: plain is 0`,
		`UPDATE id_weights SET weight = 1`:                   `id_weights`,
		`DELETE FROM heap_slots WHERE slot = 3`:              `heap_slots, slot 3: the row is missing`,
		`UPDATE rule_steps SET legal = 'always'`:             `rule_steps, rule "restrictive", kind "pass"`,
		`UPDATE rules SET pass_legal = 'always'`:             `rules, name "restrictive": pass_legal`,
		setEntry("digest", strings.Repeat("0", 64)):          `dataset, key "digest"`,
		setEntry("positions", "121"):                         `value is "121", should be "120"`,
		setEntry("max_heap", "6"):                            `id_weights`,
		setEntry("max_heap", "999999"):                       `dataset: `,
		setEntry("game", "half"):                             `heap_values`,
		setEntry("game", "chess"):                            `unknown game`,
		`DROP VIEW options; CREATE VIEW options AS SELECT 1`: `the view options is redefined`,
		`DROP INDEX positions_nim_sum`:                       `the index positions_nim_sum is missing`,
		`ALTER TABLE positions ADD COLUMN mine`:              `the table positions is redefined`,
	}
	partial := map[string]string{
		`DELETE FROM positions` + row:     `heaps "1+2": the row is missing`,
		`INSERT INTO moves VALUES (1, 0)`: `the row does not belong`,
		setEntry("max_value", "1"):        `the row is missing`,
		setEntry("max_heap", "50000"):     `id_weights`,
	}
	try := func(p engine.Problem, changes map[string]string) {
		for change, want := range changes {
			path := kit.Build(t, p)
			kit.Edit(t, path, change)
			caught(t, path, change, want)
		}
	}
	try(kit.Default(t), whole)
	try(kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 7, 0), 0), partial)
}

func setEntry(key, value string) string {
	return `UPDATE dataset SET value = '` + value + `' WHERE key = '` + key + `'`
}

// The rows are right here, so only SQLite's own integrity check can find the damage.
func TestVerifyCatchesAWrongIndex(t *testing.T) {
	path := kit.Build(t, kit.Default(t))
	kit.Edit(t, path, `DROP INDEX positions_nim_sum; CREATE INDEX positions_nim_sum ON positions (h3     ); VACUUM`)
	kit.Must(t, os.WriteFile(path, bytes.Replace(kit.Read(t, path), []byte("(h3     )"), []byte("(nim_sum)"), 1), 0o600))
	caught(t, path, "an index of another column", "missing from index positions_nim_sum")
}

func TestVerifyOnlyNotesWhatIsHarmless(t *testing.T) {
	path := kit.Build(t, kit.Default(t))
	kit.Equal(t, "notes", verified(t, path).Notes, nil)
	kit.Edit(t, path, `CREATE TABLE mine (x INTEGER PRIMARY KEY AUTOINCREMENT);
		CREATE TRIGGER positions AFTER INSERT ON mine BEGIN SELECT 1; END; DROP INDEX positions_heaps; CREATE INDEX positions_heaps ON positions (h1); VACUUM; `+setEntry("tool_version", "9.9"))
	if notes := verified(t, path).Notes; len(notes) != 3 || !strings.Contains(notes[0], "table mine") || !strings.Contains(notes[2], "index positions_heaps") {
		t.Errorf("got the notes %q", notes)
	}
}
