package schema_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	kit "nimpass/internal/testkit"
	"nimpass/schema"
)

func TestOpenSaysWhatAFileIs(t *testing.T) {
	good := kit.Read(t, kit.Build(t, kit.Default(t)))
	for _, c := range []struct{ data, cause string }{
		{"", "is empty"},
		{"SQLite for", "cut short"},
		{string(good[:60]), "cut short"},
		{string(good[:8192]), "cut short: it has 8192 of its"},
		{string(good[:len(good)-1]), "cut short"},
		{"\ufeff\n<!DOCTYPE html><title>404</title>", "error page"},
		{`{"error": "not found"}`, "text file"},
		{"PK\x03\x04\x00", "archive"},
		{"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
		{"\x00\x01\x02", "not a SQLite database"},
		{string(good[:100]) + string(make([]byte, len(good))), "is damaged"},
	} {
		dir := t.TempDir()
		kit.Must(t, os.WriteFile(filepath.Join(dir, "x.db"), []byte(c.data), 0o600))
		_, err := schema.Open(t.Context(), filepath.Join(dir, "x.db"))
		kit.Fails(t, err, c.cause)
		kit.Equal(t, "files", kit.Files(t, dir), []string{"x.db"})
	}
}

func TestOpenRefusesAnEditedDescription(t *testing.T) {
	const forEver = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i AS key, i AS value FROM n WHERE i < 0`
	for change, cause := range map[string]string{
		`PRAGMA application_id = 7`:                             "another program's",
		`PRAGMA user_version = 99`:                              "format 99, which is newer",
		`PRAGMA user_version = 0`:                               "lacks the application_id and user_version",
		`PRAGMA application_id = 0`:                             "lacks the application_id and user_version",
		`ALTER TABLE positions ADD COLUMN mine`:                 "was changed after nimpass made it: the table positions is redefined",
		`DROP TABLE dataset; CREATE VIEW dataset AS ` + forEver: "dataset is redefined",
		`DROP VIEW options; CREATE VIEW options AS ` + forEver:  "options is redefined",
		`PRAGMA writable_schema = 1; UPDATE sqlite_master SET sql = replace(sql, 'WHERE t.id', '-- ' || char(0, 10) || 'WHERE t.id')`: "options is redefined",
		`DELETE FROM dataset WHERE key = 'game'`:                                       "has no game",
		`UPDATE dataset SET value = char(27) || '[2J' WHERE key = 'game'`:              `game as "\x1b[2J"`,
		`UPDATE dataset SET value = '2' WHERE key = 'format_version'`:                  "format_version",
		`UPDATE dataset SET value = '2000000000' WHERE key = 'heaps'`:                  "not valid for a dataset",
		`UPDATE dataset SET value = '9999999999999999999' WHERE key = 'max_heap'`:      "max_heap",
		`UPDATE dataset SET value = 'nonempty' WHERE key = 'rules'`:                    "lacks the rule",
		`UPDATE rules SET name = 'x); DROP TABLE positions' WHERE name = 'permissive'`: "names a rule",
		`INSERT INTO dataset VALUES ('max_value', '0')`:                                "redefined",
	} {
		path := kit.Build(t, kit.Default(t))
		kit.Edit(t, path, change)
		_, err := schema.Open(t.Context(), path)
		kit.Fails(t, err, cause)
	}
}

func TestReadingChangesNothing(t *testing.T) {
	source := kit.Build(t, kit.Default(t))
	kit.Edit(t, source, `PRAGMA journal_mode = WAL`) // An ordinary read of such a file would create -wal and -shm files.
	data := kit.Read(t, source)
	for _, name := range []string{"a b.db", "what?mode=rwc", "no#1", "100%25.db", "ним 尼姆.db", "it's", ":memory:", "file:x"} {
		dir := filepath.Join(t.TempDir(), name)
		path := filepath.Join(dir, name)
		kit.Must(t, os.Mkdir(dir, 0o700))
		kit.Must(t, os.WriteFile(path, data, 0o400))
		kit.Must(t, os.Chmod(dir, 0o500))
		d := kit.Open(t, path)
		kit.Must(t, d.Attach(t.Context(), path, "again"))
		kit.Equal(t, name, kit.Rows(t, d, `SELECT count(*) FROM positions JOIN again.positions USING (heaps)`), []string{"120"})
		kit.Equal(t, "files", kit.Files(t, dir), []string{name})
		if !bytes.Equal(kit.Read(t, path), data) {
			t.Errorf("%s was changed", name)
		}
		kit.Must(t, os.Chmod(dir, 0o700))
	}
}

func TestNothingCanBeWritten(t *testing.T) {
	path := kit.Build(t, kit.Default(t))
	before, d, dir := kit.Read(t, path), kit.Open(t, path), filepath.Dir(path)
	kit.Must(t, d.Attach(t.Context(), path, "other"))
	for _, statement := range []string{
		`DELETE FROM positions`, `UPDATE other.positions SET plain = 0`, `CREATE TABLE t (x)`, `CREATE VIEW v AS SELECT 1`,
		`DROP VIEW options`, `ALTER TABLE moves RENAME TO m`, `REINDEX`, `ANALYZE`, `VACUUM`,
		`VACUUM INTO '` + dir + `/copy.db'`, `VACUUM other INTO '` + dir + `/copy.db'`,
		`ATTACH '` + dir + `/new.db' AS n`, `ATTACH '` + dir + `' || '/new.db' AS n`, `ATTACH '` + path + `' AS n`,
		`PRAGMA query_only = 0`, `PRAGMA writable_schema = 1`, `PRAGMA Journal_Mode = WAL`, `PRAGMA user_version(5)`,
		`PRAGMA trusted_schema = 1`, `PRAGMA temp_store_directory = '` + dir + `'`, `UPDATE sqlite_dbpage SET data = zeroblob(4096)`,
	} {
		if err := d.Query(t.Context(), statement, kit.Collect(new([]string))); err == nil {
			t.Errorf("%s was allowed", statement)
		}
	}
	kit.Fails(t, d.Attach(t.Context(), dir+"/new.db", "n"), "new.db")
	kit.Equal(t, "files", kit.Files(t, dir), []string{"nimpass.db"})
	if !bytes.Equal(kit.Read(t, path), before) {
		t.Error("the file was changed")
	}
	kit.Equal(t, "temporary tables", kit.Rows(t, d, `
		CREATE TEMP TABLE t AS SELECT id FROM positions; CREATE INDEX temp.i ON t (id); ALTER TABLE t ADD COLUMN x;
		DELETE FROM t WHERE id = 0; CREATE TEMP VIEW v AS SELECT count(*) FROM t; SELECT * FROM v`), []string{"119"})
}

func TestQueryStopsBetweenRows(t *testing.T) {
	d := kit.Open(t, kit.Build(t, kit.Default(t)))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// The second row never comes, so without the interrupt this would not return.
	err := d.Query(ctx, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i = 1`, func(rows *sqlx.Rows) error {
		for rows.Next() {
			time.AfterFunc(20*time.Millisecond, cancel)
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	kit.Equal(t, "the next query", kit.Rows(t, d, `SELECT count(*) FROM moves`), []string{"1008"})
}

func TestCancelStopsOnlyItsOwnRead(t *testing.T) {
	d := kit.Open(t, kit.Build(t, kit.Default(t)))
	const count = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) SELECT i FROM n`
	var got int
	kit.Must(t, d.Read(t.Context(), count, func(rows *sqlx.Rows) error {
		for rows.Next() {
			got++
			ctx, cancel := context.WithCancel(t.Context())
			err := d.Read(ctx, count, func(rows *sqlx.Rows) error {
				for rows.Next() {
					cancel()
				}
				return nil
			}, 1<<60)
			cancel()
			kit.Fails(t, err, "canceled")
		}
		return nil
	}, 5))
	if got != 5 {
		t.Errorf("got %d rows", got)
	}
}

func TestJournalIsLookedForBeforeAFileIsCalledCutShort(t *testing.T) {
	t.Parallel()
	path := kit.Build(t, kit.Default(t))
	// With so small a cache, the writer has to put its changes in the file before it commits.
	connect(t, path).MustExec(`PRAGMA cache_size = 1; BEGIN; DELETE FROM moves; UPDATE queries SET sql = sql || sql`)
	kit.Must(t, os.Truncate(path, 8192))
	_, err := schema.Open(t.Context(), path)
	kit.Fails(t, err, "unfinished changes")
}
