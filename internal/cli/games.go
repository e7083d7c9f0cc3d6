package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/script"
)

type gamesCommand struct{}

func (gamesCommand) manual() manual {
	return manual{name: "games", arguments: "[NAME] [-d FILE]", summary: "List the games, or print a script",
		maxArgs: 1, printsRows: true,
		about: `With a NAME, games prints the script of that shipped game.
With -d, it prints the scripts that are stored in the file.
To define your own game, write a script in a file that ends in .star, and give that file as the game.
If the script has a line such as P = 3, then FILE.star:P=4 names the game with that constant set to 4.

Examples:
  nimpass games grundy > mine.star
  nimpass solve 13 --game mine.star

`}
}

func (gamesCommand) declare(*pflag.FlagSet) {}

func (gamesCommand) run(ctx context.Context, s *session, typed commandLine) error {
	if len(typed.args) == 0 && !typed.pathGiven {
		rows, err := ask.Games(ctx)
		if err != nil {
			return err
		}
		return s.printRows(rows)
	}
	if len(typed.args) > 0 && script.IsPath(typed.args[0]) && !typed.pathGiven {
		path, _, _ := script.SplitPath(typed.args[0])
		return hint.With(
			hint.Usagef("games prints only scripts that come with nimpass or are stored in a dataset or atlas, "+
				"and %s is your own script file", path),
			hint.Run(hint.Command{"nimpass", "solve", "5", "--game", path}))
	}
	var name string
	if len(typed.args) > 0 {
		var err error
		name, err = s.file.GameName(ctx, typed.args[0])
		if err != nil {
			return hint.Usage(err)
		}
	}
	if source, ok := script.ShippedSource(name); ok && !typed.pathGiven {
		return s.print(source)
	}
	if !typed.pathGiven && !script.IsUserScript(name) {
		return hint.With(fmt.Errorf("%s is built in, so it has no script", name),
			hint.Run(hint.Command{"nimpass", "games"}))
	}
	scripts, err := s.file.Scripts(ctx, name)
	if err != nil {
		return err
	}
	var text string
	for _, carried := range scripts {
		if len(scripts) > 1 {
			text += "# ======== " + carried.Game + "\n" + strings.TrimSuffix(carried.Source, "\n") + "\n\n"
		} else {
			text = carried.Source
		}
	}
	// The script may come from someone else's file. On a terminal, escape its control characters, so that they cannot
	// hide part of the script from a user who reads it before running it.
	if s.printer.Width > 0 {
		text = output.EscapeLines(strings.ReplaceAll(text, "\t", "    "))
	}
	return s.print(text)
}

// scriptFlags holds --from and --run-script, the flags of a command that can run a script stored in a nimpass file.
type scriptFlags struct {
	from string
	run  bool
}

func (f *scriptFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.from, "from", "",
		"for a game named as script:NAME, the `FILE` that stores its script (default: the file given by -d)")
	flags.BoolVar(&f.run, "run-script", false,
		"allow a script stored in a file to run; read it first, with nimpass games -d FILE")
}

// load loads the game that each of the texts names. An empty text means Nim.
func (f scriptFlags) load(ctx context.Context, s *session, typed commandLine,
	texts ...string) ([]engine.Game, error) {
	if typed.base == nil && (f.run || f.from != "") && strings.Join(texts, "") == "" {
		return nil, hint.With(
			hint.Usagef("--from and --run-script are for a game named as script:NAME, and no game is named"),
			hint.Run(ask.WithFileFlag(cmp.Or(f.from, typed.path), hint.Command{"nimpass", "info"})))
	}
	if typed.base == nil && f.from != "" && !slices.ContainsFunc(texts, isStoredScript) {
		const text = "--from is for a game named as script:NAME, and no game is named that way, so %s would not be read"
		return nil, hint.With(hint.Usagef(text, f.from), hint.Run(typed.without("from", "run-script").whole()),
			hint.Advice("script:NAME as the game, for a script that %s carries", f.from))
	}
	loader := s.loader
	loader.From = &ask.File{Path: cmp.Or(f.from, typed.path)}
	loader.Run, loader.Print = f.run, s.printScriptOutput
	loader.Again = ask.WithFileFlag(typed.path, typed.command())
	defer func() { _ = loader.From.Close() }() // the file was only read, so nothing can be lost
	games := make([]engine.Game, len(texts))
	for i, text := range texts {
		var err error
		games[i], err = loader.Load(ctx, cmp.Or(text, "nim"))
		if err != nil {
			return nil, err
		}
	}
	return games, nil
}

// isStoredScript reports whether a game, as it was typed, is a script that has to be taken from a nimpass file.
func isStoredScript(text string) bool {
	name, _ := script.Name(text)
	return script.IsUserScript(name) && !script.IsPath(text)
}

// withScriptSource returns the command line with a --from flag, if it takes a script from the file that -d names. The
// command then finds the script whatever file it writes.
func (l commandLine) withScriptSource() commandLine {
	if l.has("from") || !slices.ContainsFunc(slices.Concat(l.args, l.flagWords()), isStoredScript) {
		return l
	}
	return l.with("from", l.path)
}

// printScriptOutput writes a line that a game's script has printed to standard error.
func (s *session) printScriptOutput(line string) {
	_, _ = fmt.Fprintln(s.Stderr, output.EscapeLines(line)) // a failure of standard error cannot be reported
}

// gameFlag returns the parser of a flag that names a game. The parser stores the text in *into and checks that it is a
// valid name. It does not load a script, which happens only when the command runs.
func gameFlag(into *string) func(string) error {
	return func(text string) error {
		*into = text
		games, err := script.Expand(text)
		if err == nil {
			_, err = script.Name(games[0])
		}
		return err
	}
}
