package editor

import (
	"bufio"
	"strings"
	"unicode"
)

// A terminal puts these around pasted text.
const pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"

// keys hands the keyboard to term.Terminal one key at a time, so that nothing is
// left inside it when a line ends. All text goes marked as a paste: Terminal then
// takes a tab as it is, and puts no limit on the line.
type keys struct {
	in     *bufio.Reader
	pasted []rune // what is left of a marked paste
	last   rune
	key    string // what is left of the key being read
}

func (k *keys) Read(p []byte) (n int, err error) {
	for k.key == "" && err == nil {
		k.key, err = k.next()
	}
	n = copy(p, k.key)
	k.key = k.key[n:]
	return n, err
}

func (k *keys) next() (key string, err error) {
	var r rune
	pasted := len(k.pasted) > 0
	if pasted {
		r, k.pasted = k.pasted[0], k.pasted[1:]
	} else {
		r, _, err = k.in.ReadRune()
	}
	last := k.last
	k.last = r
	switch {
	case err != nil, r == '\n' && last == '\r':
		return "", err
	case r == '\r', r == '\n':
		return "\r", nil
	case !unicode.IsControl(r), r == '\t' && (pasted || k.in.Buffered() > 0):
		// Some terminals mark no pastes. But nobody types so fast that a key comes along with the tab.
		return pasteStart + strings.ReplaceAll(string(r), "\ufffd", "?") + pasteEnd, nil
	case pasted:
		return "", nil
	case r == '\x03':
		return "", ErrAborted
	case r == '\x1b':
		return k.escape()
	}
	return string(r), nil
}

// escape reads the rest of a special key, or a whole paste. That is read at once,
// because the system may cut a long line that waits while a statement runs.
func (k *keys) escape() (string, error) {
	key := "\x1b"
	for key == "\x1b" || key == "\x1b[" || key == "\x1bO" || key[1] == '[' && key[len(key)-1] < '@' {
		b, err := k.in.ReadByte()
		if err != nil {
			return "", err
		}
		key += string(b)
	}
	if key != pasteStart {
		// Some terminals send the arrows, Home and End with O.
		return strings.Replace(key, "\x1bO", "\x1b[", 1), nil
	}
	var text strings.Builder
	for !strings.HasSuffix(text.String(), pasteEnd) {
		piece, err := k.in.ReadString('~')
		if err != nil {
			return "", err
		}
		text.WriteString(piece)
	}
	k.pasted = []rune(strings.TrimSuffix(text.String(), pasteEnd))
	return "", nil
}
