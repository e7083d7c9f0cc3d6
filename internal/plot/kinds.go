// Package plot draws datasets. Every picture is a row of grids on one scale.
package plot

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/queries"
	"nimpass/schema"
)

// A Kind is a picture that can be drawn.
type Kind struct {
	Name, Description string
	MostFixed         int // heaps that a request may fix

	// needs names the shipped query that needs the same rows, and so is refused
	// in the same cases.
	needs  string
	heaps  int // the fewest that the bounds must allow
	figure func(*source) (*Figure, error)
}

// Kinds lists the pictures.
func Kinds() []Kind {
	return []Kind{
		{"groups", "nim-sum against value, a panel for each rule", 0, "groups", 1, groupsFigure},
		{"values", "a heat map of value over two heaps, the others fixed", engine.HeapCountLimit, "groups", 2, valuesFigure},
		{"losses", "the three-heap losses, the third heap as colour, beside plain", 0, "losses", 3, lossesFigure},
		{"sheet", "for one fixed heap, where the losses lie over the other two", 1, "losses", 3, sheetFigure},
	}
}

// A Request adjusts a picture.
type Request struct {
	Rule  string           // empty for the default
	Fixed *engine.Position // nil for the default
}

// A source is a dataset and what is asked of it.
type source struct {
	*schema.Dataset
	asked   Request
	ctx     context.Context
	rule    string
	largest int // heap
}

// query is the shipped query that needs the same rows, under the picture's name.
func (k Kind) query() queries.Query {
	q, _ := queries.Find(k.needs)
	q.Name = "the " + k.Name + " plot"
	return q
}

// room returns the least board that the bounds must hold.
func (k Kind) room(request Request) engine.Position {
	board := slices.Repeat(engine.Position{1}, k.heaps)
	if k.MostFixed > 0 && request.Fixed != nil && len(*request.Fixed) > 0 {
		board = append(board[:2], *request.Fixed...)
	}
	return board
}

// Datasets is [queries.Query.Datasets] for a picture.
func (k Kind) Datasets(like schema.Spec, request Request) ([]schema.Spec, error) {
	return k.query().Datasets(like.Holding(k.room(request)), map[string]string{"rule": request.Rule})
}

// Figure gathers the picture's data, or says why the dataset cannot give it.
func (k Kind) Figure(ctx context.Context, d *schema.Dataset, request Request) (*Figure, error) {
	s := &source{d, request, ctx, cmp.Or(request.Rule, queries.DefaultRule(d.Meta)), min(d.Limits().Tight().MaxHeap, engine.HeapSizeLimit)}
	if err := k.query().Check(ctx, d, map[string]string{"rule": s.rule}); err != nil {
		return nil, err
	}
	if board := k.room(request); !d.Limits().Holds(board) {
		return nil, &queries.UnanswerableError{Reason: fmt.Sprintf("the %s plot needs room for %s, and this dataset has %s", k.Name, board, d.Bounds())}
	}
	f, err := k.figure(s)
	if err != nil {
		return nil, err
	}
	f.subtitle = fmt.Sprintf("%s; %s", d.Game, d.Bounds())
	return f, nil
}

// each calls visit with each row of a query that gives n integers.
func (s *source) each(query string, n int, visit func(row []int), args ...any) error {
	row, into := make([]int, n), make([]any, n)
	wide := make([]int64, n) // the driver's own type, which scans fastest
	for i := range into {
		into[i] = &wide[i]
	}
	return s.Read(s.ctx, query, func(rows *sqlx.Rows) error {
		for rows.Next() {
			if err := rows.Scan(into...); err != nil {
				return err
			}
			for i := range row {
				row[i] = int(wide[i])
			}
			visit(row)
		}
		return nil
	}, args...)
}
