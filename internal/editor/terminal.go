package editor

import (
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"sync"
	"unicode"

	readline "github.com/nyaosorg/go-readline-ny"
	"github.com/nyaosorg/go-readline-ny/keys"
	"golang.org/x/term"
)

const (
	enableBracketedPaste, disableBracketedPaste = "\x1b[?2004h", "\x1b[?2004l"
	eraseBelow                                  = "\x1b[J"
)

// A terminal supplies the library with keys and the window's size. It implements the library's Tty interface.
type terminal struct {
	in, screen *os.File
	keys       keyboard
	library    *readline.Editor

	line               *readline.Buffer // nil until the line's first key
	promptWidth, width int
	onResize           func(width, height int)
	searching          bool // Ctrl-R is reading the keys
	latest             key  // the key most recently read

	mu         sync.Mutex  // guards savedState: after a signal, the editor may be closed during a read
	savedState *term.State // the terminal's settings before raw mode, or nil when not in raw mode
}

func (t *terminal) IsOpen() bool { return false }

// Open is called by the library at the start of each line. It puts the terminal in raw mode.
func (t *terminal) Open(onResize func(width, height int)) error {
	t.onResize, t.line = onResize, nil
	t.width, _, _ = t.Size()
	return t.enterRawMode()
}

// Close is called by the library at the end of each line. It leaves the terminal in raw mode, because the rest of a
// paste may be waiting to be read as the next line.
func (t *terminal) Close() error { return nil }

// Size returns the size of the window. It queries the output file, because on Windows the input file has no size.
func (t *terminal) Size() (width, height int, err error) {
	width, height, err = term.GetSize(int(t.screen.Fd()))
	if err != nil || width == 0 {
		return 80, 24, nil
	}
	return max(width, t.promptWidth+minEditWidth), height, nil
}

// minEditWidth is the number of columns that the library needs after the prompt. Size never reports fewer, so in a
// narrower window the line wraps.
const minEditWidth = 8

// GetKey waits for the next key that is text or is bound to a command, and skips any other key. For a pasted control
// character it returns pasteStart, which is bound to insertControl.
func (t *terminal) GetKey() (string, error) {
	for !t.keys.ended {
		if t.searching {
			t.latest = t.keys.next(1) // the library's search uses only one character of each key
		} else {
			t.latest = t.keys.next(math.MaxInt)
			t.followResize()
		}
		code := t.latest.code
		_, unbound := t.library.LookupCommand(code).(readline.SelfInserter)
		switch {
		case t.latest.literal && strings.ContainsFunc(code, unicode.IsControl):
			return pasteStart, nil
		case t.latest.literal:
			return code, nil
		case t.searching && (code == keys.Escape || code == keys.CtrlG):
			return code, nil // these keys are bound to no command, but they cancel a search
		case t.searching && !unbound && code[0] == '\x1b':
			return "\r", nil // an arrow ends the search, and keeps what it found
		case !unbound:
			return code, nil
		}
	}
	return "", io.EOF
}

// followResize redraws the line if the window's width has changed. A window that became narrower has wrapped the text
// on the screen, so the cursor first moves up to the row where the prompt starts.
func (t *terminal) followResize() {
	width, height, _ := t.Size()
	if width == t.width {
		return
	}
	t.width = width
	column := t.promptWidth
	if t.line != nil {
		column += int(t.line.GetWidthBetween(t.line.ViewStart, t.line.Cursor))
	}
	if wrapped := (column - 1) / width; wrapped > 0 {
		t.show("\x1b[" + strconv.Itoa(wrapped) + "A")
	}
	t.show("\r" + eraseBelow)
	t.onResize(width, height)
	t.show("")
}

// show writes text to the screen and flushes it. Errors are ignored: if the terminal is gone, the next read fails too.
func (t *terminal) show(text string) {
	_, _ = t.library.Out.WriteString(text)
	_ = t.library.Out.Flush()
}

func (t *terminal) enterRawMode() (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.savedState == nil {
		t.savedState, err = term.MakeRaw(int(t.in.Fd()))
		_, _ = t.screen.WriteString(enableBracketedPaste) // if this fails, a paste is recognised by its speed
	}
	return err
}

func (t *terminal) leaveRawMode() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.savedState != nil {
		// Neither call can fail unless the terminal is gone.
		_, _ = t.screen.WriteString(disableBracketedPaste)
		_ = term.Restore(int(t.in.Fd()), t.savedState)
		t.savedState = nil
	}
}
