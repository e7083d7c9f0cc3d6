package schema

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"modernc.org/libc"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrReadOnly is the error of a statement that could change or create a file.
var ErrReadOnly = errors.New("not allowed: a dataset is read-only")

// Query runs one statement and hands its rows to read, which need neither close
// them nor check their Err. The end of ctx stops it at any point. Temporary
// tables and views may be written, and nothing else.
func (d *Dataset) Query(ctx context.Context, query string, read func(*sqlx.Rows) error, args ...any) (err error) {
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		tls := libc.NewTLS()
		sqlite3.Xsqlite3_interrupt(tls, d.handle)
		tls.Close()
		close(interrupted)
	})
	defer func() {
		if !stop() {
			<-interrupted // or it could hit the next statement
			err = ctx.Err()
		}
		if e, ok := errors.AsType[*sqlite.Error](err); ok && slices.Contains([]int{sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY}, e.Code()&0xff) {
			err = ErrReadOnly
		}
	}()
	rows, err := d.conn.QueryxContext(ctx, query, args...)
	if err != nil {
		return err
	}
	err = read(rows)
	for _, later := range []error{rows.Err(), rows.Close()} {
		if err == nil {
			err = later
		}
	}
	return err
}

// Attach makes another SQLite file readable under a schema name. It is the only
// way to attach: an ATTACH statement would open the file for writing.
func (d *Dataset) Attach(ctx context.Context, path, name string) error {
	if _, err := readHeader(path); err != nil {
		return err
	}
	uri, err := URI(path)
	if err != nil {
		return err
	}
	d.attaching = uri + readOnly
	defer func() { d.attaching = "" }()
	// The authorizer sees the file name only when it is a literal.
	_, err = d.conn.ExecContext(ctx, "ATTACH '"+strings.ReplaceAll(d.attaching, "'", "''")+"' AS ?", name)
	return err
}

// connect takes the one connection that all queries share, so that temporary
// tables last.
func (d *Dataset) connect(ctx context.Context) (err error) {
	if d.conn, err = d.db.Connx(ctx); err != nil {
		return err
	}
	return d.conn.Raw(func(conn any) error {
		// The driver interrupts a query only until its first row, and does not
		// export the handle that is needed to do better.
		handle := reflect.ValueOf(conn).Elem().FieldByName("db")
		registerer, ok := conn.(sqlite.AuthorizerRegisterer)
		if !ok || handle.Kind() != reflect.Uintptr {
			return errors.New("this version of the SQLite driver is not supported")
		}
		d.handle = uintptr(handle.Uint())
		return registerer.RegisterAuthorizer(func(action sqlite.AuthorizerActionCode, first, second, database, _ string) sqlite.AuthorizerReturnCode {
			if d.allows(action, first, second, database) {
				return sqlite.AuthorizerOK
			}
			return sqlite.AuthorizerDeny
		})
	})
}

var (
	// These pragmas touch no file, whatever their argument.
	harmlessPragmas = strings.Fields(`cache_size collation_list compile_options database_list foreign_key_check foreign_key_list
		function_list index_info index_list index_xinfo integrity_check module_list pragma_list quick_check
		table_info table_list table_xinfo`)
	// These may be read, but not set.
	readablePragmas = strings.Fields(`application_id auto_vacuum data_version encoding foreign_keys freelist_count
		journal_mode page_count page_size query_only schema_version synchronous temp_store trusted_schema user_version`)
)

// allows is the authorizer: it lists what may be done, and refuses the rest.
// VACUUM INTO attaches its target, so it is refused as an ATTACH.
func (d *Dataset) allows(action sqlite.AuthorizerActionCode, first, second, database string) bool {
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive,
		sqlite.AuthTransaction, sqlite.AuthSavepoint, sqlite.AuthDetach:
		return true
	case sqlite.AuthAttach:
		return first != "" && first == d.attaching
	case sqlite.AuthPragma:
		name := strings.ToLower(first)
		return slices.Contains(harmlessPragmas, name) || second == "" && slices.Contains(readablePragmas, name)
	case sqlite.AuthAlterTable:
		return first == "temp"
	default:
		return database == "temp"
	}
}
