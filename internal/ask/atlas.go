package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/plot"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

func init() { register(func(f *File, a schema.Atlas) Kind { return atlas{f, a} }) }

type atlas struct {
	file  *File
	about schema.Atlas
}

func (a atlas) Rules() []string       { return a.about.Rules }
func (atlas) FirstQuestion() []string { return []string{"periods"} }
func (atlas) Caveats() []hint.Note    { return nil }

func (a atlas) Findings(ctx context.Context) (string, []hint.Note) {
	text := words.Count(a.about.Charts, "game")
	if a.about.Budget.MaxClasses > 0 { // Without classes, solving none is no news.
		text = fmt.Sprintf("%s of %s solved", words.Number(float64(a.about.Solved)), text)
	}
	if len(a.about.Rules) > 1 {
		text += " (each rule counts as one)"
	}
	var counts []struct{ WithPass, Plain int64 }
	err := a.file.scan(ctx, &counts, `SELECT count(period) AS withpass, count(plain_period) AS plain FROM games`)
	if err == nil && (counts[0].Plain > a.about.Solved || a.about.Budget.MaxClasses == 0) {
		text += fmt.Sprintf(", %s proved with the pass and %s without it",
			words.Count(counts[0].WithPass, "period"), words.Number(float64(counts[0].Plain)))
	}
	return text, a.effortNotes(ctx, "", "")
}

func (a atlas) Verified(ctx context.Context) string {
	findings, _ := a.Findings(ctx)
	return "Every table and period is proved from its rows: " + findings + ".\nThe budget, and why a search stopped, are not proved."
}

func (a atlas) Examples() []Example {
	noClasses := ""
	if a.about.Budget.MaxClasses == 0 {
		noClasses = "this atlas has no classes"
	}
	return []Example{
		{"Which games have the most classes?",
			"SELECT game, rule, classes, solved\nFROM games\nORDER BY classes DESC, ordinal\nLIMIT 30", noClasses},
		{"Where does the pass delay the period?",
			"SELECT game, rule, preperiod, plain_preperiod\nFROM games\nWHERE preperiod > plain_preperiod\nORDER BY ordinal, rule", ""},
		{"The classes that lose", "SELECT game, rule, heaps, plain\nFROM classes\nWHERE value = 0\nORDER BY game, rule, class", noClasses},
	}
}

func (atlas) HasChoiceOfGame() bool { return true }

func (a atlas) Games(ctx context.Context) []string {
	if a.file.games == nil { // The question that follows tells of a failure.
		a.file.games, _ = a.file.texts(ctx, `SELECT game FROM main.games GROUP BY game ORDER BY min(ordinal)`)
	}
	return a.file.games
}

func (atlas) fit(q *Question) (*Question, error) {
	if q.values["rule"] == engine.Plain && (q.Name == "value" || q.Name == "periods") {
		q = q.without("rule")
	}
	return q, nil
}

// turns come from the game, since an atlas stores no moves, and their values from the chart.
func (a atlas) turns(ctx context.Context, from engine.Position, rule engine.Rule, game string) ([]engine.Turn, error) {
	prepared, refusal := a.file.require(ctx, "value", Values{"heaps": from.String(), "rule": rule.Name, "game": game})
	if refusal != nil && rule.Name == engine.Plain {
		// The plain values may go further than the classes do.
		prepared, _ = a.file.require(ctx, "sequence", Values{"game": game})
	}
	if prepared == nil {
		return nil, refusal
	}
	played, playable := a.file.Game(ctx, game)
	if !playable {
		return nil, fmt.Errorf("an atlas stores no moves, so to list those of %s %w", played, schema.ErrScriptNotRun)
	}
	chart := engine.Chart{Game: played, Rule: prepared.Standings[0].Rule}
	if err := schema.ReadCharts(ctx, a.file.open, &chart); err != nil {
		return nil, err
	}
	analysis, err := chart.Analyse(from, rule.Name)
	if err != nil {
		if refusal != nil && rule.Name == engine.Plain { // That refusal speaks of another rule.
			refusal = hint.With(fmt.Errorf("%s is beyond this atlas: %w", from, err), hint.Of(refusal)...)
		}
		return nil, cmp.Or(refusal, hint.Damaged(err))
	}
	return analysis.Turns(rule)
}

func (a atlas) figure(ctx context.Context, picture plot.Picture, request plot.Request) (*plot.Figure, error) {
	if picture.Name != "sequence" {
		return nil, needsDataset("the "+picture.Name+" plot", a.about)
	}
	if picture.IsOfSheet(request) {
		return nil, needsSheets(a.about)
	}
	return plot.OfAtlas(ctx, a.file.open, request)
}

func (a atlas) remake(context.Context) hint.Hint {
	if _, err := a.about.List(); err != nil && !errors.Is(err, schema.ErrScriptNotRun) {
		return hint.Hint{}
	}
	return a.file.makeAnother(atlasCommand(a.about.AtlasSpec), nil, "")
}

func (a atlas) propose(r request) (proposal, error) {
	q, bounded := r.question, engine.LawsOf(r.game).Bounded
	offer := func(spec schema.AtlasSpec) (proposal, error) {
		if q != nil && q.values["heaps"]+q.values["a"]+q.values["to"] != "" {
			const remark = "How far that atlas reaches shows only once it is made."
			return proposal{a.file.makeAnother(atlasCommand(spec), r.again, remark), true}, nil
		}
		unsure := !bounded && q != nil && q.Name == "periods"
		return proposal{a.file.makeAnother(atlasCommand(spec), r.again, ""), unsure}, nil
	}
	if err := engine.CheckSum(r.game, "an atlas"); err != nil {
		return proposal{Hint: hint.Hint{Remark: fmt.Sprintf("No build would do: %s.", err)}}, nil
	}
	uncharted, refused := errors.AsType[*queries.UnchartedError](r.refusal)
	if refused && uncharted.Atlas.Games != nil {
		return offer(uncharted.Atlas)
	}
	if q == nil || !q.suits(a.about) {
		return proposal{}, nil
	}
	spec, rule := schema.DefaultAtlas(r.game.String()), r.rule()
	if rule != engine.Plain || !slices.Contains([]string{"value", "sequence", "periods"}, q.Name) {
		spec.Rules = []string{rule}
	}
	var none proposal
	switch {
	case spec.Budget.Check(spec.Rules[0]) != nil:
		none.Remark = "No build would do: an atlas has only the rules restrictive and nonempty."
	case refused:
		none.Remark = "No build would surely do. An atlas with a larger --max-heap, --max-classes or --effort might."
	case bounded || !q.suits(schema.Meta{}): // Otherwise no atlas can solve the game, so it is no way past a dataset's bounds.
		return offer(spec)
	}
	return none, nil
}

// atlasCommand leaves out the flags that have their defaults.
func atlasCommand(spec schema.AtlasSpec) hint.Command {
	command, usual := hint.Command{"nimpass", "atlas"}.With(spec.Games...), schema.DefaultAtlas()
	command = command.Unless("--rules", strings.Join(spec.Rules, ","), strings.Join(usual.Rules, ","))
	return command.UnlessNumber("--octals", spec.Octals, 0).UnlessNumber("--subtractions", spec.Subtractions, 0).
		UnlessNumber("--max-heap", spec.Budget.MaxHeap, usual.Budget.MaxHeap).
		UnlessNumber("--max-classes", spec.Budget.MaxClasses, usual.Budget.MaxClasses).
		UnlessNumber("--effort", spec.Budget.Effort, usual.Budget.Effort)
}
