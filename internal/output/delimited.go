package output

import (
	"bufio"
	"encoding/csv"
	"regexp"
	"strings"
)

var signedNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// defuse puts an apostrophe before text that a spreadsheet would run as a formula.
func defuse(s string) string {
	start := strings.TrimLeft(s, " \u00a0\t\r\n")
	if strings.IndexAny(s, "\t\r") == 0 || strings.IndexAny(start, "=+-@＝＋－＠") == 0 && !signedNumber.MatchString(s) {
		return "'" + s
	}
	return s
}

type csvRows struct {
	w        *bufio.Writer
	csv      *csv.Writer
	terminal bool
	fields   []string
}

func newCSV(w *bufio.Writer, terminal bool) *csvRows {
	// The csv writer takes w as its own buffer, so it needs no flush of its own.
	return &csvRows{w: w, csv: csv.NewWriter(w), terminal: terminal}
}

func (e *csvRows) begin(_ []string, header, _ []Cell) {
	if header != nil {
		e.row(header)
	}
}

func (*csvRows) end() {}

func (e *csvRows) row(cells []Cell) {
	if len(cells) == 1 && cells[0].Text == "" {
		e.w.WriteString("\"\"\n") // readers skip a blank line
		return
	}
	e.fields = e.fields[:0]
	for _, c := range cells {
		if c.holds == text {
			c.Text = defuse(c.Text)
		}
		if e.terminal {
			c.Text = Safe(c.Text)
		}
		e.fields = append(e.fields, c.Text)
	}
	_ = e.csv.Write(e.fields) // w keeps the error
}

// In TSV a tab or line break is spelt with a backslash, so a line is a row.
type tsv struct{ w *bufio.Writer }

func (e tsv) begin(_ []string, header, _ []Cell) {
	if header != nil {
		e.row(header)
	}
}

func (tsv) end() {}

// Spreadsheets, Python and R read TSV as they read CSV: they skip a blank line,
// and take a quotation mark at the start of a cell to open a quotation.
func (e tsv) row(cells []Cell) {
	if len(cells) == 1 && strings.Trim(cells[0].Text, " ") == "" {
		e.w.WriteString(`"` + cells[0].Text + "\"\n")
		return
	}
	joined(e.w, cells, "", "\t", "\n", func(s string) string {
		s = Safe(strings.ReplaceAll(defuse(s), `\`, `\\`))
		if strings.HasPrefix(s, `"`) {
			return `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
		}
		return s
	})
}
