package cli

import (
	"context"

	"github.com/spf13/pflag"
)

type infoCommand struct{}

func (infoCommand) manual() manual {
	return manual{name: "info", arguments: "[flags]", summary: "Show what a file holds, and how to remake it",
		printsRows: true, takesFolder: true}
}

func (infoCommand) declare(*pflag.FlagSet) {}

func (infoCommand) run(ctx context.Context, s *session, _ commandLine) error {
	return s.file.Info(ctx, s.printRows)
}
