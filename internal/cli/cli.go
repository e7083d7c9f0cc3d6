// Package cli implements the command line of nimpass. Each command has a source file of its own.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/schema"
)

// System holds the parts of the process that the commands use: the standard streams and the handling of Ctrl-C.
type System struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// UntilInterrupt derives a context that is cancelled at the next Ctrl-C.
	UntilInterrupt func(context.Context) (context.Context, context.CancelFunc)
}

// A command is one subcommand of nimpass, such as build. It stores the values of its own flags, so each run needs a
// fresh command.
type command interface {
	manual() manual
	// declare adds the command's own flags to the set. Parsing then stores their values in the command.
	declare(flags *pflag.FlagSet)
	run(ctx context.Context, s *session, typed commandLine) error
}

// A manual holds a command's help text, and says which arguments and shared flags the command accepts.
type manual struct {
	name      string // such as "build" or "query witnesses"
	arguments string // what follows the name in the usage line
	summary   string // one line, with no full stop
	about     string // the text between the usage line and the list of flags

	maxArgs     int  // the largest number of positional arguments
	takesRanges bool // the command accepts a range of games, such as sub.star:N=3..12
	takesFolder bool // the command runs on each file of a folder that -d names
	printsRows  bool // the command prints rows, so it accepts --format, --no-header and --pivot
	// makes is an empty description of the kind of SQLite file that the command builds, or nil if it builds none.
	makes schema.Description
}

func commands() []command {
	return []command{
		&buildCommand{}, &atlasCommand{}, &sheetsCommand{}, &solveCommand{}, &queryCommand{}, &sqlCommand{},
		&serveCommand{}, &reportCommand{}, &plotCommand{}, &exportCommand{}, gamesCommand{}, infoCommand{},
		&verifyCommand{}, &datasetteCommand{}, &versionCommand{},
	}
}

// Run runs a command line and returns its exit status: 0 for success, 1 for failure and 2 for wrong usage. Run changes
// nothing that belongs to the whole process, so tests may call it many times at once.
func Run(ctx context.Context, args []string, system System) int {
	s := session{System: system, processCtx: ctx, file: &ask.File{Path: ask.DefaultPath}}
	s.printer = &output.Printer{Out: system.Stdout, Width: terminalWidth(system.Stdout)}
	ctx, stop := system.UntilInterrupt(ctx)
	defer stop()
	note, status := s.execute(ctx, args)
	if status == usageStatus {
		note.Hints = s.withCosts(ctx, args, note.Hints)
	}
	if status != 0 {
		s.printError(note)
	}
	_ = s.file.Close() // the file was only read, so nothing can be lost
	return status
}

// execute runs one command, and returns its exit status with the error message to print if the status is not 0. It
// works on a copy of the session and of the printer, so that -d and -f in a .query at the SQL prompt apply to that one
// command only.
func (s session) execute(ctx context.Context, args []string) (hint.Note, int) {
	printer, help := *s.printer, hint.Command{"nimpass"}
	s.printer = &printer
	c, args, err := pickCommand(args)
	if c == nil && err == nil {
		return s.noteAndStatus(s.print(overview()), help)
	}
	if err != nil {
		return s.noteAndStatus(err, help)
	}
	help = help.With(strings.Fields(c.manual().name)...)
	c, typed, err := s.parseWithBase(ctx, c, args)
	if err != nil {
		return s.noteAndStatus(err, help)
	}
	if typed.path != s.file.Path {
		s.file = &ask.File{Path: typed.path}
		defer func() { _ = s.file.Close() }() // the file was only read, so nothing can be lost
	}
	if m := c.manual(); m.takesFolder {
		s.file.TakesFolder = true
	} else if m.makes == nil {
		if err := s.file.RefuseFolder(m.name, typed.command()); err != nil {
			return s.noteAndStatus(err, help)
		}
	}
	s.loader = &ask.Loader{}
	defer s.loader.Close()
	err = s.runWithinMemory(ctx, c, typed)
	return s.noteAndStatus(cmp.Or(err, s.file.Disturbance()), help)
}

// overview returns the help of nimpass as a whole, which lists the commands.
func overview() string {
	text := "nimpass solves heap games with a pass into a SQLite file, and answers questions about it.\n\n" +
		"Usage: nimpass COMMAND [flags]\n\n"
	for _, c := range commands() {
		text += fmt.Sprintf("  %-10s %s\n", c.manual().name, c.manual().summary)
	}
	return text + "\nStart with: nimpass build, and then nimpass query witnesses or nimpass serve --open\n" +
		"For help on a command, run: nimpass COMMAND --help\n"
}
