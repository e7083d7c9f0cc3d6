package ask

import (
	"context"
	"fmt"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/plot"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

// A Kind is a file, with all that depends on its kind. The rest of this package
// and the front ends treat every kind alike.
type Kind interface {
	// Rules lists the rules that the file can be asked about.
	Rules() []string
	// Games lists the games of the file. The first is that of a question which names none.
	Games(ctx context.Context) []string
	// HasChoiceOfGame reports whether a question may name a game.
	HasChoiceOfGame() bool
	// Findings says in a few words what the file has established. The notes say where it falls short.
	Findings(ctx context.Context) (string, []hint.Note)
	// Verified says what verify has shown of a file that passes.
	Verified(ctx context.Context) string
	// FirstQuestion is a good one to start with, as the words after "nimpass query".
	FirstQuestion() []string
	// Caveats are what anyone should know before they run their own SQL.
	Caveats() []hint.Note
	// Examples are statements to start from.
	Examples() []Example

	// fit drops from a question what the answer from this file gives anyway. It refuses what that answer would lack.
	fit(q *Question) (*Question, error)
	// notes says how far an answer holds.
	notes(ctx context.Context, q *Question, p *queries.Prepared, shown tally) []hint.Note
	// turns lists the legal turns from a position, smallest first.
	turns(ctx context.Context, from engine.Position, rule engine.Rule, game string) ([]engine.Turn, error)
	// figure gathers a picture.
	figure(ctx context.Context, picture plot.Picture, request plot.Request) (*plot.Figure, error)
	// remake gives the command that makes the same file under another name.
	remake(ctx context.Context) hint.Hint
	// propose gives the commands that make a file of this kind and meet the request
	// with it, or else at most a remark on why there are none. An error says that no
	// file of any kind can. The description is blank unless this is the file that refused.
	propose(r request) (proposal, error)
}

// An Example is a question with its SQL. Lacks says why the file cannot answer it in full, if so.
type Example struct{ Question, SQL, Lacks string }

var kinds = make(map[schema.Kind]func(*File, schema.Description) Kind)

// register is called by the source file of each kind.
func register[D schema.Description](bind func(*File, D) Kind) {
	var blank D
	kinds[blank.Kind()] = func(f *File, about schema.Description) Kind { return bind(f, about.(D)) }
}

// As returns the file as one of that description.
func (f *File) As(about schema.Description) Kind { return kinds[about.Kind()](f, about) }

// Kind opens the file, and returns it as what it says it is.
func (f *File) Kind(ctx context.Context) (Kind, error) {
	open, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	return f.As(open.About), nil
}

// about returns what the file says about itself. What does not open counts as the default dataset.
func (f *File) about(ctx context.Context) schema.Description {
	if open, err := f.Open(ctx); err == nil {
		return open.About
	}
	return schema.Meta{Spec: DefaultSpec()}
}

// askedRules returns the rules that the file was made for.
func (f *File) askedRules(ctx context.Context) []string {
	return strings.Split(f.about(ctx).Entries()["rules"], ",")
}

// DefaultRule returns the rule of a question that names none.
func (f *File) DefaultRule(ctx context.Context) string { return defaultAmong(f.askedRules(ctx)) }

func defaultAmong(rules []string) string {
	return queries.DefaultRule(schema.Meta{Spec: schema.Spec{Rules: rules}})
}

// wrongKind is the error of asking one kind of file for what only others have.
type wrongKind struct {
	what  string
	needs []schema.Kind
	has   schema.Kind
}

func (e wrongKind) Error() string {
	var names []string
	for _, kind := range e.needs {
		names = append(names, kind.One)
	}
	if names == nil {
		return fmt.Sprintf("%s cannot answer %s", e.has.One, e.what)
	}
	return fmt.Sprintf("%s needs %s, and this is %s", e.what, words.List(names, "or"), e.has.One)
}

func (wrongKind) Unwrap() error { return queries.ErrUnanswerable }

// needsDataset is the error of asking another kind of file for what only a dataset has.
func needsDataset(what string, has schema.Description) error {
	return wrongKind{what, []schema.Kind{schema.Meta{}.Kind()}, has.Kind()}
}
