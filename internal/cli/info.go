package cli

import (
	"context"
	"strings"

	"nimpass/schema"
)

func (c *call) info(ctx context.Context, args []string) error {
	if err := c.parse(c.rowFlags(), args, 0, ""); err != nil {
		return err
	}
	return c.withDataset(ctx, func(d *schema.Dataset) error {
		entries := d.Entries()
		entries["stored_rules"], entries["bounds"], entries["command"] = strings.Join(d.RuleNames(), ","), d.Bounds(), d.Command()
		var rows [][]string
		for key := range strings.FieldsSeq(`game rules stored_rules bounds heaps max_heap max_counters max_value
			positions moves moves_as format_version tool_version digest command`) {
			if value, ok := entries[key]; ok {
				rows = append(rows, []string{key, value})
			}
		}
		return c.printer.Strings([]string{"key", "value"}, rows)
	})
}
