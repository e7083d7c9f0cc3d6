package schema

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"

	"nimpass/internal/sqltext"

	"github.com/jmoiron/sqlx"
	"modernc.org/libc"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrReadOnly is returned for a statement that could change or create a file.
var ErrReadOnly = errors.New("not allowed: the file is read-only")

// ErrNeedsWrite is returned instead for a statement that starts to change the file in a way that [File.Write] may allow.
// It wraps ErrReadOnly.
var ErrNeedsWrite = fmt.Errorf("%w", ErrReadOnly)

// Query runs one statement and passes its rows to read, which need not close the rows or check their Err. Cancelling
// ctx stops the statement at any point.
//
// The statement may write temporary tables and views, and nothing else unless it runs within [File.Write]. All calls
// share one connection, so that those tables and views last until Close. Calls must therefore not run concurrently.
func (f *File) Query(ctx context.Context, query string, read func(*sqlx.Rows) error, args ...any) error {
	return f.hold(ctx, func(*connection) error {
		if err := f.checkAttached(); err != nil {
			return err
		}
		err := f.session.query(ctx, query, read, args...)
		if sqliteCode(err) == sqlite3.SQLITE_BUSY && !f.isWriting { // The main file is held, so it is not the busy one.
			return locked("an attached file")
		}
		if f.isWriting {
			err = f.explainWriteError(err)
		} else if sqliteCode(err) == sqlite3.SQLITE_READONLY {
			return ErrReadOnly
		}
		return cmp.Or(f.checkAttached(), err, f.forgetDetached(ctx))
	})
}

// Read is like [File.Query], but runs on a separate connection, which sees only the file and nothing that Query or
// Attach has added. Calls may run concurrently, and cancelling the context of one call does not affect the others.
func (f *File) Read(ctx context.Context, query string, read func(*sqlx.Rows) error, args ...any) error {
	if f.isWriting {
		if err := f.checkNothingHidden(ctx); err != nil {
			return err
		}
	}
	return f.hold(ctx, func(c *connection) error { return c.query(ctx, query, read, args...) })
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
	refusal   error            // why the authorizer has last refused an action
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
		if sqliteCode(err) == sqlite3.SQLITE_AUTH {
			err = c.refusal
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
	if info, err := os.Stat(path); err == nil && f.isWriting && os.SameFile(info, f.state.info) {
		return fmt.Errorf("%s is the file that is being written to", path)
	}
	s, err := readState(ctx, path)
	if err != nil {
		return err
	}
	c := f.session
	c.attaching, err = s.uri()
	defer func() { c.attaching = "" }()
	if err != nil {
		return err
	}
	// The authorizer sees the file name only when it is a literal.
	_, err = c.conn.ExecContext(ctx, "ATTACH "+sqltext.QuoteText(c.attaching)+" AS ?", name)
	if sqliteCode(err) == sqlite3.SQLITE_BUSY {
		return locked(path)
	}
	if err == nil {
		f.attached[name] = s
	}
	return err
}

// IsAttached reports whether a file is attached under the name that was given to [File.Attach].
func (f *File) IsAttached(name string) bool {
	_, ok := f.attached[name]
	return ok
}

// forgetDetached stops watching the files that a DETACH statement has detached.
func (f *File) forgetDetached(ctx context.Context) error {
	if len(f.attached) == 0 {
		return nil
	}
	var names []string
	if err := f.session.conn.SelectContext(ctx, &names, `SELECT name FROM pragma_database_list`); err != nil {
		return err
	}
	maps.DeleteFunc(f.attached, func(name string, _ state) bool { return !slices.Contains(names, name) })
	return nil
}

// connect opens a new connection to the file, with the authorizer installed.
func (f *File) connect(ctx context.Context) (*connection, error) {
	conn, err := f.db.Connx(ctx)
	if err != nil {
		return nil, cmp.Or(f.state.check(), err)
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
			code sqlite.AuthorizerActionCode, first, second, database, within string,
		) sqlite.AuthorizerReturnCode {
			if code == sqlite.AuthRead && c.onRead != nil {
				c.onRead(ColumnRead{database, first, second, within})
			}
			if err := f.authorize(c, action{code, first, second, database}); err != nil {
				c.refusal = err
				return sqlite.AuthorizerDeny
			}
			return sqlite.AuthorizerOK
		})
	})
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
