package editor

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
)

const maxHistoryLines = 1000

// history holds the lines entered earlier. It is only a convenience, so errors in loading and saving it are ignored.
type history struct {
	path  string
	lines []string // oldest first
	added int      // how many of the last lines are not in the file yet
}

func loadHistory(path string) *history {
	text, _ := os.ReadFile(path)
	h := &history{path: path}
	for line := range strings.Lines(string(text)) {
		h.remember(strings.TrimRight(line, "\r\n"))
	}
	h.added = 0
	return h
}

// remember appends a line, and drops the oldest line if the history is full. It skips an empty line and a repeat of the
// previous line. It also skips text that contains a line break, as a SQL string may, because the history file has one
// entry per line and the text would be loaded as several entries.
func (h *history) remember(line string) {
	if line != "" && !strings.Contains(line, "\n") && (h.Len() == 0 || h.At(h.Len()-1) != line) {
		h.lines = append(h.lines[max(0, len(h.lines)+1-maxHistoryLines):], line)
		h.added = min(h.added+1, maxHistoryLines)
	}
}

func (h *history) Len() int        { return len(h.lines) }
func (h *history) At(i int) string { return strings.ReplaceAll(h.lines[i], "\t", tabStandIn) }

// save appends the new lines to the file, so that the lines which another prompt has saved meanwhile are kept. It
// rewrites the file only to shorten it, once the file has twice as many lines as are ever loaded.
func (h *history) save() {
	if h.path == "" || h.added == 0 || os.MkdirAll(filepath.Dir(h.path), 0o700) != nil {
		return
	}
	lines, mode := h.lines[len(h.lines)-h.added:], os.O_APPEND
	saved, _ := os.ReadFile(h.path)
	if bytes.Count(saved, []byte("\n")) >= 2*maxHistoryLines {
		lines, mode = append(loadHistory(h.path).lines, lines...), os.O_TRUNC
	} else if len(saved) > 0 && !bytes.HasSuffix(saved, []byte("\n")) {
		lines = append([]string{""}, lines...)
	}
	if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|mode, 0o600); err == nil {
		_, _ = file.WriteString(strings.Join(lines, "\n") + "\n")
		_ = file.Close()
	}
	h.added = 0
}
