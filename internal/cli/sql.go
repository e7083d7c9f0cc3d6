package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"golang.org/x/term"

	"nimpass/internal/input"
	"nimpass/internal/shell"
	"nimpass/schema"
)

const aboutSQL = `Statements run in turn, each with its result. The dataset is read-only, but temporary
tables and ATTACH of another file work. Beyond SQLite's functions there are xor(a, b, ...)
and the aggregate mex(x). With no SQL, it reads standard input or, on a terminal, prompts.

Example:
  nimpass sql 'SELECT heaps FROM positions WHERE restrictive = :v ORDER BY id' -p v=10

`

func (c *call) sql(ctx context.Context, args []string) error {
	flags, params := c.rowFlags(), shell.Params{}
	file := flags.String("file", "", "read the SQL from `F`")
	flags.FuncP("param", "p", "give a parameter, as `name=value`; may be repeated", params.Set)
	// SQL that opens with a comment is no flag.
	args = slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, "-- ") || strings.HasPrefix(arg, "--") && strings.Contains(arg, "\n") && !strings.Contains(strings.Fields(arg)[0], "=") {
			args[i] = " " + arg
		}
	}
	if err := c.parse(flags, args, 1, aboutSQL); err != nil {
		return err
	}
	if flags.Changed("file") && flags.NArg() > 0 {
		return usagef("give the SQL as an argument or with --file, not both")
	}
	stdin, _ := c.Stdin.(*os.File)
	if !flags.Changed("file") && flags.NArg() == 0 && stdin != nil && term.IsTerminal(int(stdin.Fd())) && c.printer.Width > 0 {
		return c.withDataset(ctx, func(d *schema.Dataset) error { return c.prompt(shell.Session{Data: d, Params: params}) })
	}

	script, err := await(ctx, func() (string, error) {
		data, err := []byte(flags.Arg(0)), error(nil)
		switch {
		case flags.Changed("file") && *file != "-":
			data, err = os.ReadFile(*file)
		case flags.NArg() == 0 || flags.Arg(0) == "-":
			data, err = io.ReadAll(c.Stdin)
		}
		if err != nil {
			return "", fmt.Errorf("cannot read the SQL: %w", err)
		}
		return input.Text(data)
	})
	if err != nil {
		return err
	}
	statements, _ := shell.Split(script)
	if len(statements) == 0 {
		return usagef("there is no SQL statement to run")
	}
	if err := params.Check(statements); err != nil {
		return usageError{err}
	}
	return c.withDataset(ctx, func(d *schema.Dataset) error {
		if d.Partial {
			c.say("Note: this file is partial (%s under %s). Its moves, options and value_groups are empty.", d.Bounds(), d.Rules[0])
		}
		return c.runStatements(ctx, shell.Session{Data: d, Params: params}, statements)
	})
}

// runStatements stops at the first error.
func (c *call) runStatements(ctx context.Context, session shell.Session, statements []shell.Statement) error {
	for _, statement := range statements {
		err := session.Run(ctx, statement, func(rows *sqlx.Rows) error {
			_, err := c.printRows(rows)
			return err
		})
		if err != nil && len(statements) > 1 {
			return fmt.Errorf("the statement at line %d: %w", statement.Line, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}
