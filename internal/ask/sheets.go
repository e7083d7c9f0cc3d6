package ask

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/plot"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

// This file answers questions from a file of sheets. The sheet of a board of Nim lists the values of that board with
// one more heap of 0, 1, 2, … counters, and that board is called the fixed board (see [engine.Sheet]).

// sheets is the [Backend] of a file of sheets.
type sheets struct {
	file  *File
	about schema.Sheets
}

func (sheets) Rules() []string         { return []string{"restrictive"} }
func (sheets) FirstQuestion() []string { return []string{"formula"} }
func (sheets) Caveats() []hint.Note    { return nil }
func (sheets) HasChoiceOfGame() bool   { return false }

func (sheets) Games(context.Context) []string { return []string{engine.Nim().String()} }

func (s sheets) Findings(context.Context) (string, []hint.Note) {
	text := words.Count(s.about.Stored, "sheet") + " proved, with " + words.Count(s.about.Values, "value")
	if s.about.LeftOut == 0 {
		return text, nil
	}
	note := hint.Notef("The other sheets were left out. Finding their periods, or the periods of smaller boards that " +
		"they depend on, needs more work than --effort allows.")
	note.Hints = []hint.Hint{hint.Advice("a larger --effort")}
	return text + ", and " + words.Number(float64(s.about.LeftOut)) + " left out", []hint.Note{note}
}

func (s sheets) Verified(ctx context.Context) string {
	findings, _ := s.Findings(ctx)
	return "Every value and period is proved from the stored rows: " + findings +
		".\nThe proof does not cover the recorded effort, or which sheets were left out."
}

func (sheets) Examples(string) []Example {
	return []Example{
		{"Which sheets have the longest periods?",
			"SELECT fixed, period, preperiod\nFROM sheets\nORDER BY period DESC, ordinal\nLIMIT 30", ""},
		{"How far does a value lie from its heap?",
			"SELECT fixed, max(value - heap) AS furthest\nFROM sheets JOIN sheet_values USING (fixed)\n" +
				"GROUP BY ordinal\nORDER BY ordinal", ""},
		{"The first losses beside each fixed board",
			"SELECT fixed, heap AS a, value AS b\nFROM sheets JOIN sheet_values USING (fixed)\n" +
				"WHERE heap <= value AND heap < 3\nORDER BY ordinal, heap", ""},
	}
}

func (s sheets) notes(ctx context.Context, q *Question, p *queries.Prepared, shown rowCounter) []hint.Note {
	query, rule := s.file.QueryOf(ctx, q), cmp.Or(q.values["rule"], p.Args()["rule"])
	note := hint.Note{Text: strings.ReplaceAll(query.Header.Holds, "RULE", rule)}
	switch gives := query.Header.Gives; {
	case gives == queries.GivesPeriods && q.values["fixed"] == "" && s.about.LeftOut > 0:
		note.Text += fmt.Sprintf(" The file lacks %s within its bounds, because the search needed more work than "+
			"--effort allowed.",
			words.Count(s.about.LeftOut, "sheet"))
	case gives == queries.GivesSequence && rule == engine.Plain:
		note.Text = "In nim under plain, the value is the nim-sum."
	case gives == queries.GivesSequence:
		// The query was accepted, so the file has this sheet.
		period, _ := s.file.Period(ctx, q.position("fixed"))
		const text = "In nim under %s, the sheet of %s has f(n + %d) = f(n) + %[3]d " +
			"from a heap of %d on, which is proved."
		note = hint.Notef(text, rule, q.position("fixed"), period.Length, period.Start)
	case shown.hasNull:
		board, under := q.position("heaps"), p.Args()["rule"]
		note.Text += fmt.Sprintf(" The value under %s is blank, since it needs the sheet of %s (the values of that "+
			"board with one more heap), which this file lacks.",
			under, board[:len(board)-1])
		r := request{question: q.under(under), game: engine.Nim(), playable: true}
		if hints, full := r.solveHints(ctx); full {
			note.Hints = hints
		}
	}
	return []hint.Note{note}
}

// Period returns the period of the sheet of a fixed board. The file must be a file of sheets that has this sheet.
func (f *File) Period(ctx context.Context, fixed engine.Position) (engine.Period, error) {
	var rows []engine.Period
	err := f.scan(ctx, &rows, `SELECT preperiod AS start, period AS length FROM sheets WHERE fixed = ?`, fixed.String())
	if len(rows) == 0 {
		return engine.Period{}, cmp.Or(err, hint.Damaged(fmt.Errorf("the sheet of %s has no period", fixed)))
	}
	return rows[0], nil
}

// completeView computes the turns and their values from the stored sheets.
func (s sheets) completeView(ctx context.Context, v *View) error {
	_, refusal := s.file.prepare(ctx, v.question("value", v.Rule.Name))
	if err := cmp.Or(refusal, engine.Board{{Game: engine.Nim(), Heaps: v.Heaps}}.CheckTurns()); err != nil {
		return err
	}
	rest := v.Heaps[:max(0, len(v.Heaps)-1)]
	needed := engine.Bounds{Heaps: max(1, len(rest)), MaxCounters: max(1, rest.Counters())}
	stored, err := schema.ReadSheets(ctx, s.file.open, needed.Holds)
	if err != nil {
		return hint.Damaged(err)
	}
	analysis, err := engine.AnalyseSheets(stored, v.Heaps, v.Rule.Name)
	if err != nil {
		return hint.Damaged(err)
	}
	v.Turns, err = solvedBoard{analysis, ctx}.turns(v.Rule)
	return err
}

// sheetPicture names the one picture that only a file of sheets can give.
const sheetPicture = "the sequence plot of fixed heaps"

func (s sheets) figure(ctx context.Context, picture plot.Picture, request plot.Request) (*plot.Figure, error) {
	if picture.Name != "sequence" || request.Game != "" && request.Game != engine.Nim().String() {
		what := "the " + picture.Name + " plot"
		if request.Game != "" {
			what += " of " + request.Game
		}
		return nil, fmt.Errorf("%w, which has only the sequence plot of nim",
			wrongKindError(what, s.about, schema.Meta{}))
	}
	return plot.OfSheets(ctx, s.file.open, request)
}

func (s sheets) remakeHint(context.Context) hint.Hint {
	return s.file.newFileHint(sheetsCommand(s.about.Budget), nil, "")
}

func (s sheets) propose(ctx context.Context, r request) (proposal, error) {
	query, _ := queries.FindFor(s.about, "sequence")
	values := Values(r.plotRequest.SequenceArgs())
	switch {
	case r.question != nil && r.question.suits(s.about):
		var asked *Question
		query, asked, _ = r.question.adaptTo(s.about)
		if r.rule() != s.about.DefaultRule() { // The question may be about the default rule of the file that refused.
			asked = asked.under(r.rule())
		}
		values, r.again = asked.values, asked.command()
	case r.question != nil || r.picture.Name != "sequence":
		return proposal{}, nil
	}
	if r.game != engine.Nim() {
		return noCommand("nimpass sheets can solve only the game nim"), nil
	}
	fixed, err := query.Sheet(values)
	if err != nil {
		return noCommand("nimpass sheets cannot solve the rule %s", values["rule"]), nil
	}
	budget, remark := schema.DefaultSheets(), ""
	if !budget.Bounds.Holds(fixed) {
		budget.Bounds = engine.Bounds{Heaps: 1, MaxHeap: 1, MaxCounters: 1}.Holding(fixed)
		if budget.Bounds.MaxCounters/len(fixed) == budget.Bounds.MaxHeap {
			budget.Bounds.MaxCounters = 0 // The other two bounds already imply this one.
		}
		if _, err := budget.Count(); err != nil {
			return noCommand("the sheet of %s cannot be made: %s", fixed, err), nil
		}
		// Test whether the sheet can be found, by asking for the value of the fixed board together with a huge heap,
		// which only the sheet can give. Check searches for fewer steps than any file's budget allows, so if Check
		// finds the sheet, the suggested command will find it too.
		board := withNimHeap(engine.Board{{Game: r.game, Heaps: fixed}}, input.LargestHeap)
		if findsValues, _ := board.Check(ctx, s.Rules(), 0); !findsValues {
			const text = "No command is sure to answer this, because a brief search found no period in the values of " +
				"%s with one more heap. Running nimpass sheets with a larger --effort may find the period, at a cost " +
				"that cannot be estimated."
			return proposal{Hint: hint.Hint{Remark: fmt.Sprintf(text, fixed)}}, nil
		}
	}
	board, _ := input.Position(values["heaps"])
	if query.Header.Gives == queries.GivesValue && !budget.Bounds.Holds(board[:max(0, len(board)-1)]) {
		remark = "That file will say who wins, but may not give the value."
	}
	return proposal{s.file.newFileHint(sheetsCommand(budget), r.again, remark), remark != ""}, nil
}

// sheetsCommand returns the command that makes the sheets of the budget. It omits the flags that have their default
// values.
func sheetsCommand(budget engine.SheetBudget) hint.Command {
	b, defaults := budget.Bounds, schema.DefaultSheets()
	if b.MaxCounters > 0 { // With --max-counters, the other bounds have no default values.
		defaults.Bounds = engine.Bounds{}
	}
	return hint.Command{"nimpass", "sheets"}.WithNumberUnlessDefault("--heaps", b.Heaps, defaults.Bounds.Heaps).
		WithNumberUnlessDefault("--max-heap", b.MaxHeap, defaults.Bounds.MaxHeap).
		WithNumberUnlessDefault("--max-counters", b.MaxCounters, 0).
		WithNumberUnlessDefault("--effort", budget.Effort, defaults.Effort)
}
