package cli

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/schema"
)

type versionCommand struct{ formats bool }

func (*versionCommand) manual() manual { return manual{name: "version", summary: "Print the release"} }

func (c *versionCommand) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&c.formats, "formats", false, "also list the file formats that this release reads and writes")
}

func (c *versionCommand) run(_ context.Context, s *session, _ commandLine) error {
	text := fmt.Sprintf("nimpass %s\n", build.Version)
	if c.formats {
		text += fmt.Sprintf("File formats: %s.\n", schema.Formats())
	}
	return s.print(text)
}
