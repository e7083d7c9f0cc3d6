package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/schema"
)

type sheetsCommand struct {
	budget engine.SheetBudget
	rules  []string
	write  writeFlags
}

func (*sheetsCommand) manual() manual {
	return manual{name: "sheets", arguments: "[flags]", makes: schema.Sheets{},
		summary: "Solve Nim boards beside a heap of any size, with proof, and write their sheets",
		about: `Fix a board of Nim, and add one more heap of 0, 1, 2, ... counters. The sequence of values under
the rule restrictive is the sheet of that fixed board: the sheet of 2 begins 1, 0, 2, 5.
Each sheet has a proved period, so it gives the value for an added heap of any size, and also says
who wins when any two heaps are added. --heaps, --max-heap and --max-counters limit the fixed boards.

Examples:
  nimpass sheets -d sheets.db
  nimpass sheets --heaps 1 --max-heap 38 -d three-heaps.db

`}
}

func (c *sheetsCommand) declare(flags *pflag.FlagSet) {
	c.budget.Effort = 1
	boundFlags(flags, &c.budget.Bounds, schema.DefaultSheets().Bounds)
	flags.Func("effort",
		"multiply the work allowed for each sheet by `E` (default 1, which allows a few million values)",
		atLeastOne(&c.budget.Effort))
	rulesFlag(flags, &c.rules, "restrictive")
	flags.String("from", "", "")
	declareFrom(flags)
	c.write.declare(flags)
}

func (c *sheetsCommand) run(ctx context.Context, s *session, typed commandLine) error {
	for _, rule := range c.rules {
		if err := (schema.Sheets{}).CheckRule(rule); err != nil {
			return hint.With(hint.Usage(err), hint.Advice("nimpass build or nimpass solve, which take every rule"))
		}
	}
	if b, defaults := &c.budget.Bounds, schema.DefaultSheets().Bounds; b.MaxCounters == 0 {
		b.Heaps, b.MaxHeap = cmp.Or(b.Heaps, defaults.Heaps), cmp.Or(b.MaxHeap, defaults.MaxHeap)
	}
	if _, err := c.budget.Count(); errors.Is(err, engine.ErrTooLarge) {
		return hint.With(err, hint.Advice("fewer or smaller heaps, or a --max-counters"))
	} else if err != nil {
		return hint.Usage(err)
	}
	start, bar := time.Now(), s.newProgress(c.write.quiet)
	bar.unit = "items"
	sheets, err := build.Sheets(ctx, typed.path, c.budget, s.buildOptions(typed, c.write, bar))
	bar.clear()
	if err != nil || c.write.quiet {
		return explainExistingFile(ctx, err, typed, "")
	}
	return s.reportBuilt(ctx, sheets, start)
}
