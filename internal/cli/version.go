package cli

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/schema"
)

type versionCommand struct{}

func (versionCommand) manual() manual { return manual{name: "version", summary: "Print the version"} }

func (versionCommand) declare(*pflag.FlagSet) {}

func (versionCommand) run(_ context.Context, s *session, _ commandLine) error {
	return s.print(fmt.Sprintf("nimpass %s (file format %s)\n", build.Version, schema.Formats()))
}
