// Package plot draws pictures of nimpass files and of SQL results, as PNG, SVG or PDF.
//
// A picture is made in two steps. First its data is read into a [Figure], which has the cells, lines or bars of each
// panel. Then [Figure.Draw] lays the figure out for a format, and renders it.
//
// A picture never hides a row that differs from its neighbours, and never shows a coincidence that the rows do not have.
package plot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/reach"
	"nimpass/queries"
	"nimpass/schema"
)

// A Picture is one kind of plot that can be drawn from a file, such as "losses".
type Picture struct {
	Name, Description string
	TakesFixed        bool // the picture uses [Request.Fixed]

	// needs names the shipped query that needs the same rows as the picture. The picture is refused whenever that query
	// would be refused.
	needs string
	free  int // how many heaps or coordinates vary in the picture, not counting the fixed ones
	// ofHeaps reads the picture's data from a dataset of heaps, and ofStates from a dataset of states.
	ofHeaps, ofStates func(*source) (*Figure, error)
}

// Pictures lists every kind of plot except [SQLKind] and [GraphKind].
func Pictures() []Picture {
	return []Picture{
		{"groups", "nim-sum against value, a panel for each rule", false, "groups", 1, groupsFigure, groupsFigure},
		{"values", "a heat map of the values, with the size of one heap on each axis",
			true, "groups", 2, valuesFigure, stateValues},
		{"losses", "the losses of three heaps: two on the axes, and the third as the colour",
			true, "losses", 3, lossesFigure, stateLosses},
		{"sheet", "a point for each two heaps that make a loss together with the --fixed heaps",
			true, "losses", 2, sheetFigure, stateLosses},
		{"sequence", "the value against the size of one heap, with and without the pass",
			true, "sequence", 1, datasetSequence, stateSequence},
	}
}

// SQLKind names the kind of plot that draws the result of the user's own SQL statement. It is not a [Picture], because
// it does not require the file to hold any particular rows.
const SQLKind = "sql"

// Find returns the picture with the given name, ignoring case.
func Find(name string) (Picture, error) {
	var names []string
	for _, picture := range Pictures() {
		if picture.Name == strings.ToLower(name) {
			return picture, nil
		}
		names = append(names, picture.Name)
	}
	names = append(names, GraphKind, SQLKind)
	if name == "" {
		return Picture{}, fmt.Errorf("plot needs a kind: %s", strings.Join(names, ", "))
	}
	return Picture{}, hint.With(fmt.Errorf("unknown kind of plot %q%s", name, hint.Nearest(name, names)),
		hint.Advice("%s", strings.Join(names, ", ")))
}

// A Request holds the user's options for a picture. A field with its zero value selects the default.
type Request struct {
	Look
	Rule, Game string
	Fixed      string // the fixed heaps, or the fixed coordinates of a state, as the user typed them
	X, Y       *Range
	Panel      string // if set, only the panel of this rule is shown
}

// FixedHeaps parses r.Fixed as a list of heaps. It returns nil if r.Fixed is empty, and an empty position that is not
// nil if the user typed the empty board, 0.
func (r Request) FixedHeaps() (engine.Position, error) {
	if r.Fixed == "" {
		return nil, nil
	}
	heaps, err := input.Position(r.Fixed)
	if err != nil {
		return nil, hint.Usagef("fixed: %w", err)
	}
	return append(engine.Position{}, heaps...), nil
}

// A source holds what a picture is read from: the open file, and the request.
type source struct {
	*schema.File
	schema.Meta // zero unless the file is a dataset
	picture     Picture
	asked       Request
	ctx         context.Context
	rule        string
}

// query returns the shipped query that needs the same rows of a dataset as the picture. The query is renamed after the
// picture, so that a refusal speaks of the picture.
func (p Picture) query(spec schema.Spec) queries.Query {
	needs := p.needs
	// The query sequence refuses a game of states. The query groups accepts such a game, and also needs all the values.
	if spec.HasStates() && needs == "sequence" {
		needs = "groups"
	}
	q, _ := queries.FindFor(schema.Meta{}, needs)
	q.Name = "the " + p.Name + " plot"
	return q
}

// IsOfSheet reports whether the request asks for the sequence of a sheet, which only a file of sheets can give.
func (p Picture) IsOfSheet(request Request) bool {
	heaps, _ := request.FixedHeaps() // A parse error is reported when the picture is drawn.
	return p.Name == "sequence" && len(heaps) > 0
}

// smallestBoard returns the smallest board that a dataset's bounds must include for the picture to be drawn: a heap of
// 1 for each heap that varies, and the fixed heaps.
func (p Picture) smallestBoard(request Request) engine.Position {
	board := slices.Repeat(engine.Position{1}, p.free)
	if heaps, _ := request.FixedHeaps(); p.TakesFixed {
		return append(board, heaps...)
	}
	return board
}

// Datasets proposes datasets from which the picture could be drawn, starting from base. It does for a picture what
// [queries.Query.Datasets] does for a query.
func (p Picture) Datasets(base schema.Spec, request Request) ([]schema.Spec, error) {
	if err := p.checkSlice(base, request); err != nil {
		return nil, err
	}
	if !base.HasStates() {
		base = base.Holding(p.smallestBoard(request))
	}
	return p.query(base).Datasets(base, map[string]string{"rule": request.Rule})
}

// OfDataset reads the picture's data from a dataset. If the dataset cannot give the picture, the error says why.
func (p Picture) OfDataset(ctx context.Context, file *schema.File, m schema.Meta, request Request) (*Figure, error) {
	if request.Game != "" && request.Game != m.Game {
		return nil, hint.Lackingf("this dataset is of %s, not of %s", m.Game, request.Game)
	}
	if err := p.checkSlice(m.Spec, request); err != nil {
		return nil, err
	}
	prepared, err := p.query(m.Spec).Prepare(ctx, file, map[string]string{"rule": request.Rule})
	if err != nil {
		return nil, err
	}
	gather := p.ofHeaps
	if m.HasStates() {
		gather = p.ofStates
	} else if board := p.smallestBoard(request); !m.Limits().Holds(board) {
		return nil, hint.Lackingf("the %s plot needs bounds that include the board %s, but this dataset has %s",
			p.Name, board, m.Bounds())
	}
	f, err := gather(&source{file, m, p, request, ctx, prepared.Args()["rule"]})
	if err != nil {
		return nil, err
	}
	f.subtitle, f.ofHeaps = m.Game+"; "+m.Bounds(), !m.HasStates()
	return f.finished(ctx, request)
}

// finished applies the request's look and choice of panel to the figure, and reads the points of its panels.
func (f *Figure) finished(ctx context.Context, request Request) (*Figure, error) {
	request.apply(f)
	if err := f.keepPanel(request.Panel); err != nil {
		return nil, err
	}
	for _, p := range f.panels {
		p.x.binary, p.y.binary = f.ofHeaps, f.ofHeaps
	}
	return f, f.gather(ctx, nil)
}

// A putFunc adds the point (x, y) with the number n to a panel. It ignores a negative n, such as none, and a point
// outside the panel's ranges.
type putFunc func(x, y, n int)

// none stands for a NULL that was read from the file.
const none = -1

// pair puts n at both (a, b) and (b, a), because the order of two heaps does not matter.
func (put putFunc) pair(a, b, n int) {
	put(a, b, n)
	if a != b {
		put(b, a, n)
	}
}

// addPanel adds a panel for a rule, whose points are read later by calling read once or twice. No two of the points may
// have the same x and y.
func (f *Figure) addPanel(rule string, x, y Range, read func(putFunc) error) *panel {
	p := &panel{name: rule, x: cellAxis(float64(x.From), float64(x.To), 1), y: cellAxis(float64(y.From), float64(y.To), 1)}
	p.points = func(visit func(point)) error {
		return read(func(px, py, n int) {
			if n >= 0 && x.has(px) && y.has(py) {
				visit(point{float64(px), float64(py), float64(n)})
			}
		})
	}
	f.panels = append(f.panels, p)
	return p
}

// ranges returns the ranges of the two axes. By default an axis runs from 0 to the largest number that the file has. A
// requested range is cut off at that number too, because empty cells beyond it would look like results.
func (s *source) ranges(largestX, largestY int) (x, y Range, err error) {
	x, errX := narrowed(Range{0, largestX}, s.asked.X, "x")
	y, errY := narrowed(Range{0, largestY}, s.asked.Y, "y")
	return x, y, cmp.Or(errX, errY)
}

// narrowed returns the part of the named axis's whole range that lies within the range that was asked for, if any was.
func narrowed(whole Range, asked *Range, name string) (Range, error) {
	if asked == nil {
		return whole, nil
	}
	if asked.From > whole.To || asked.To < whole.From {
		return whole, fmt.Errorf("the range %s lies outside the picture, whose %s axis is %s", asked, name, whole)
	}
	return Range{max(asked.From, whole.From), min(asked.To, whole.To)}, nil
}

// isSliver reports whether the numbers from 0 to seen take so little of an axis from 0 to largest that the axis should
// end at seen instead.
func isSliver(seen, largest int) bool { return 3*(seen+1) < largest+1 }

// eachRow runs a query whose columns are all integers, and calls visit with each row. A NULL becomes none.
func (s *source) eachRow(query string, visit func(row []int), args ...any) error {
	return s.Read(s.ctx, query, integerRows(visit), args...)
}

// integerRows returns a function that scans rows of integers and calls visit with each row. The slice that visit
// receives is reused for the next row.
func integerRows(visit func(row []int)) func(*sqlx.Rows) error {
	return func(rows *sqlx.Rows) error {
		columns, err := rows.Columns()
		row, into := make([]int, len(columns)), make([]any, len(columns))
		for i := range into {
			into[i] = (*integer)(&row[i])
		}
		for err == nil && rows.Next() {
			if err := rows.Scan(into...); err != nil {
				return hint.Damaged(cmp.Or(errors.Unwrap(err), err))
			}
			visit(row)
		}
		return err
	}
}

// An integer is a number read from the file. Scanning it rejects any number that an undamaged file cannot hold.
type integer int

// largestNumber is the largest number that a picture accepts from a file. It is the largest coordinate of a state,
// which is far above any heap, value or count that a file can hold.
const largestNumber = reach.LargestCoordinate

// Scan implements sql.Scanner.
func (n *integer) Scan(value any) error {
	v, ok := value.(int64)
	if !ok && value != nil || v < 0 || v > largestNumber {
		return fmt.Errorf("%.20q is not a valid heap, coordinate, value or count", fmt.Sprint(value))
	}
	*n = integer(v)
	if !ok {
		*n = none
	}
	return nil
}
