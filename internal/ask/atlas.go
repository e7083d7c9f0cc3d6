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
	"nimpass/internal/script"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

// This file answers questions from an atlas, which holds the periods and classes of whole games. A class is a set of
// boards that can replace each other within any larger board without changing its value (see [engine.Chart]).

// atlas is the [Backend] of an atlas.
type atlas struct {
	file  *File
	about schema.Atlas
}

func (a atlas) Rules() []string       { return a.about.Rules }
func (atlas) FirstQuestion() []string { return []string{"periods"} }
func (atlas) Caveats() []hint.Note    { return nil }

func (a atlas) Findings(ctx context.Context) (string, []hint.Note) {
	text := words.Count(a.about.Charts, "game")
	if a.about.Budget.MaxClasses > 0 { // An atlas without classes solves no game, so omit that count.
		text = fmt.Sprintf("%s of %s solved", words.Number(float64(a.about.Solved)), text)
	}
	if len(a.about.Rules) > 1 {
		text += " (a game counts once for each rule)"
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
	return "Every table and period is proved from the stored rows: " + findings +
		".\nThe proof does not cover the recorded budget, or the reason why a search stopped."
}

func (a atlas) Examples(rule string) []Example {
	if !slices.Contains(a.about.Rules, rule) {
		rule = a.about.DefaultRule()
	}
	where := "WHERE rule = '" + rule + "'"
	noClasses := ""
	if a.about.Budget.MaxClasses == 0 {
		noClasses = "this atlas has no classes"
	}
	return []Example{
		{"Which games have the most classes?",
			"SELECT game, rule, classes, solved\nFROM games\n" + where +
				"\nORDER BY classes DESC, ordinal\nLIMIT 30", noClasses},
		{"Where does the pass delay the period?",
			"SELECT game, rule, preperiod, plain_preperiod\nFROM games\n" + where +
				" AND preperiod > plain_preperiod\nORDER BY ordinal", ""},
		{"The classes that lose",
			"SELECT game, rule, heaps, plain\nFROM classes\n" + where +
				" AND value = 0\nORDER BY game, class", noClasses},
	}
}

func (atlas) HasChoiceOfGame() bool { return true }

func (a atlas) Games(ctx context.Context) []string {
	if a.file.games == nil { // A read error is ignored here, because the query that follows reports it.
		a.file.games, _ = a.file.queryStrings(ctx, `SELECT game FROM main.games GROUP BY game ORDER BY min(ordinal)`)
	}
	return a.file.games
}

// completeView generates the turns from the game itself, since an atlas stores no moves. It computes the value of each
// turn from the stored chart.
func (a atlas) completeView(ctx context.Context, v *View) error {
	prepared, err := a.file.prepare(ctx, v.question("sequence", v.Rule.Name))
	if err != nil {
		return err
	}
	game, playable := a.file.Game(ctx, v.Game)
	chart := engine.Chart{Game: game, Rule: prepared.Standings[0].Rule}
	if err := schema.ReadCharts(ctx, a.file.open, &chart); err != nil {
		return err
	}
	plain, _ := engine.ParseRule(engine.Plain)
	// The plain values may cover larger heaps than the classes do, so the plain value may be known on its own.
	if analysis, err := chart.Analyse(v.Heaps, plain.Name); err == nil {
		v.addValue(Worth{plain, analysis.Value(plain)})
	}
	analysis, err := chart.Analyse(v.Heaps, v.Rule.Name)
	switch {
	case err != nil && a.file.Decides(ctx, v.Subject, v.At):
		return hint.Damaged(err)
	case err != nil:
		return hint.Lackingf("this atlas cannot list the turns from %s: %w", v.At, err)
	case !playable:
		return hint.Lackingf("an atlas stores no moves, so to list the moves of %s, %w", game, schema.ErrScriptNotRun)
	}
	v.Turns, err = solvedBoard{analysis, ctx}.turns(v.Rule)
	if errors.Is(err, engine.ErrTooLarge) {
		if turn, wins := (solvedBoard{analysis, ctx}).winningTurn(v.Rule); wins {
			v.SomeWinning = &turn
		}
	}
	return err
}

func (a atlas) figure(ctx context.Context, picture plot.Picture, request plot.Request) (*plot.Figure, error) {
	if picture.Name != "sequence" {
		return nil, wrongKindError("the "+picture.Name+" plot", a.about, schema.Meta{})
	}
	if picture.IsOfSheet(request) {
		return nil, wrongKindError(sheetPicture, a.about, schema.Sheets{})
	}
	return plot.OfAtlas(ctx, a.file.open, request)
}

func (a atlas) remakeHint(context.Context) hint.Hint {
	if _, err := a.about.List(); err != nil && !errors.Is(err, schema.ErrScriptNotRun) {
		return hint.Hint{}
	}
	return a.file.newFileHint(atlasCommand(a.about.AtlasSpec), nil, "")
}

// propose suggests the default atlas of the game. It raises --max-heap if the request is for a longer sequence.
func (a atlas) propose(ctx context.Context, r request) (proposal, error) {
	q, spec := r.question, schema.DefaultAtlas(r.game.String())
	if q == nil && r.picture.Name == "sequence" && !r.picture.IsOfSheet(r.plotRequest) && r.ofOwnKind {
		q, _ = Ask("sequence", Values{"rule": r.plotRequest.Rule}) // The picture needs the same rows.
	}
	if q == nil || !q.suits(a.about) && !q.listsTurns() {
		return proposal{}, nil
	}
	if err := engine.CheckSum(r.game, "an atlas"); err != nil {
		return noCommand("%s", err), nil
	}
	query, _, _ := q.adaptTo(a.about)
	rule := cmp.Or(q.values["rule"], schema.DefaultAmong(r.rules))
	if rule != engine.Plain || query.Header.NeedsClasses {
		spec.Rules = []string{rule}
	}
	if spec.Budget.Check(spec.Rules[0]) != nil {
		return noCommand("an atlas can be made only for the rules restrictive and nonempty"), nil
	}
	to, _ := q.number("to")
	if to <= engine.HeapSizeLimit {
		spec.Budget.MaxHeap = max(spec.Budget.MaxHeap, to)
	}
	var boards []engine.Position
	for _, p := range q.Params {
		if p.Kind == queries.Position && p.Required {
			boards = append(boards, q.position(p.Name))
		}
	}
	switch {
	case boards == nil && to == 0:
	case !r.playable:
		return noCommand("nimpass would have to run the script to find out " +
			"whether solve or a larger atlas can answer this"), nil
	case !previewCovers(ctx, r.game, spec, rule, to, boards),
		q.listsTurns() && (engine.Board{{Game: r.game, Heaps: boards[0]}}).CheckTurns() != nil:
		return noCommand("a brief attempt to solve the game did not get far enough to answer this question. Running " +
			"nimpass atlas with a larger --max-heap, --max-classes or --effort might get far enough"), nil
	}
	// Unless the game declares a limit on the counters that one move takes, no period can be proved and no atlas solves
	// it. Nim has no such limit. An atlas of such a game is a last resort, unless the user is already asking an atlas.
	uninformative := !engine.LawsOf(r.game).Bounded && !r.ofOwnKind
	return proposal{a.file.newFileHint(atlasCommand(spec), r.again, ""), uninformative}, nil
}

// previewCovers reports whether a brief search shows that the atlas of spec would answer a request. The atlas must
// cover the single heaps up to the size to, and give the value of each of the boards.
func previewCovers(
	ctx context.Context, game engine.Game, spec schema.AtlasSpec, rule string, to int, boards []engine.Position,
) bool {
	chart, err := spec.Budget.Preview(ctx, game, spec.Rules[0])
	for _, board := range boards {
		// Two boards are compared by their classes. A single heap can have a value but no class, so add a heap of 1,
		// which makes Analyse use the classes.
		if len(boards) > 1 {
			board = append(engine.Position{1}, board...)
		}
		if err == nil {
			_, err = chart.Analyse(board, rule)
		}
	}
	return err == nil && (to < len(chart.Plain) || chart.PlainPeriod.Length > 0)
}

// atlasCommand returns the command that makes the atlas of spec. It omits the flags that have their default values.
func atlasCommand(spec schema.AtlasSpec) hint.Command {
	command, defaults := hint.Command{"nimpass", "atlas"}.With(spec.Games...), schema.DefaultAtlas()
	if slices.ContainsFunc(spec.Games, script.IsUserScript) {
		defaults.Rules = nil // An atlas has no default rule for a script that defines may_pass.
	}
	command = command.WithFlagUnlessDefault("--rules", strings.Join(spec.Rules, ","), strings.Join(defaults.Rules, ","))
	return command.WithNumberUnlessDefault("--octals", spec.Octals, 0).
		WithNumberUnlessDefault("--subtractions", spec.Subtractions, 0).
		WithNumberUnlessDefault("--max-heap", spec.Budget.MaxHeap, defaults.Budget.MaxHeap).
		WithNumberUnlessDefault("--max-classes", spec.Budget.MaxClasses, defaults.Budget.MaxClasses).
		WithNumberUnlessDefault("--effort", spec.Budget.Effort, defaults.Budget.Effort)
}
