package queries

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/reach"
	"nimpass/internal/states"
	"nimpass/internal/words"
	"nimpass/schema"
)

// dataset is the answerer for a dataset.
type dataset struct{ schema.Meta }

func (dataset) folder() string         { return "." }
func (d dataset) defaultRule() string  { return d.DefaultRule() }
func (d dataset) answers(q Query) bool { return q.Answers(d.Meta) }

// decides looks only at the bounds for a board. If a partial file has no row for a board within its bounds, the board's
// value is above the file's limit, so the board is a win. A state must have a row, because a missing state may not be a
// position of the game at all.
func (d dataset) decides(ctx context.Context, f *schema.File, game, rule, position string) bool {
	if _, hasRule := d.Rule(rule); game != d.Game || !hasRule || d.Partial && rule != d.Rules[0] {
		return false
	}
	if !d.HasStates() {
		return d.Limits().Holds(sortedBoard(position))
	}
	found, _ := d.hasState(ctx, f, position) // A later query reports any read error.
	return found
}

// Answers reports whether the dataset that m describes can answer the query for at least some arguments.
func (q Query) Answers(m schema.Meta) bool {
	return need{Query: q}.missingFromPartial(m.Spec) == "" && (m.IsSum() || !q.Header.needsSums) &&
		(!m.HasStates() || !q.Header.NeedsHeaps)
}

// missingFromPartial explains why a dataset cannot answer the question because it is partial, as a clause for the end
// of a message. It returns "" if the dataset is whole, or if being partial is no obstacle. This is the only function
// that decides which kinds of question a partial file can answer.
func (n need) missingFromPartial(s schema.Spec) string {
	other := slices.IndexFunc(n.rules, func(name string) bool { return name != s.Rules[0] })
	switch {
	case !s.Partial:
		return ""
	case other >= 0:
		return "it cannot answer for the rule " + n.rules[other]
	case !n.Header.partialAnswersFromRows && (!n.Header.partialAnswersInNim || s.Game != engine.Nim().String()):
		return n.Name + " needs the other positions too"
	case n.value > s.MaxValue:
		return fmt.Sprint("it cannot say which positions are worth ", n.value)
	}
	return ""
}

// needsRows reports whether a partial file can answer the question only if it has a row for each position named.
func (n need) needsRows() bool {
	return n.Header.partialAnswersFromRows && len(n.boards)+len(n.states) > 0
}

func (d dataset) check(ctx context.Context, p *Prepared) error {
	n, m := p.need, d.Meta
	if err := cmp.Or(n.checkValues(), n.checkStates(m.Spec)); err != nil {
		return err
	}
	if n.Header.needsSums && !m.IsSum() {
		return hint.With(fmt.Errorf("%s cannot take %s: %w", n.Name, m.Game, engine.ErrNoSum),
			hint.NoCommand("no file of this game can answer it"))
	}
	reason, err := d.whyUnanswerable(ctx, p.file, n)
	if reason == "" || err != nil {
		return err
	}
	return hint.Lackingf("%s", reason)
}

// checkValues returns an error if the query needs Grundy values and one of its rules has only wins and losses. No file
// could answer such a question.
func (n need) checkValues() error {
	for _, name := range n.rules {
		if rule, err := engine.ParseRule(name); err == nil && n.Header.NeedsValues && !rule.HasValues {
			cause := "the players' moves differ, so it is not impartial"
			if rule.Misere {
				cause = "Grundy values are for normal play"
			}
			return hint.With(fmt.Errorf("%s needs values, and %s has only outcomes: %s", n.Name, name, cause),
				hint.NoCommand("no file has values under that rule"),
				hint.Advice("another rule, or a question that needs only outcomes: "+
					"losses, winning-moves, differences or plot losses"))
		}
	}
	return nil
}

// checkStates returns an error if the question is about heaps and the dataset holds states.
func (n need) checkStates(s schema.Spec) error {
	what := n.Name
	switch {
	case !s.HasStates():
		return nil
	case n.boards != nil && !n.Header.NeedsHeaps:
		return fmt.Errorf("the positions of %s are states, which are written like (4, 3, 13)", s.Game)
	case n.args["contains"] != "":
		what += " with contains"
	case !n.Header.NeedsHeaps:
		return nil
	}
	return hint.With(fmt.Errorf("%s is about heaps, but the positions of %s are states", what, s.Game),
		hint.NoCommand("no file of this game can answer it"),
		hint.Advice("your own SQL on the columns %s of positions", strings.Join(s.Coordinates, ", ")))
}

// whyUnanswerable explains why this dataset cannot answer a question that another dataset could, or returns "" if it
// can answer. The error is for other trouble: a failed read, a damaged file or an illegal state.
func (d dataset) whyUnanswerable(ctx context.Context, f *schema.File, n need) (string, error) {
	m := d.Meta
	partial := func(consequence string) string {
		return fmt.Sprintf("this file is partial: it holds only %s under %s, and %s",
			m.KeptPositions(), m.Rules[0], consequence)
	}
	isWorthMore := fmt.Sprint(" is worth more than ", m.MaxValue)
	if consequence := n.missingFromPartial(m.Spec); consequence != "" {
		return partial(consequence), nil
	}
	for _, name := range n.rules {
		if _, ok := m.Rule(name); !ok {
			return fmt.Sprintf("this dataset lacks the rule %s: it has %s",
				name, strings.Join(m.RuleNames(), ", ")), nil
		}
	}
	for _, board := range n.boards {
		if !m.Limits().Holds(board) {
			whole := m.Spec
			whole.Partial = false // The limit on values is not why the board is outside.
			return fmt.Sprintf("%s is outside this dataset, which has %s", board, whole.Bounds()), nil
		}
		if m.Partial && n.needsRows() {
			largestFirst := append(slices.Clone(board), 0) // The 0 gives the empty board a slot to look up.
			slices.Reverse(largestFirst[:len(board)])
			if found, err := hasRow(ctx, f, largestFirst, board.String()); err != nil || !found {
				return partial(board.String() + isWorthMore + " (so it is a win)"), err
			}
		}
	}
	for _, state := range n.states {
		found, err := d.hasState(ctx, f, state)
		if found {
			continue
		}
		if err == nil {
			err = d.checkNoRowIsLost(ctx, f, state)
		}
		switch isSeed := m.InBox(input.StoredState(state)); {
		case err != nil:
			return "", err
		case m.Partial && isSeed && d.MayHaveIllegalStates():
			return partial(state + isWorthMore + " (so it is a win), unless it is not legal"), nil
		case m.Partial && isSeed:
			return partial(state + isWorthMore + " (so it is a win)"), nil
		case m.Partial:
			return partial("it cannot tell whether " + state + isWorthMore +
				", or is a state that play never reaches from the file's starting states"), nil
		case isSeed:
			return "", &states.IllegalError{Game: m.Game, Text: state + " is not a legal state of " + m.Game}
		default:
			return state + " is outside this dataset: play does not reach it from " + anySeed(m.Spec), nil
		}
	}
	return "", nil
}

// anySeed describes the seeds of a dataset, which are the states that play starts from, to complete the words "play
// does not reach it from".
func anySeed(s schema.Spec) string {
	switch {
	case s.Box != nil:
		return "any legal state with coordinates at most " + reach.FormatState(s.Box)
	case len(s.Starts) == 1:
		return "the start " + reach.FormatState(s.Starts[0])
	case s.Starts != nil:
		return "any of the " + words.Count(len(s.Starts), "start")
	}
	return fmt.Sprint("any legal state with coordinates at most ", s.MaxHeap)
}

// checkNoRowIsLost is called for a state that has no row. It returns an error if the row may be missing because the
// file is damaged, since the absence then says nothing about the game. There are two signs of damage: the state is a
// seed that must have a row, or the number of rows differs from the number that the file was built with.
func (d dataset) checkNoRowIsLost(ctx context.Context, f *schema.File, state string) error {
	coordinates := input.StoredState(state)
	if !d.Partial && (d.IsStart(coordinates) || d.InBox(coordinates) && !d.MayHaveIllegalStates()) {
		return hint.Damaged(fmt.Errorf("it has no row for %s, which is a position of %s within its bounds",
			state, d.Game))
	}
	var rows int64
	err := f.Read(ctx, `SELECT count(*) FROM positions`, func(result *sqlx.Rows) error {
		result.Next()
		return result.Scan(&rows)
	})
	if err == nil && rows != d.Positions {
		return hint.Damaged(fmt.Errorf("it has no row for %s, and it has %s where it was built with %s",
			state, words.Count(rows, "position"), words.Number(float64(d.Positions))))
	}
	return err
}

func (d dataset) hasState(ctx context.Context, f *schema.File, state string) (bool, error) {
	if d.IDsCounted {
		return hasRow(ctx, f, nil, state)
	}
	return hasRow(ctx, f, input.StoredState(state), state)
}

// hasRow reports whether the positions table has a row for the position whose stored form is text. The slots are the
// position's heaps, largest first, or its coordinates. They let SQLite compute the id from id_weights and go straight
// to the row. If slots is empty, the row is found by its text alone.
func hasRow(ctx context.Context, f *schema.File, slots []int, text string) (found bool, err error) {
	query := `SELECT 1 FROM positions WHERE heaps = ?`
	var pairs []string
	for i, size := range slots {
		pairs = append(pairs, fmt.Sprintf("(%d, %d)", i+1, size))
	}
	if pairs != nil {
		query = `WITH heap(slot, size) AS (VALUES ` + strings.Join(pairs, ", ") + `) ` + query +
			` AND id = (SELECT sum(weight) FROM heap CROSS JOIN id_weights USING (slot, size))`
	}
	err = f.Read(ctx, query, func(rows *sqlx.Rows) error {
		found = rows.Next()
		return nil
	}, text)
	return found, err
}
