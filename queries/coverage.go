package queries

import (
	"context"
	"slices"

	"nimpass/internal/hint"
	"nimpass/schema"
)

// An answerer is a file's description, with what this package must know of that kind of file. It may keep what it
// has read of the file, and so serves one goroutine.
type answerer interface {
	// folder holds its .sql files.
	folder() string
	// defaultRule is given to a query that names none. It is empty where the SQL picks the rule.
	defaultRule() string
	// answers reports whether the query has any answers in the file.
	answers(q Query) bool
	// check refuses a question whose rows would be no full answer.
	check(ctx context.Context, p *Prepared) error
	// decides is [Coverage.Decides].
	decides(ctx context.Context, f *schema.File, game, rule, position string) bool
}

var answerers = make(map[schema.Kind]func(schema.Description) answerer)

// register is called by the source file of each kind.
func register[D schema.Description](bind func(D) answerer) {
	var blank D
	answerers[blank.Kind()] = func(about schema.Description) answerer {
		own, _ := about.(D) // A type that only embeds a description counts as a blank one.
		return bind(own)
	}
}

func answererOf(about schema.Description) answerer { return answerers[about.Kind()](about) }

// ErrUnanswerable marks, for [errors.Is], every refusal of a question that another file might answer.
var ErrUnanswerable = hint.ErrLacking

// A Coverage says what a file can answer, without running a question. It reads
// each fact once, however often it is asked, and serves one goroutine.
type Coverage struct {
	file     *schema.File
	answerer answerer
}

// CoverageOf returns the coverage of a file.
func CoverageOf(f *schema.File) *Coverage { return &Coverage{f, answererOf(f.About)} }

// Offers returns the error with which [Query.Prepare] would refuse the query whatever
// its required arguments are, or nil. It takes the options, such as the game and the rule.
func (c *Coverage) Offers(ctx context.Context, q Query, options map[string]string) error {
	q.Params = slices.Clone(q.Params)
	for i := range q.Params {
		q.Params[i].Required = false
	}
	_, err := q.prepare(ctx, c.file, c.file.About.Kind(), c.answerer, options)
	return err
}

// Decides reports whether the file can tell who wins a position of that game under that rule. All are spelt as stored.
func (c *Coverage) Decides(ctx context.Context, game, rule, position string) bool {
	about, _ := c.file.About.(schema.Meta)
	return spellings[Position].MatchString(position) && (position[0] == '(') == (about.Coordinates != nil) &&
		c.answerer.decides(ctx, c.file, game, rule, position)
}
