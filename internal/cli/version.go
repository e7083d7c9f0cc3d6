package cli

import (
	"context"
	"fmt"

	"nimpass/build"
	"nimpass/schema"
)

func (c *call) version(_ context.Context, args []string) error {
	if err := c.parse(c.flags(), args, 0, ""); err != nil {
		return err
	}
	return c.print(fmt.Sprintf("nimpass %s (file format %d)\n", build.Version, schema.Version))
}
