package queries

import (
	"context"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/schema"
)

// An answerer decides which questions a file can answer. Each kind of file has one implementation, which wraps the
// file's description. An answerer may cache what it reads from the file, so it is not safe for concurrent use.
type answerer interface {
	// folder returns the folder that holds the .sql files for this kind of file.
	folder() string
	// defaultRule returns the rule for a question that names no rule, or "" if the SQL chooses the rule itself.
	defaultRule() string
	// answers reports whether the file can answer the query for at least some arguments.
	answers(q Query) bool
	// check returns an error if the rows from this file would not be a complete answer to the question.
	check(ctx context.Context, p *Prepared) error
	// decides implements [Coverage.Decides].
	decides(ctx context.Context, f *schema.File, game, rule, position string) bool
}

func answererOf(about schema.Description) answerer {
	switch about := about.(type) {
	case schema.Atlas:
		return atlas{about, make(map[string][]Standing)}
	case schema.Sheets:
		return &sheets{Sheets: about}
	}
	return dataset{about.(schema.Meta)}
}

// ErrUnanswerable matches, with [errors.Is], every refusal of a question that another file might answer.
var ErrUnanswerable = hint.ErrLacking

// A Coverage reports what a file can answer, without running a question. It caches the standings of an atlas and the
// list of sheets that it reads from the file, so it is not safe for concurrent use.
type Coverage struct {
	file     *schema.File
	answerer answerer
}

// CoverageOf returns the coverage of a file.
func CoverageOf(f *schema.File) *Coverage { return &Coverage{f, answererOf(f.About)} }

// Offers checks whether the query is worth offering to a user. If [Query.Prepare] would refuse the query whatever its
// required arguments were, Offers returns that error, and otherwise nil. The options are the optional arguments, such
// as the game and the rule.
func (c *Coverage) Offers(ctx context.Context, q Query, options map[string]string) error {
	q.Params = slices.Clone(q.Params)
	for i := range q.Params {
		q.Params[i].Required = false
	}
	_, err := q.prepare(ctx, c.file, c.answerer, options)
	return err
}

// Decides reports whether the file determines who wins the position in the given game under the given rule. The game,
// the rule and the position must be in their stored forms, such as kayles, restrictive and 1+2+7.
func (c *Coverage) Decides(ctx context.Context, game, rule, position string) bool {
	about, _ := c.file.About.(schema.Meta)
	return storedForms[Position].MatchString(position) && (position[0] == '(') == (about.HasStates()) &&
		c.answerer.decides(ctx, c.file, game, rule, position)
}

// CheckInside returns an error if a dataset's bounds leave out a position, which must be in its stored form. A position
// that a partial dataset omits because of its value is inside. Other kinds of file have no such bounds.
func (c *Coverage) CheckInside(ctx context.Context, position string) error {
	d, isDataset := c.answerer.(dataset)
	if !isDataset || d.HasStates() && d.Partial && d.InBox(input.StoredState(position)) {
		return nil
	}
	n := need{states: []string{position}}
	if !d.HasStates() {
		n = need{boards: []engine.Position{sortedBoard(position)}}
	}
	n.Header.partialAnswersFromRows = true
	d.Partial = d.Partial && d.HasStates() // A board is judged by the bounds alone.
	reason, err := d.whyUnanswerable(ctx, c.file, n)
	if reason == "" || err != nil {
		return err
	}
	return hint.Lackingf("%s", reason)
}
