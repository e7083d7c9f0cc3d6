// Package editor reads lines at a terminal, with history and completion. The editing is go-readline-ny's. This package
// gives it the keys, in such a way that pasted text arrives as it is.
package editor

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	readline "github.com/nyaosorg/go-readline-ny"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// ErrAborted is the error of a line that was dropped with Ctrl-C.
var ErrAborted = readline.CtrlC

// A Completer returns the word being typed at the end of the text, and the words that it could become.
type Completer func(text string) (start string, words []string)

// An Editor holds the terminal from a ReadLine until Pause or Close.
type Editor struct {
	library  *readline.Editor
	terminal *terminal
	history  *history
	complete Completer
}

// New returns an editor that keeps its history at historyPath, unless that is empty.
func New(in, screen *os.File, historyPath string, complete Completer) *Editor {
	e := &Editor{history: loadHistory(historyPath), complete: complete}
	e.terminal = &terminal{in: in, screen: screen, keys: keyboard{in: in}}
	e.startLibrary()
	return e
}

// tabStandIn is what the library holds in place of a tab, since it counts a tab's column in 16 bits and panics on a
// long line. Unicode sets this character aside for a program's own use. It shows as a space.
const tabStandIn = "\ufdd0"

func (e *Editor) startLibrary() {
	asSpace := runes.Map(func(r rune) rune {
		if string(r) == tabStandIn {
			return ' '
		}
		return r
	})
	e.library = &readline.Editor{
		Tty: e.terminal, Writer: transform.NewWriter(e.terminal.screen, asSpace), History: e.history,
		AfterCommand: func(line *readline.Buffer) { e.terminal.line = line }, LineFeedWriter: e.finishLine,
	}
	e.terminal.library, e.terminal.searching = e.library, false
	e.bindKeys()
}

// ReadLine returns io.EOF after Ctrl-D on an empty line. If the library panics, the line goes on in a new one.
func (e *Editor) ReadLine(prompt string) (string, error) {
	e.terminal.promptWidth = len(prompt)
	for typed := ""; ; {
		line, err := e.edit(prompt, typed)
		if !errors.Is(err, errPanicked) {
			return strings.ReplaceAll(line, tabStandIn, "\t"), err
		}
		typed = "" // If no key was taken, it is the text itself that the library cannot show.
		if e.terminal.line != nil {
			typed = e.terminal.line.String()
		}
		e.terminal.show("\r\n")
		e.startLibrary() // The old one has kept its lock.
	}
}

var errPanicked = errors.New("the editor has panicked")

// edit reads a line that starts with that text.
func (e *Editor) edit(prompt, typed string) (line string, err error) {
	defer func() {
		if recover() != nil {
			err = errPanicked
		}
	}()
	e.library.Default, e.library.Cursor = typed, len(typed)
	e.library.PromptWriter = func(screen io.Writer) (int, error) { return io.WriteString(screen, prompt) }
	return e.library.ReadLine(context.Background())
}

// finishLine leaves the whole of a line on the screen. While it is edited, a long line scrolls sideways.
func (e *Editor) finishLine(result readline.Result, screen io.Writer) (int, error) {
	line := e.terminal.line
	switch result {
	case readline.INTR:
		return io.WriteString(screen, "^C\r\n")
	case readline.ENTER:
		line.GotoHead()
		e.terminal.show(eraseBelow)
		for _, cell := range line.Buffer {
			cell.Moji.PrintTo(screen)
		}
		return io.WriteString(screen, "\r\n")
	}
	return 0, nil
}

// Pause gives the terminal back, so that Ctrl-C is a signal again.
func (e *Editor) Pause() { e.terminal.release() }

// Remember adds a line to the history.
func (e *Editor) Remember(line string) { e.history.remember(line) }

// Close gives the terminal back and saves the history.
func (e *Editor) Close() {
	e.Pause()
	e.history.save()
}
