//go:build unix

package editor

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"
)

const (
	ctrlD, ctrlG, ctrlK, ctrlR, ctrlT, ctrlU, ctrlW = "\x04", "\x07", "\x0b", "\x12", "\x14", "\x15", "\x17"
	enter, tab, backspace, undo                     = "\r", "\t", "\x7f", "\x1f"
	up, down, home                                  = "\x1b[A", "\x1b[B", "\x1b[H"
)

// A session is an editor on a pseudo-terminal of 40 columns.
type session struct {
	*Editor
	t       *testing.T
	user    *os.File    // the side of the terminal on which the user types and reads
	tty     *os.File    // the side that the editor has
	screens chan string // what the editor has written, cut at each NUL
}

func newSession(t *testing.T, historyPath string) *session {
	t.Helper()
	user, tty, err := pty.Open()
	must(t, err)
	s := &session{New(tty, tty, historyPath, completeName), t, user, tty, make(chan string, 1)}
	t.Cleanup(func() { must(t, errors.Join(tty.Close(), user.Close())) })
	s.resize(40)
	go func() {
		defer close(s.screens)
		for screen := bufio.NewReader(user); ; {
			written, err := screen.ReadString(0)
			if err != nil {
				return
			}
			s.screens <- written
		}
	}()
	return s
}

// completeName completes the last word of the text from a few fixed names.
func completeName(text string) (start string, words []string) {
	start = text[strings.LastIndexAny(text, " \t")+1:]
	for _, name := range []string{"moves", "position_id", "position_values", "été", "éè", "漢字"} {
		if strings.HasPrefix(name, strings.ToLower(start)) {
			words = append(words, name)
		}
	}
	return start, words
}

func (s *session) resize(columns uint16) {
	must(s.t, pty.Setsize(s.user, &pty.Winsize{Rows: 24, Cols: columns}))
}

// shown returns what has been written to the terminal since the previous call.
func (s *session) shown() string {
	_, err := s.tty.Write([]byte{0})
	must(s.t, err)
	return strings.TrimSuffix(<-s.screens, "\x00")
}

func (s *session) expectShown(parts ...string) {
	s.t.Helper()
	shown := s.shown()
	for _, part := range parts {
		if !strings.Contains(shown, part) {
			s.t.Errorf("%q is not in %q", part, shown)
		}
	}
}

// press returns the lines that the editor reads from the given keys, with "^C" for a discarded line. The keys bypass
// the terminal, which could join two of them into one read and so make a Tab look pasted.
func (s *session) press(keys ...string) []string {
	s.t.Helper()
	s.terminal.keys = keyboard{in: &typist{slices.Clone(keys)}}
	return s.readLines()
}

func (s *session) readLines() (lines []string) {
	s.t.Helper()
	for {
		line, err := s.ReadLine("> ")
		switch {
		case errors.Is(err, io.EOF):
			return lines
		case errors.Is(err, ErrAborted):
			line = "^C"
		default:
			must(s.t, err)
		}
		lines = append(lines, line)
	}
}

func (s *session) settings() term.State {
	s.t.Helper()
	state, err := term.GetState(int(s.tty.Fd()))
	must(s.t, err)
	return *state
}

// expectEdits checks, for each line, that the editor reads that line from its keys and an Enter.
func (s *session) expectEdits(edits map[string][]string) {
	s.t.Helper()
	for want, keys := range edits {
		if got := s.press(append(keys, enter)...); !slices.Equal(got, []string{want}) {
			s.t.Errorf("%q: got %q, want %q", keys, got, want)
		}
	}
}

func paste(text string) string { return pasteStart + text + pasteEnd }

func TestKeysMoveAndDeleteAsInAShell(t *testing.T) {
	newSession(t, "").expectEdits(map[string][]string{
		"":          {},
		"漢éx":       {"漢字x", left, backspace, "é"},
		"one three": {"one two", ctrlW, "three"},
		"end":       {"start end", left, left, left, ctrlU},
		"st":        {"start", left, left, left, ctrlK},
		"bc":        {"abc", home, ctrlD},
		"kept":      {"kept", ctrlD},
	})
}

func TestTheCodesOfOtherTerminalsWorkLikeThoseOfXterm(t *testing.T) {
	s := newSession(t, "")
	s.Remember("earlier")
	// Each key is pressed with the cursor between "tw" and "o". A bar is then typed to mark where the cursor is.
	for want, codes := range map[string][]string{
		"|one two three": {home, "\x1b[1~", "\x1b[7~", "\x1bOH"},
		"one two three|": {"\x1b[F", "\x1b[4~", "\x1b[8~", "\x1bOF"},
		"one t|wo three": {left, "\x1bOD"},
		"one |two three": {"\x1b[1;5D", "\x1b[1;3D", "\x1bOd", "\x1bb"},
		"one two| three": {"\x1b[C", "\x1bOC"},
		"one |o three":   {"\x1b\x08", "\x1b\x7f"},
		"earlier|":       {up, "\x1bOA"},
	} {
		for _, code := range codes {
			s.expectEdits(map[string][]string{want: {"one two three", strings.Repeat(left, 7), code, "|"}})
		}
	}
	for _, wordRight := range []string{"\x1b[1;5C", "\x1b[1;3C", "\x1bOc", "\x1bf"} {
		s.expectEdits(map[string][]string{"one| two": {"one two", home, wordRight, "|"}})
	}
	s.expectEdits(map[string][]string{"new": {"new", up, "\x1bOB"}})
}

func TestKeysWithoutACommandInsertNothing(t *testing.T) {
	const f1, f5, pageUp = "\x1bOP", "\x1b[15~", "\x1b[5~"
	expectLines(t, newSession(t, "").press("a", f1, f5, pageUp, ctrlG, escape+"z", enter), "az")
}

func TestCtrlTSwapsTwoCharactersAndCanBeUndone(t *testing.T) {
	newSession(t, "").expectEdits(map[string][]string{
		"a漢é":  {"aé漢", ctrlT},
		"ba|c": {"abc", left, left, ctrlT, "|"},
		"xy":   {"xy", home, ctrlT},
		"z":    {ctrlT, "z", ctrlT},
		"6*7":  {"6*7", ctrlT, undo},
	})
}

func TestCtrlCDiscardsTheLineAndCtrlDEndsTheInput(t *testing.T) {
	s := newSession(t, "")
	expectLines(t, s.press("wrong", ctrlC, "right", enter, ctrlD, "unread", enter), "^C", "right")
	s.expectShown("^C\r\n")
}

func TestALineIsDroppedIfTheInputEndsBeforeItsEnter(t *testing.T) {
	s := newSession(t, "")
	expectLines(t, s.press("whole", enter, "half"), "whole")
	expectLines(t, s.press(pasteStart+"half\r"))
}

func TestPastedTextIsInsertedAtTheCursorUnchanged(t *testing.T) {
	const pasted = "mov\t漢" + ctrlC + ctrlD + ctrlU + backspace + up + "\t"
	s := newSession(t, "")
	expectLines(t, s.press("()", left, paste(pasted), "!", enter), "("+pasted+"!)")
	shown := s.shown()
	if !strings.Contains(shown, "(mov 漢^C^D^U") || strings.ContainsAny(shown, tabStandIn+"\t"+ctrlC+ctrlD) {
		t.Errorf("tabs must be shown as spaces and control characters with ^, but the screen has %q", shown)
	}
}

// Outside raw mode, the operating system would cut a line short after a few thousand bytes.
func TestALongPasteOfSeveralLinesPassesThroughTheTerminal(t *testing.T) {
	long := strings.Repeat("é\t", 3000)
	s := newSession(t, "")
	s.press() // enters raw mode
	s.terminal.keys = keyboard{in: s.tty}
	written := make(chan error, 1)
	go func() {
		_, err := s.user.WriteString(paste("first\r\n"+long+"\n\nlast") + enter + ctrlD)
		written <- err
	}()
	expectLines(t, s.readLines(), "first", long, "", "last")
	must(t, <-written)
}

func TestALineThatScrolledSidewaysIsShownWholeAfterEnter(t *testing.T) {
	long := "select " + strings.Repeat("1234567890", 10)
	s := newSession(t, "")
	expectLines(t, s.press(long, enter), long)
	s.expectShown(long + "\r\n")
}

func TestTabCompletesAsFarAsTheWordsAgree(t *testing.T) {
	newSession(t, "").expectEdits(map[string][]string{
		"from moves":      {"from mo", tab},
		"moves":           {"MO", tab},
		"position_":       {"p", tab},
		"position_values": {"p", tab, "v", tab},
		"nothing":         {"nothing", tab},
		"moves| where":    {"mo where", strings.Repeat(left, 6), tab, "|"},
		"a 漢字":            {"a 漢", tab},
		"é":               {"é", tab},
		"from\tmoves":     {paste("from\tmo"), tab},
	})
}

func TestTabListsTheWordsOnlyIfItCanAddNothing(t *testing.T) {
	s := newSession(t, "")
	s.press("pos", tab, enter, "moves", tab, enter)
	if shown := s.shown(); strings.Contains(shown, "position_id") || strings.Contains(shown, "\nmoves") {
		t.Errorf("words are listed in %q", shown)
	}
	expectLines(t, s.press("position_", tab, enter), "position_")
	s.expectShown("\r\nposition_id  position_values\r\n")
}

func TestEditingGoesOnWithTheTypedTextAfterAPanic(t *testing.T) {
	s := newSession(t, "")
	s.complete = func(string) (string, []string) { panic("a fault in a command") }
	expectLines(t, s.press("é", paste("\t1"), tab, "2", tab, "3", enter, tab, "next", enter), "é\t123", "next")
}

func TestUpAndDownGoThroughTheHistory(t *testing.T) {
	s := newSession(t, historyFile(t, "oldest\nwith\ta tab\n"))
	s.Remember("newest")
	s.expectEdits(map[string][]string{
		"newest":      {up},
		"with\ta tab": {up, up},
		"oldest":      {up, up, up, up},
		"newest!":     {up, up, down, "!"},
		"typed":       {"typed", up, down},
	})
	if shown := s.shown(); strings.ContainsAny(shown, "\t"+tabStandIn) {
		t.Errorf("a tab of the history is not shown as a space in %q", shown)
	}
}

func TestCtrlRSearchesTheHistory(t *testing.T) {
	newSession(t, historyFile(t, "select 10\nselect 12\nselect 漢\n.tables\n")).expectEdits(map[string][]string{
		"select 12":   {ctrlR, "ect 1"},
		"select 10":   {ctrlR, "ect 1", ctrlR},
		"select 漢":    {"typed", ctrlR, "漢"},
		".tables!":    {ctrlR, "tab", left, "!"},            // An arrow ends the search, and keeps what was found.
		"typed on":    {"typed", ctrlR, "no", enter, " on"}, // Enter does not run a search that found nothing.
		"left by Esc": {"left", ctrlR, "sel", escape + " by Esc"},
	})
}

func TestCtrlGLeavesASearchAndKeepsWhatWasTyped(t *testing.T) {
	s := newSession(t, historyFile(t, "select 1\n"))
	expectLines(t, s.press("typed", ctrlR, "sel", ctrlG, enter), "typed")
}

func TestCtrlCDiscardsTheLineDuringASearchToo(t *testing.T) {
	s := newSession(t, historyFile(t, "select 1\n"))
	expectLines(t, s.press("typed", ctrlR, "sel", ctrlC, ctrlR, ctrlC, "next", enter), "^C", "^C", "next")
}

func TestCloseSavesOnlyTheRememberedLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	s := newSession(t, path)
	s.press("only typed", enter)
	s.Remember("remembered")
	s.Close()
	expectLines(t, newSession(t, path).press(up, up, enter), "remembered")
}

func TestTheTerminalIsRawFromReadLineUntilPauseOrClose(t *testing.T) {
	s := newSession(t, "")
	original := s.settings()
	expect := func(when string, raw bool, switches ...string) {
		t.Helper()
		if isRaw := s.settings() != original; isRaw != raw {
			t.Errorf("%s: raw mode is %t", when, isRaw)
		}
		shown := s.shown()
		for _, code := range []string{enableBracketedPaste, disableBracketedPaste} {
			if n := strings.Count(shown, code); n > 1 || (n == 1) != slices.Contains(switches, code) {
				t.Errorf("%s: %q was sent %d times", when, code, n)
			}
		}
	}
	s.Pause()
	expect("before the first line", false)
	s.press("a", enter, "b", enter)
	expect("after two lines", true, enableBracketedPaste)
	s.Pause()
	expect("after Pause", false, disableBracketedPaste)
	s.press("c", enter)
	expect("after another line", true, enableBracketedPaste)
	s.Close()
	expect("after Close", false, disableBracketedPaste)
}

func TestReadLineFailsIfItsInputIsNotATerminal(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "file"))
	must(t, err)
	defer func() { must(t, file.Close()) }()
	if _, err := New(file, file, "", completeName).ReadLine("> "); err == nil || errors.Is(err, io.EOF) {
		t.Errorf("got %v, want the error of entering raw mode", err)
	}
}

func TestAWindowOfAnyWidthLeavesRoomToEdit(t *testing.T) {
	s := newSession(t, "")
	for columns, want := range map[uint16]int{0: 80, 1: 10, 9: 10, 11: 11, 200: 200} {
		s.resize(columns)
		s.expectEdits(map[string][]string{"(漢字 and a long line)": {"漢字 and a long line)", home, "("}})
		if width, _, err := s.terminal.Size(); width != want || err != nil {
			t.Errorf("a window of %d columns: got %d and %v, want %d", columns, width, err, want)
		}
	}
}

// A resizer is an input with no bytes. Reading it makes the window of the session 15 columns wide.
type resizer struct{ session *session }

func (r resizer) Read([]byte) (int, error) {
	if err := pty.Setsize(r.session.user, &pty.Winsize{Rows: 24, Cols: 15}); err != nil {
		return 0, err
	}
	return 0, io.EOF
}

// The prompt and the text take 32 columns, which a window of 15 columns wraps into three rows.
func TestANarrowedWindowIsRedrawnFromTheRowOfThePrompt(t *testing.T) {
	typed := strings.Repeat("x", 30)
	s := newSession(t, "")
	s.terminal.keys.in = io.MultiReader(strings.NewReader(typed), resizer{s}, strings.NewReader("y"+enter))
	expectLines(t, s.readLines(), typed+"y")
	const twoRowsUp = "\x1b[2A"
	s.expectShown(twoRowsUp + "\r" + eraseBelow)
}
