package output

import (
	"bufio"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

// A textTable takes its widths from its first rows. A later cell that is wider
// widens its column from there on.
type textTable struct {
	w        *bufio.Writer
	limit    int   // the width to cut long cells for, or 0
	cutCells *bool // set if one was cut

	headed  bool
	widths  []int
	numeric []bool
	held    [][]Cell // the header and first rows; nil once they are printed
	size    int      // of held, roughly in bytes
	line    []byte
}

const (
	heldBytes = 4 << 20
	gap       = "  "
	longCell  = 72 // no narrower column is cut
	shortest  = 24 // nor cut to less than this
)

func (t *textTable) begin(columns []string, header, _ []Cell) {
	t.widths, t.numeric = make([]int, len(columns)), make([]bool, len(columns))
	t.held, t.headed = [][]Cell{}, header != nil
	if t.headed {
		t.row(header)
	}
}

func (t *textTable) row(cells []Cell) {
	for i, c := range cells {
		if c.holds == text {
			cells[i].Text = Safe(c.Text)
		}
		t.widths[i] = max(t.widths[i], width(cells[i].Text))
		t.size += len(c.Text) + 32
		t.numeric[i] = t.numeric[i] || t.held != nil && c.holds == number
	}
	if t.held == nil {
		t.write(cells)
		return
	}
	t.held = append(t.held, slices.Clone(cells))
	if t.size > heldBytes && t.limit == 0 {
		t.end()
	}
}

func (t *textTable) end() {
	if t.held == nil {
		return
	}
	if t.limit > 0 {
		t.cut()
	}
	rule := make([]Cell, len(t.widths))
	for i, width := range t.widths {
		rule[i].Text = strings.Repeat("-", width)
	}
	if t.headed {
		t.held = slices.Insert(t.held, 1, rule)
	}
	for _, cells := range t.held {
		t.write(cells)
	}
	t.held = nil
}

// cut narrows the very wide columns to share what the others leave of the line.
func (t *textTable) cut() {
	room, wide := t.limit+len(gap), 0
	for _, width := range t.widths {
		room -= len(gap)
		if width > longCell {
			wide++
		} else {
			room -= width
		}
	}
	for i, width := range t.widths {
		if width <= longCell || width <= room/wide {
			continue
		}
		t.widths[i], *t.cutCells = max(room/wide, shortest), true
		for _, cells := range t.held {
			cells[i].Text = runewidth.Truncate(cells[i].Text, t.widths[i], "…")
		}
	}
}

func (t *textTable) write(cells []Cell) {
	line, pending := t.line[:0], 0 // spaces are written only before more text
	for i, c := range cells {
		pad := t.widths[i] - width(c.Text)
		if t.numeric[i] {
			pending, pad = pending+pad, 0
		}
		if c.Text != "" {
			for ; pending > 0; pending-- {
				line = append(line, ' ')
			}
			line = append(line, c.Text...)
		}
		pending += pad + len(gap)
	}
	t.line = append(line, '\n')
	t.w.Write(t.line)
}

func width(s string) int {
	for i := range len(s) {
		if s[i] >= 0x80 {
			return runewidth.StringWidth(s)
		}
	}
	return len(s)
}
