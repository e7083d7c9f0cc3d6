// Package editor reads lines at a terminal, with history and completion. Pasted
// text arrives as it is.
package editor

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

// ErrAborted is the error of a line that was dropped with Ctrl-C.
var ErrAborted = errors.New("aborted")

// A Completer returns the word being typed at the end of the text, and the words that it could become.
type Completer func(text string) (start string, words []string)

// An Editor holds the terminal from a ReadLine until Pause or Close.
type Editor struct {
	fd       int
	keys     *keys
	screen   io.Writer
	history  *history
	complete Completer

	mu     sync.Mutex
	before *term.State // nil while the terminal is not held
}

// New returns an editor that keeps its history at historyPath, unless that is empty.
func New(keyboard *os.File, screen io.Writer, historyPath string, complete Completer) *Editor {
	return &Editor{
		fd: int(keyboard.Fd()), keys: &keys{in: bufio.NewReaderSize(keyboard, 1<<16)}, screen: screen,
		history: loadHistory(historyPath), complete: complete,
	}
}

// These ask the terminal to mark pasted text, and to stop doing so.
const markPastes, leavePastes = "\x1b[?2004h", "\x1b[?2004l"

// ReadLine returns io.EOF after Ctrl-D on an empty line.
func (e *Editor) ReadLine(prompt string) (string, error) {
	if err := e.hold(); err != nil {
		return "", err
	}
	t := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{e.keys, e.screen}, prompt)
	if width, height, err := term.GetSize(e.fd); err == nil && width > 0 {
		_ = t.SetSize(width, height) // it has nothing to draw yet
	}
	t.History = e.history
	t.AutoCompleteCallback = func(line string, at int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		head := e.completed(t, line[:at])
		return head + line[at:], len(head), true
	}
	line, err := t.ReadLine()
	if errors.Is(err, term.ErrPasteIndicator) {
		err = nil
	}
	if errors.Is(err, ErrAborted) {
		_, _ = io.WriteString(e.screen, "^C\r\n") // it is only for show
	}
	return line, err
}

// completed adds what all the candidates share. If that is nothing, it lists them.
func (e *Editor) completed(screen io.Writer, text string) string {
	start, words := e.complete(text)
	if len(words) == 0 {
		return text
	}
	shared := []rune(words[0])
	for _, word := range words {
		for !strings.HasPrefix(word, string(shared)) {
			shared = shared[:len(shared)-1]
		}
	}
	if len(words) > 1 && len(string(shared)) == len(start) {
		_, _ = io.WriteString(screen, strings.Join(words, "  ")+"\n") // it is only for show
	}
	return strings.TrimSuffix(text, start) + string(shared)
}

func (e *Editor) hold() (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.before == nil {
		e.before, err = term.MakeRaw(e.fd)
		_, _ = io.WriteString(e.screen, markPastes) // without it, pastes are told by their speed
	}
	return err
}

// Pause gives the terminal back, so that Ctrl-C is a signal again.
func (e *Editor) Pause() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.before != nil {
		// Neither can fail unless the terminal is gone.
		_, _ = io.WriteString(e.screen, leavePastes)
		_ = term.Restore(e.fd, e.before)
		e.before = nil
	}
}

// Remember adds a line to the history.
func (e *Editor) Remember(line string) { e.history.remember(line) }

// Close gives the terminal back and saves the history.
func (e *Editor) Close() {
	e.Pause()
	e.history.save()
}
