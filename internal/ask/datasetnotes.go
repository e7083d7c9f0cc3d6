package ask

import (
	"context"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/words"
	"nimpass/queries"
)

// notes says which positions the answer covers. It makes a claim about positions outside the file's bounds only if a
// law of the game or the rule proves that claim.
func (d dataset) notes(ctx context.Context, q *Question, p *queries.Prepared, shown rowCounter) (notes []hint.Note) {
	m := d.about
	rule, err := engine.ParseRule(p.Args()["rule"])
	if err != nil { // The query has no single rule: it takes none, or compares two.
		if m.Partial {
			notes = append(notes, hint.Notef("This file is partial, so it answers only for %s.", m.Rules[0]))
		}
		if q.Header.DependsOnBounds {
			notes = append(notes, hint.Notef("Searched %s, %s, and no further.", m.Game, m.Bounds()))
		}
		return notes
	}
	game, _ := d.file.Game(ctx, "")
	switch reason := whyImpossible(q, game, rule); {
	case shown.rows == 0 && reason != "":
		notes = append(notes, hint.Notef("Impossible at any bounds, in %s under %s: %s.", m.Game, rule.Name, reason))
	case q.Header.Gives == queries.GivesCompany:
		notes = append(notes, d.companiesTried(q, rule, shown.rows))
	case q.Header.DependsOnBounds:
		notes = append(notes, hint.Notef("Searched %s under %s, %s, and no further.",
			m.Game, rule.Name, m.Bounds()))
		if q.Header.Gives == queries.GivesBoards && !shown.cut && !m.HasStates() {
			notes = append(notes, newBackward(q, game, rule).notesBeyondBounds(ctx, m.Limits(), shown.rows, q.Flags)...)
		}
	default:
		notes = append(notes, exactNote(m.Game, rule))
	}
	return notes
}

// exactNote names the game and the rule of an answer that depends on no bounds.
func exactNote(game string, rule engine.Rule) hint.Note {
	return hint.Notef("This is exact, in %s under %s.", game, rule.Name)
}

// companiesTried returns a note on how many companies the query tried. A board is tried as company if it can be added
// to each of the positions a and b without leaving the file's bounds.
func (d dataset) companiesTried(q *Question, rule engine.Rule, rows int) hint.Note {
	a, b, room := q.position("a"), q.position("b"), d.about.Limits().Tight()
	room.Heaps -= max(len(a), len(b))
	room.MaxCounters -= max(a.Counters(), b.Counters())
	companies := 1.0 // The empty board always fits.
	e, err := engine.Problem{Game: engine.Nim(), Rules: []string{engine.Plain}, Bounds: room}.Estimate()
	if err == nil && min(room.Heaps, room.MaxCounters) > 0 {
		companies = e.Positions
	}
	note := hint.Notef("Companies (extra heaps added to both positions) tried: %s. These are all that keep both "+
		"positions within %s, under %s.",
		words.Number(companies), d.about.Bounds(), rule.Name)
	if rows == 0 {
		note.Text += " A larger company might still tell the positions apart."
	}
	return note
}

// whyImpossible returns the reason why a question that has no rows in this dataset would have none at any bounds. It
// returns "" if no such reason is known.
func whyImpossible(q *Question, game engine.Game, rule engine.Rule) string {
	switch {
	case q.Header.Gives == queries.GivesBoards:
		return newBackward(q, game, rule).whyImpossible()
	case q.Header.Gives == queries.GivesCompany && q.values["a"] == q.values["b"]:
		return "they are the same position"
	case q.Header.EmptyIfNimSumFixesValue && rule.Laws().OfNimSum != nil:
		return "the nim-sum fixes the value"
	case q.Header.EmptyIfHeapIsWorthItsSize && engine.LawsOf(game).WorthItsSize:
		return "no two heaps have the same plain value"
	}
	return ""
}
