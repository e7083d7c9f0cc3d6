package editor

import (
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const ctrlC, escape, left = "\x03", "\x1b", "\x1b[D"

// pause stands among the chunks of a typist for a second in which no input arrives.
const pause = "<pause>"

// A typist is an input that returns one of its chunks from each read, and then ends.
type typist struct{ chunks []string }

func (ty *typist) Read(buffer []byte) (int, error) {
	for len(ty.chunks) > 0 && ty.chunks[0] == pause {
		<-time.After(time.Second)
		ty.chunks = ty.chunks[1:]
	}
	if len(ty.chunks) == 0 {
		return 0, io.EOF
	}
	n := copy(buffer, ty.chunks[0])
	ty.chunks[0] = ty.chunks[0][n:]
	if ty.chunks[0] == "" {
		ty.chunks = ty.chunks[1:]
	}
	return n, nil
}

// readKeys returns the keys into which a keyboard splits the chunks. It runs on the fake clock of synctest, so a pause
// takes no real time, and a slow machine cannot add a pause.
func readKeys(t *testing.T, maxBytes int, chunks ...string) (keys []key) {
	synctest.Test(t, func(*testing.T) {
		k := keyboard{in: &typist{slices.Clone(chunks)}}
		for !k.ended {
			if next := k.next(maxBytes); next.code != "" {
				keys = append(keys, next)
			}
		}
	})
	return keys
}

func expectKeys(t *testing.T, chunks []string, want ...key) {
	t.Helper()
	if got := readKeys(t, math.MaxInt, chunks...); !slices.Equal(got, want) {
		t.Errorf("%q:\n got %#v\nwant %#v", chunks, got, want)
	}
}

func text(code string) key    { return key{code: code, literal: true} }
func command(code string) key { return key{code: code} }

func TestInputIsSplitIntoTextControlCharactersAndSpecialKeys(t *testing.T) {
	expectKeys(t, []string{"é 漢\x01\x7fx"}, text("é 漢"), command("\x01"), command("\x7f"), text("x"))
	for _, special := range []string{left, "\x1b[1;5C", "\x1b[15~", "\x1b[[A", "\x1bOH", "\x1bb", "\x1b\x7f"} {
		expectKeys(t, []string{"a" + special + special + "b"}, text("a"), command(special), command(special), text("b"))
	}
}

func TestAKeyMayArriveInPieces(t *testing.T) {
	expectKeys(t, []string{escape, "[", "1;", "5", "C"}, command("\x1b[1;5C"))
	expectKeys(t, []string{escape, "O", "H"}, command("\x1bOH"))
	expectKeys(t, []string{"a\xe6", "\xbc", pause, "\xa2"}, text("a"), text("漢"))
}

func TestEscIsAKeyOfItsOwnUnlessASequenceFollowsAtOnce(t *testing.T) {
	expectKeys(t, []string{escape, "b"}, command("\x1bb"))
	expectKeys(t, []string{escape, pause, "b"}, command(escape), text("b"))
	expectKeys(t, []string{escape + "select"}, command(escape), text("select"))
	expectKeys(t, []string{escape + left}, command(escape), command(left))
}

func TestEveryKindOfLineEndIsOneEnter(t *testing.T) {
	enter := command("\r")
	expectKeys(t, []string{"a\rb\nc\r\nd"}, text("a"), enter, text("b"), enter, text("c"), enter, text("d"))
	expectKeys(t, []string{"\r", "\n"}, enter)
	for _, twoEnds := range []string{"\r\r", "\n\n", "\r\n\r\n", "\r\n\n"} {
		expectKeys(t, []string{twoEnds}, enter, enter)
	}
}

func TestARunOfTextEndsWithTheCharacterThatReachesTheLimit(t *testing.T) {
	for maxBytes, want := range map[int][]key{
		1: {text("a"), text("漢"), text("b")},
		2: {text("a漢"), text("b")},
		5: {text("a漢b")},
	} {
		if got := readKeys(t, maxBytes, "a漢b"); !slices.Equal(got, want) {
			t.Errorf("with a limit of %d bytes: got %#v", maxBytes, got)
		}
	}
}

func TestATabIsTextIfMoreInputArrivesWithIt(t *testing.T) {
	expectKeys(t, []string{"a\t", "b"}, text("a"), command("\t"), text("b"))
	expectKeys(t, []string{"a\t\tb"}, text("a"), text(tabStandIn+tabStandIn+"b"))
	expectKeys(t, []string{"\ta\t"}, text(tabStandIn+"a"), command("\t"))
}

func TestControlCharactersAreTextOnlyInsideAPaste(t *testing.T) {
	expectKeys(t, []string{"\x01" + pasteStart + "\t" + left + "\x01" + pasteEnd + "\x01" + left},
		command("\x01"), text(tabStandIn), text(escape), text("[D"), text("\x01"), command("\x01"), command(left))
	expectKeys(t, []string{pasteStart + pasteEnd + "\x01"}, command("\x01"))
	expectKeys(t, []string{pasteStart + pasteStart + pasteEnd}, text(escape), text("[200~"))
}

func TestAPauseDoesNotEndAPaste(t *testing.T) {
	chunks := []string{pasteStart + "a", pause, "\x01" + pasteEnd[:3], pause, pasteEnd[3:]}
	expectKeys(t, chunks, text("a"), text("\x01"))
}

func TestCtrlCDiscardsAnUnfinishedPasteOnlyIfNothingFollowsIt(t *testing.T) {
	expectKeys(t, []string{pasteStart + "drop\r", pause, ctrlC, pause, "\x01"}, command(ctrlC), command("\x01"))
	expectKeys(t, []string{pasteStart + "a" + ctrlC, "b" + pasteEnd}, text("a"), text(ctrlC), text("b"))
}

func TestAPasteIsReadToItsEndBeforeItsFirstKeyIsReturned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input := &typist{[]string{pasteStart + "first\r", pause, "second" + pasteEnd}}
		k := keyboard{in: input}
		first := k.next(math.MaxInt)
		for first.code == "" {
			first = k.next(math.MaxInt)
		}
		if first != text("first") || len(input.chunks) > 0 {
			t.Errorf("got %#v while %q was still to be read", first, input.chunks)
		}
	})
}

func TestAPasteArrivesUnchangedHoweverItIsSplit(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	pieces := []string{"a", " ", "é", "漢", "👍🏽", "\t", "\r", ctrlC, "\x00", "\x7f", "\u009b", escape, left, pasteStart}
	for range 100 {
		var pasted string
		for range r.IntN(12) {
			pasted += pieces[r.IntN(len(pieces))]
		}
		var chunks []string
		for rest := pasteStart + pasted + pasteEnd; rest != ""; {
			size := min(len(rest), 1+r.IntN(9))
			chunks, rest = append(chunks, rest[:size]), rest[size:]
		}
		var got string
		for _, next := range readKeys(t, math.MaxInt, chunks...) {
			got += strings.ReplaceAll(next.code, tabStandIn, "\t")
			if !next.literal && next.code != "\r" {
				t.Fatalf("%q: %q is taken as a command", chunks, next.code)
			}
		}
		if got != pasted {
			t.Fatalf("%q: got %q", chunks, got)
		}
	}
}
