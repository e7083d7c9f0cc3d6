package ask

import (
	"context"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/plot"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

// A Backend holds all the behaviour that depends on the kind of a file: dataset, atlas or sheets. The rest of this
// package and the front ends treat every kind alike.
type Backend interface {
	// Rules lists the rules that the file can be asked about.
	Rules() []string
	// Games lists the games in the file. The first game is the default for a question that names no game.
	Games(ctx context.Context) []string
	// HasChoiceOfGame reports whether a question may name a game.
	HasChoiceOfGame() bool
	// Findings summarises the file's results in a few words. The notes say where the results are incomplete.
	Findings(ctx context.Context) (string, []hint.Note)
	// Verified says what nimpass verify has established about a file that passes.
	Verified(ctx context.Context) string
	// FirstQuestion returns a good first query for this file, as the arguments that follow "nimpass query".
	FirstQuestion() []string
	// Caveats returns the warnings that users should see before they run their own SQL on the file.
	Caveats() []hint.Note
	// Examples returns sample SQL statements. They use the given rule if the file has it, and otherwise the default
	// rule.
	Examples(rule string) []Example

	// notes returns the notes on an answer, which say for which positions the answer holds.
	notes(ctx context.Context, q *Question, p *queries.Prepared, shown rowCounter) []hint.Note
	// completeView adds to a View what the query "value" does not give: the turns, and any other outcome that the file
	// can determine. If it cannot list the turns, it returns the reason.
	completeView(ctx context.Context, v *View) error
	// figure reads the data for a picture.
	figure(ctx context.Context, picture plot.Picture, request plot.Request) (*plot.Figure, error)
	// remakeHint suggests the command that makes the same file again under another name.
	remakeHint(ctx context.Context) hint.Hint
	// propose suggests commands that make a file of this kind and then repeat the request on that file. The commands
	// must be sure to succeed. If there are no such commands, the proposal is empty, or has only a remark that says
	// why. An error means that no file of any kind can answer the request.
	//
	// propose is called for every kind of file. The backend's description is the zero value, unless r.ofOwnKind is set.
	propose(ctx context.Context, r request) (proposal, error)
}

// An Example is a question in words, with the SQL that answers it. If the file cannot answer the question in full,
// WhyUnanswerable gives the reason.
type Example struct{ Question, SQL, WhyUnanswerable string }

// As returns a Backend that treats f as a file with the given description.
func (f *File) As(about schema.Description) Backend {
	switch about := about.(type) {
	case schema.Atlas:
		return atlas{f, about}
	case schema.Sheets:
		return sheets{f, about}
	}
	return dataset{f, about.(schema.Meta)}
}

// backend returns the Backend for the file's own description.
func (f *File) backend(ctx context.Context) Backend { return f.As(f.about(ctx)) }

// about returns the description that is stored in the file. If the file cannot be opened, about returns the description
// of the default dataset.
func (f *File) about(ctx context.Context) schema.Description {
	if open, err := f.Open(ctx); err == nil {
		return open.About
	}
	return schema.Meta{Spec: DefaultSpec()}
}

// askedRules returns the rules that the file was made for.
func (f *File) askedRules(ctx context.Context) []string { return f.about(ctx).AskedRules() }

// DefaultRule returns the rule that is used when a question names no rule.
func (f *File) DefaultRule(ctx context.Context) string { return f.about(ctx).DefaultRule() }

// rulesFor returns the rules that the file was made for, and that the game has too. The rule own comes from the script
// of one game, so another game may lack it.
func (f *File) rulesFor(ctx context.Context, game engine.Game) []string {
	rules := slices.DeleteFunc(slices.Clone(f.askedRules(ctx)), func(rule string) bool {
		return rule == "own" && DefaultRuleOf(game) != "own"
	})
	if len(rules) == 0 {
		return []string{DefaultRuleOf(game)}
	}
	return rules
}

// DefaultRuleFor is like [File.DefaultRule], but for a question about the named game, which the file may lack.
func (f *File) DefaultRuleFor(ctx context.Context, name string) string {
	if name == "" || slices.Contains(f.backend(ctx).Games(ctx), name) {
		return f.DefaultRule(ctx)
	}
	game, _ := f.Game(ctx, name)
	return schema.DefaultAmong(f.rulesFor(ctx, game))
}

// IsStageRule reports whether a rule is only a stage of play under another rule. For example, no_repeat_passed is the
// stage of no_repeat just after a pass. A rule that the file was explicitly built for never counts as such a stage.
func (f *File) IsStageRule(ctx context.Context, name string) bool {
	rule, _ := engine.ParseRule(name)
	return rule.IsStage && !slices.Contains(f.askedRules(ctx), name)
}

// wrongKindError returns the error for a request that this kind of file cannot answer. what names the request, has is
// the file's kind, and needs lists the kinds that could answer.
func wrongKindError(what string, has schema.Description, needs ...schema.Description) error {
	if needs == nil {
		return hint.Lackingf("%s cannot answer %s", has.Kind().One, what)
	}
	var names []string
	for _, other := range needs {
		names = append(names, other.Kind().One)
	}
	return hint.Lackingf("%s needs %s, and this is %s", what, words.List(names, "or"), has.Kind().One)
}
