package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/sqltext"
	"nimpass/internal/work"
)

type sqlCommand struct {
	sqlFlags
	write bool
}

// sqlFlags say where SQL comes from, and give its parameters.
type sqlFlags struct {
	source *string // the path given to --file, or nil
	params sqltext.Params
}

func (*sqlCommand) manual() manual {
	return manual{
		name: "sql", arguments: "[SQL | - | --file F] [flags]", summary: "Run your own SQL, or open a prompt",
		maxArgs: 1, printsRows: true, takesFolder: true,
		about: `The statements run in order, and each result is printed. You can create temporary tables, and
ATTACH another file. With --write, you can save your own tables, views and indexes in the file.
Besides SQLite's functions there are xor(a, b, ...),
the aggregates xor(x), mex(x), period(n, value), preperiod(n, value) and saltus(n, value),
and the table generate_series(start, stop, step).
Each constant of the file's game is a parameter, such as :p. If -d names a folder, the SQL runs on
each .db file in it, and the rows form one result.
If no SQL is given, it is read from standard input or, on a terminal, from an interactive prompt.

Example:
  nimpass sql 'SELECT heaps FROM positions WHERE restrictive = :v ORDER BY id' -p v=10

`}
}

func (c *sqlFlags) declare(flags *pflag.FlagSet) {
	c.params = sqltext.Params{}
	flags.Func("file", "read the SQL from the file `F`", func(path string) error {
		c.source = &path
		return nil
	})
	flags.FuncP("param", "p", "set a SQL parameter, as `name=value`; may be repeated", c.params.SetOnce)
	repeatable(flags, "param")
}

func (c *sqlCommand) declare(flags *pflag.FlagSet) {
	c.sqlFlags.declare(flags)
	flags.BoolVar(&c.write, "write", false,
		"save what the statements create, change and drop; they are applied all together, or not at all")
}

func (c *sqlCommand) run(ctx context.Context, s *session, typed commandLine) error {
	if c.write {
		// The changes to several files could not be applied all together or not at all.
		if err := s.file.RefuseFolder("sql --write", typed.command()); err != nil {
			return err
		}
	}
	s.file.Writable = c.write
	stdout, _ := s.Stdout.(*os.File)
	stdin := s.terminalStdin()
	if c.source == nil && len(typed.args) == 0 && stdin != nil && s.printer.Width > 0 {
		return shell{s, c.params}.prompt(ctx, stdin, stdout)
	}
	statements, err := c.statements(ctx, s, typed.args)
	if err != nil {
		return err
	}
	return s.applyTogether(ctx, func() error {
		if err := (shell{s, c.params}).run(ctx, statements); !errors.Is(err, errQuit) {
			return err
		}
		return nil
	})
}

// applyTogether calls run. With --write, it saves all the changes of the statements that run runs, or none of them.
func (s *session) applyTogether(ctx context.Context, run func() error) error {
	if !s.file.Writable {
		return run()
	}
	err := s.file.Write(ctx, run)
	switch {
	case err == nil || s.prompting:
		return err
	case closedPipe(err): // For a command that only reads, a closed pipe counts as success.
		return errors.New("the output was closed before the last statement ended, so nothing was saved")
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted, so nothing was saved")
	}
	return fmt.Errorf("nothing was saved: %w", err)
}

// terminalStdin returns standard input if it is a terminal, and otherwise nil.
func (s *session) terminalStdin() *os.File {
	if stdin, ok := s.Stdin.(*os.File); ok && term.IsTerminal(int(stdin.Fd())) {
		return stdin
	}
	return nil
}

// statements reads the SQL, splits it into statements and checks their parameters. It also prints the notes about the
// file that a user should see before running any SQL on it.
func (c *sqlFlags) statements(ctx context.Context, s *session, args []string) ([]sqltext.Statement, error) {
	if c.source != nil && len(args) > 0 {
		return nil, hint.Usagef("give the SQL as an argument or with --file, not both")
	}
	var script string
	err := work.Await(ctx, func() (err error) {
		script, err = c.read(s, args)
		return err
	})
	if err != nil {
		return nil, err
	}
	statements, _ := sqltext.Split(script)
	if len(statements) == 0 {
		return nil, hint.Usagef("there is no SQL statement to run")
	}
	notes, err := s.file.SQLNotes(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.params.Check(statements, s.file.Constants(ctx)); err != nil {
		return nil, hint.Usage(err)
	}
	s.printNotes(notes...)
	return statements, nil
}

// read returns the SQL text from --file, the argument or standard input. A "-" means standard input.
func (c *sqlFlags) read(s *session, args []string) (string, error) {
	switch {
	case c.source != nil && *c.source != "-":
		file, err := os.Open(*c.source)
		if err != nil {
			return "", fmt.Errorf("cannot read the SQL: %w", err)
		}
		text, err := input.SQL(file)
		return text, errors.Join(err, file.Close())
	case len(args) == 0 || args[0] == "-":
		return input.SQL(s.Stdin)
	}
	return input.SQL(strings.NewReader(args[0]))
}
