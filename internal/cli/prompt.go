package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/peterh/liner"

	"nimpass/internal/output"
	"nimpass/internal/shell"
	"nimpass/internal/suggest"
)

const promptHelp = `SQL ends with a semicolon, and may take several lines. Tab completes names.
Ctrl-C stops a query or drops what you typed. Ctrl-D leaves.

.tables               list the tables and views
.schema [NAME]        show their definitions, with notes on each column
.query                list the shipped queries
.query NAME [ARG...]  run one, with the flags of nimpass query
.format FORMAT        print in that format from now on
.param NAME=VALUE     give a value to :NAME
.help                 show this
.quit                 leave
`

var dotCommands = []string{".tables", ".schema", ".query", ".format", ".param", ".help", ".quit"}

// prompt reads and runs statements until the input ends.
func (c *call) prompt(session shell.Session) error {
	editor := liner.NewLiner()
	defer func() { _ = editor.Close() }() // it only restores the terminal
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(func(line string, at int) (string, []string, string) {
		runes := []rune(line)
		head, words := c.complete(session, string(runes[:at]))
		return head, words, string(runes[at:])
	})
	defer keepHistory(editor)()

	c.prompting = true
	c.say("%s: %s.\nEnter SQL and a semicolon, or .help.", c.path, describe(session.Data.Spec))
	for typed := ""; ; {
		sign := "nimpass> "
		if typed != "" {
			sign = "    ...> "
		}
		line, err := await(c.session, func() (string, error) { return editor.Prompt(sign) })
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			typed = ""
			continue
		case errors.Is(err, io.EOF):
			return c.print("\n")
		case err != nil:
			return err
		}

		var run func(context.Context) error
		if words := strings.Fields(line); typed == "" && len(words) > 0 && words[0][0] == '.' {
			if editor.AppendHistory(line); words[0] == ".quit" || words[0] == ".exit" {
				return nil
			}
			run = func(ctx context.Context) error { return c.dotCommand(ctx, session, line) }
		} else {
			statements, complete := shell.Split(typed + line)
			if typed += line + "\n"; !complete {
				continue
			}
			typed = ""
			for _, statement := range statements {
				editor.AppendHistory(statement.OneLine())
			}
			run = func(ctx context.Context) error { return c.runStatements(ctx, session, statements) }
		}
		ctx, stop := c.UntilInterrupt(c.session)
		c.report(run(ctx))
		stop()
	}
}

// quotedWord is a word of a dot command. Quotes keep spaces in it.
var quotedWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

func (c *call) dotCommand(ctx context.Context, session shell.Session, line string) error {
	name, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	rest = strings.TrimSpace(strings.TrimSuffix(rest, ";"))
	switch name = strings.TrimSuffix(name, ";"); name {
	case ".help":
		return c.print(promptHelp)
	case ".tables":
		return c.print(output.SafeLines(strings.Join(session.Names(ctx, "table"), "\n")) + "\n")
	case ".schema":
		return c.printSchema(ctx, session, rest)
	case ".format":
		return c.setFormat(rest)
	case ".param":
		return session.Params.Set(rest)
	case ".query", ".queries":
		var words []string
		for _, match := range quotedWord.FindAllStringSubmatch(rest, -1) {
			words = append(words, match[1]+match[2]+match[3])
		}
		once := *c // its flags last for this query only
		once.name = "query"
		once.report(once.query(ctx, words))
		return nil
	}
	return fmt.Errorf("unknown command %s%s\ntry: .help", name, suggest.Hint(name, dotCommands))
}

func (c *call) printSchema(ctx context.Context, session shell.Session, table string) error {
	var text string
	if err := session.Data.Query(ctx, `
		SELECT coalesce(group_concat(sql || ';' || char(10), char(10)), '')
		FROM (SELECT * FROM sqlite_master UNION ALL SELECT * FROM sqlite_temp_master)
		WHERE name NOT GLOB 'sqlite_*' AND (?1 = '' OR tbl_name = ?1 COLLATE NOCASE)`,
		func(rows *sqlx.Rows) error {
			rows.Next()
			return rows.Scan(&text)
		}, table); err != nil {
		return err
	}
	if text == "" {
		return fmt.Errorf("no such table: %s%s", table, suggest.Hint(table, session.Names(ctx, "table")))
	}
	return c.print(output.SafeLines(text))
}

var (
	lastName   = regexp.MustCompile(`\w*$`)
	afterQuery = regexp.MustCompile(`^\s*\.query\s+([\w-]*)$`)
)

// complete returns the text before the word being typed, and that word's endings.
func (c *call) complete(session shell.Session, line string) (head string, words []string) {
	start := lastName.FindString(line)
	switch trimmed := strings.TrimSpace(line); {
	case afterQuery.MatchString(line):
		start, words = afterQuery.FindStringSubmatch(line)[1], queryNames()
	case strings.HasPrefix(trimmed, ".format") && trimmed != ".format"+start:
		words = output.Formats()
	case strings.TrimLeft(line, " ") == "."+start:
		start, words = "."+start, slices.Clone(dotCommands)
	default:
		words = append(session.Names(c.session, "table"), session.Names(c.session, "column")...)
	}
	words = slices.DeleteFunc(words, func(word string) bool {
		return !strings.HasPrefix(word, strings.ToLower(start)) || output.Safe(word) != word
	})
	slices.Sort(words)
	return strings.TrimSuffix(line, start), slices.Compact(words)
}

// keepHistory loads the history, and returns the function that saves it. It is a
// convenience, so failures pass in silence.
func keepHistory(editor *liner.State) (save func()) {
	path, set := os.LookupEnv("NIMPASS_HISTORY")
	if dir, err := os.UserCacheDir(); !set && err == nil {
		path = filepath.Join(dir, "nimpass", "history")
	}
	if path == "" {
		return func() {}
	}
	old, _ := os.ReadFile(path)
	_, _ = editor.ReadHistory(bytes.NewReader(old))
	return func() {
		var history bytes.Buffer
		if _, err := editor.WriteHistory(&history); err == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
			_ = os.WriteFile(path, history.Bytes(), 0o600)
		}
	}
}
