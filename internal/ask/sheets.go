package ask

import (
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

func init() { register(func(f *File, s schema.Sheets) Kind { return sheets{f, s} }) }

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
	note := hint.Notef("The effort did not reach the rest, or a sheet that they need.")
	note.Hints = []hint.Hint{hint.Advice("a larger --effort")}
	return text + ", and " + words.Number(float64(s.about.LeftOut)) + " left out", []hint.Note{note}
}

func (s sheets) Verified(ctx context.Context) string {
	findings, _ := s.Findings(ctx)
	return "Every value and period is proved from its rows: " + findings + ".\nThe effort, and what it left out, are not proved."
}

func (sheets) Examples() []Example {
	return []Example{
		{"Which sheets have the longest periods?",
			"SELECT fixed, period, preperiod\nFROM sheets\nORDER BY period DESC, ordinal\nLIMIT 30", ""},
		{"How far does a value lie from its heap?",
			"SELECT fixed, max(value - heap) AS furthest\nFROM sheets JOIN sheet_values USING (fixed)\nGROUP BY ordinal\nORDER BY ordinal", ""},
		{"The first losses beside each fixed board",
			"SELECT fixed, heap AS a, value AS b\nFROM sheets JOIN sheet_values USING (fixed)\nWHERE heap <= value AND heap < 3\nORDER BY ordinal, heap", ""},
	}
}

func (sheets) fit(q *Question) (*Question, error) {
	if game := q.values["game"]; game != "" && game != engine.Nim().String() {
		return nil, &queries.UnanswerableError{Reason: "sheets are of nim alone, and not of " + game}
	}
	q = q.without("game")
	if q.Name == "value" && q.values["rule"] == engine.Plain {
		q = q.without("rule")
	}
	return q, nil
}

func (s sheets) notes(ctx context.Context, q *Question, p *queries.Prepared, shown tally) []hint.Note {
	rule := p.Args()["rule"]
	fixed, _ := s.file.QueryOf(ctx, q).Sheet(q.values) // The query has been accepted.
	switch {
	case q.Name == "periods" && q.values["fixed"] == "" && s.about.LeftOut > 0:
		const text = "Each period shown is proved for all heaps, in nim under %s. The effort left out %s within the bounds."
		return []hint.Note{hint.Notef(text, rule, words.Count(s.about.LeftOut, "sheet"))}
	case q.Name == "periods":
		return []hint.Note{hint.Notef("Each period shown is proved for all heaps, in nim under %s.", rule)}
	case q.Name == "formula":
		const text = "In nim under %s, the whole list covers heaps of any size. A step may be added to both any number of times."
		return []hint.Note{hint.Notef(text, rule)}
	case q.Name == "sequence" && rule == engine.Plain:
		return []hint.Note{hint.Notef("In nim under plain, the value is the nim-sum.")}
	case q.Name == "sequence":
		var rows []struct{ Period, Preperiod int }
		if s.file.scan(ctx, &rows, `SELECT period, preperiod FROM sheets WHERE fixed = ?`, fixed.String()) != nil {
			return nil
		}
		const text = "In nim under %s, the sheet of %s has f(n + %d) = f(n) + %[3]d from a heap of %d on, which is proved."
		return []hint.Note{hint.Notef(text, rule, fixed, rows[0].Period, rows[0].Preperiod)}
	}
	note := hint.Notef("This is exact, in nim under %s.", rule)
	if shown.blanks {
		board := q.position("heaps")
		note.Text += fmt.Sprintf(" The value is blank, since it needs the sheet of %s.", board[:len(board)-1])
		note.Hints = request{question: q, game: engine.Nim(), playable: true, rules: s.Rules()}.bySolve(ctx, true)
	}
	return []hint.Note{note}
}

func (s sheets) turns(ctx context.Context, from engine.Position, rule engine.Rule, game string) ([]engine.Turn, error) {
	if _, err := s.file.require(ctx, "value", Values{"heaps": from.String(), "rule": rule.Name, "game": game}); err != nil {
		return nil, err
	}
	if err := (engine.Board{{Game: engine.Nim(), Heaps: from}}).CheckTurns(); err != nil {
		return nil, err
	}
	needed := engine.Bounds{Heaps: max(1, len(from)-1), MaxCounters: max(1, from[:max(0, len(from)-1)].Counters())}
	stored, err := schema.ReadSheets(ctx, s.file.open, needed.Holds)
	if err != nil {
		return nil, hint.Damaged(err)
	}
	analysis, err := engine.AnalyseSheets(stored, from, rule.Name)
	if err != nil {
		return nil, hint.Damaged(err)
	}
	return analysis.Turns(rule)
}

func (s sheets) figure(ctx context.Context, picture plot.Picture, request plot.Request) (*plot.Figure, error) {
	if picture.Name != "sequence" || request.Game != "" && request.Game != engine.Nim().String() {
		return nil, fmt.Errorf("%w, which has only the sequence plot of nim", needsDataset("this "+picture.Name+" plot", s.about))
	}
	return plot.OfSheets(ctx, s.file.open, request)
}

func (s sheets) remake(context.Context) hint.Hint {
	return s.file.makeAnother(sheetsCommand(s.about.Budget), nil, "")
}

// moreEffort is how many times its effort a search is offered, once it has stopped short.
const moreEffort = 4

func (s sheets) propose(r request) (proposal, error) {
	name, values := "sequence", Values(r.drawn.SequenceArgs())
	switch {
	case r.game != engine.Nim():
		return proposal{Hint: hint.Hint{Remark: "No build would do: sheets are of nim alone."}}, nil
	case r.question != nil:
		q, _ := s.fit(r.question) // The game is Nim.
		if !q.suits(s.about) {
			return proposal{}, nil
		}
		name, values, r.again = q.Name, q.values, q.command()
	case r.picture.Name != "sequence":
		return proposal{}, nil
	}
	query, _ := queries.FindFor(s.about, name)
	fixed, err := query.Sheet(values)
	if err != nil && err.Error() == r.refusal.Error() {
		return proposal{Hint: hint.Hint{Remark: "No build would help."}}, nil
	}
	if err != nil {
		return proposal{Hint: hint.Hint{Remark: fmt.Sprintf("No build would do: %s.", err)}}, nil
	}
	budget, remark := schema.DefaultSheets(), ""
	sure := budget.Bounds.Holds(fixed)
	if !sure { // Beyond the default bounds, only a search shows whether the effort suffices.
		budget.Bounds = engine.Bounds{Heaps: 1, MaxHeap: 1, MaxCounters: 1}.Holding(fixed)
		remark = "How far those sheets reach shows only once they are made. It grows with --effort, as do the time and the size."
		if budget.Bounds.MaxCounters/len(fixed) == budget.Bounds.MaxHeap {
			budget.Bounds.MaxCounters = 0 // It would exclude nothing.
		}
	}
	if _, err := budget.Count(); err != nil {
		return proposal{Hint: hint.Hint{Remark: fmt.Sprintf("No build would do: for the sheet of %s, %s.",
			fixed, err)}}, nil
	}
	if own := s.about.Budget; own.Effort > 0 && own.Bounds.Holds(fixed) && !sure {
		budget.Effort = moreEffort * own.Effort
		if _, err := budget.Count(); err != nil {
			return proposal{Hint: hint.Hint{Remark: "No build would surely do, since this one had about the most effort."}}, nil
		}
	}
	if board, _ := input.Position(values["heaps"]); name == "value" && !budget.Bounds.Holds(board[:max(0, len(board)-1)]) {
		remark = strings.TrimSpace(remark + " They give the outcome, and may lack the value.")
	}
	return proposal{s.file.makeAnother(sheetsCommand(budget), r.again, remark), !sure}, nil
}

// sheetsCommand leaves out the flags that have their defaults.
func sheetsCommand(budget engine.SheetBudget) hint.Command {
	b, usual := budget.Bounds, schema.DefaultSheets()
	if b.MaxCounters > 0 { // The other bounds then have no defaults.
		usual.Bounds = engine.Bounds{}
	}
	return hint.Command{"nimpass", "sheets"}.UnlessNumber("--heaps", b.Heaps, usual.Bounds.Heaps).
		UnlessNumber("--max-heap", b.MaxHeap, usual.Bounds.MaxHeap).UnlessNumber("--max-counters", b.MaxCounters, 0).
		UnlessNumber("--effort", budget.Effort, usual.Effort)
}

// needsSheets is the error of asking another kind of file for the picture of a sheet.
func needsSheets(has schema.Description) error {
	return wrongKind{"the sequence plot with --fixed", []schema.Kind{schema.Sheets{}.Kind()}, has.Kind()}
}
