package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"nimpass/engine"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/plot"
)

type plotCommand struct {
	out     outFlags
	noTitle bool
	winning bool
	request plot.Request
	rows    plot.RowsRequest // the flags that only plot sql takes
	sql     sqlFlags
}

func (*plotCommand) manual() manual {
	about := "Kinds:\n"
	for _, kind := range plot.Pictures() {
		about += fmt.Sprintf("  %-9s %s\n", kind.Name, kind.Description)
	}
	about += fmt.Sprintf("  %-9s %s\n", plot.GraphKind,
		"every position that play reaches from POSITION, with the turns between them")
	about += fmt.Sprintf("  %-9s %s\n", plot.SQLKind,
		"your own SELECT as points, lines or bars: x, y, and an optional third column for the colour")
	return manual{name: "plot", arguments: "KIND [POSITION | SQL] --out FILE [flags]",
		summary: "Draw a picture, as PNG, SVG or PDF", maxArgs: 2, takesFolder: true, about: about + `
In values, losses and sheet, --fixed names other heaps that stay on the board throughout.
In sequence, it does the same for a file of sheets.
In a game of states, the coordinates take the place of the heaps.
A graph needs Graphviz, unless it is written as a .dot file.

Examples:
  nimpass plot sheet --fixed 85 --x-range 0:63 --y-range 64:127 --panel restrictive --no-title --size 8x8cm --out sheet.pdf
  nimpass plot graph 1+2 --out graph.svg
  nimpass plot sql 'SELECT h1, h2, restrictive - plain FROM positions WHERE heap_count = 2' --out change.png
  nimpass plot sql 'SELECT restrictive, count(*) FROM positions GROUP BY 1' --as bars --log-y --out values.svg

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
	c.out.declare(flags, "the picture `FILE`, ending in .png, .svg or .pdf, or for a graph also .dot", aboutForceOfMarked)
	flags.Func("rule", aboutRuleFlag,
		rule(&r.Rule))
	flags.Func("game", "in an atlas, the `GAME` to draw (default: the first game)", gameFlag(&r.Game))
	flags.StringVar(&r.Fixed, "fixed", "",
		"the `HEAPS` that stay fixed while the others vary, or fixed coordinates such as z=3 (default: none, except "+
			"that plot sheet fixes one heap, a third the size of the largest)")
	// The ranges are parsed later, once the kind of picture is known, because only plot sql accepts fractions.
	flags.String("x-range", "", "show only `FROM:TO` on the horizontal axis")
	flags.String("y-range", "", "show only `FROM:TO` on the vertical axis")
	flags.Func("panel", "show only the panel of this `RULE`", rule(&r.Panel))
	flags.Func("title", "use `TEXT` as the title, and leave out the subtitle", func(text string) error {
		r.Title = &text
		return nil
	})
	flags.BoolVar(&c.noTitle, "no-title", false, "leave out the title, as for a picture that will have a caption")
	flags.BoolVar(&r.NoKey, "no-key", false, "leave out the key, and print the caption instead of drawing it")
	flags.Func("size", "the size, as `WxH` in mm, cm, in, pt or px, such as 12x8cm", func(text string) (err error) {
		r.Size, err = plot.ParseSize(text)
		return err
	})
	flags.Func("as", "in plot sql, the `FORM`: points (the default), line or bars", func(text string) (err error) {
		c.rows.As, err = plot.ParseForm(text)
		return err
	})
	flags.BoolVar(&c.rows.LogX, "log-x", false, "in plot sql, make the horizontal axis logarithmic")
	flags.BoolVar(&c.rows.LogY, "log-y", false, "in plot sql, make the vertical axis logarithmic")
	flags.BoolVar(&c.winning, "winning", false, "in plot graph, leave out the turns that throw a win away")
	c.sql.declare(flags)
}

func (c *plotCommand) run(ctx context.Context, s *session, typed commandLine) error {
	if c.noTitle && c.request.Title != nil {
		return hint.Usagef("give --title or --no-title, not both")
	}
	if c.noTitle {
		c.request.Title = new(string)
	}
	kind, err := c.kindNamed(cmp.Or(typed.args[:min(1, len(typed.args))]...))
	if err != nil {
		return hint.Usage(err)
	}
	format, err := outFormat(typed, c.out.path, kind.name, kind.formats...)
	if err := cmp.Or(kind.checkFlags(typed), err); err != nil {
		return err
	}
	if kind.name != plot.SQLKind {
		if err := s.file.RefuseFolder("plot "+kind.name, typed.command()); err != nil {
			return err
		}
	}
	figure, err := kind.read(ctx, s, typed)
	if err != nil {
		return err
	}
	picture, notes, err := figure.Draw(ctx, format)
	if errors.Is(err, plot.ErrNoImage) {
		stem := strings.TrimSuffix(c.out.path, filepath.Ext(c.out.path))
		asText := typed.without("force").with("out", draft.UnusedName(stem+".dot"))
		return hint.With(err, append(hint.Of(err), hint.Run(asText.whole()))...)
	}
	if err != nil {
		return err
	}
	s.printNotes(notes...)
	return s.saveMarked(c.out, typed, format, picture)
}
