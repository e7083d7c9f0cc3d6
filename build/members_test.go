package build_test

import (
	"fmt"
	"strings"
	"testing"

	"nimpass/build"
	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
	"nimpass/schema"
)

// familyAtlas makes an atlas of Kayles, and of a script for each list of constants. The scripts are g1, g2 and so on.
func familyAtlas(t *testing.T, constants ...string) string {
	spec := schema.DefaultAtlas("kayles")
	spec.Budget.MaxHeap, spec.Budget.MaxClasses = 10, 0
	for i, lines := range constants {
		name := fmt.Sprint("script:g", i+1)
		source := lines + "\ndef leaves(heap): return [heap - 1] if heap else []\n"
		game, err := script.Load(t.Context(), name, name, source, func(script.Line) {})
		kit.Must(t, err)
		t.Cleanup(func() { script.Close(game) })
		spec.Games, spec.Defined = append(spec.Games, name), append(spec.Defined, game)
	}
	return kit.Atlas(t, spec)
}

func verifiedWithScripts(t *testing.T, path string) build.Report {
	report, err := build.Verify(t.Context(), path, &build.VerifyOptions{RunScripts: true})
	kit.Must(t, err)
	return report
}

func TestMembersHasAColumnForEachConstant(t *testing.T) {
	path := familyAtlas(t, "N, n = 1, 2\nGAME = -3\nORDER = 0x10\nBIG = 99999999999999999999", "Ä = 5\nn = 6", "")
	f := kit.OpenFile(t, path)
	kit.Equal(t, "columns", kit.Rows(t, f, `SELECT name FROM pragma_table_info('members')`),
		strings.Fields("game n n_ game_ order ä"))
	kit.Equal(t, "rows", kit.Rows(t, f, `SELECT printf('%s %s %s %s %s %s', game, quote(n), quote(n_), quote(game_),
		quote("order"), quote(ä)) FROM members`), []string{"script:g1 1 2 -3 16 NULL", "script:g2 6 NULL NULL NULL 5"})
	report := verifiedWithScripts(t, path)
	kit.Equal(t, "faults, and notes on additions", append(report.Faults, report.Notes...), nil)
	if !f.IsOwn("members") {
		t.Error("members does not count as nimpass's own")
	}
}

func TestVerifyChecksMembers(t *testing.T) {
	path := familyAtlas(t, "N = 1", "N = 2")
	for change, want := range map[string]string{
		`UPDATE members SET n = 7 WHERE n = 2`:     `members, game "script:g2": n is 7, should be 2`,
		`DELETE FROM members WHERE n = 1`:          "the row is missing",
		`INSERT INTO members VALUES ('kayles', 3)`: "the row does not belong",
		`ALTER TABLE members RENAME n TO p`:        "the table members is not as any release",
	} {
		faults := verifiedWithScripts(t, edited(t, path, change)).Faults
		if !strings.Contains(fmt.Sprint(faults), want) {
			t.Errorf("%s: got %q", change, faults)
		}
	}
	kit.Equal(t, "without the table", verifiedWithScripts(t, edited(t, path, `DROP TABLE members`)).Faults, nil)
}

func TestAUserMayHaveATableMembersWhereNimpassWritesNone(t *testing.T) {
	for _, source := range []string{"../schema/testdata/format5/family.db", familyAtlas(t, "")} {
		path := edited(t, source, `CREATE TABLE members (name); INSERT INTO members VALUES ('Ada')`)
		kit.Equal(t, "additions", []string{fmt.Sprint(kit.OpenFile(t, path).Additions)}, []string{"[table members]"})
		kit.Equal(t, "faults", verifiedWithScripts(t, path).Faults, nil)
	}
}
