package build

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"

	"nimpass/schema"
)

// write fills an empty file. It needs no journal, lock or sync of SQLite's:
// nobody else knows the file, and after a failure it is thrown away.
func (c *contents) write(ctx context.Context, path string) (err error) {
	objects, err := c.meta.Objects()
	if err != nil {
		return err
	}
	w, err := newWriter(ctx, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.close()) }()

	script := fmt.Sprintf(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -%d;
		PRAGMA application_id = %d; PRAGMA user_version = %d; BEGIN;`, cacheKiB, schema.ApplicationID, schema.Version)
	var indexes []schema.Object
	for _, object := range objects {
		if object.Type == "index" {
			indexes = append(indexes, object)
		} else {
			script += object.SQL + ";"
		}
	}
	if _, err := w.conn.ExecContext(ctx, script); err != nil {
		return err
	}

	var perIndex time.Duration
	for _, t := range slices.Concat(c.frame(), []table{queriesTable}, c.results()) {
		start := time.Now()
		if err := w.load(ctx, t); err != nil {
			return err
		}
		if t.name == "positions" {
			// As measured, an index costs about as much as seven columns.
			perIndex = time.Since(start) * 7 / time.Duration(c.width())
		}
	}
	for i, index := range indexes {
		start := time.Now()
		if err := c.paced(fmt.Sprintf("indexing %d/%d", i+1, len(indexes)), perIndex, func() error {
			_, err := w.conn.ExecContext(ctx, index.SQL)
			return err
		}); err != nil {
			return err
		}
		perIndex = time.Since(start)
	}
	_, err = w.conn.ExecContext(ctx, `PRAGMA analysis_limit = 20000; ANALYZE main; COMMIT`)
	return err
}

// cacheKiB is SQLite's page cache, which also bounds what it sorts in memory.
const cacheKiB = 2000

// width is the number of columns of positions.
func (c *contents) width() int {
	return 5 + len(c.weights) + len(c.rules)
}

// A writer is a connection with a driver of its own, so that builds in one
// process do not share a source.
type writer struct {
	driver sqlite.Driver
	uri    string
	source source
	db     *sqlx.DB
	conn   *sqlx.Conn
}

func newWriter(ctx context.Context, path string) (*writer, error) {
	uri, err := schema.URI(path)
	if err != nil {
		return nil, err
	}
	w := &writer{uri: uri + "?mode=rw&nolock=1"}
	if err := w.driver.RegisterModule("source", &w.source); err != nil {
		return nil, err
	}
	w.db = sqlx.NewDb(sql.OpenDB(w), "sqlite")
	if w.conn, err = w.db.Connx(ctx); err != nil {
		return nil, errors.Join(err, w.db.Close())
	}
	return w, nil
}

func (w *writer) Connect(context.Context) (driver.Conn, error) { return w.driver.Open(w.uri) }
func (w *writer) Driver() driver.Driver                        { return &w.driver }
func (w *writer) close() error                                 { return errors.Join(w.conn.Close(), w.db.Close()) }

func (w *writer) load(ctx context.Context, t table) error {
	var width int
	if err := w.conn.GetContext(ctx, &width, `SELECT count(*) FROM pragma_table_info(?)`, t.name); err != nil {
		return err
	}
	w.source = source{feed: newFeed(ctx, t, width), rowid: t.rowid}
	// OR FAIL spares SQLite the means to undo the statement.
	_, err := w.conn.ExecContext(ctx, `CREATE VIRTUAL TABLE temp.source USING source;
		INSERT OR FAIL INTO main.`+t.name+` SELECT * FROM temp.source;
		DROP TABLE temp.source`)
	if fed := w.source.feed.close(); err == nil {
		return fed
	}
	return err
}
