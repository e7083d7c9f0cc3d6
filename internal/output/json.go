package output

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
)

// jsonRows writes an object a line, inside an array or alone.
type jsonRows struct {
	w     *bufio.Writer
	array bool
	keys  []string // quoted, with the colon
	rows  int64
}

func (e *jsonRows) begin(columns []string, _, _ []Cell) {
	var used []string
	for _, column := range columns {
		// A repeated name gets a suffix, but never the name of another column.
		name := column
		for n := 2; slices.Contains(used, name) || name != column && slices.Contains(columns, name); n++ {
			name = fmt.Sprintf("%s_%d", column, n)
		}
		used, e.keys = append(used, name), append(e.keys, quote(name)+":")
	}
	if e.array {
		e.w.WriteByte('[')
	}
}

func (e *jsonRows) row(cells []Cell) {
	e.rows++
	if e.array && e.rows > 1 {
		e.w.WriteString(",\n ")
	}
	e.w.WriteByte('{')
	for i, c := range cells {
		if i > 0 {
			e.w.WriteByte(',')
		}
		e.w.WriteString(e.keys[i])
		switch c.holds {
		case null:
			e.w.WriteString("null")
		case number:
			e.w.WriteString(c.Text)
		case text:
			e.w.WriteString(quote(c.Text))
		}
	}
	e.w.WriteByte('}')
	if !e.array {
		e.w.WriteByte('\n')
	}
}

func (e *jsonRows) end() {
	if e.array {
		e.w.WriteString("]\n")
	}
}

// quote differs from encoding/json in escaping all that a terminal would act on.
func quote(s string) string {
	var quoted strings.Builder
	quoted.Grow(len(s) + 2)
	quoted.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"', r == '\\':
			quoted.WriteString(`\` + string(r))
		case r == '\n':
			quoted.WriteString(`\n`)
		case acts(r):
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}
