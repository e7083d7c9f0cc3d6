package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/script"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

// Queries lists the shipped queries that this kind of file can answer. The note names the further queries that the
// other kinds of file can answer.
func (f *File) Queries(ctx context.Context) (output.Rows, hint.Note) {
	var rows [][]output.Cell
	var others []string
	own := f.about(ctx)
	dataset, _ := own.(schema.Meta)
	for _, name := range QueryNames() {
		q, _ := NewQuestion(name)
		switch query := f.QueryOf(ctx, q); {
		case dataset.HasStates() && query.Header.NeedsHeaps:
		case q.suits(own) || q.listsTurns():
			rows = append(rows, []output.Cell{output.Text(name), output.Text(Arguments(query)),
				output.Text(query.Description)})
		default:
			others = append(others, name)
		}
	}
	note := hint.Notef("These are the queries for %s.", own.Kind().One)
	for _, other := range schema.Kinds() {
		added := slices.DeleteFunc(slices.Clone(others), func(name string) bool {
			_, has := queries.FindFor(other, name)
			return !has
		})
		if kind := other.Kind(); len(added) > 0 {
			note.Text += fmt.Sprintf("\nFor %s, which nimpass %s makes, there is also: %s.",
				kind.One, kind.Maker, words.List(added, "and"))
		}
	}
	return output.List([]string{"name", "arguments", "description"}, rows), note
}

// QueryOf returns the version of the question's query that is written for this kind of file. If there is no such
// version, it returns q.Query, which is written for another kind.
func (f *File) QueryOf(ctx context.Context, q *Question) queries.Query {
	if query, ok := queries.FindFor(f.about(ctx), q.Name); ok {
		return query
	}
	query := q.Query
	if query.Header.Gives == queries.GivesWinningTurns { // Its own help is about the kinds of file that have its SQL.
		query.Help = computedWinningTurns
	}
	return query
}

// matchQuery returns the version of the question's query for this file, and the parameter values to run it with. It
// returns an error if the file lacks the query, one of the given parameters, the game or the rule.
func (f *File) matchQuery(ctx context.Context, q *Question) (queries.Query, Values, error) {
	open, err := f.Open(ctx)
	if err != nil {
		return queries.Query{}, nil, err
	}
	query, adapted, unsupported := q.adaptTo(open.About)
	// A query that takes the game or the rule as a parameter checks it in Prepare. lacks checks it for the other
	// queries.
	lacks := func(what string, has []string) error {
		if Takes(query, what) || q.values[what] == "" || slices.Contains(has, q.values[what]) {
			return nil
		}
		_, kind, _ := strings.Cut(open.About.Kind().One, " ")
		return hint.Lackingf("this %s lacks the %s %s: it has %s", kind, what, q.values[what], strings.Join(has, ", "))
	}
	if q.suits(open.About) {
		backend := f.backend(ctx)
		return query, adapted.values, cmp.Or(lacks("game", backend.Games(ctx)), lacks("rule", backend.Rules()))
	}
	what := q.Name
	for i := 0; query.Name != "" && i < len(unsupported); i++ {
		what += " with " + f.label(unsupported[i])
	}
	suited := slices.DeleteFunc(schema.Kinds(), func(kind schema.Description) bool { return !q.suits(kind) })
	return query, nil, wrongKindError(what, open.About, suited...)
}

// prepare returns the question's query, ready to run on this file, or the reason why the file cannot answer it.
func (f *File) prepare(ctx context.Context, q *Question) (*queries.Prepared, error) {
	query, values, err := f.matchQuery(ctx, q)
	if err != nil {
		return nil, err
	}
	return query.Prepare(ctx, f.open, values)
}

// WhyUnanswerable returns the reason why the file cannot answer the named query for this game and rule, whatever
// arguments are given. It returns nil if there is no such reason.
func (f *File) WhyUnanswerable(ctx context.Context, name string, s Subject) error {
	q, err := Ask(name, s.Values())
	usesView := err == nil && q.listsTurns() && !q.suits(f.about(ctx))
	if usesView {
		// This kind of file has no SQL that lists turns. They come from a View instead, which needs the values.
		q, err = Ask("value", s.Values())
	}
	if err != nil {
		return err
	}
	query, values, err := f.matchQuery(ctx, q)
	if err != nil {
		return err
	}
	if rules := f.backend(ctx).Rules(); Takes(query, "rule_b") && len(rules) < 2 {
		return hint.Lackingf("%s compares two rules, and this file has only %s", name, rules[0])
	}
	if usesView && script.IsUserScript(s.Game) {
		return hint.Lackingf("an atlas stores no moves, so to list the moves of %s, %w", s.Game, schema.ErrScriptNotRun)
	}
	return f.coverage.Offers(ctx, query, values)
}

// Answer passes the rows that answer the question to show, and returns the notes on them. If the file cannot answer in
// full, Answer returns an error with hints on what to try.
func (f *File) Answer(ctx context.Context, q *Question, show Show) (notes []hint.Note, err error) {
	if f.TakesFolder && IsFolder(f.Path) {
		if _, err := f.Open(ctx); err != nil {
			return nil, err
		}
		return f.folder.answer(ctx, q, show)
	}
	if err := f.normalize(ctx, q); err != nil {
		return nil, err
	}
	shown := rowCounter{limit: q.Limit}
	prepared, err := f.prepare(ctx, q)
	if errors.Is(err, queries.ErrUnanswerable) {
		var rows output.Rows
		rows, notes, err = f.answerFromView(ctx, q, err)
		if err == nil {
			err = show(shown.count(rows))
		}
	} else if err == nil {
		err = showInterruptibly(ctx, prepared.Run, func(rows output.Rows) error { return show(shown.count(rows)) })
		notes = f.backend(ctx).notes(ctx, q, prepared, shown)
	}
	if err != nil {
		return nil, f.suggest(ctx, q.refusedRequest(err))
	}
	var first []hint.Note
	switch empty := f.QueryOf(ctx, q).Header.Empty; {
	case shown.cut:
		first = append(first, hint.Notef("The output stops at %s %d, and there are more rows.",
			f.label("limit"), q.Limit))
	case q.Limit > 0 && !shown.readAll: // The front end stopped early, after one page of rows.
		first = append(first, hint.Notef("The output stops at %s %d, and there may be more rows.",
			f.label("limit"), q.Limit))
	case shown.rows == 0 && empty != "":
		first = append(first, f.emptyAnswerNote(ctx, q, prepared, empty))
	}
	return slices.Concat(first, notes, q.notes), nil
}

// withinReach is a placeholder in the "empty:" sentence of an atlas's query. emptyAnswerNote replaces it with the
// largest heap that the classes cover, or removes it if the game is solved.
const withinReach = " within the reach"

// emptyAnswerNote explains what it means that the answer has no rows. headerText is the "empty:" sentence from the
// query's header. That sentence has to be true of every file and rule, so emptyAnswerNote makes it more specific where
// it can. prepared is nil if the answer came from a View.
func (f *File) emptyAnswerNote(
	ctx context.Context, q *Question, prepared *queries.Prepared, headerText string,
) hint.Note {
	s := f.subjectOf(ctx, q)
	switch gives := q.Header.Gives; {
	case gives == queries.GivesTurns:
		return endOfPlay(s.Rule)
	case gives == queries.GivesWinningTurns:
		if s.Rule.Misere {
			v, _ := f.view(ctx, s, q.values["heaps"])
			if ended, _ := v.Ended(); ended {
				return endOfPlay(s.Rule)
			}
		}
		return hint.Notef("No winning move: the player to move loses.")
	case prepared != nil && len(prepared.Standings) > 0:
		limit := ""
		if standing := prepared.Standings[0]; standing.Stopped != engine.Solved {
			limit = fmt.Sprint(" with heaps of at most ", standing.Reach)
		}
		return hint.Note{Text: strings.Replace(headerText, withinReach, limit, 1)}
	}
	return hint.Note{Text: headerText}
}

// Accepts reports whether the file can answer the named shipped query with the given values. It does not run the query.
func (f *File) Accepts(ctx context.Context, name string, values Values) bool {
	q, err := Ask(name, values)
	if err != nil || f.normalize(ctx, q) != nil {
		return false
	}
	if q.listsTurns() && !q.suits(f.about(ctx)) { // The turns would come from a View, not from SQL.
		return f.Decides(ctx, f.subjectOf(ctx, q), q.values["heaps"])
	}
	_, err = f.prepare(ctx, q)
	return err == nil
}

// Bound returns the value that is bound to each parameter of the question's SQL on this file. Call it after
// [File.Answer], which normalizes the values.
func (f *File) Bound(ctx context.Context, q *Question) Values {
	if prepared, err := f.prepare(ctx, q); err == nil {
		return prepared.Args()
	}
	return maps.Clone(q.values)
}

// scan runs one of nimpass's own SQL queries, and reads all its rows into the slice of structs that into points to.
func (f *File) scan(ctx context.Context, into any, query string, args ...any) error {
	open, err := f.Open(ctx)
	if err != nil {
		return err
	}
	return open.Read(ctx, query, func(rows *sqlx.Rows) error { return sqlx.StructScan(rows, into) }, args...)
}

// A rowCounter counts the rows that a front end reads, and ends the rows at the limit. A limit of 0 means no limit.
type rowCounter struct {
	limit, rows int
	cut         bool // there were more rows than the limit
	readAll     bool // every row was read
	hasNull     bool // a row had a NULL
}

// count wraps the rows, so that reading them updates the counter.
func (c *rowCounter) count(rows output.Rows) output.Rows {
	next := rows.Next
	rows.Next = func() ([]output.Cell, error) {
		row, err := next()
		c.readAll, c.cut = row == nil && err == nil, row != nil && c.limit > 0 && c.rows == c.limit
		if row == nil || c.cut {
			return nil, err
		}
		c.rows++
		c.hasNull = c.hasNull || slices.Contains(row, output.Cell{})
		return row, err
	}
	return rows
}
