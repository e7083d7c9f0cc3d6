package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/input"
	"nimpass/internal/plot"
	"nimpass/internal/suggest"
	"nimpass/schema"
)

func (c *call) plot(ctx context.Context, args []string) error {
	var request plot.Request
	flags := c.flags()
	out := flags.StringP("out", "o", "", "the picture `FILE`, ending in .png or .svg")
	flags.Func("rule", "the pass `RULE` (default restrictive, or else the dataset's first)", func(text string) error {
		rule, err := engine.ParseRule(text)
		request.Rule = rule.Name
		return err
	})
	flags.Func("fixed", "the fixed `HEAPS` (default: none for values, a third of the largest heap for sheet)", func(text string) error {
		fixed, err := input.Position(text)
		request.Fixed = &fixed
		return err
	})
	var names []string
	about := "Kinds:\n"
	for _, kind := range plot.Kinds() {
		names = append(names, kind.Name)
		about += fmt.Sprintf("  %-7s %s\n", kind.Name, kind.Description)
	}
	if err := c.parse(flags, args, 1, about+"\n"); err != nil {
		return err
	}
	name, format := strings.ToLower(flags.Arg(0)), strings.ToLower(strings.TrimPrefix(filepath.Ext(*out), "."))
	i := slices.Index(names, name)
	switch {
	case name == "":
		return usagef("plot needs a kind: %s", strings.Join(names, ", "))
	case i < 0:
		return usagef("unknown kind of plot %q%s\ntry: %s", name, suggest.Hint(name, names), strings.Join(names, ", "))
	case format != "png" && format != "svg":
		return usagef("plot needs --out with a file that ends in .png or .svg\ntry: nimpass plot %s --out %[1]s.png%s", name, dbFlag(c.path))
	case request.Fixed != nil && len(*request.Fixed) > plot.Kinds()[i].MostFixed:
		return usagef("the %s plot takes %s with --fixed", name, count(int64(plot.Kinds()[i].MostFixed), "heap"))
	case sameFile(*out, c.path):
		return usagef("--out names the dataset itself")
	}

	var picture []byte
	if err := c.withDataset(ctx, func(d *schema.Dataset) error {
		figure, err := plot.Kinds()[i].Figure(ctx, d, request)
		if err == nil {
			picture, err = figure.Draw(format)
		}
		return err
	}); err != nil {
		return err
	}
	if err := replaceFile(*out, picture); err != nil {
		return fmt.Errorf("cannot write %s: %w", *out, err)
	}
	c.say("Wrote %s.", *out)
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// replaceFile keeps the old picture if the new one cannot be written whole.
func replaceFile(path string, data []byte) error {
	sibling := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	err := os.WriteFile(sibling, data, 0o666)
	if err == nil {
		err = os.Rename(sibling, path)
	}
	if err != nil {
		_ = os.Remove(sibling) // it may not have been made
	}
	return errors.Unwrap(err) // without the sibling's name
}
