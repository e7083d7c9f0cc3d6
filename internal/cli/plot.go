package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/output"
	"nimpass/internal/plot"
)

type plotCommand struct {
	out     string
	noTitle bool
	request plot.Request
}

func (*plotCommand) manual() manual {
	about := "Kinds:\n"
	for _, kind := range plot.Pictures() {
		about += fmt.Sprintf("  %-9s %s\n", kind.Name, kind.Description)
	}
	return manual{name: "plot", arguments: "KIND --out FILE [flags]", summary: "Draw a picture, as PNG, SVG or PDF", most: 1, about: about + `
In a game of states, values and losses draw over two coordinates.

Example:
  nimpass plot sheet --fixed 85 --x-range 0:63 --y-range 64:127 --panel restrictive --no-title --size 8x8cm --out sheet.pdf

`}
}

func (c *plotCommand) declare(flags *pflag.FlagSet) {
	r := &c.request
	rule := func(into *string) func(string) error {
		return func(text string) error {
			rule, err := engine.ParseRule(text)
			*into = rule.Name
			return err
		}
	}
	flags.StringVarP(&c.out, "out", "o", "",
		"the picture `FILE`, ending in .png, .svg or .pdf; one that is there is replaced")
	flags.Func("rule", "the pass `RULE` (default restrictive, or else the file's first)", rule(&r.Rule))
	flags.Func("game", "in an atlas, the `GAME` (default the first)", gameText(&r.Game))
	flags.StringVar(&r.Fixed, "fixed", "",
		"the fixed `HEAPS` (default none, but a third of the largest heap for sheet), or coordinates, as z=3")
	flags.Func("x-range", "show only `FROM:TO` along the bottom", rangeFlag(&r.X))
	flags.Func("y-range", "show only `FROM:TO` up the side", rangeFlag(&r.Y))
	flags.Func("panel", "show only the panel of this `RULE`", rule(&r.Panel))
	flags.Func("title", "this `TEXT` as the title, with no line below it", func(text string) error {
		title := output.Safe(text)
		r.Title = &title
		return nil
	})
	flags.BoolVar(&c.noTitle, "no-title", false, "no title, for a picture with a caption")
	flags.Func("size", "the size, as `WxH` in mm, cm, in, pt or px, such as 12x8cm", func(text string) (err error) {
		r.Size, err = plot.ParseSize(text)
		return err
	})
}

var rangeSyntax = regexp.MustCompile(`^([^:–-]+?)(?::|\.\.|–|-)([^:]+)$`)

func rangeFlag(into **plot.Range) func(string) error {
	return func(text string) error {
		match := rangeSyntax.FindStringSubmatch(text)
		if match == nil {
			return fmt.Errorf("%q is not FROM:TO, such as 0:63", text)
		}
		from, errFrom := input.Number(match[1])
		to, errTo := input.Number(match[2])
		*into = &plot.Range{From: from, To: to}
		if err := errors.Join(errFrom, errTo); err != nil || from <= to {
			return err
		}
		return fmt.Errorf("%s ends before it starts", text)
	}
}

func (c *plotCommand) run(ctx context.Context, s *session, typed line) error {
	kind, err := plot.Find(strings.Join(typed.args, ""))
	switch {
	case err != nil:
		return hint.Usage(err)
	case !kind.TakesFixed && strings.Trim(c.request.Fixed, "0 ") != "":
		return hint.Usagef("the %s plot takes no --fixed", kind.Name)
	case c.noTitle && c.request.Title != nil:
		return hint.Usagef("give --title or --no-title, not both")
	case c.noTitle:
		c.request.Title = new(string)
	}
	format, err := outFormat(typed, c.out, kind.Name, plot.Formats()...)
	if err != nil {
		return err
	}
	s.tell(s.file.EditedNotes(ctx, typed.value("game"))...)
	figure, err := s.file.Figure(ctx, kind, c.request, typed.command())
	if err != nil {
		return err
	}
	picture, err := figure.Draw(ctx, format)
	if err != nil {
		return err
	}
	return s.save(c.out, picture)
}
