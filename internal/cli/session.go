package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"syscall"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"nimpass/build"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/output"
)

// A session holds the state that can outlive one command, as it does at the SQL prompt: the standard streams, the open
// file and the settings for printing rows.
type session struct {
	System
	processCtx context.Context // cancelled when the process must end, but not by Ctrl-C
	file       *ask.File
	printer    *output.Printer
	prompting  bool        // the interactive SQL prompt is running
	loader     *ask.Loader // loads the current command's games, and is closed when the command ends
	// estimate is set while a suggested command is tried as a dry run, and receives the cost that the dry run finds.
	estimate *build.Cost
	carried  string // the lines of the current build's summary that are about the additions of old files
}

// print writes to standard output.
func (s *session) print(text string) error {
	_, err := io.WriteString(s.Stdout, text)
	return err
}

// printNotes writes notes to standard error. It escapes control characters, because a note may quote text from a file.
func (s *session) printNotes(notes ...hint.Note) {
	for _, note := range notes {
		_, _ = fmt.Fprintln(s.Stderr, output.EscapeLines(note.String())) // a failure here cannot be reported
	}
}

// notef formats one note and writes it to standard error.
func (s *session) notef(format string, args ...any) { s.printNotes(hint.Notef(format, args...)) }

func (s *session) printError(note hint.Note) {
	note.Text = "nimpass: " + note.Text
	s.printNotes(note)
}

// printRows prints a result to standard output. It adds a note on standard error if rows or cells were cut to fit the
// terminal, or if a b-file has a gap.
func (s *session) printRows(rows output.Rows) error {
	result, err := s.printer.Print(rows)
	rest := "add -f table, or send the output to a file or pipe"
	if s.prompting {
		rest = "enter .format table"
	}
	if result.CutRows {
		s.notef("Only the first %d rows are shown. For all of them, %s.", result.Rows, rest)
	}
	if result.Gap != "" {
		s.notef("%s", result.Gap)
	}
	if result.CutCells {
		s.notef("Cells that end in … have been shortened. For the whole text, %s.", rest)
	}
	return err
}

// usageStatus is the exit status of a command that was used wrongly.
const usageStatus = 2

// noteAndStatus turns a command's error into the message to print and the exit status. A request for help and a closed
// pipe count as success. If the error has no hint of its own, the message suggests the command's --help, except at the
// SQL prompt.
func (s *session) noteAndStatus(err error, command hint.Command) (hint.Note, int) {
	if err == nil || errors.Is(err, pflag.ErrHelp) || closedPipe(err) {
		return hint.Note{}, 0
	}
	if errors.Is(err, context.Canceled) {
		return hint.Notef("interrupted"), 1
	}
	note := s.file.Explain(err)
	if note.Hints == nil && !s.prompting {
		note.Hints = []hint.Hint{hint.Run(command.With("--help"))}
	}
	if hint.FaultOf(err) == hint.Mistyped {
		return note, usageStatus
	}
	return note, 1
}

// closedPipe reports whether err comes from writing to a pipe whose reader has gone, as in "nimpass ... | head".
func closedPipe(err error) bool {
	const brokenPipe, noData = 109, 232 // ERROR_BROKEN_PIPE and ERROR_NO_DATA on Windows
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno == syscall.EPIPE || runtime.GOOS == "windows" && (errno == brokenPipe || errno == noData)
}

// terminalWidth returns the width in columns of the terminal that the stream writes to, or 0 if the stream is not a
// terminal.
func terminalWidth(stream io.Writer) int {
	file, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}
