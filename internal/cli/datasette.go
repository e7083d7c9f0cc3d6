package cli

import (
	"context"

	"github.com/spf13/pflag"

	"nimpass/internal/datasette"
	"nimpass/internal/hint"
)

type datasetteCommand struct{ out outFlags }

func (*datasetteCommand) manual() manual {
	return manual{name: "datasette", arguments: "[flags]", summary: "Write a Datasette configuration for a file",
		about: `Datasette (https://datasette.io) shows a SQLite file as a web site. The configuration
turns the shipped queries into forms, and adds notes to the tables and columns:

  nimpass datasette --out metadata.json
  datasette -i nimpass.db --metadata metadata.json                         (Datasette 0.x)
  datasette -i nimpass.db --metadata metadata.json --config metadata.json  (Datasette 1.0)

`}
}

func (c *datasetteCommand) declare(flags *pflag.FlagSet) {
	c.out.declare(flags, "the `FILE` to write, ending in .json (default: standard output)",
		"replace an existing file that has other contents")
}

func (c *datasetteCommand) run(ctx context.Context, s *session, typed commandLine) error {
	if _, err := outFormat(typed, c.out.path, "metadata", "json"); err != nil && c.out != (outFlags{}) {
		return err
	}
	open, err := s.file.Open(ctx)
	if err != nil {
		return err
	}
	text, err := datasette.Metadata(typed.path, open.About)
	if err != nil {
		return err
	}
	if c.out.path == "" {
		return s.print(string(text) + "\n")
	}
	if err := s.saveUnlessEqual(c.out, typed, append(text, '\n')); err != nil {
		return err
	}
	serve := hint.Command{"datasette", "-i", typed.path, "--metadata", c.out.path}
	s.printNotes(hint.Note{Text: "For Datasette 0.x:", Hints: []hint.Hint{hint.Run(serve)}},
		hint.Note{Text: "For Datasette 1.0:", Hints: []hint.Hint{hint.Run(serve.With("--config", c.out.path))}})
	return nil
}
