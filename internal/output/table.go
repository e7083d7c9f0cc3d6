package output

import (
	"bufio"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

// A table takes its widths from its first rows. A later cell that is wider
// widens its column from there on.
type table struct {
	w        *bufio.Writer
	limit    int   // the width to cut long cells for, or 0
	cutCells *bool // set if one was cut

	widths  []int
	numeric []bool
	held    [][]cell // the header and first rows; nil once they are printed
	size    int      // of held, roughly in bytes
	line    []byte
}

const (
	heldBytes = 4 << 20
	gap       = "  "
	longCell  = 72 // no narrower column is cut
	shortest  = 24 // nor cut to less than this
)

func (t *table) begin(columns []string, _ []cell) {
	t.widths, t.numeric = make([]int, len(columns)), make([]bool, len(columns))
	t.held = [][]cell{}
	t.row(header(columns))
}

func (t *table) row(cells []cell) {
	for i, c := range cells {
		if c.kind == text {
			cells[i].text = Safe(c.text)
		}
		t.widths[i] = max(t.widths[i], width(cells[i].text))
		t.size += len(c.text) + 32
		t.numeric[i] = t.numeric[i] || t.held != nil && c.kind == number
	}
	if t.held == nil {
		t.write(cells)
	} else if t.held = append(t.held, slices.Clone(cells)); t.size > heldBytes && t.limit == 0 {
		t.end()
	}
}

func (t *table) end() {
	if t.held == nil {
		return
	}
	if t.limit > 0 {
		t.cut()
	}
	rule := make([]cell, len(t.widths))
	for i, width := range t.widths {
		rule[i].text = strings.Repeat("-", width)
	}
	for _, cells := range slices.Insert(t.held, 1, rule) {
		t.write(cells)
	}
	t.held = nil
}

// cut narrows the very wide columns to share what the others leave of the line.
func (t *table) cut() {
	room, wide := t.limit+len(gap), 0
	for _, width := range t.widths {
		if room -= len(gap); width > longCell {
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
			cells[i].text = runewidth.Truncate(cells[i].text, t.widths[i], "…")
		}
	}
}

func (t *table) write(cells []cell) {
	line, pending := t.line[:0], 0 // spaces are written only before more text
	for i, c := range cells {
		pad := t.widths[i] - width(c.text)
		if t.numeric[i] {
			pending, pad = pending+pad, 0
		}
		if c.text != "" {
			for ; pending > 0; pending-- {
				line = append(line, ' ')
			}
			line = append(line, c.text...)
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
