package cli

import (
	"cmp"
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
	out     outFlags
	noTitle bool
	request plot.Request
	rows    plot.RowsRequest // the flags that only plot sql takes
	sql     sqlFlags
}

func (*plotCommand) manual() manual {
	about := "Kinds:\n"
	for _, kind := range plot.Pictures() {
		about += fmt.Sprintf("  %-9s %s\n", kind.Name, kind.Description)
	}
	about += fmt.Sprintf("  %-9s %s\n", plot.SQLKind,
		"your own SELECT as points, lines or bars: x, y, and an optional third column for the colour")
	return manual{name: "plot", arguments: "KIND [SQL] --out FILE [flags]",
		summary: "Draw a picture, as PNG, SVG or PDF", maxArgs: 2, takesFolder: true, about: about + `
In values, losses and sheet, --fixed names other heaps that stay on the board throughout.
In sequence, it does the same for a file of sheets.
In a game of states, the coordinates take the place of the heaps.

Examples:
  nimpass plot sheet --fixed 85 --x-range 0:63 --y-range 64:127 --panel restrictive --no-title --size 8x8cm --out sheet.pdf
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
	c.out.declare(flags, "the picture `FILE`, ending in .png, .svg or .pdf", aboutForceOfMarked)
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
	c.sql.declare(flags)
}

// rangeSyntax matches a range whose ends are separated by a colon, two dots or a dash: 0:63, 0..63 or 0-63. Each end
// may have a minus sign.
var rangeSyntax = regexp.MustCompile(`^(-?[^:–-]+?)(?::|\.\.|–|-)([^:]+)$`)

// readRange parses text, the value of the named flag, as a range. It parses each end with number.
func readRange[N int | float64](flag, text string, number func(string) (N, error)) (from, to N, err error) {
	match := rangeSyntax.FindStringSubmatch(strings.TrimSpace(strings.ReplaceAll(text, "−", "-")))
	if match == nil {
		return 0, 0, hint.Usagef("--%s: %q is not FROM:TO, such as 0:63", flag, text)
	}
	from, errFrom := number(match[1])
	to, errTo := number(match[2])
	if err := errors.Join(errFrom, errTo); err != nil {
		return 0, 0, hint.Usagef("--%s: %w", flag, err)
	}
	if from > to {
		return 0, 0, hint.Usagef("--%s: %s ends before it starts", flag, text)
	}
	return from, to, nil
}

// integerRange parses the named range flag for a built-in kind of picture, whose axes are whole numbers. It returns nil
// if the flag was not given.
func integerRange(typed commandLine, flag string) (*plot.Range, error) {
	if !typed.has(flag) {
		return nil, nil
	}
	from, to, err := readRange(flag, typed.value(flag), input.Number)
	return &plot.Range{From: from, To: to}, err
}

// decimalRange parses the named range flag for plot sql, whose axes may have negative and fractional numbers. It
// returns nil if the flag was not given.
func decimalRange(typed commandLine, flag string) (*plot.Span, error) {
	if !typed.has(flag) {
		return nil, nil
	}
	from, to, err := readRange(flag, typed.value(flag), input.Decimal)
	return &plot.Span{From: from, To: to}, err
}

func (c *plotCommand) run(ctx context.Context, s *session, typed commandLine) error {
	if c.noTitle && c.request.Title != nil {
		return hint.Usagef("give --title or --no-title, not both")
	}
	if c.noTitle {
		c.request.Title = new(string)
	}
	name, gather := plot.SQLKind, c.figureOfSQL
	if len(typed.args) == 0 || !strings.EqualFold(typed.args[0], plot.SQLKind) {
		kind, err := plot.Find(cmp.Or(typed.args[:min(1, len(typed.args))]...))
		if err != nil {
			return hint.Usage(err)
		}
		name, gather = kind.Name, func(ctx context.Context, s *session, typed commandLine) (*plot.Figure, error) {
			return c.shippedFigure(ctx, s, typed, kind)
		}
	}
	format, err := outFormat(typed, c.out.path, name, plot.Formats()...)
	if err != nil {
		return err
	}
	figure, err := gather(ctx, s, typed)
	if err != nil {
		return err
	}
	picture, notes, err := figure.Draw(ctx, format)
	if err != nil {
		return err
	}
	s.printNotes(notes...)
	return s.saveMarked(c.out, typed, format, picture)
}

// shippedFigure reads the data for one of the built-in kinds of picture.
func (c *plotCommand) shippedFigure(ctx context.Context, s *session, typed commandLine,
	kind plot.Picture) (*plot.Figure, error) {
	x, errX := integerRange(typed, "x-range")
	y, errY := integerRange(typed, "y-range")
	switch {
	case errX != nil || errY != nil:
		return nil, cmp.Or(errX, errY)
	case len(typed.args) > 1:
		return nil, unexpectedArgument(typed, 1)
	case typed.has("file") || typed.has("param"):
		return nil, hint.Usagef("--file and --param are for plot sql, and the %s plot takes no SQL", kind.Name)
	case c.rows != plot.RowsRequest{}:
		return nil, hint.Usagef("--as, --log-x and --log-y are for plot sql, and the %s plot has its own form", kind.Name)
	case !kind.TakesFixed && strings.Trim(c.request.Fixed, "0 ") != "":
		return nil, hint.Usagef("the %s plot takes no --fixed", kind.Name)
	}
	if err := s.file.RefuseFolder("plot "+kind.Name, typed.command()); err != nil {
		return nil, err
	}
	c.request.X, c.request.Y = x, y
	return s.file.Figure(ctx, kind, c.request, typed.command())
}

// figureOfSQL runs the user's SELECT and returns the figure of its rows, for plot sql.
func (c *plotCommand) figureOfSQL(ctx context.Context, s *session, typed commandLine) (*plot.Figure, error) {
	for _, flag := range []string{"rule", "game", "fixed", "panel"} {
		if typed.has(flag) {
			return nil, hint.Usagef("plot sql takes no --%s, since the statement itself chooses the rows", flag)
		}
	}
	x, errX := decimalRange(typed, "x-range")
	y, errY := decimalRange(typed, "y-range")
	c.rows.Look, c.rows.X, c.rows.Y = c.request.Look, x, y
	if err := cmp.Or(errX, errY, c.rows.Check()); err != nil {
		return nil, err
	}
	if len(typed.args) == 1 && c.sql.source == nil && s.terminalStdin() != nil {
		return nil, hint.Usagef("plot sql needs a SELECT: as an argument, with --file, or on standard input")
	}
	statements, err := c.sql.statements(ctx, s, typed.args[1:])
	if err != nil {
		return nil, err
	}
	last := len(statements) - 1
	err = shell{s, c.sql.params}.runEach(ctx, statements[:last], func(rows output.Rows) error {
		if len(rows.Columns) == 0 {
			_, err := rows.Next() // This finishes the statement.
			return err
		}
		return hint.With(hint.Usagef("plot sql draws only its last statement, and an earlier one gives rows too"),
			hint.Advice("UNION ALL, to draw two results together"))
	})
	if err != nil {
		return nil, err
	}
	figure, notes, err := s.file.FigureOfSQL(ctx, statements[last], c.sql.params, c.rows)
	s.printNotes(notes...)
	return figure, err
}
