package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/plot"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

func init() { register(func(f *File, m schema.Meta) Kind { return dataset{f, m} }) }

type dataset struct {
	file  *File
	about schema.Meta
}

// DefaultSpec is the dataset of nimpass build with no flags.
func DefaultSpec() schema.Spec {
	return schema.Spec{Game: "nim", Rules: []string{"restrictive", "permissive"}, Heaps: 3, MaxHeap: 7}
}

// Dataset is Open for something that only a dataset can do. A hint repeats it with the command again.
func (f *File) Dataset(ctx context.Context, what string, again hint.Command) (*schema.Dataset, error) {
	open, err := f.Open(ctx)
	if err == nil {
		if m, ok := open.About.(schema.Meta); ok {
			return &schema.Dataset{File: open, Meta: m, Added: open.Added}, nil
		}
		err = needsDataset(what, open.About)
	}
	return nil, f.suggest(ctx, request{refusal: err, again: again})
}

func (d dataset) Rules() []string {
	if d.about.Partial {
		return d.about.Rules
	}
	return d.about.RuleNames()
}

func (d dataset) Findings(context.Context) (string, []hint.Note) {
	m, text := d.about, words.Count(d.about.Positions, "position")
	if !m.Partial {
		text += ", " + words.Count(m.Moves, "move")
	}
	if m.MovesDerived {
		text += " (as a view)"
	}
	return text, nil
}

func (d dataset) Verified(context.Context) string {
	return fmt.Sprintf("All %s positions match a fresh solve.", words.Number(float64(d.about.Positions)))
}

func (d dataset) FirstQuestion() []string {
	m, name := d.about, "witnesses"
	if m.Slots() == 1 {
		name = "sequence"
	}
	q, _ := queries.FindFor(m, name)
	if rule, _ := m.Rule(m.Rules[0]); !rule.HasValues || !q.Answers(m) {
		name = "losses"
	}
	if m.Rules[0] != queries.DefaultRule(m) {
		return []string{name, "--rule", m.Rules[0]}
	}
	return []string{name}
}

func (d dataset) Caveats() []hint.Note {
	if !d.about.Partial {
		return nil
	}
	const text = "Note: this file is partial (%s under %s). Its moves, options and value_groups are empty."
	return []hint.Note{hint.Notef(text, d.about.Bounds(), d.about.Rules[0])}
}

func (d dataset) Examples() []Example {
	rule, partial := queries.DefaultRule(d.about), ""
	if d.about.Partial {
		partial = "this file is partial, so it would show only some of them"
	}
	return []Example{
		{"How many losses have each number of heaps?", "SELECT heap_count, count(*) AS losses\nFROM positions_by_value\n" +
			"WHERE rule = '" + rule + "' AND value = 0\nGROUP BY heap_count", ""},
		{"The first positions, smallest first", "SELECT *\nFROM positions\nORDER BY id\nLIMIT 30", partial},
		{"Where the rule changes who wins", "SELECT rule, heaps, nim_sum, outcome\nFROM position_values\n" +
			"WHERE rule = '" + rule + "' AND (outcome = 'loss') <> (nim_sum = 0)\nORDER BY position_id\nLIMIT 30", partial},
	}
}

func (d dataset) Games(context.Context) []string { return []string{d.about.Game} }
func (dataset) HasChoiceOfGame() bool            { return false }

func (d dataset) fit(q *Question) (*Question, error) {
	lacks := func(what, name string, has ...string) error {
		reason := fmt.Sprintf("this dataset lacks the %s %s: it has %s", what, name, strings.Join(has, ", "))
		return &queries.UnanswerableError{Reason: reason}
	}
	if game := q.values["game"]; game != "" && game != d.about.Game {
		return nil, lacks("game", game, d.about.Game)
	}
	q = q.without("game")
	if rule := q.values["rule"]; q.Name == "value" && rule != "" {
		if !slices.Contains(d.Rules(), rule) {
			return nil, lacks("rule", rule, d.Rules()...)
		}
		q = q.without("rule")
	}
	return q, nil
}

// turns reads the stored moves, and so needs nothing of the game but its name.
func (d dataset) turns(ctx context.Context, from engine.Position, rule engine.Rule, game string) ([]engine.Turn, error) {
	var options []struct {
		Kind, Heaps string
		To          string `db:"to_heaps"`
		Rule        string `db:"to_rule"`
		Value       *int   `db:"to_value"`
		Outcome     string `db:"to_outcome"`
	}
	prepared, err := d.file.require(ctx, "options", Values{"heaps": from.String(), "rule": rule.Name, "game": game})
	if err != nil {
		return nil, err
	}
	if err := prepared.Run(ctx, func(rows *sqlx.Rows) error { return sqlx.StructScan(rows, &options) }); err != nil {
		return nil, err
	}
	played, _ := d.file.Game(ctx, game)
	turns := make([]engine.Turn, len(options))
	for i, option := range options {
		to, errTo := input.Position(option.To)
		after, errRule := engine.ParseRule(option.Rule)
		if errTo != nil || errRule != nil {
			return nil, hint.Damaged(fmt.Errorf("a turn leads to %.70q under %.70q", option.To, option.Rule))
		}
		turns[i] = engine.Turn{Pass: option.Kind == "pass", To: engine.Board{{Game: played, Heaps: to}}, Rule: after}
		if option.Value != nil {
			turns[i].Value = *option.Value
		} else if option.Outcome == "win" {
			turns[i].Value = 1
		}
	}
	return turns, nil
}

func (d dataset) figure(ctx context.Context, picture plot.Picture, request plot.Request) (*plot.Figure, error) {
	if picture.IsOfSheet(request) {
		return nil, needsSheets(d.about)
	}
	return picture.OfDataset(ctx, d.file.open, d.about, request)
}

func (d dataset) remake(ctx context.Context) hint.Hint {
	var r request
	r.game, r.playable = d.file.Game(ctx, "")
	return d.cheapest(r, d.about.Spec)
}

func (d dataset) propose(r request) (proposal, error) {
	base := d.about.Spec
	if base.Game != r.game.String() {
		base = DefaultSpec()
		base.Game, base.Rules = r.game.String(), r.rules
		if definition, _ := engine.DefinitionOf(r.game); r.game.Splits() {
			base = base.Within(engine.Bounds{Heaps: definition.Heaps, MaxCounters: someCounters})
		}
	}
	specs := []schema.Spec{base}
	var err error
	switch {
	case r.question != nil:
		asked := r.question.without("game")
		query, _ := queries.FindFor(d.about, asked.Name)
		if rule := asked.values["rule"]; rule != "" && !takes(query, "rule") { // It gives every rule of the dataset.
			base.Rules, base.Partial, asked = []string{rule}, false, asked.without("rule")
		}
		if !asked.suits(d.about) {
			return proposal{}, nil
		}
		if err := engine.CheckSum(r.game, asked.Name); err != nil && asked.Name == "company" {
			return proposal{}, hint.With(err, hint.Hint{Remark: "No build would help."})
		}
		r.again = asked.command()
		specs, err = query.Datasets(base, asked.values)
	case r.picture.IsOfSheet(r.drawn):
		return proposal{}, nil
	case r.picture.Name != "":
		specs, err = r.picture.Datasets(base, r.drawn)
	}
	if err != nil {
		return proposal{}, err
	}
	return proposal{Hint: d.cheapest(r, specs...)}, nil
}

// cheapest suggests the first of the datasets that is small, or else the quickest
// that can be built. Then comes the request again, if it has a command.
func (d dataset) cheapest(r request, specs ...schema.Spec) hint.Hint {
	var best *build.Cost
	var refusal error
	for _, spec := range specs {
		cost, err := build.Plan(d.file.unusedPath(), spec.ProblemOf(r.game))
		if err != nil {
			refusal = err
		} else if best == nil || CostRemark(*best) != "" && cost.Seconds < best.Seconds {
			best = &cost
		}
	}
	if best == nil {
		return hint.Hint{Remark: fmt.Sprintf("No build would do: %s.", refusal)}
	}
	command := hint.Command(strings.Fields(best.Spec.Command()))
	if slices.Equal(command, strings.Fields(DefaultSpec().Command())) {
		command = command[:2]
	}
	remark := CostRemark(*best)
	if remark != "" && !r.playable { // An outline has no moves, so only its positions were counted.
		remark = fmt.Sprintf("That build needs %s positions, and --dry-run would give its cost.",
			words.Number(best.Positions))
	}
	return d.file.makeAnother(command, r.again, remark)
}
