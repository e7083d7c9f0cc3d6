// Package editor reads lines at a terminal, with history and completion. The editing itself is done by go-readline-ny,
// which the comments here call "the library". This package reads the keys and passes them to the library, in such a way
// that pasted text arrives unchanged.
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

// ErrAborted is returned by ReadLine when the user discards the line with Ctrl-C.
var ErrAborted = readline.CtrlC

// A completer returns the partial word at the end of the text, and the words that could complete it.
type completer func(text string) (start string, words []string)

// An Editor reads lines from a terminal. It keeps the terminal in raw mode from a call of ReadLine until Pause or
// Close.
type Editor struct {
	library  *readline.Editor
	terminal *terminal
	history  *history
	complete completer
}

// New returns an editor that stores its history in the file historyPath. If historyPath is empty, no history is saved.
func New(in, screen *os.File, historyPath string, complete completer) *Editor {
	e := &Editor{history: loadHistory(historyPath), complete: complete}
	e.terminal = &terminal{in: in, screen: screen, keys: keyboard{in: in}}
	e.startLibrary()
	return e
}

// tabStandIn replaces each tab in the text that the library holds, because the library computes a tab's column in 16
// bits and panics on a long line. U+FDD0 is a noncharacter, which Unicode reserves for a program's internal use. It is
// displayed as a space.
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

// ReadLine shows the prompt and reads one line. It returns io.EOF after Ctrl-D on an empty line. If the library panics,
// ReadLine starts a new instance of the library, and editing continues with the text typed so far.
func (e *Editor) ReadLine(prompt string) (string, error) {
	e.terminal.promptWidth = len(prompt)
	for typed := ""; ; {
		line, err := e.edit(prompt, typed)
		if !errors.Is(err, errPanicked) {
			return strings.ReplaceAll(line, tabStandIn, "\t"), err
		}
		// If the library panicked before it handled any key, the initial text caused the panic, so that text is
		// dropped.
		typed = ""
		if e.terminal.line != nil {
			typed = e.terminal.line.String()
		}
		e.terminal.show("\r\n")
		e.startLibrary() // The instance that panicked still holds its lock, so it cannot be reused.
	}
}

var errPanicked = errors.New("the editor has panicked")

// edit has the library read one line, with typed as its initial text. It turns a panic into errPanicked.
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

// finishLine is called by the library when a line ends. After Enter it prints the whole line again, because a long line
// scrolls sideways while it is edited, and only part of it is on the screen.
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

// Pause takes the terminal out of raw mode, so that Ctrl-C sends a signal again. The next ReadLine resumes raw mode.
func (e *Editor) Pause() { e.terminal.leaveRawMode() }

// Remember adds a line to the history.
func (e *Editor) Remember(line string) { e.history.remember(line) }

// Close takes the terminal out of raw mode and saves the history.
func (e *Editor) Close() {
	e.Pause()
	e.history.save()
}
