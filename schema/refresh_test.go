package schema_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/jmoiron/sqlx"

	kit "nimpass/internal/testkit"
	"nimpass/schema"
)

// The default file has 120 positions, and their values under restrictive add up to 497, as sqlite3 gives them.
const (
	totals        = `SELECT count(*), sum(restrictive) FROM positions`
	defaultTotals = "120|497"
)

func refresh(t *testing.T, f *schema.File) {
	t.Helper()
	changed, err := f.Refresh(t.Context())
	kit.Must(t, err)
	if !changed {
		t.Error("Refresh found no change")
	}
}

// failsToRead checks that both kinds of statement fail with the cause.
func failsToRead(t *testing.T, f *schema.File, cause string) {
	t.Helper()
	kit.Fails(t, f.Query(t.Context(), totals, kit.Collect(new([]string))), cause)
	kit.Fails(t, f.Read(t.Context(), totals, kit.Collect(new([]string))), cause)
}

func TestAChangeIsRefusedUntilItIsChecked(t *testing.T) {
	path := kit.Build(t, kit.Default(t))
	f := kit.OpenFile(t, path)
	kit.Rows(t, f, `CREATE TEMP TABLE mine AS SELECT 42`)
	for _, c := range []struct{ change, query, want string }{
		{`VACUUM`, totals, defaultTotals},
		{`CREATE INDEX by_counters ON positions (counters, plain)`, totals, defaultTotals},
		{`CREATE TABLE notes (note); INSERT INTO notes VALUES ('first')`, `SELECT count(*) FROM notes`, "1"},
		{`INSERT INTO notes VALUES ('second')`, `SELECT count(*) FROM notes`, "2"},
	} {
		kit.Rows(t, f, totals)
		kit.Edit(t, path, c.change)
		failsToRead(t, f, "has changed")
		refresh(t, f)
		kit.Equal(t, c.change, kit.Rows(t, f, c.query), []string{c.want})
	}
	kit.Equal(t, "the temporary table", kit.Rows(t, f, `SELECT * FROM mine`), []string{"42"})
	kit.Equal(t, "additions", []string{fmt.Sprint(f.Additions)}, []string{"[index by_counters table notes]"})
}

// Two copies that have each been written to once have the same change counter, so SQLite cannot tell them apart.
func TestACopyOverTheFileIsNotAnsweredFromTheCache(t *testing.T) {
	path, other := kit.Build(t, kit.Default(t)), kit.Build(t, kit.Default(t))
	kit.Edit(t, path, `CREATE TABLE notes AS SELECT 'mine' AS a`)
	kit.Edit(t, other, `CREATE TABLE notes AS SELECT 'theirs' AS b`)
	f := kit.OpenFile(t, path)
	kit.Equal(t, "before", kit.Rows(t, f, `SELECT a FROM notes`), []string{"mine"})
	kit.Must(t, os.WriteFile(path, kit.Read(t, other), 0o600))
	refresh(t, f)
	kit.Equal(t, "after", kit.Rows(t, f, `SELECT b FROM notes`), []string{"theirs"})
}

func TestRefreshRefusesAFileThatIsNoLongerTheSame(t *testing.T) {
	kayles := kit.Read(t, kit.Build(t, kit.Problem(t, "kayles", "restrictive", 0, 0, 8)))
	for cause, change := range map[string]func(path string){
		"now holds other results: kayles": func(path string) { kit.Must(t, os.WriteFile(path, kayles, 0o600)) },
		"another file has replaced it":    func(path string) { kit.Must(t, os.Rename(kit.Build(t, kit.Default(t)), path)) },
		"no such file":                    func(path string) { kit.Must(t, os.Remove(path)) },
		"cut short":                       func(path string) { kit.Must(t, os.Truncate(path, 8192)) },
		"options is redefined": func(path string) {
			kit.Edit(t, path, `DROP VIEW options; CREATE VIEW options AS SELECT 1`)
		},
		"has changed since it was opened": func(path string) { kit.Edit(t, path, `PRAGMA journal_mode = WAL`) },
	} {
		path := kit.Build(t, kit.Default(t))
		f := kit.OpenFile(t, path)
		kit.Rows(t, f, totals)
		change(path)
		for range 2 {
			_, err := f.Refresh(t.Context())
			kit.Fails(t, err, cause)
			failsToRead(t, f, "has changed")
		}
		if files := kit.Files(t, filepath.Dir(path)); len(files) > 1 {
			t.Errorf("%s: reading left %v", cause, files)
		}
	}
}

func TestAWriteInWALModeIsNoticed(t *testing.T) {
	path := kit.Build(t, kit.Default(t))
	kit.Edit(t, path, `PRAGMA journal_mode = WAL`)
	f, writer := kit.OpenFile(t, path), connect(t, path)
	writer.MustExec(`CREATE TABLE notes (note)`) // The change stays in the log while the writer is open.
	failsToRead(t, f, "has changed")
}

func TestACopyDuringAStatementFailsIt(t *testing.T) {
	path := kit.Build(t, kit.Default(t))
	f := kit.OpenFile(t, path)
	err := f.Query(t.Context(), `SELECT * FROM moves`, func(*sqlx.Rows) error {
		return os.WriteFile(path, append(kit.Read(t, path), make([]byte, 4096)...), 0o600)
	})
	kit.Fails(t, err, "has changed while it was being read")
	kit.Fails(t, f.Disturbance(), "has changed while it was being read")
}

func TestAWriterWaitsOnlyWhileAStatementRuns(t *testing.T) {
	path := kit.Build(t, kit.Default(t))
	f, writer := kit.OpenFile(t, path), connect(t, path)
	const write = `CREATE TABLE notes (note)`
	kit.Must(t, f.Read(t.Context(), `SELECT 1`, func(*sqlx.Rows) error {
		_, err := writer.Exec(write)
		kit.Fails(t, err, "locked")
		return nil
	}))
	writer.MustExec(write)
}

func TestABusyFileIsRefusedAfterAWait(t *testing.T) {
	t.Parallel()
	path := kit.Build(t, kit.Default(t))
	f, writer := kit.OpenFile(t, path), connect(t, path)
	writer.MustExec(`BEGIN IMMEDIATE; CREATE TABLE notes (note)`)
	kit.Equal(t, "while the change is only planned", kit.Rows(t, f, totals), []string{defaultTotals})
	writer.MustExec(`ROLLBACK; BEGIN EXCLUSIVE`)
	failsToRead(t, f, "is busy")
	writer.MustExec(`ROLLBACK`)
	_, err := f.Refresh(t.Context())
	kit.Must(t, err)
	kit.Equal(t, "afterwards", kit.Rows(t, f, totals), []string{defaultTotals})
}

func TestAnAttachedFileIsWatchedUntilItIsDetached(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other.db")
	connect(t, other).MustExec(`CREATE TABLE notes (note)`)
	f := kit.OpenFile(t, kit.Build(t, kit.Default(t)))
	kit.Must(t, f.Attach(t.Context(), other, "Other"))
	const count = `SELECT count(*) FROM other.notes`
	kit.Equal(t, "before", kit.Rows(t, f, count), []string{"0"})
	kit.Edit(t, other, `INSERT INTO notes VALUES (zeroblob(10000))`)
	kit.Fails(t, f.Query(t.Context(), count, kit.Collect(new([]string))), "other.db has changed")
	refresh(t, f)
	kit.Equal(t, "after", kit.Rows(t, f, count), []string{"1"})
	kit.Rows(t, f, `DETACH other`)
	kit.Must(t, os.Remove(other))
	kit.Equal(t, "once it is detached", kit.Rows(t, f, totals), []string{defaultTotals})
}

func TestAFileWithTheNameOfAJournalIsLeftAlone(t *testing.T) {
	for _, suffix := range []string{"-journal", "-wal", "-shm"} {
		path := kit.Build(t, kit.Default(t))
		kit.Must(t, os.WriteFile(path+suffix, []byte("notes"), 0o600))
		kit.Equal(t, suffix, kit.Rows(t, kit.OpenFile(t, path), totals), []string{defaultTotals})
		kit.Equal(t, "files", kit.Files(t, filepath.Dir(path)), []string{"nimpass.db", "nimpass.db" + suffix})
		kit.Equal(t, "notes", []string{string(kit.Read(t, path+suffix))}, []string{"notes"})
	}
}

// connect opens a file for writing, as another program would, on one connection that does not wait for a lock.
func connect(t *testing.T, path string) *sqlx.DB {
	db := sqlx.MustOpen("sqlite", path)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { kit.Must(t, db.Close()) })
	return db
}
