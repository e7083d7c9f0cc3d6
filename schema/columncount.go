package schema

import "modernc.org/sqlite"

// ColumnCount compiles a statement as [File.Query] would, and returns the number of columns of its result. It does not
// run the statement.
func (f *File) ColumnCount(query string) (count int, err error) {
	err = f.session.conn.Raw(func(conn any) error {
		compiler, ok := conn.(interface {
			ColumnInfo(query string) ([]sqlite.ColumnInfo, error)
		})
		if !ok {
			return errUnsupportedDriver
		}
		columns, err := compiler.ColumnInfo(query)
		count = len(columns)
		return err
	})
	return count, err
}
