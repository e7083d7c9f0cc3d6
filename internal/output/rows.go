package output

import (
	"github.com/jmoiron/sqlx"
)

// Rows are a result that can be read once.
type Rows struct {
	Columns []string
	// Next returns a row that is valid until the next call, or nil at the end.
	Next func() ([]Cell, error)
	// Interrupt makes Next fail soon, even while it waits for a row. Any goroutine may call it. It is nil if Next never
	// waits long.
	Interrupt func()

	neverCut bool   // print the result in full, even on a terminal
	sample   []Cell // if not nil, the row that decides the columns' alignment in place of the first row
}

// Scan adapts the result of a SQL query to Rows.
func Scan(rows *sqlx.Rows) (Rows, error) {
	columns, err := rows.Columns()
	cells, into := make([]Cell, len(columns)), make([]any, len(columns))
	for i := range cells {
		into[i] = &cells[i]
	}
	return Rows{Columns: columns, Next: func() ([]Cell, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		return cells, rows.Scan(into...)
	}}, err
}

// Long returns the same rows, marked so that they may be cut to fit a terminal. It undoes the exemption that [List]
// gives.
func (r Rows) Long() Rows {
	r.neverCut = false
	return r
}

// List returns Rows that read from a slice. They are assumed to be short, so they are not cut to fit a terminal.
func List(columns []string, rows [][]Cell) Rows {
	return Rows{Columns: columns, neverCut: true, Next: func() ([]Cell, error) {
		if len(rows) == 0 {
			return nil, nil
		}
		row := rows[0]
		rows = rows[1:]
		return row, nil
	}}
}
