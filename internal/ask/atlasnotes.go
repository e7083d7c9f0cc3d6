package ask

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

// This file writes the notes that say how far an answer from an atlas holds. An atlas groups boards that behave alike
// into classes, and stores the value of each class. In a solved game, that gives the value of every board. In any other
// game, it gives only the values of the boards with no heap above some size, which is called the reach (see
// [engine.Chart]).

func (a atlas) notes(ctx context.Context, q *Question, p *queries.Prepared, _ rowCounter) (notes []hint.Note) {
	query := a.file.QueryOf(ctx, q)
	if query.Header.Gives == queries.GivesPeriods {
		game, rule := q.values["game"], q.values["rule"]
		holds := []hint.Note{{Text: query.Header.Holds}}
		return slices.Concat(holds, a.noClassesNotes(), a.scriptNotes(game, rule), a.effortNotes(ctx, game, rule))
	}
	for _, s := range p.Standings {
		if query.Header.Gives == queries.GivesSequence {
			asked := q.values["rule"]
			return slices.Concat([]hint.Note{periodNote(s, asked)},
				a.scriptNotes(s.Game, cmp.Or(asked, s.Rule)), a.effortNotes(ctx, s.Game, s.Rule))
		}
		text := fmt.Sprintf("%s under %s is not solved within the %s of this atlas: ",
			s.Game, s.Rule, a.file.label(string(s.Stopped)))
		switch {
		case s.Stopped == engine.Solved:
			text = fmt.Sprintf("%s under %s is solved, so this holds for all boards.", s.Game, s.Rule)
		case s.Reach < 0:
			text = fmt.Sprintf("This value is exact, but this atlas has only the single heaps of %s under %s.",
				s.Game, s.Rule)
		case query.Header.Gives == queries.GivesValue:
			text += fmt.Sprintf("this value is exact, but other boards are solved only for heaps of up to %d.",
				s.Reach)
		default:
			text += fmt.Sprintf("this holds for any number of heaps of up to %d, and no further.", s.Reach)
		}
		notes = append(notes, hint.Note{Text: text})
	}
	return notes
}

// noClassesNotes explains the column stopped in an atlas that was made without classes. There max_classes does not mean
// that a search ran into a limit.
func (a atlas) noClassesNotes() []hint.Note {
	if a.about.Budget.MaxClasses > 0 {
		return nil
	}
	const text = "This atlas was made with %s 0, so it has no classes. " +
		"In the column stopped, max_classes means only that no classes were asked for."
	return []hint.Note{hint.Notef(text, a.file.label("max_classes"))}
}

// periodNote states the proved period of the single heaps, or says that none is proved. It describes the plain values
// if the rule that was asked for is plain, and otherwise the values with the pass.
func periodNote(s queries.Standing, asked string) hint.Note {
	rule, period, last := s.Rule, engine.Period{Start: s.Preperiod, Length: s.Period}, s.LastValue
	if asked == engine.Plain {
		rule, period, last = asked, engine.Period{Start: s.PlainPreperiod, Length: s.PlainPeriod}, s.LastPlain
	}
	if period.Length == 0 {
		return hint.Notef("No period is proved for %s under %s, so its values are known only up to a heap of %d.",
			s.Game, rule, last)
	}
	return hint.Notef("The single heaps of %s under %s have period %d from a heap of %d on, which is proved.",
		s.Game, rule, period.Length, period.Start)
}

// scriptNotes explains why a scripted game has no proved period, and suggests SQL that looks for one in the stored
// values. An empty game or rule means every game or rule.
func (a atlas) scriptNotes(game, rule string) []hint.Note {
	if !slices.ContainsFunc(a.about.Carried(), func(s schema.Script) bool { return game == "" || s.Game == game }) {
		return nil
	}
	// In a game whose moves split heaps, the values with the pass stop at a smaller heap than the plain values do. The
	// later rows have NULL, which the aggregates reject, so the SQL leaves those rows out.
	column, condition := "value", "value NOTNULL"
	if rule == engine.Plain {
		column, condition = "plain", "plain NOTNULL"
	}
	var parameter []string
	if game != "" && len(a.about.Games)+a.about.Octals+a.about.Subtractions > 1 {
		condition, parameter = condition+" AND game = :game", []string{"-p", "game=" + game}
	}
	const query = "SELECT game, rule, period(heap, %s), preperiod(heap, %[1]s), saltus(heap, %[1]s) " +
		"FROM sequences WHERE %s GROUP BY game, rule"
	command := hint.Command{"nimpass", "sql", fmt.Sprintf(query, column, condition)}.With(parameter...)
	return []hint.Note{{
		Text: "nimpass cannot prove a period for a scripted game, because it cannot know " +
			"what the script does on larger heaps. " +
			"The SQL aggregates period, preperiod and saltus can observe one in the stored heaps.",
		Hints: []hint.Hint{hint.Run(WithFileFlag(a.file.Path, command))},
	}}
}

// effortNotes reports the games whose sequence of single heaps ends before it has a period and before it reaches
// --max-heap. That happens only when the effort runs out. The column stopped does not show it, because that column says
// why the search for classes ended. An empty game or rule means every game or rule.
func (a atlas) effortNotes(ctx context.Context, game, rule string) []hint.Note {
	var short []queries.Standing
	// A read error is ignored here, because the query that gives the answer reports it.
	_ = a.file.scan(ctx, &short, `
		SELECT game, rule, coalesce(plain_period, 0) AS plain_period,
			(SELECT coalesce(max(heap), 0) FROM sequences s WHERE s.game = g.game AND s.rule = g.rule) AS last_plain
		FROM games g WHERE ? IN ('', game) AND ? IN ('', 'plain', rule) AND period ISNULL AND last_plain < ?
		ORDER BY ordinal`, game, rule, a.about.Budget.MaxHeap)
	short = slices.DeleteFunc(short, func(s queries.Standing) bool {
		// In a game whose moves split heaps, the search ends on purpose once the plain values have a period.
		played, _ := a.file.Game(ctx, s.Game)
		return played.Splits() && s.PlainPeriod > 0
	})
	if len(short) == 0 {
		return nil
	}
	first := short[0]
	note := hint.Notef("The single heaps of %s under %s stop at %s, where the search had used all the work that "+
		"--effort allows.",
		first.Game, first.Rule, words.Number(float64(first.LastPlain)))
	if len(short) > 1 {
		note.Text += fmt.Sprintf(" The same happened in %s.", words.Count(len(short)-1, "more game"))
	}
	// Estimate the effort that reaches --max-heap. The number of moves from a heap grows at most in proportion to its
	// size, so the steps for all heaps up to n grow at most as n². To go 3 times as far, ask for 9 times the effort.
	spec := schema.AtlasSpec{Games: []string{first.Game}, Rules: []string{first.Rule}, Budget: a.about.Budget}
	further := float64(spec.Budget.MaxHeap) / float64(max(first.LastPlain, 1))
	spec.Budget.Effort = int(min(math.Ceil(float64(spec.Budget.Effort)*further*further), math.MaxInt32))
	note.Hints = []hint.Hint{hint.Advice("a larger --effort, or a lower --max-heap")}
	if spec.Budget.Check(first.Rule) == nil {
		note.Hints = []hint.Hint{a.file.withScriptSource(ctx, a.file.newFileHint(atlasCommand(spec), nil, ""), "")}
	}
	return []hint.Note{note}
}
