package schema

import (
	"context"
	"errors"
	"slices"
	"strings"

	"modernc.org/sqlite"
)

// A ColumnRead is one place where a statement reads a table or a view, as SQLite reports it.
type ColumnRead struct {
	// Database is main, temp or the name of an attached file. It may be empty if Column is.
	Database string
	Table    string
	Column   string // empty if the statement reads no column of the table, as in SELECT count(*)
	Within   string // the innermost view or table of a WITH that the place is in, if any
}

// ReadsOf compiles a statement as [File.Query] would, and lists what it would read. It does not run the statement.
func (f *File) ReadsOf(query string) (reads []ColumnRead, err error) {
	f.session.onRead = func(read ColumnRead) { reads = append(reads, read) }
	defer func() { f.session.onRead = nil }()
	_, err = f.ColumnCount(query)
	return reads, err
}

// ColumnCount compiles a statement as [File.Query] would, and returns the number of columns of its result. It does not
// run the statement.
func (f *File) ColumnCount(query string) (count int, err error) {
	compile := func(conn any) error {
		compiler, ok := conn.(interface {
			ColumnInfo(query string) ([]sqlite.ColumnInfo, error)
		})
		if !ok {
			return errUnsupportedDriver
		}
		columns, err := compiler.ColumnInfo(query)
		count = len(columns)
		return err
	}
	err = f.hold(context.Background(), func(*connection) error { return f.session.conn.Raw(compile) })
	return count, err
}

var errUnsupportedDriver = errors.New("this version of the SQLite driver is not supported")

// IsOwn reports whether nimpass, and not a user, has put the named table, view or index in the file.
func (f *File) IsOwn(name string) bool {
	return slices.ContainsFunc(f.own, func(o Object) bool { return strings.EqualFold(o.Name, name) })
}
