package ask

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/plot"
	"nimpass/internal/reach"
	"nimpass/internal/states"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

// dataset is the [Backend] of a dataset.
type dataset struct {
	file  *File
	about schema.Meta
}

// DefaultSpec describes the dataset that nimpass build makes when it is given no flags.
func DefaultSpec() schema.Spec {
	return schema.Spec{Game: "nim", Rules: []string{"restrictive", "permissive"}, Heaps: 3, MaxHeap: 7}
}

// Dataset is like [File.Open], but for an operation that needs a dataset. If the file is of another kind, the error
// uses what to name the operation. Its hints suggest building a dataset, and then running the command again on it.
func (f *File) Dataset(ctx context.Context, what string, again hint.Command) (*schema.Dataset, error) {
	open, err := f.Open(ctx)
	if err == nil {
		if m, ok := open.About.(schema.Meta); ok {
			return &schema.Dataset{File: open, Meta: m}, nil
		}
		err = wrongKindError(what, open.About, schema.Meta{})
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
	return text + PassesWithoutMove(m), nil
}

// PassesWithoutMove returns a phrase to append to a count of positions. The phrase counts the positions in which the
// script's may_pass allows a pass although no move is left, and is empty if there are none. The user should know of
// such positions, because most papers forbid that pass, and allowing it changes the game.
func PassesWithoutMove(m schema.Meta) string {
	if m.PassesWithoutMove == 0 {
		return ""
	}
	return ", " + words.Count(m.PassesWithoutMove, "position") + " where may_pass allows a pass with no move left"
}

func (d dataset) Verified(context.Context) string {
	return fmt.Sprintf("All %s positions match a fresh solve.", words.Number(float64(d.about.Positions)))
}

func (d dataset) FirstQuestion() []string {
	m, name := d.about, "witnesses"
	if m.Slots() == 1 && !m.HasStates() {
		name = "sequence"
	}
	q, _ := queries.FindFor(m, name)
	if rule, _ := m.Rule(m.DefaultRule()); !rule.HasValues || !q.Answers(m) {
		name = "losses"
	}
	return []string{name}
}

func (d dataset) Caveats() []hint.Note {
	if !d.about.Partial {
		return nil
	}
	return []hint.Note{hint.Notef("Note: %s is partial: it has only %s.", filepath.Base(d.file.Path), keptPositions(d.about))}
}

// keptPositions says which positions a partial dataset has, such as "the losses under restrictive".
func keptPositions(m schema.Meta) string { return m.KeptPositions() + " under " + m.DefaultRule() }

// wholeFileHint suggests building the whole dataset that a partial one is a part of.
func (f *File) wholeFileHint(ctx context.Context, partial schema.Meta) hint.Hint {
	partial.Partial, partial.MaxValue = false, 0
	return f.withScriptSource(ctx, dataset{f, partial}.remakeHint(ctx), "")
}

func (d dataset) Examples(rule string) []Example {
	if !slices.Contains(d.Rules(), rule) {
		rule = d.about.DefaultRule()
	}
	partial := ""
	if d.about.Partial {
		partial = "this file is partial, so the answer would be incomplete"
	}
	return []Example{
		{"How many losses have each number of counters?",
			"SELECT counters, count(*) AS losses\nFROM positions_by_value\n" +
				"WHERE rule = '" + rule + "' AND value = 0\nGROUP BY counters", ""},
		{"The first positions, smallest first", "SELECT *\nFROM positions\nORDER BY id\nLIMIT 30", partial},
		{"Where the rule changes who wins", "SELECT rule, heaps, nim_sum, outcome\nFROM position_values\n" +
			"WHERE rule = '" + rule + "' AND (outcome = 'loss') <> (nim_sum = 0)\n" +
			"ORDER BY position_id\nLIMIT 30", partial},
	}
}

func (d dataset) Games(context.Context) []string { return []string{d.about.Game} }
func (dataset) HasChoiceOfGame() bool            { return false }

// completeView reads the turns from the stored moves, so it does not have to run the game to list them.
func (d dataset) completeView(ctx context.Context, v *View) (err error) {
	if d.about.Partial {
		d.completePartialView(ctx, v)
	}
	v.Turns, err = d.file.readTurns(ctx, v.question("options", v.Rule.Name))
	return err
}

func (d dataset) figure(ctx context.Context, picture plot.Picture, request plot.Request) (*plot.Figure, error) {
	if picture.IsOfSheet(request) && !d.about.HasStates() {
		return nil, wrongKindError(sheetPicture, d.about, schema.Sheets{})
	}
	return picture.OfDataset(ctx, d.file.open, d.about, request)
}

func (d dataset) remakeHint(ctx context.Context) hint.Hint {
	var r request
	r.game, r.playable = d.file.Game(ctx, "")
	return d.cheapestBuild(r, d.about.Spec).Hint
}

func (d dataset) propose(_ context.Context, r request) (proposal, error) {
	base := d.about.Spec
	if base.Game != r.game.String() {
		base = DefaultSpec()
		base.Game, base.Rules = r.game.String(), r.rules
		if definition, _ := engine.DefinitionOf(r.game); definition.Coordinates != nil {
			base.Heaps, base.Coordinates = 0, definition.Coordinates
		} else if r.game.Splits() {
			base = base.Within(engine.Bounds{Heaps: definition.Heaps, MaxCounters: smallCounterBound})
		}
	}
	specs := []schema.Spec{base}
	var err error
	switch {
	case r.question != nil:
		query, asked, _ := r.question.adaptTo(d.about)
		if !r.question.suits(d.about) {
			return proposal{}, nil
		}
		// A query that takes no rule reports every rule of the dataset, so build the dataset for the wanted rule.
		if rule := r.question.values["rule"]; rule != "" && !Takes(query, "rule") {
			base.Rules, base.Partial = []string{rule}, false
		}
		if err := engine.CheckSum(r.game, asked.Name); err != nil && query.Header.Gives == queries.GivesCompany {
			return proposal{}, hint.With(err, hint.NoCommand("no file of this game can answer it"))
		}
		if !r.forGraph {
			r.again = asked.command()
		}
		specs, err = query.Datasets(base, asked.values)
	case r.picture.IsOfSheet(r.plotRequest) && !base.HasStates():
		return proposal{}, nil
	case r.picture.Name != "":
		specs, err = r.picture.Datasets(base, r.plotRequest)
	}
	if err != nil {
		return proposal{}, err
	}
	return d.cheapestBuild(r, specs...), nil
}

// cheapestBuild suggests building the first of the specs that is small (see [CostRemark]). If none is small, it picks
// the quickest that can be built. The build is followed by the request's own command, if it has one.
func (d dataset) cheapestBuild(r request, specs ...schema.Spec) proposal {
	var best *build.Cost
	var refusal error
	for _, spec := range specs {
		cost, err := build.Plan(d.file.unusedPath(), spec.ProblemOf(r.game))
		if illegal, ok := errors.AsType[*states.IllegalError](err); ok {
			return proposal{Hint: d.file.legalHint(illegal.Game)}
		} else if _, isMistake := errors.AsType[*engine.DefinitionError](err); isMistake {
			return noCommand("%s", err)
		} else if err != nil {
			refusal = err
		} else if best == nil || CostRemark(*best) != "" && cost.Seconds < best.Seconds {
			best = &cost
		}
	}
	if best == nil {
		return noCommand("the dataset for this cannot be built: %s", refusal)
	}
	mayExceedLimit := func(start []int) bool { return states.Volume(start) > reach.PointLimit }
	if r.playable && slices.ContainsFunc(best.Spec.Starts, mayExceedLimit) {
		const text = "No command is sure to answer this, " +
			"because play from that state may exceed the limit of %s positions."
		return proposal{Hint: hint.Hint{Remark: fmt.Sprintf(text, words.Number(reach.PointLimit))}}
	}
	command := hint.Command(strings.Fields(best.Spec.Command()))
	if slices.Equal(command, strings.Fields(DefaultSpec().Command())) {
		command = command[:2]
	}
	remark := CostRemark(*best)
	if best.Spec.HasStates() && !r.playable {
		remark = "Until the script is run, nimpass cannot know which states are legal, or what that build needs."
	} else if remark != "" && !r.playable {
		// The script has not been run, so the estimate counted the positions but not the moves.
		remark = fmt.Sprintf("That build needs %s positions, and --dry-run would give its cost.",
			words.Number(best.Positions))
	}
	return proposal{d.file.newFileHint(command, r.again, remark), remark != ""}
}
