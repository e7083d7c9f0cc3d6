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

func (e *csvRows) begin(columns []string, _ []cell) { e.row(header(columns)) }
func (*csvRows) end()                               {}

func (e *csvRows) row(cells []cell) {
	if len(cells) == 1 && cells[0].text == "" {
		e.w.WriteString("\"\"\n") // readers skip a blank line
		return
	}
	e.fields = e.fields[:0]
	for _, c := range cells {
		if c.kind == text {
			c.text = defuse(c.text)
		}
		if e.terminal {
			c.text = Safe(c.text)
		}
		e.fields = append(e.fields, c.text)
	}
	_ = e.csv.Write(e.fields) // w keeps the error
}

// TSV has no quoting, so a tab or line break is spelt with a backslash.
type tsv struct{ w *bufio.Writer }

func (e tsv) begin(columns []string, _ []cell) { e.row(header(columns)) }
func (tsv) end()                               {}

func (e tsv) row(cells []cell) {
	joined(e.w, cells, "", "\t", "\n", func(s string) string {
		// Spreadsheets do read quotes in TSV, and would find the formula inside.
		if rest, ok := strings.CutPrefix(s, `"`); ok && defuse(rest) != rest {
			s = "'" + s
		}
		return Safe(strings.ReplaceAll(defuse(s), `\`, `\\`))
	})
}
