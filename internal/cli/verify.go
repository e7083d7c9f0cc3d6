package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"nimpass/build"
	"nimpass/internal/output"
)

const aboutVerify = `It checks SQLite's own structures, the schema, and every row and the digest against a
fresh solve. It names the first few wrong rows, and then exits with 1.

`

func (c *call) verify(ctx context.Context, args []string) error {
	flags := c.flags()
	quiet := flags.BoolP("quiet", "q", false, "print nothing but faults")
	if err := c.parse(flags, args, 0, aboutVerify); err != nil {
		return err
	}
	bar := c.newProgress(*quiet)
	report, err := build.Verify(ctx, c.path, bar.update)
	bar.clear()
	if err != nil {
		return c.cannotOpen(err)
	}
	m := report.Meta
	if len(report.Faults) > 0 {
		for i, fault := range report.Faults {
			report.Faults[i] = "  " + output.Safe(fault)
		}
		return fmt.Errorf("%s is wrong:\n%s\ntry: get the file again, or remake it with %s -d other.db", c.path, strings.Join(report.Faults, "\n"), m.Command())
	}
	if *quiet {
		return nil
	}
	for _, note := range report.Notes {
		c.say("Note: %s.", output.Safe(note))
	}
	return c.print(fmt.Sprintf("%s is right: %s.\nAll %s positions match a fresh solve.\nDigest: %s\n",
		output.Safe(c.path), describe(m.Spec), humanize.Comma(m.Positions), m.Digest))
}
