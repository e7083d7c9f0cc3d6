package editor

import (
	"context"
	"strings"

	readline "github.com/nyaosorg/go-readline-ny"
	"github.com/nyaosorg/go-readline-ny/keys"
)

// alternativeCodes maps the code of a key that the readline library knows, which is the code that xterm sends, to the
// codes that other terminals send for the same key.
var alternativeCodes = map[keys.Code][]keys.Code{
	keys.Home: {"\x1b[1~", "\x1b[7~", "\x1bOH"}, keys.End: {"\x1b[4~", "\x1b[8~", "\x1bOF"},
	keys.Up: {"\x1bOA"}, keys.Down: {"\x1bOB"}, keys.Right: {"\x1bOC"}, keys.Left: {"\x1bOD"},
	keys.CtrlRight: {"\x1b[1;3C", "\x1bOc"}, keys.CtrlLeft: {"\x1b[1;3D", "\x1bOd"},
	keys.AltBackspace: {"\x1b\x7f"},
}

func (e *Editor) bindKeys() {
	for known, others := range alternativeCodes {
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

// insertControl inserts a pasted control character into the line as text. If it had been typed, the same character
// would be an editing command.
func (e *Editor) insertControl(_ context.Context, line *readline.Buffer) readline.Result {
	line.Cursor += line.InsertString(line.Cursor, e.terminal.latest.code)
	line.RepaintAfterPrompt()
	return readline.CONTINUE
}

// swapCharacters implements Ctrl-T. It replaces the library's own command, whose swap at the end of a line cannot be
// undone.
func swapCharacters(_ context.Context, line *readline.Buffer) readline.Result {
	if end := min(line.Cursor+1, len(line.Buffer)); end >= 2 {
		line.Cursor = end
		line.ReplaceAndRepaint(end-2, line.SubString(end-1, end)+line.SubString(end-2, end-1))
	}
	return readline.CONTINUE
}

// completeWord implements Tab. It extends the current word to the longest common prefix of its completions. If that
// adds nothing and there are several completions, it lists them.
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

// search implements Ctrl-R, the backward search of the history. As in a shell, Enter runs the line that was found,
// and Ctrl-C discards what was typed.
func (e *Editor) search(ctx context.Context, line *readline.Buffer) readline.Result {
	typed := line.String()
	e.terminal.searching = true
	readline.CmdISearchBackward.Call(ctx, line)
	e.terminal.searching = false
	if e.terminal.latest.code == keys.CtrlC {
		return readline.CmdInterrupt.Call(ctx, line)
	}
	// If the search found nothing, the library has emptied the line, so restore what was typed.
	if len(line.Buffer) == 0 {
		line.ReplaceAndRepaint(0, typed)
	} else if e.terminal.latest.code == "\r" {
		return readline.ENTER
	}
	return readline.CONTINUE
}

// suspend implements Ctrl-Z. It restores the terminal and stops the process until the shell resumes it.
func (e *Editor) suspend(_ context.Context, line *readline.Buffer) readline.Result {
	e.terminal.show("\x1b[?25h\r\n") // show the cursor, which the library hides during a command
	e.terminal.leaveRawMode()
	stopUntilContinued()
	if e.terminal.enterRawMode() != nil {
		return readline.ABORT
	}
	line.RepaintAll()
	return readline.CONTINUE
}
