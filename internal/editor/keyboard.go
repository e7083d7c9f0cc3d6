package editor

import (
	"bytes"
	"io"
	"regexp"
	"time"
	"unicode"
	"unicode/utf8"
)

// A terminal puts these around pasted text.
const pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"

const (
	// keyGap is the longest time between the bytes of one key. An Esc that nothing follows so soon is a key of its own.
	keyGap = 50 * time.Millisecond
	// idleTime is how often the window's width is looked at while no key comes. That works on every system.
	idleTime = 200 * time.Millisecond
)

var (
	specialKey = regexp.MustCompile(`^\x1b(\[\[?[0-?]*[@-~]|O.|[bfd\x08\x7f])?`)
	partOfKey  = regexp.MustCompile(`^\x1b(\[\[?[0-?]*|O)?$`)
)

// A key is a special key, one control character or a run of text.
type key struct {
	code    string
	literal bool // it is text, even if it is a control character
}

// A keyboard splits a terminal's input into keys. The library's own readers would join an Esc to whatever follows it,
// and would leave raw mode between keys, in which the system cuts long lines.
type keyboard struct {
	in      io.Reader
	reading chan []byte // the result of the read that is under way, if there is one
	unread  []byte
	pasted  int // how many bytes of unread belong to a marked paste
	ended   bool
	last    rune
}

// wait takes in more input, if any comes within the time.
func (k *keyboard) wait(limit time.Duration) {
	if k.reading == nil {
		k.reading = make(chan []byte, 1)
		go func(result chan<- []byte) {
			buffer := make([]byte, 1<<16)
			n, _ := k.in.Read(buffer) // any failure is the end of the input
			result <- buffer[:n]
		}(k.reading)
	}
	select {
	case more := <-k.reading:
		k.reading, k.unread, k.ended = nil, append(k.unread, more...), len(more) == 0
	case <-time.After(limit):
	}
}

// next takes the next key, with at most so many bytes of text unless one character has more.
// The key is empty if none came within idleTime.
func (k *keyboard) next(most int) key {
	if !utf8.FullRune(k.unread) {
		k.wait(idleTime)
	}
	for had := 0; k.pasted == 0 && had < len(k.unread) && partOfKey.Match(k.unread); {
		had = len(k.unread)
		k.wait(keyGap)
	}
	if !utf8.FullRune(k.unread) {
		return key{}
	}
	if k.pasted == 0 && bytes.HasPrefix(k.unread, []byte(pasteStart)) {
		k.readPaste()
		return key{}
	}
	if last := len(k.unread) - 1; k.unread[0] == '\t' && last > 0 {
		// Some terminals mark no pastes. But nobody types so fast that a key comes along with the tab.
		k.unread = append(asText(k.unread[:last]), k.unread[last])
	}
	first, size := utf8.DecodeRune(k.unread)
	previous, pasted := k.last, k.pasted > 0
	k.last = first
	switch {
	case first == '\n' && previous == '\r':
		k.take(size)
		return key{}
	case first == '\r' || first == '\n':
		k.take(size)
		return key{code: "\r"}
	case first == '\x1b' && !pasted:
		return key{code: k.take(len(specialKey.Find(k.unread)))}
	case unicode.IsControl(first):
		return key{k.take(size), pasted}
	}
	for size < most && utf8.FullRune(k.unread[size:]) {
		following, width := utf8.DecodeRune(k.unread[size:])
		if unicode.IsControl(following) {
			break
		}
		size += width
	}
	return key{k.take(size), true}
}

func (k *keyboard) take(size int) string {
	taken := string(k.unread[:size])
	k.unread, k.pasted = k.unread[size:], max(0, k.pasted-size)
	return taken
}

// readPaste reads a whole paste at once, because the system may cut a long line that waits while a statement runs.
func (k *keyboard) readPaste() {
	for !bytes.Contains(k.unread, []byte(pasteEnd)) && !k.ended {
		k.wait(time.Hour)
	}
	text, rest, _ := bytes.Cut(k.unread[len(pasteStart):], []byte(pasteEnd))
	text = asText(text)
	k.unread, k.pasted = append(text, rest...), len(text)
}

// asText returns a copy in which a tab is text, and not the key that completes a word.
func asText(pasted []byte) []byte { return bytes.ReplaceAll(pasted, []byte("\t"), []byte(tabStandIn)) }
