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
	"golang.org/x/term"
)

const (
	markPastes, leavePastes = "\x1b[?2004h", "\x1b[?2004l"
	eraseBelow              = "\x1b[J"
)

// A terminal is what the library reads keys from. It has the methods of the library's Tty.
type terminal struct {
	in, screen *os.File
	keys       keyboard
	library    *readline.Editor

	line               *readline.Buffer // nil until the line's first key
	promptWidth, width int
	onResize           func(width, height int)
	searching          bool // Ctrl-R is reading the keys
	latest             key

	mu     sync.Mutex  // a signal may end the program while a line is being read
	before *term.State // nil while the terminal is not held
}

func (t *terminal) IsOpen() bool { return false }

// Open begins a line.
func (t *terminal) Open(onResize func(width, height int)) error {
	t.onResize, t.line = onResize, nil
	t.width, _, _ = t.Size()
	return t.hold()
}

// Close keeps the terminal raw, since the rest of a paste may be waiting for the next line.
func (t *terminal) Close() error { return nil }

// Size asks the screen and not the keyboard, which has no size on Windows.
func (t *terminal) Size() (width, height int, err error) {
	width, height, err = term.GetSize(int(t.screen.Fd()))
	if err != nil || width == 0 {
		return 80, 24, nil
	}
	return max(width, t.promptWidth+leastRoom), height, nil
}

// leastRoom is how many columns the library needs after the prompt. In a narrower window the line wraps.
const leastRoom = 8

// GetKey waits for a key that means something.
func (t *terminal) GetKey() (string, error) {
	for !t.keys.ended {
		if t.searching {
			t.latest = t.keys.next(1) // a search takes one character of each key
		} else {
			t.latest = t.keys.next(math.MaxInt)
			t.followResize()
		}
		code := t.latest.code
		_, unbound := t.library.LookupCommand(code).(readline.SelfInserter)
		switch {
		case t.latest.literal && strings.ContainsFunc(code, unicode.IsControl):
			return pasteStart, nil
		case t.latest.literal, t.searching && code == "\x1b":
			return code, nil
		case t.searching && !unbound && code[0] == '\x1b':
			return "\r", nil // an arrow ends the search, and keeps what it found
		case !unbound:
			return code, nil
		}
	}
	return "", io.EOF
}

// followResize draws the line afresh if the window has another width. A narrower window has wrapped what was drawn.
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

// show writes at once. If the terminal is gone, the next read says so.
func (t *terminal) show(text string) {
	_, _ = t.library.Out.WriteString(text)
	_ = t.library.Out.Flush()
}

func (t *terminal) hold() (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.before == nil {
		t.before, err = term.MakeRaw(int(t.in.Fd()))
		_, _ = t.screen.WriteString(markPastes) // without it, pastes are told by their speed
	}
	return err
}

func (t *terminal) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.before != nil {
		// Neither can fail unless the terminal is gone.
		_, _ = t.screen.WriteString(leavePastes)
		_ = term.Restore(int(t.in.Fd()), t.before)
		t.before = nil
	}
}
