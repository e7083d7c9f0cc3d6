package cli

import (
	"context"

	"github.com/spf13/pflag"

	"nimpass/internal/web"
)

type reportCommand struct{ out outFlags }

func (*reportCommand) manual() manual {
	return manual{name: "report", arguments: "--out FILE.html [flags]",
		summary: "Write the first page of nimpass serve as one HTML file, for sharing"}
}

func (c *reportCommand) declare(flags *pflag.FlagSet) {
	c.out.declare(flags, "the `FILE` to write, ending in .html", aboutForceOfMarked)
}

func (c *reportCommand) run(ctx context.Context, s *session, typed commandLine) error {
	if _, err := outFormat(typed, c.out.path, "report", "html", "htm"); err != nil {
		return err
	}
	page, err := web.Report(ctx, s.file)
	if err != nil {
		return err
	}
	return s.saveMarked(c.out, typed, "html", page)
}
