package cli

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/internal/hint"
	"nimpass/internal/output"
)

type verifyCommand struct{ quiet, runScript bool }

func (*verifyCommand) manual() manual {
	return manual{name: "verify", arguments: "[flags]", summary: "Check every row of a file",
		about: `verify checks SQLite's own structures, the schema, every row and the digest. It checks a dataset
by solving the game again, and an atlas or a file of sheets by checking its proofs.
The queries, views and programs that the file stores must be those of some release of nimpass.
If the file is wrong, verify lists the first few faults and exits with status 1.

`}
}

func (c *verifyCommand) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&c.runScript, "run-script", false,
		"allow the script stored in the file to run; read it first, with nimpass games -d FILE")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "print nothing unless something is wrong")
}

func (c *verifyCommand) run(ctx context.Context, s *session, _ commandLine) error {
	bar := s.newProgress(c.quiet)
	options := build.VerifyOptions{Progress: bar.update, RunScripts: c.runScript, Print: s.printScriptOutput}
	report, err := s.file.Verify(ctx, options)
	bar.clear()
	if err != nil || c.quiet {
		return err
	}
	for _, note := range report.Notes {
		s.notef("Note: %s.", output.EscapeControls(note))
	}
	checked := s.file.As(report.About).Verified(ctx)
	return s.print(fmt.Sprintf("%s is right: %s.\n%s\nDigest: %s\n",
		output.EscapeControls(s.file.Path), hint.Clip(report.About.Summary()), checked,
		report.About.StoredDigest()))
}
