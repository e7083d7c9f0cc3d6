// Package cli is the command line of nimpass, a file a command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"nimpass/internal/output"
	"nimpass/internal/suggest"
	"nimpass/schema"
)

// System is what the commands use of the process.
type System struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// UntilInterrupt derives a context that ends at the next Ctrl-C.
	UntilInterrupt func(context.Context) (context.Context, context.CancelFunc)
}

type command struct {
	name, arguments, summary string
	run                      func(*call, context.Context, []string) error
}

func commands() []command {
	return []command{
		{"build", "[flags]", "Solve a game into a dataset", (*call).build},
		{"query", "[NAME [ARG...]] [flags]", "List the shipped queries, or run one", (*call).query},
		{"sql", "[SQL | - | --file F] [flags]", "Run your own SQL, or open a prompt", (*call).sql},
		{"plot", "KIND --out FILE.png|FILE.svg [flags]", "Draw a picture", (*call).plot},
		{"info", "[flags]", "Show what a dataset holds, and how to remake it", (*call).info},
		{"verify", "[flags]", "Check a dataset against a fresh solve", (*call).verify},
		{"datasette", "[flags]", "Print a Datasette configuration for a dataset", (*call).datasette},
		{"version", "", "Print the version", (*call).version},
	}
}

// A call is one run of a command.
type call struct {
	System
	command
	session context.Context // outlasts Ctrl-C
	path    string          // of the dataset
	printer output.Printer

	prompting bool
	data      *schema.Dataset // the last one opened
	dataPath  string          // its path, while it is open
}

const defaultPath = "nimpass.db"

// Run runs a command line and returns its exit status: 0 done, 1 failed, 2
// wrong usage.
func Run(ctx context.Context, args []string, system System) int {
	c := &call{System: system, session: ctx, path: defaultPath}
	c.printer = output.Printer{Out: system.Stdout, Width: terminalWidth(system.Stdout)}
	ctx, stop := system.UntilInterrupt(ctx)
	defer stop()
	return c.report(c.dispatch(ctx, args))
}

func (c *call) dispatch(ctx context.Context, args []string) error {
	name, rest := firstWord(args)
	if name == "help" {
		name, rest = firstWord(rest)
		rest = append(rest, "--help")
	}
	switch {
	case name != "":
	case slices.Contains(rest, "--version"):
		name, rest = "version", nil
	case slices.Contains(rest, "--help"), slices.Contains(rest, "-h"):
		return c.print(overview())
	default:
		return usagef("a command is needed\n\n%s", strings.TrimSpace(overview()))
	}
	var names []string
	for _, c.command = range commands() {
		if c.name == name {
			return c.run(c, ctx, rest)
		}
		names = append(names, c.name)
	}
	return usagef("unknown command %q%s\ntry: nimpass --help", name, suggest.Hint(name, names))
}

func overview() string {
	text := "nimpass solves heap games with a pass into a SQLite file, and questions it.\n\nUsage: nimpass COMMAND [flags]\n\n"
	for _, c := range commands() {
		text += fmt.Sprintf("  %-10s %s\n", c.name, c.summary)
	}
	return text + "\nStart with: nimpass build && nimpass query witnesses\nEach command explains itself with --help.\n"
}

// print writes to standard output.
func (c *call) print(text string) error {
	_, err := io.WriteString(c.Stdout, text)
	return err
}

// say writes a line to standard error. Its text may quote a file.
func (c *call) say(format string, args ...any) {
	_, _ = fmt.Fprintln(c.Stderr, output.SafeLines(fmt.Sprintf(format, args...))) // there is nowhere left to complain
}

// withDataset opens the dataset for the length of use, unless it is open
// already, as it is at the prompt.
func (c *call) withDataset(ctx context.Context, use func(*schema.Dataset) error) error {
	if c.path == c.dataPath {
		return use(c.data)
	}
	d, err := schema.Open(ctx, c.path)
	if err != nil {
		return c.cannotOpen(err)
	}
	c.data, c.dataPath = d, c.path
	err = use(d)
	c.dataPath = ""
	return errors.Join(err, d.Close())
}

func (c *call) cannotOpen(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no dataset at %s: the file does not exist\ntry: nimpass build%s, or name another file with -d", c.path, dbFlag(c.path))
	case strings.Contains(err.Error(), "\ntry: "):
		return err
	}
	return fmt.Errorf("%w\ntry: check the name after -d, get the file again, or make a new one with nimpass build", err)
}

// terminalWidth is 0 for a stream that is no terminal.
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

// await runs a read that could block for ever, until ctx ends.
func await(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
