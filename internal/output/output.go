// Package output prints rows in the formats that people read and paste. It
// streams: no format holds more than a bounded number of rows.
package output

import (
	"bufio"
	"io"

	"github.com/jmoiron/sqlx"
)

// Formats lists the names that a Printer accepts.
func Formats() []string {
	return []string{"table", "csv", "tsv", "json", "jsonl", "markdown", "latex"}
}

// A Printer prints results one after another.
type Printer struct {
	Out io.Writer
	// Format is one of Formats. Empty means a table, cut to fit a terminal.
	Format string
	// Width is that of the terminal behind Out, or 0 if there is none.
	Width int

	results int
}

// A Result says what was printed.
type Result struct {
	Rows              int64
	CutRows, CutCells bool
}

// An encoder writes one result. Errors in writing show at the next Flush.
type encoder interface {
	// begin also gets the first row, or nil, to align the columns by.
	begin(columns []string, first []cell)
	row(cells []cell)
	end()
}

// terminalRows is where a table is cut. The default dataset fits whole.
const terminalRows = 200

// Rows prints the rows of a query. One without columns prints nothing. If the
// rows fail midway, what has been printed is left unclosed.
func (p *Printer) Rows(rows *sqlx.Rows) (Result, error) {
	columns, err := rows.Columns()
	if err != nil || len(columns) == 0 {
		return Result{}, err
	}
	cells, into := make([]cell, len(columns)), make([]any, len(columns))
	for i := range cells {
		into[i] = &cells[i]
	}
	return p.print(columns, p.Format == "" && p.Width > 0, func() ([]cell, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		return cells, rows.Scan(into...)
	})
}

// Strings prints a short list of text rows, which is never cut.
func (p *Printer) Strings(columns []string, rows [][]string) error {
	_, err := p.print(columns, false, func() ([]cell, error) {
		if len(rows) == 0 {
			return nil, nil
		}
		var cells []cell
		for _, s := range rows[0] {
			cells = append(cells, cell{text, s})
		}
		rows = rows[1:]
		return cells, nil
	})
	return err
}

func (p *Printer) print(columns []string, cut bool, next func() ([]cell, error)) (Result, error) {
	var result Result
	row, err := next()
	if err != nil {
		return result, err
	}
	w := bufio.NewWriterSize(p.Out, 1<<16)
	if p.results++; p.results > 1 && p.Format != "json" && p.Format != "jsonl" {
		w.WriteByte('\n')
	}
	var e encoder
	switch p.Format {
	case "csv":
		e = newCSV(w, p.Width > 0)
	case "tsv":
		e = tsv{w}
	case "json", "jsonl":
		e = &jsonRows{w: w, array: p.Format == "json"}
	case "markdown":
		e = markdown{w}
	case "latex":
		e = latex{w}
	default:
		t := &table{w: w, cutCells: &result.CutCells}
		if cut {
			t.limit = p.Width
		}
		e = t
	}

	e.begin(columns, row)
	for ; row != nil && err == nil; row, err = next() {
		if result.CutRows = cut && result.Rows == terminalRows; result.CutRows {
			break
		}
		e.row(row)
		result.Rows++
		// An empty write reports an earlier failure, such as a closed pipe.
		if _, err := w.Write(nil); err != nil {
			return result, err
		}
	}
	if err != nil {
		_ = w.Flush() // err is what matters
		return result, err
	}
	e.end()
	err = w.Flush()
	return result, err
}

// joined writes the cells of a row, each through escape.
func joined(w *bufio.Writer, cells []cell, start, between, end string, escape func(string) string) {
	w.WriteString(start)
	for i, c := range cells {
		if i > 0 {
			w.WriteString(between)
		}
		if c.kind == text {
			w.WriteString(escape(c.text))
		} else {
			w.WriteString(c.text)
		}
	}
	w.WriteString(end)
}

func header(columns []string) []cell {
	cells := make([]cell, len(columns))
	for i, name := range columns {
		cells[i] = cell{text, name}
	}
	return cells
}
