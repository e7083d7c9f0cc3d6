package build_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"nimpass/build"
	"nimpass/engine"
	kit "nimpass/internal/testkit"
)

// A note on every position, and on a few, must stay on its position, whatever kind of ids the two files have.
func TestNotesStayOnTheirPositions(t *testing.T) {
	const states = "def options(x, y):\n    return [(x // 2, y)] * (x > 0) + [(x, y - 1)] * (y > 0)\n"
	game := kit.Script(t, states)
	ofStates := func(box []int, starts ...[]int) engine.Problem {
		return engine.Problem{Game: game, Rules: []string{"restrictive"}, Box: box, Starts: starts}
	}
	nim := func(heaps, maxHeap, maxCounters int) engine.Problem {
		return kit.Problem(t, "nim", "restrictive", heaps, maxHeap, maxCounters)
	}
	for name, c := range map[string]struct{ old, into engine.Problem }{
		"larger heaps":    {nim(3, 7, 0), nim(3, 12, 0)},
		"more heaps":      {nim(2, 5, 0), nim(4, 5, 0)},
		"fewer heaps":     {nim(9, 9, 3), nim(3, 4, 0)},
		"by counters":     {nim(3, 4, 0), nim(0, 0, 12)},
		"partial to all":  {kit.Capped(nim(3, 7, 0), 0), nim(3, 8, 0)},
		"partial":         {kit.Capped(nim(3, 7, 0), 0), kit.Capped(nim(3, 20, 0), 1)},
		"splitting":       {kit.Problem(t, "kayles", "restrictive", 0, 0, 6), kit.Problem(t, "kayles", "misere", 0, 0, 9)},
		"a larger box":    {ofStates([]int{3, 4}), ofStates([]int{9, 5})},
		"starts to a box": {ofStates(nil, []int{5, 2}), ofStates([]int{6, 3})},
		"to counted ids":  {ofStates(nil, []int{4, 2}), ofStates(nil, []int{4, 2}, []int{1e15, 2})},
	} {
		t.Run(name, func(t *testing.T) {
			old, path := kit.Build(t, c.old), filepath.Join(t.TempDir(), "new.db")
			kit.Edit(t, old, `
				CREATE TABLE notes (position_id, note); INSERT INTO notes SELECT id, heaps FROM positions ORDER BY -id;
				CREATE TABLE few (to_id PRIMARY KEY, note) WITHOUT ROWID; INSERT INTO few SELECT * FROM notes LIMIT 2`)
			before := kit.Read(t, old)
			_, err := build.Build(t.Context(), path, c.into, build.Options{From: old})
			kit.Must(t, err)
			for _, query := range []string{
				`SELECT n.rowid, note, heaps FROM notes n LEFT JOIN positions ON id = position_id ORDER BY n.rowid`,
				`SELECT note, heaps FROM few LEFT JOIN positions ON id = to_id ORDER BY note`,
			} {
				kit.Equal(t, query, kit.Rows(t, kit.OpenFile(t, path), query), kit.Rows(t, kit.OpenFile(t, old), query))
			}
			if !bytes.Equal(kit.Read(t, old), before) {
				t.Error("the old file has changed")
			}
			if isCounted := kit.Open(t, path).IDsCounted; isCounted != strings.Contains(name, "counted") {
				t.Errorf("the ids are counted: %t", isCounted)
			}
		})
	}
}

func TestANoteThatIsSavedDuringTheSolveIsCarriedOver(t *testing.T) {
	path := kit.Build(t, kit.Default(t))
	saveNote := func(build.Cost) { kit.Edit(t, path, `CREATE TABLE notes AS SELECT 'late'`) }
	_, err := build.Build(t.Context(), path, kit.Default(t), build.Options{Force: true, Planned: saveNote})
	kit.Must(t, err)
	kit.Equal(t, "notes", kit.Rows(t, kit.OpenFile(t, path), `SELECT * FROM notes`), []string{"late"})
}

func TestABusyFileIsNotReplaced(t *testing.T) {
	t.Parallel()
	path := kit.Build(t, kit.Default(t))
	writer := sqlx.MustOpen("sqlite", path)
	writer.SetMaxOpenConns(1)
	writer.MustExec(`BEGIN EXCLUSIVE; CREATE TABLE notes (note)`)
	_, err := build.Build(t.Context(), path, kit.Default(t), build.Options{Force: true})
	kit.Fails(t, err, "is busy")
	kit.Must(t, writer.Close())
}
