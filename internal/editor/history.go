package editor

import (
	"os"
	"path/filepath"
	"strings"
)

const mostLines = 1000

// history is a convenience, so its failures pass in silence.
type history struct {
	path  string
	lines []string // oldest first
}

func loadHistory(path string) *history {
	text, _ := os.ReadFile(path)
	h := &history{path: path}
	for line := range strings.Lines(string(text)) {
		h.remember(strings.TrimRight(line, "\r\n"))
	}
	return h
}

// remember leaves out a line that has a line break in it, as in a string, since it would not come back the same.
func (h *history) remember(line string) {
	if line != "" && !strings.Contains(line, "\n") && (h.Len() == 0 || h.At(h.Len()-1) != line) {
		h.lines = append(h.lines[max(0, len(h.lines)+1-mostLines):], line)
	}
}

func (h *history) Len() int        { return len(h.lines) }
func (h *history) At(i int) string { return strings.ReplaceAll(h.lines[i], "\t", tabStandIn) }

func (h *history) save() {
	if h.path != "" && h.Len() > 0 && os.MkdirAll(filepath.Dir(h.path), 0o700) == nil {
		_ = os.WriteFile(h.path, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600)
	}
}
