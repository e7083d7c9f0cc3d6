package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/plot"
)

type plotCommand struct {
	out     string
	request plot.Request
}

func (*plotCommand) manual() manual {
	about := "Kinds:\n"
	for _, kind := range plot.Kinds() {
		about += fmt.Sprintf("  %-7s %s\n", kind.Name, kind.Description)
	}
	return manual{name: "plot", arguments: "KIND --out FILE.png|FILE.svg [flags]", summary: "Draw a picture", about: about + "\n", most: 1}
}

func (c *plotCommand) declare(flags *pflag.FlagSet) {
	flags.StringVarP(&c.out, "out", "o", "", "the picture `FILE`, ending in .png or .svg")
	flags.Func("rule", "the pass `RULE` (default restrictive, or else the file's first)", func(text string) error {
		rule, err := engine.ParseRule(text)
		c.request.Rule = rule.Name
		return err
	})
	flags.Func("fixed", "the fixed `HEAPS` (default: none for values, a third of the largest heap for sheet)", func(text string) error {
		fixed, err := input.Position(text)
		c.request.Fixed = &fixed
		return err
	})
}

func findKind(args []string) (plot.Kind, error) {
	var names []string
	for _, kind := range plot.Kinds() {
		names = append(names, kind.Name)
	}
	if len(args) == 0 {
		return plot.Kind{}, hint.Usagef("plot needs a kind: %s", strings.Join(names, ", "))
	}
	i := slices.Index(names, strings.ToLower(args[0]))
	if i < 0 {
		return plot.Kind{}, hint.With(hint.Usagef("unknown kind of plot %q%s", args[0], hint.Nearest(args[0], names)), hint.Advice("%s", strings.Join(names, ", ")))
	}
	return plot.Kinds()[i], nil
}

func (c *plotCommand) run(ctx context.Context, s *session, typed line) error {
	kind, err := findKind(typed.args)
	if err != nil {
		return err
	}
	if c.request.Fixed != nil && len(*c.request.Fixed) > kind.MostFixed {
		return hint.Usagef("the %s plot takes %s with --fixed", kind.Name, count(int64(kind.MostFixed), "heap"))
	}
	format, err := outFormat(typed, c.out, kind.Name, "png", "svg")
	if err != nil {
		return err
	}
	figure, err := s.file.Figure(ctx, kind, c.request, typed.command())
	if err != nil {
		return err
	}
	picture, err := figure.Draw(format)
	if err != nil {
		return err
	}
	return s.save(c.out, picture)
}
