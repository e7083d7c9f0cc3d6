package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/plot"
	"nimpass/internal/words"
)

// A drawable is a figure or a graph whose data has been read.
type drawable interface {
	Draw(ctx context.Context, format string) (file []byte, notes []hint.Note, err error)
}

// A plotKind holds what differs between the kinds of nimpass plot.
type plotKind struct {
	name    string
	formats []string
	flags   []string // those of plotKindFlags that the kind takes
	read    func(context.Context, *session, commandLine) (drawable, error)
}

// plotKindFlags lists the flags of nimpass plot that only some kinds take.
var plotKindFlags = []string{
	"rule", "game", "fixed", "panel", "x-range", "y-range", "as", "log-x", "log-y", "file", "param", "winning",
}

func (c *plotCommand) kindNamed(name string) (plotKind, error) {
	switch strings.ToLower(name) {
	case plot.SQLKind:
		flags := []string{"x-range", "y-range", "as", "log-x", "log-y", "file", "param"}
		return plotKind{plot.SQLKind, plot.Formats(), flags, c.figureOfSQL}, nil
	case plot.GraphKind:
		return plotKind{plot.GraphKind, plot.GraphFormats(), []string{"rule", "game", "winning"}, c.graph}, nil
	}
	picture, err := plot.Find(name)
	flags := []string{"rule", "game", "panel", "x-range", "y-range"}
	if heaps, _ := c.request.FixedHeaps(); picture.TakesFixed || heaps != nil && len(heaps) == 0 { // 0 fixes nothing.
		flags = append(flags, "fixed")
	}
	read := func(ctx context.Context, s *session, typed commandLine) (drawable, error) {
		return c.shippedFigure(ctx, s, typed, picture)
	}
	return plotKind{picture.Name, plot.Formats(), flags, read}, err
}

func (k plotKind) checkFlags(typed commandLine) error {
	var takes []string
	for _, flag := range k.flags {
		takes = append(takes, "--"+flag)
	}
	for _, flag := range plotKindFlags {
		if typed.has(flag) && !slices.Contains(k.flags, flag) {
			return hint.Usagef("plot %s takes no --%s. Besides the flags of every picture, it takes %s",
				k.name, flag, words.List(takes, "and"))
		}
	}
	return nil
}

// graph reads the graph of play from the position that the command line gives.
func (c *plotCommand) graph(ctx context.Context, s *session, typed commandLine) (drawable, error) {
	if len(typed.args) < 2 {
		return nil, hint.Usagef("plot graph needs the position from which play starts, such as 1+2")
	}
	g := &plot.Graph{Look: c.request.Look, OnlyWinning: c.winning}
	values := ask.Values{"heaps": typed.args[1], "rule": c.request.Rule, "game": c.request.Game}
	return g, s.file.Graph(ctx, values, g, typed.command())
}

// shippedFigure reads the data for one of the built-in kinds of picture.
func (c *plotCommand) shippedFigure(ctx context.Context, s *session, typed commandLine,
	kind plot.Picture) (*plot.Figure, error) {
	x, errX := integerRange(typed, "x-range")
	y, errY := integerRange(typed, "y-range")
	if err := cmp.Or(errX, errY); err != nil {
		return nil, err
	}
	if len(typed.args) > 1 {
		return nil, unexpectedArgument(typed, 1)
	}
	c.request.X, c.request.Y = x, y
	return s.file.Figure(ctx, kind, c.request, typed.command())
}

// figureOfSQL runs the user's SELECT and returns the figure of its rows, for plot sql.
func (c *plotCommand) figureOfSQL(ctx context.Context, s *session, typed commandLine) (drawable, error) {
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
