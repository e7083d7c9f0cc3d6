package ask

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/queries"
	"nimpass/schema"
)

// kind returns what the file says about itself. What does not open counts as a dataset.
func (f *File) kind(ctx context.Context) schema.Description {
	if open, err := f.Open(ctx); err == nil {
		return open.About
	}
	return schema.Meta{}
}

// Queries lists the shipped queries of the file's kind. The note names the others.
func (f *File) Queries(ctx context.Context) (output.Rows, hint.Note) {
	var rows [][]output.Cell
	kind, others := f.kind(ctx), QueryNames()
	for _, q := range queries.For(kind) {
		rows = append(rows, []output.Cell{output.Text(q.Name), output.Text(Arguments(q)), output.Text(q.Description)})
		others = slices.DeleteFunc(others, func(name string) bool { return name == q.Name })
	}
	note := hint.Notef("These are for a dataset. An atlas, which nimpass atlas makes, adds %s.", strings.Join(others, " and "))
	if _, ok := kind.(schema.Atlas); ok {
		note = hint.Notef("These are for an atlas. A dataset, which nimpass build makes, has %d more.", len(others))
	}
	return output.List([]string{"name", "arguments", "description"}, rows), note
}

// QueryOf returns the query that asks the question of the file's kind, or else of the other.
func (f *File) QueryOf(ctx context.Context, q *Question) queries.Query {
	if query, ok := queries.FindFor(f.kind(ctx), q.Name); ok {
		return query
	}
	return q.Query
}

// Answer shows the rows that answer the question, and returns their notes. It
// refuses a question that the file cannot answer in full.
func (f *File) Answer(ctx context.Context, q *Question, show Show) ([]hint.Note, error) {
	notes, err := f.answer(ctx, q, show)
	if err != nil {
		return nil, f.remedy(ctx, err, q.wish())
	}
	return append(notes, q.notes...), nil
}

func (f *File) answer(ctx context.Context, q *Question, show Show) (notes []hint.Note, err error) {
	open, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	m, isDataset := open.About.(schema.Meta)
	q = q.lessTheObvious(open.About)
	query, err := q.on(open.About)
	if err != nil {
		return nil, err
	}
	shown := tally{limit: q.Limit}
	if err := query.RunOn(ctx, open, q.values, func(result *sqlx.Rows) error { return shown.show(result, show) }); err != nil {
		return nil, err
	}
	if shown.cut {
		notes = append(notes, hint.Notef("Cut by --limit %d: there are more rows.", q.Limit))
	}
	if shown.rows == 0 && query.Empty != "" {
		notes = append(notes, hint.Note{Text: query.Empty})
	}
	if isDataset {
		return append(notes, f.datasetNotes(q, m, shown)...), nil
	}
	standings, err := query.Standings(ctx, open, q.values)
	return append(notes, atlasNotes(q.Name, standings)...), err
}

// Bound returns the values that the question's SQL is given on this file, by parameter.
func (f *File) Bound(ctx context.Context, q *Question) map[string]string {
	values := maps.Clone(q.lessTheObvious(f.kind(ctx)).values)
	if m, ok := f.kind(ctx).(schema.Meta); ok && m.Rules != nil {
		values["rule"] = cmp.Or(values["rule"], queries.DefaultRule(m))
	}
	return values
}

// lessTheObvious drops a game or rule that the answer from that file gives anyway.
func (q *Question) lessTheObvious(file schema.Description) *Question {
	m, isDataset := file.(schema.Meta)
	if isDataset && q.values["game"] == m.Game {
		q = q.without("game")
	}
	_, stored := m.Rule(q.values["rule"])
	if isDataset && q.Name == "value" && stored && !m.Partial ||
		!isDataset && q.values["rule"] == engine.Plain && showsPlain(q.Name) {
		q = q.without("rule")
	}
	return q
}

// showsPlain reports whether that query on an atlas gives the plain values whatever the rule.
func showsPlain(query string) bool {
	return query == "value" || query == "sequence" || query == "periods"
}

// A tally counts the rows that a front end reads, and ends them at the limit.
type tally struct {
	limit, rows int
	cut         bool // the limit kept a row back
	whole       bool // every row was read
}

func (t *tally) show(result *sqlx.Rows, show Show) error {
	rows, err := output.Scan(result)
	if err != nil {
		return err
	}
	next := rows.Next
	rows.Next = func() ([]output.Cell, error) {
		row, err := next()
		t.whole, t.cut = row == nil, row != nil && t.limit > 0 && t.rows == t.limit
		if t.whole || t.cut {
			return nil, err
		}
		t.rows++
		return row, err
	}
	return show(rows)
}
