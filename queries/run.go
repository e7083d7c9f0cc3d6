package queries

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/schema"
)

// DefaultRule returns the rule that a query uses when it is given none:
// restrictive, or the first one asked for where that is absent.
func DefaultRule(m schema.Meta) string { return defaultRule(m.Spec) }

func defaultRule(s schema.Spec) string {
	rules, _ := engine.Rules(s.Rules...) // none, if they are unknown
	if slices.ContainsFunc(rules, func(r engine.Rule) bool { return r.Name == "restrictive" }) {
		return "restrictive"
	}
	return s.Rules[0]
}

// Run is [Query.RunOn] for a dataset.
func (q Query) Run(ctx context.Context, d *schema.Dataset, args map[string]string, read func(*sqlx.Rows) error) error {
	n, err := q.check(ctx, d.File, d.Meta, args)
	if err != nil {
		return err
	}
	return n.run(ctx, d.File, read)
}

// RunOn runs the query and hands its rows to read, as [schema.File.Read] does.
// The arguments are by parameter name, and spelt as they are stored, except that
// heaps may come in any order. It refuses a question whose rows would be no full
// answer: on a dataset that another could answer with an [UnanswerableError],
// and on an atlas with an [UnchartedError].
func (q Query) RunOn(ctx context.Context, f *schema.File, args map[string]string, read func(*sqlx.Rows) error) error {
	n, err := q.check(ctx, f, f.About, args)
	if err != nil {
		return err
	}
	return n.run(ctx, f, read)
}

// Check reports what [Query.Run] would refuse, or nil.
func (q Query) Check(ctx context.Context, d *schema.Dataset, args map[string]string) error {
	_, err := q.check(ctx, d.File, d.Meta, args)
	return err
}

func (q Query) check(ctx context.Context, f *schema.File, about schema.Description, args map[string]string) (need, error) {
	// A query that a program has written itself has no format.
	if q.format != 0 && q.format != about.Format() {
		return need{}, fmt.Errorf("this %s is a query of format %d, and the file has format %d", q.Name, q.format, about.Format())
	}
	if m, ok := about.(schema.Meta); ok {
		n, err := q.need(DefaultRule(m), args)
		if err != nil {
			return n, err
		}
		return n, n.checkDataset(ctx, f, m)
	}
	n, err := q.need("", args) // the SQL of an atlas picks the rule itself
	if err == nil {
		_, err = n.standings(ctx, f)
	}
	return n, err
}

// A need is what one question asks of a file.
type need struct {
	Query
	args   map[string]string // with the defaults filled in
	rules  []string
	boards []engine.Position // those that must be within the file
	value  int               // the largest that is asked for
}

var spellings = map[Kind]*regexp.Regexp{
	Number:   regexp.MustCompile(`^\d{1,19}$`),
	Value:    regexp.MustCompile(`^\d{1,19}$`),
	Position: regexp.MustCompile(`^\d{1,16}(\+\d{1,16})*$`),
	Rule:     regexp.MustCompile(`^[a-z0-9_]+$`),
	Game:     regexp.MustCompile(`^[a-z][a-z0-9:,.-]*$`),
}

func (q Query) need(rule string, args map[string]string) (need, error) {
	n := need{Query: q, args: make(map[string]string)}
	for name := range args {
		if !slices.ContainsFunc(q.Params, func(p Param) bool { return p.Name == name }) {
			return n, fmt.Errorf("%s has no parameter %q", q.Name, name)
		}
	}
	for _, p := range q.Params {
		text := args[p.Name]
		if p.Kind == Rule && !p.Required {
			text = cmp.Or(text, rule)
		}
		n.args[p.Name] = text
		var err error
		switch {
		case text == "" && !p.Required:
		case !spellings[p.Kind].MatchString(text):
			err = fmt.Errorf("%s needs a %s for %s, not %q", q.Name, p.Kind, p.Name, text)
		case p.Kind == Rule:
			n.rules = append(n.rules, text)
		case p.Kind == Value && p.Required:
			n.value, err = strconv.Atoi(text)
		case p.Kind == Position && p.Required:
			n.boards = append(n.boards, parseBoard(text))
		}
		if err != nil {
			return n, err
		}
	}
	return n, nil
}

// parseBoard takes a text that has the spelling of a position.
func parseBoard(text string) engine.Position {
	var board engine.Position
	for field := range strings.SplitSeq(text, "+") {
		if heap, _ := strconv.Atoi(field); heap > 0 {
			board = append(board, heap)
		}
	}
	slices.Sort(board)
	return board
}

func (n need) run(ctx context.Context, f *schema.File, read func(*sqlx.Rows) error) error {
	bound := make([]any, len(n.Params))
	for i, p := range n.Params {
		bound[i] = sql.Named(p.Name, n.args[p.Name])
	}
	return f.Read(ctx, n.SQL, read, bound...)
}
