package cli

import (
	"context"

	"nimpass/internal/datasette"
	"nimpass/schema"
)

const aboutDatasette = `It turns the shipped queries into forms, and adds notes to the tables and columns:

  nimpass datasette > metadata.json
  datasette -i nimpass.db --metadata metadata.json

`

func (c *call) datasette(ctx context.Context, args []string) error {
	if err := c.parse(c.flags(), args, 0, aboutDatasette); err != nil {
		return err
	}
	return c.withDataset(ctx, func(d *schema.Dataset) error {
		text, err := datasette.Metadata(c.path, d.Meta)
		if err != nil {
			return err
		}
		return c.print(string(text) + "\n")
	})
}
