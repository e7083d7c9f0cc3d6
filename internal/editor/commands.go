package editor

import (
	"context"
	"strings"

	readline "github.com/nyaosorg/go-readline-ny"
	"github.com/nyaosorg/go-readline-ny/keys"
)

// otherCodes has what other terminals than xterm send for the keys that the library knows.
var otherCodes = map[keys.Code][]keys.Code{
	keys.Home: {"\x1b[1~", "\x1b[7~", "\x1bOH"}, keys.End: {"\x1b[4~", "\x1b[8~", "\x1bOF"},
	keys.Up: {"\x1bOA"}, keys.Down: {"\x1bOB"}, keys.Right: {"\x1bOC"}, keys.Left: {"\x1bOD"},
	keys.CtrlRight: {"\x1b[1;3C", "\x1bOc"}, keys.CtrlLeft: {"\x1b[1;3D", "\x1bOd"},
	keys.AltBackspace: {"\x1b\x7f"},
}

func (e *Editor) bindKeys() {
	for known, others := range otherCodes {
		for _, other := range others {
			e.library.BindKey(other, e.library.LookupCommand(string(known)))
		}
	}
	for code, command := range map[keys.Code]readline.AnonymousCommand{
		pasteStart: e.insertControl, keys.CtrlI: e.completeWord, keys.CtrlR: e.search, keys.CtrlZ: e.suspend,
		keys.CtrlT: swapCharacters,
	} {
		e.library.BindKey(code, command)
	}
}

// insertControl inserts a pasted control character, which would be a command if it were typed.
func (e *Editor) insertControl(_ context.Context, line *readline.Buffer) readline.Result {
	line.Cursor += line.InsertString(line.Cursor, e.terminal.latest.code)
	line.RepaintAfterPrompt()
	return readline.CONTINUE
}

// swapCharacters replaces the library's command, which cannot be undone at the end of a line.
func swapCharacters(_ context.Context, line *readline.Buffer) readline.Result {
	if end := min(line.Cursor+1, len(line.Buffer)); end >= 2 {
		line.Cursor = end
		line.ReplaceAndRepaint(end-2, line.SubString(end-1, end)+line.SubString(end-2, end-1))
	}
	return readline.CONTINUE
}

// completeWord adds what all the candidates share. If that is nothing, it lists them.
func (e *Editor) completeWord(_ context.Context, line *readline.Buffer) readline.Result {
	start, words := e.complete(strings.ReplaceAll(line.SubString(0, line.Cursor), tabStandIn, "\t"))
	if len(words) == 0 {
		return readline.CONTINUE
	}
	shared := []rune(words[0])
	for _, word := range words {
		for !strings.HasPrefix(word, string(shared)) {
			shared = shared[:len(shared)-1]
		}
	}
	line.ReplaceAndRepaint(line.Cursor-readline.MojiCountInString(start), string(shared))
	if len(words) > 1 && len(string(shared)) == len(start) {
		e.terminal.show("\r\n" + strings.Join(words, "  ") + "\r\n")
		line.RepaintAll()
	}
	return readline.CONTINUE
}

// search looks through the history. As in a shell, Enter runs what it found.
func (e *Editor) search(ctx context.Context, line *readline.Buffer) readline.Result {
	typed := line.String()
	e.terminal.searching = true
	readline.CmdISearchBackward.Call(ctx, line)
	e.terminal.searching = false
	if len(line.Buffer) == 0 { // The library has put what it found, which is nothing, in place of the line.
		line.ReplaceAndRepaint(0, typed)
	} else if e.terminal.latest.code == "\r" {
		return readline.ENTER
	}
	return readline.CONTINUE
}

// suspend gives the terminal to the shell until the program is brought back.
func (e *Editor) suspend(_ context.Context, line *readline.Buffer) readline.Result {
	e.terminal.show("\x1b[?25h\r\n") // the library hides the cursor during a command
	e.terminal.release()
	stopUntilContinued()
	if e.terminal.hold() != nil {
		return readline.ABORT
	}
	line.RepaintAll()
	return readline.CONTINUE
}
