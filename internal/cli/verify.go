package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/schema"
)

type verifyCommand struct{ quiet, runScript bool }

func (*verifyCommand) manual() manual {
	return manual{name: "verify", arguments: "[flags]", summary: "Check every row of a file", takesFolder: true,
		about: `verify checks SQLite's own structures, the schema, every row and the digest. It checks a dataset
by solving the game again, and an atlas or a file of sheets by checking its proofs.
The queries, views and programs that the file stores must be those of some release of nimpass.
If the file is wrong, verify lists the first few faults and exits with status 1.
Given a folder, it checks each .db file in it.

`}
}

func (c *verifyCommand) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&c.runScript, "run-script", false,
		"allow the script stored in the file to run; read it first, with nimpass games -d FILE")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "print nothing unless something is wrong")
}

func (c *verifyCommand) run(ctx context.Context, s *session, typed commandLine) error {
	members, err := s.file.Members(ctx)
	if err != nil {
		return err
	}
	if members == nil {
		return c.verify(ctx, s)
	}
	failed, err := s.forEachFile(ctx, members, func(_ int, s *session) error { return c.verify(ctx, s) })
	if hints := hint.Of(err); errors.Is(err, schema.ErrScriptNotRun) && hints != nil {
		// The hint reads the script of one file, and then verifies that file. The user has asked for the whole folder.
		hints[0].Commands = append(hints[0].Commands[:1:1], typed.whole().With("--run-script"))
		hints[0].Remark += " Each file has its own script."
		return hint.With(err, hints...)
	}
	if err == nil && failed != nil {
		err = failures("did not pass", failed, len(members), "get those files again, or remake them")
	}
	return err
}

// verify checks the session's file.
func (c *verifyCommand) verify(ctx context.Context, s *session) error {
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
