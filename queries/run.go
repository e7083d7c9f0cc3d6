package queries

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"

	"github.com/jmoiron/sqlx"

	"nimpass/schema"
)

// DefaultRule returns the rule that a query uses when it is given none:
// restrictive, or the first one asked for where that is absent.
func DefaultRule(m schema.Meta) string {
	if _, ok := m.Rule("restrictive"); ok {
		return "restrictive"
	}
	return m.Rules[0]
}

// Answers reports whether the query has any answers in a dataset of this kind.
func (q Query) Answers(m schema.Meta) bool {
	return !m.Partial || q.partial == "stored" || q.partial == m.Game
}

// Run runs the query and hands its rows to read, as [schema.Dataset.Query] does.
// It first refuses what [Query.Check] does.
func (q Query) Run(ctx context.Context, d *schema.Dataset, args map[string]string, read func(*sqlx.Rows) error) error {
	if err := q.Check(ctx, d, args); err != nil {
		return err
	}
	bound := make([]any, len(q.Params))
	for i, p := range q.Params {
		bound[i] = sql.Named(p.Name, p.value(d.Meta, args))
	}
	return d.Query(ctx, q.SQL, read, bound...)
}

// Check reports why the query's rows would be no full answer, or nil. The
// arguments are by parameter name, and spelt as they are stored. Where another
// dataset could answer, the error is an [UnanswerableError].
func (q Query) Check(ctx context.Context, d *schema.Dataset, args map[string]string) error {
	for name := range args {
		if !slices.ContainsFunc(q.Params, func(p Param) bool { return p.Name == name }) {
			return fmt.Errorf("%s has no parameter %q", q.Name, name)
		}
	}
	var boards []board
	for _, p := range q.Params {
		text := p.value(d.Meta, args)
		var err error
		switch {
		case text == "" && !p.Required:
		case !spellings[p.Kind].MatchString(text):
			err = fmt.Errorf("%s needs a %s for %s, not %q", q.Name, p.Kind, p.Name, text)
		case p.Kind == Rule:
			err = q.checkRule(d.Meta, text)
		case p.Kind == Value && p.Required:
			err = checkValue(d.Spec, text)
		case p.Kind == Position:
			var b board
			b, err = parseBoard(text)
			boards = append(boards, b)
		}
		if err != nil {
			return err
		}
	}
	return q.checkBoards(ctx, d, boards)
}

func (p Param) value(m schema.Meta, args map[string]string) string {
	if p.Kind == Rule && !p.Required {
		return cmp.Or(args[p.Name], DefaultRule(m))
	}
	return args[p.Name]
}

var spellings = map[Kind]*regexp.Regexp{
	Number:   regexp.MustCompile(`^\d{1,19}$`),
	Value:    regexp.MustCompile(`^\d{1,19}$`),
	Position: regexp.MustCompile(`^(0|[1-9]\d{0,11}(\+[1-9]\d{0,11})*)$`),
	Rule:     regexp.MustCompile(`^\w+$`),
}
