package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/internal/output"
	"nimpass/internal/sqltext"
)

// A shell runs SQL statements and dot commands such as .tables, whether they come from a SQL script or from the prompt.
type shell struct {
	*session
	params sqltext.Params
}

const shellHelp = `SQL ends with a semicolon, and may take several lines. Tab completes names.
Ctrl-C stops a query or discards what you typed. Ctrl-R searches the history. Ctrl-D quits.

.tables               list the tables and views
.schema [NAME]        show their definitions, with notes on each column
.query                list the shipped queries
.query NAME [ARG...]  run a shipped query, with the flags of nimpass query
.format FORMAT        print in that format from now on
.headers on|off       print the names of the columns, or leave them out
.param NAME=VALUE     set the SQL parameter :NAME
.help                 show this help
.quit                 leave the prompt
`

var dotCommands = []string{".tables", ".schema", ".query", ".format", ".headers", ".param", ".help", ".quit"}

var errQuit = errors.New("quit")

// run runs the statements in order under one budget of memory, and stops at the first error.
func (sh shell) run(ctx context.Context, statements []sqltext.Statement) error {
	return machine.WithinMemory(ctx, func(ctx context.Context) error { return sh.runEach(ctx, statements, sh.printRows) })
}

func (sh shell) runEach(ctx context.Context, statements []sqltext.Statement, show ask.Show) error {
	for _, statement := range statements {
		var notes []hint.Note
		var err error
		sh.file.AllowChanges()
		if assignment, isParam := statement.Assignment(); isParam {
			err = sh.params.Set(assignment)
		} else if statement.Dot != "" {
			err = sh.dotCommand(ctx, statement.Dot)
		} else {
			notes, err = sh.file.SQL(ctx, statement, sh.params, show)
		}
		sh.printNotes(notes...)
		if err != nil && len(statements) > 1 {
			return fmt.Errorf("the statement at line %d: %w", statement.Line, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// quotedWord matches one argument of a dot command. An argument in quotes may contain spaces.
var quotedWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// dotCommand runs one dot command. It also accepts the names that the sqlite3 shell uses for the same commands, such as
// .mode for .format.
func (sh shell) dotCommand(ctx context.Context, text string) error {
	name := strings.Fields(text)[0]
	rest := strings.TrimSpace(strings.TrimPrefix(text, name))
	switch strings.ToLower(name) {
	case ".quit", ".exit", ".q":
		return errQuit
	case ".help":
		return sh.print(shellHelp)
	case ".tables":
		if _, err := sh.file.Open(ctx); err != nil {
			return err
		}
		return sh.print(output.EscapeLines(strings.Join(sh.file.Names(ctx, "table"), "\n")) + "\n")
	case ".schema":
		definitions, err := sh.file.Definitions(ctx, rest)
		if err != nil {
			return err
		}
		return sh.print(output.EscapeLines(strings.Join(definitions, "\n\n")) + "\n")
	case ".format":
		return sh.setFormat(rest)
	case ".mode":
		return sh.setFormat(strings.NewReplacer("column", "table", "box", "table", "tabs", "tsv").Replace(rest))
	case ".headers", ".header":
		rest = strings.ToLower(rest)
		if rest != "on" && rest != "off" {
			return fmt.Errorf("%s takes on or off", name)
		}
		sh.printer.NoHeader = rest == "off"
		return nil
	case ".query", ".queries":
		words := []string{"query"}
		for _, match := range quotedWord.FindAllStringSubmatch(rest, -1) {
			words = append(words, match[1]+match[2]+match[3])
		}
		if note, status := sh.execute(ctx, words); status != 0 {
			return hint.With(errors.New(note.Text), note.Hints...)
		}
		return nil
	}
	return hint.With(fmt.Errorf("nimpass has no command %s%s", name, hint.Nearest(name, dotCommands)),
		hint.Advice("%s", strings.Join(dotCommands, ", ")))
}
