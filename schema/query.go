package schema

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"modernc.org/libc"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"nimpass/internal/hint"
)

// ErrReadOnly is returned for a statement that could change or create a file.
var ErrReadOnly = errors.New("not allowed: the file is read-only")

// Query runs one statement and passes its rows to read, which need not close the rows or check their Err. Cancelling
// ctx stops the statement at any point.
//
// The statement may write temporary tables and views, and nothing else. All calls share one connection, so that those
// tables and views last until Close. Calls must therefore not run concurrently.
func (f *File) Query(ctx context.Context, query string, read func(*sqlx.Rows) error, args ...any) error {
	return f.session.query(ctx, query, read, args...)
}

// Read is like [File.Query], but runs on a separate connection, which sees only the file and nothing that Query or
// Attach has added. Calls may run concurrently, and cancelling the context of one call does not affect the others.
func (f *File) Read(ctx context.Context, query string, read func(*sqlx.Rows) error, args ...any) (err error) {
	var c *connection
	select {
	case c = <-f.idle:
	default:
		c, err = f.connect(ctx)
		if err != nil {
			return err
		}
	}
	err = c.query(ctx, query, read, args...)
	select {
	case f.idle <- c:
		return err
	default:
		return cmp.Or(err, c.conn.Close())
	}
}

// LimitValues makes [File.Query] refuse to create any text or blob that is longer than the given number of bytes.
func (f *File) LimitValues(bytes int) error {
	_, err := sqlite.Limit(f.session.conn.Conn, sqlite3.SQLITE_LIMIT_LENGTH, bytes)
	return err
}

// A connection runs one statement at a time.
type connection struct {
	conn      *sqlx.Conn
	handle    uintptr          // SQLite's handle of the connection, for sqlite3_interrupt
	attaching string           // while Attach runs, the one URI that the authorizer lets it attach
	onRead    func(ColumnRead) // set while ReadsOf runs
}

func (c *connection) query(ctx context.Context, query string, read func(*sqlx.Rows) error, args ...any) (err error) {
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		tls := libc.NewTLS()
		sqlite3.Xsqlite3_interrupt(tls, c.handle)
		tls.Close()
		close(interrupted)
	})
	defer func() {
		if !stop() {
			<-interrupted // Wait, or the interrupt could stop the next statement instead.
			err = ctx.Err()
		}
		if e, ok := errors.AsType[*sqlite.Error](err); ok &&
			slices.Contains([]int{sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY}, e.Code()&0xff) {
			err = ErrReadOnly
		}
	}()
	rows, err := c.conn.QueryxContext(ctx, query, args...)
	if err != nil {
		return err
	}
	err = keepDatesAsText(rows)
	if err == nil {
		err = read(rows)
	}
	for _, later := range []error{rows.Err(), rows.Close()} {
		if err == nil {
			err = later
		}
	}
	return err
}

// Attach lets [File.Query] read another SQLite file under the given schema name. It is the only way to attach a file.
// An ATTACH statement is refused, because it would open the file for writing.
func (f *File) Attach(ctx context.Context, path, name string) error {
	if _, err := readHeader(path); err != nil {
		return err
	}
	uri, err := URI(path)
	if err != nil {
		return err
	}
	c := f.session
	c.attaching = uri + readOnly
	defer func() { c.attaching = "" }()
	// The authorizer sees the file name only when it is a literal.
	_, err = c.conn.ExecContext(ctx, "ATTACH '"+strings.ReplaceAll(c.attaching, "'", "''")+"' AS ?", name)
	return err
}

// connect opens a new connection to the file, with the authorizer installed. It fails if the path has come to name a
// different file since OpenFile.
func (f *File) connect(ctx context.Context) (*connection, error) {
	conn, err := f.db.Connx(ctx)
	if err != nil {
		return nil, err
	}
	c := &connection{conn: conn}
	err = conn.Raw(func(conn any) error {
		// The driver can interrupt a query only until the query's first row. To interrupt it later takes SQLite's
		// handle, which the driver does not export.
		handle := reflect.ValueOf(conn).Elem().FieldByName("db")
		registerer, ok := conn.(sqlite.AuthorizerRegisterer)
		if !ok || handle.Kind() != reflect.Uintptr {
			return errUnsupportedDriver
		}
		c.handle = uintptr(handle.Uint())
		return registerer.RegisterAuthorizer(func(
			action sqlite.AuthorizerActionCode, first, second, database, within string,
		) sqlite.AuthorizerReturnCode {
			if action == sqlite.AuthRead && c.onRead != nil {
				c.onRead(ColumnRead{database, first, second, within})
			}
			if c.allows(action, first, second, database) {
				return sqlite.AuthorizerOK
			}
			return sqlite.AuthorizerDeny
		})
	})
	if info, statErr := os.Stat(f.path); statErr != nil || !os.SameFile(info, f.info) {
		err = hint.With(fmt.Errorf("%s was replaced or removed while it was open", f.path),
			hint.Advice("open it again"))
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return c, nil
}

// keepDatesAsText stops the driver from parsing the text in a column that is declared DATE, DATETIME or TIMESTAMP, which
// would lose how the text was written. The driver has no option for that, so its list of the declared types is cleared.
func keepDatesAsText(rows *sqlx.Rows) error {
	types, err := rows.ColumnTypes()
	if err != nil || !slices.ContainsFunc(types, func(t *sql.ColumnType) bool {
		return slices.Contains([]string{"DATE", "DATETIME", "TIMESTAMP"}, t.DatabaseTypeName())
	}) {
		return err
	}
	ofDriver := reflect.ValueOf(rows.Rows).Elem().FieldByName("rowsi")
	if ofDriver.Kind() != reflect.Interface {
		return errUnsupportedDriver
	}
	declared := ofDriver.Elem().Elem().FieldByName("decltypes")
	if !declared.IsValid() || declared.Type() != reflect.TypeFor[[]string]() {
		return errUnsupportedDriver
	}
	clear(*(*[]string)(declared.Addr().UnsafePointer()))
	return nil
}
