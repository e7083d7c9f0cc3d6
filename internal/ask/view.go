package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/output"
	"nimpass/internal/states"
	"nimpass/internal/words"
	"nimpass/queries"
)

// A Subject is the game and the rule that a question is about.
type Subject struct {
	Game string // the stored name
	Rule engine.Rule
}

// Values returns the subject as the parameters of a question.
func (s Subject) Values() Values { return Values{"game": s.Game, "rule": s.Rule.Name} }

// subjectOf returns the game and the rule of a question. It uses the file's default for each one that is not set.
func (f *File) subjectOf(ctx context.Context, q *Question) Subject {
	// Set has validated the rule.
	rule, _ := engine.ParseRule(cmp.Or(q.values["rule"], f.DefaultRuleFor(ctx, q.values["game"])))
	return Subject{cmp.Or(q.values["game"], cmp.Or(f.backend(ctx).Games(ctx)...)), rule}
}

// Decides reports whether the file can determine who wins a position, which is given in its stored form. It is cheap
// enough to call for each cell of a page.
func (f *File) Decides(ctx context.Context, s Subject, stored string) bool {
	return f.coverage != nil && f.coverage.Decides(ctx, s.Game, s.Rule.Name, stored)
}

// StoredPosition matches a board or a state in the form that files store, such as "0", "1+2+7" or "(4, 3, 13)".
var StoredPosition = regexp.MustCompile(`^(?:0|[1-9]\d*(?:\+[1-9]\d*)*|\(\d+(?:, \d+)*\))$`)

// A Worth is the value of a position under a rule, or just its outcome if no value is available.
type Worth struct {
	Rule engine.Rule
	// Mex is 0 exactly when the player to move loses. It is the Grundy value if [Worth.IsValue] reports true. Otherwise
	// it gives only the outcome.
	Mex int
}

// IsValue reports whether Mex is the Grundy value, and not only an outcome.
func (w Worth) IsValue() bool { return w.Rule.HasValues && w.Mex != engine.UnknownWin }

// Cells returns the rule, the value and the outcome as table cells, in the same form as the shipped queries.
func (w Worth) Cells() []output.Cell {
	cells := []output.Cell{output.Text(w.Rule.Name), {}, output.Text("win")}
	if w.IsValue() {
		cells[1] = output.Number(w.Mex)
	}
	if w.Mex == 0 {
		cells[2] = output.Text("loss")
	}
	return cells
}

// A Turn is a move or a pass. Its Worth is the value of the position that it leaves to the opponent.
type Turn struct {
	Pass bool
	To   string // the position after the turn, in its stored form
	Worth
}

// Cells returns the turn as table cells, which match the leading columns of the query "options".
func (t Turn) Cells() []output.Cell {
	kind := "move"
	if t.Pass {
		kind = "pass"
	}
	return append([]output.Cell{output.Text(kind), output.Text(t.To)}, t.Worth.Cells()...)
}

var turnColumns = []string{"kind", "to_heaps", "to_rule", "to_value", "to_outcome", "heaps"}

// A View is everything that a file knows about one position. The command line, the position's web page and interactive
// play all display a View.
type View struct {
	Subject
	At     string          // the position, in its stored form
	Heaps  engine.Position // the position, if it is a board
	State  []int           // the position, if it is a state
	Values []Worth         // the value under each rule for which the file has one, with plain first
	Notes  []hint.Note     // notes on the values, such as whether they are exact

	Turns, Winning       []Turn // all legal turns, and the turns that leave a loss; both smallest first
	HasTurns, HasWinning bool   // whether each list is known; a known list may be empty
	// SomeWinning is one winning turn. It is set if the full list in Winning is not available, but one such turn is
	// known.
	SomeWinning *Turn
	// Pass says whether the pass is legal here. The file may know that although it lists no turns.
	Pass   Legality
	isOver bool  // play is known to have ended, though the file lists no turns
	Lack   error // why the value or else the turns are missing, with what to try
}

// A Legality says whether a turn is legal.
type Legality int

// The zero Legality means that the file cannot tell.
const (
	Legal Legality = iota + 1
	Illegal
)

func legalIf(holds bool) Legality {
	if holds {
		return Legal
	}
	return Illegal
}

// passLegality works out whether the pass is legal from the turns, or else from the rule and the values. If those do not
// tell, it returns what the backend has set.
func (v *View) passLegality() Legality {
	plain, _ := engine.ParseRule(engine.Plain)
	own, _ := v.Under(v.Rule)
	withoutPass, _ := v.Under(plain)
	nonempty := len(v.Heaps)+states.Counters(v.State) > 0
	// A position with no move has no turn at all under such a rule, and so loses in normal play.
	surelyHasMove := withoutPass.Mex != 0 || own.Mex != 0 && !v.Rule.Misere
	switch when := v.Rule.PassLegal; {
	case v.HasTurns || v.isOver:
		return legalIf(slices.ContainsFunc(v.Turns, func(t Turn) bool { return t.Pass }))
	case when == engine.WhileMove && v.At == "0":
		return Illegal
	case when == engine.WhereMayPass, when == engine.WhileMove && !surelyHasMove:
		return v.Pass
	default:
		return legalIf(when.Allows(true, nonempty))
	}
}

// Under returns the worth of the position under a rule, if the view has it.
func (v *View) Under(rule engine.Rule) (Worth, bool) {
	i := slices.IndexFunc(v.Values, func(w Worth) bool { return w.Rule == rule })
	if i < 0 {
		return Worth{}, false
	}
	return v.Values[i], true
}

// Ended reports whether play has ended, and then whether the player to move has won.
func (v *View) Ended() (ended, moverWins bool) {
	own, _ := v.Under(v.Rule)
	return v.isOver || v.HasTurns && len(v.Turns) == 0, own.Mex != 0
}

// HasEnded reports whether the player to move is known to have no legal turn.
func (v *View) HasEnded() bool {
	ended, _ := v.Ended()
	return ended
}

// winningPass returns the pass if the values alone show that it is a winning turn, and otherwise nil. A pass that leads
// to the rule plain wins if it is legal and the plain value is 0.
func (v *View) winningPass() *Turn {
	plain, _ := engine.ParseRule(engine.Plain)
	afterPass, known := v.Under(plain)
	if !known || afterPass.Mex != 0 || v.Rule.AfterPass != engine.Plain || v.Pass != Legal {
		return nil
	}
	return &Turn{true, v.At, afterPass}
}

// endOfPlay returns a note on who has won, for a position that has no legal turn under any of the rules.
func endOfPlay(rules ...engine.Rule) hint.Note {
	var misere []string
	for _, rule := range rules {
		if rule.Misere {
			misere = append(misere, rule.Name)
		}
	}
	switch len(misere) {
	case 0:
		return hint.Notef("No legal turn: the player to move has lost.")
	case len(rules):
		return hint.Notef("No legal turn: the player to move has won.")
	}
	return hint.Notef("No legal turn: the player to move has won under %s, and has otherwise lost.",
		words.List(misere, "and"))
}

// addValue adds w to v.Values, unless the view already has a value under that rule. It keeps plain first.
func (v *View) addValue(w Worth) {
	if _, known := v.Under(w.Rule); !known && w.Rule.Name == engine.Plain {
		v.Values = slices.Insert(v.Values, 0, w)
	} else if !known {
		v.Values = append(v.Values, w)
	}
}

// question returns a question about the view's position, for the named shipped query and rule.
func (v *View) question(name, rule string) *Question {
	q, _ := Ask(name, Values{"heaps": v.At, "game": v.Game, "rule": rule}) // All three are already normalized.
	return q
}

// View returns what the file knows about a position, which is given as the user typed it.
func (f *File) View(ctx context.Context, s Subject, typed string) (*View, error) {
	game, _ := f.Game(ctx, s.Game)
	at, err := StoredForm(game, typed)
	if err != nil {
		return nil, err
	}
	v, lacking := f.view(ctx, s, at)
	v.Lack = f.suggest(ctx, lacking.refusedRequest(v.Lack))
	return v, nil
}

// view is like [File.View], but takes the position in its stored form, and does not add suggestions to v.Lack. It also
// returns the question that v.Lack is the refusal of, from which the caller can make suggestions.
func (f *File) view(ctx context.Context, s Subject, at string) (*View, *Question) {
	v := &View{Subject: s, At: at}
	if game, _ := f.Game(ctx, s.Game); engine.HasStates(game) {
		v.State, _ = input.State(at, states.Coordinates(game)) // The position is already normalized.
	} else {
		v.Heaps, _ = input.Position(at)
	}
	noValue := f.readValues(ctx, v, s.Rule.Name)
	// An atlas may know the value of a board under only one of its rules, so try each rule whose value is still
	// missing.
	for _, name := range f.backend(ctx).Rules() {
		rule, _ := engine.ParseRule(name)
		if _, known := v.Under(rule); !known && f.Decides(ctx, Subject{s.Game, rule}, at) {
			_ = f.readValues(ctx, v, name) // Only the subject's own rule is required, so ignore an error.
		}
	}
	v.Lack = f.backend(ctx).completeView(ctx, v)
	v.HasTurns = v.Lack == nil
	v.Pass = v.passLegality()
	if v.HasTurns {
		v.Winning = slices.DeleteFunc(slices.Clone(v.Turns), func(t Turn) bool { return t.Mex != 0 })
		v.HasWinning = true
	} else if winning, err := f.readTurns(ctx, v.question("winning-moves", s.Rule.Name)); err == nil {
		v.Winning, v.HasWinning = winning, true
	} else {
		v.SomeWinning = cmp.Or(v.winningPass(), v.SomeWinning)
	}
	if own, known := v.Under(s.Rule); noValue != nil && (!known || !own.IsValue()) {
		v.Lack = noValue
		return v, v.question("value", s.Rule.Name)
	}
	return v, v.question("options", s.Rule.Name)
}

// A storedWorth is a row of one of the queries "value", "options" and "winning-moves". Each query fills only some of
// the fields. "winning-moves" gives no value or outcome, because every turn that it lists leaves a loss.
type storedWorth struct {
	Kind, Heaps string
	Rule        string `db:"rule"`
	Value       *int   `db:"value"`
	Outcome     string `db:"outcome"`
	To          string `db:"to_heaps"`
	ToRule      string `db:"to_rule"`
	ToValue     *int   `db:"to_value"`
	ToOutcome   string `db:"to_outcome"`
}

// readRows runs the query "value", "options" or "winning-moves", and returns each row as a Turn. For the query "value",
// only the Worth of each Turn is meaningful.
func (f *File) readRows(ctx context.Context, q *Question) (turns []Turn, prepared *queries.Prepared, err error) {
	var rows []storedWorth
	prepared, err = f.prepare(ctx, q)
	if err == nil {
		err = prepared.Run(ctx, func(result *sqlx.Rows) error { return sqlx.StructScan(result, &rows) })
	}
	for _, row := range rows {
		rule, errRule := engine.ParseRule(row.Rule + row.ToRule)
		if errRule != nil || !StoredPosition.MatchString(cmp.Or(row.To, row.Heaps)) {
			cause := fmt.Errorf("a row has %.70q under %.70q", cmp.Or(row.To, row.Heaps), row.Rule+row.ToRule)
			return nil, nil, hint.Damaged(cause)
		}
		t := Turn{row.Kind == "pass", row.To, Worth{Rule: rule}}
		if value := cmp.Or(row.Value, row.ToValue); value != nil {
			t.Mex = *value
		} else if row.Outcome+row.ToOutcome == "win" {
			t.Mex = engine.UnknownWin
		}
		turns = append(turns, t)
	}
	return turns, prepared, err
}

func (f *File) readTurns(ctx context.Context, q *Question) ([]Turn, error) {
	turns, _, err := f.readRows(ctx, q)
	return turns, err
}

// readValues runs the query "value" under the rule, and adds the values that it gives to v.
func (f *File) readValues(ctx context.Context, v *View, rule string) error {
	q := v.question("value", rule)
	rows, prepared, err := f.readRows(ctx, q)
	if err == nil && len(rows) == 0 {
		err = hint.Damaged(fmt.Errorf("it has no row for %s", v.At))
	}
	if err != nil {
		return err
	}
	shown := rowCounter{rows: len(rows)}
	for _, row := range rows {
		v.addValue(row.Worth)
		shown.hasNull = shown.hasNull || !row.IsValue()
	}
	if rule == v.Rule.Name {
		v.Notes = f.backend(ctx).notes(ctx, q, prepared, shown)
	}
	return nil
}

// listsTurns reports whether the question asks for the turns, or the winning turns, of one position. Every kind of file
// can answer such a question through a View, even if it has no SQL for it.
func (q *Question) listsTurns() bool {
	return q.Header.Gives == queries.GivesTurns || q.Header.Gives == queries.GivesWinningTurns
}

// answerFromView answers a question about one position from a View, after the file's SQL has refused the question. It
// returns an error if the View does not have everything that was asked for.
func (f *File) answerFromView(ctx context.Context, q *Question, refusal error) (output.Rows, []hint.Note, error) {
	gives, s := q.Header.Gives, f.subjectOf(ctx, q)
	// A question for the value that names no rule asks for every rule, and a View may have only some of them.
	if !q.listsTurns() && (gives != queries.GivesValue || q.values["rule"] == "") {
		return output.Rows{}, nil, refusal
	}
	v, _ := f.view(ctx, s, q.values["heaps"])
	var rows [][]output.Cell
	columns, at := turnColumns, output.Text(v.At)
	switch own, _ := v.Under(s.Rule); {
	case gives == queries.GivesValue && own.IsValue():
		columns, rows = []string{"rule", "value", "outcome", "heaps"}, append(rows, append(own.Cells(), at))
	case gives == queries.GivesTurns && v.HasTurns:
		for _, t := range v.Turns {
			rows = append(rows, append(t.Cells(), at))
		}
	case gives == queries.GivesWinningTurns && v.HasWinning:
		columns = slices.Concat(columns[:3], columns[5:])
		for _, t := range v.Winning {
			rows = append(rows, append(t.Cells()[:3], at))
		}
	case q.suits(f.about(ctx)):
		return output.Rows{}, nil, refusal
	case errors.Is(v.Lack, engine.ErrTooLarge):
		return output.Rows{}, nil, v.Lack
	default:
		return output.Rows{}, nil, hint.Blame(hint.Lacking, v.Lack)
	}
	note := exactNote(s.Game, s.Rule)
	note.Text += " It is computed from the game's moves and the file's values, not by an SQL query."
	return output.List(columns, rows).Long(), []hint.Note{note}, nil
}
