package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nimpass/internal/ask"
	"nimpass/internal/editor"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/output"
	"nimpass/internal/sqltext"
	"nimpass/internal/work"
)

// prompt runs the interactive SQL prompt: it reads and runs statements until the input ends or the user quits.
func (sh shell) prompt(ctx context.Context, keyboard, screen *os.File) error {
	notes, err := sh.file.SQLNotes(ctx)
	if err != nil {
		return err
	}
	sh.prompting = true
	sh.notef("%s: %s.\nEnter SQL and a semicolon, or .help.", sh.file.Path, sh.file.Summary(ctx))
	if sh.file.Writable {
		sh.notef("Each statement is saved in the file as you enter it.")
	}
	sh.printNotes(notes...)

	e := editor.New(keyboard, screen, historyPath(), sh.complete)
	defer e.Close()
	for {
		statements, err := sh.read(e)
		e.Pause()
		if errors.Is(err, io.EOF) {
			return sh.print("\n")
		}
		if err == nil {
			ctx, stop := sh.UntilInterrupt(sh.processCtx)
			err = sh.runEntered(ctx, statements)
			stop()
		} else if !errors.Is(err, input.ErrSQLLimit) {
			return err
		}
		if errors.Is(err, errQuit) {
			return nil
		}
		if note, status := sh.noteAndStatus(err, nil); status != 0 {
			sh.printError(note)
		}
	}
}

// runEntered runs what was entered at the prompt. With --write, each statement is saved as soon as it has run.
func (sh shell) runEntered(ctx context.Context, statements []sqltext.Statement) error {
	if !sh.file.Writable {
		return sh.run(ctx, statements)
	}
	if slices.ContainsFunc(statements, func(s sqltext.Statement) bool { return s.TransactionStep() != 0 }) {
		return hint.With(errors.New("the prompt saves each statement as it is entered, so it has no transactions"),
			hint.Advice("nimpass sql --write --file FILE, which applies its statements all together or not at all"))
	}
	for _, statement := range statements {
		run := func() error { return sh.run(ctx, []sqltext.Statement{statement}) }
		var err error
		if statement.Dot != "" {
			err = run()
		} else {
			err = sh.applyTogether(ctx, run)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// read reads lines until the text ends with a complete statement, adds the statements to the history and returns them.
// Ctrl-C discards the text read so far.
func (sh shell) read(e *editor.Editor) ([]sqltext.Statement, error) {
	var typed string
	for {
		prompt := "nimpass> "
		if typed != "" {
			prompt = "    ...> "
		}
		var line string
		err := work.Await(sh.processCtx, func() (err error) {
			line, err = e.ReadLine(prompt)
			return err
		})
		if errors.Is(err, editor.ErrAborted) {
			typed = ""
			continue
		}
		if err != nil {
			return nil, err
		}
		typed += line + "\n"
		if len(typed) > input.SQLLimit {
			return nil, input.ErrSQLLimit
		}
		// A typographic quote typed in place of ' can leave a string open, so that the statement would never be
		// complete. So also stop at a line that ends with a semicolon, if Check finds such a character in the last
		// statement.
		statements, complete := sqltext.Split(typed)
		if complete ||
			strings.HasSuffix(line, ";") && len(statements) > 0 && statements[len(statements)-1].Check() != nil {
			for _, statement := range statements {
				e.Remember(statement.OneLine())
			}
			return statements, nil
		}
	}
}

// historyPath returns the file that stores the prompt's history: $NIMPASS_HISTORY if it is set, and otherwise a file in
// the user's cache folder. An empty result means that no history is saved.
func historyPath() string {
	path, set := os.LookupEnv("NIMPASS_HISTORY")
	if dir, err := os.UserCacheDir(); !set && err == nil {
		return filepath.Join(dir, "nimpass", "history")
	}
	return path
}

var (
	lastName   = regexp.MustCompile(`\w*$`)
	afterQuery = regexp.MustCompile(`^\s*\.query\s+([\w-]*)$`)
)

// complete implements Tab completion. It returns the partial word at the end of the text, and the words that could
// complete it: names of queries, formats, dot commands, or tables and columns, depending on the context.
func (sh shell) complete(text string) (start string, words []string) {
	start = lastName.FindString(text)
	switch trimmed := strings.TrimSpace(text); {
	case afterQuery.MatchString(text):
		start, words = afterQuery.FindStringSubmatch(text)[1], ask.QueryNames()
	case strings.HasPrefix(trimmed, ".format") && trimmed != ".format"+start:
		words = output.Formats()
	case strings.TrimLeft(text, " ") == "."+start:
		start, words = "."+start, slices.Clone(dotCommands)
	default:
		sh.file.AllowChanges()
		words = append(sh.file.Names(sh.processCtx, "table"), sh.file.Names(sh.processCtx, "column")...)
	}
	words = slices.DeleteFunc(words, func(word string) bool {
		return !strings.HasPrefix(word, strings.ToLower(start)) || output.EscapeControls(word) != word
	})
	slices.Sort(words)
	return start, slices.Compact(words)
}
