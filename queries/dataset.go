package queries

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/schema"
)

func init() { register(func(m schema.Meta) answerer { return dataset{m} }) }

type dataset struct{ schema.Meta }

func (dataset) folder() string         { return "." }
func (d dataset) defaultRule() string  { return defaultRule(d.Spec) }
func (d dataset) answers(q Query) bool { return q.Answers(d.Meta) }

// decides needs no row: a board that a partial file lacks is worth more than its limit, and so is a win.
func (d dataset) decides(_ context.Context, _ *schema.File, game, rule string, board engine.Position) bool {
	_, hasRule := d.Rule(rule)
	return game == d.Game && hasRule && (!d.Partial || rule == d.Rules[0]) && d.Limits().Holds(board)
}

// DefaultRule returns the rule that a query uses when it is given none:
// restrictive, or the first one asked for where that is absent.
func DefaultRule(m schema.Meta) string { return defaultRule(m.Spec) }

func defaultRule(s schema.Spec) string {
	rules, _ := engine.Rules(s.Rules...) // There are none if they are unknown.
	if slices.ContainsFunc(rules, func(r engine.Rule) bool { return r.Name == "restrictive" }) {
		return "restrictive"
	}
	return s.Rules[0]
}

// An UnanswerableError says why a dataset cannot answer a question in full, and
// which dataset could.
type UnanswerableError struct {
	Reason string
	Build  schema.Spec
	// Wider is set when Build holds all that the present dataset does.
	Wider bool
}

func (e *UnanswerableError) Error() string { return e.Reason }

// Is matches [ErrUnanswerable].
func (*UnanswerableError) Is(target error) bool { return target == ErrUnanswerable }

// Answers reports whether the query has any answers in a dataset of this kind.
func (q Query) Answers(m schema.Meta) bool {
	return need{Query: q}.missingFromPartial(m.Spec) == "" && (m.IsSum() || !q.needs("sums"))
}

// missingFromPartial says what a dataset lacks through being partial, or nothing.
// It alone decides what a partial file can answer.
func (n need) missingFromPartial(s schema.Spec) string {
	other := slices.IndexFunc(n.rules, func(name string) bool { return name != s.Rules[0] })
	switch {
	case !s.Partial:
		return ""
	case other >= 0:
		return "cannot answer for " + n.rules[other]
	case n.Declared("partial") != "stored" && n.Declared("partial") != s.Game:
		return n.Name + " needs the others too"
	case n.value > s.MaxValue:
		return fmt.Sprint("none worth ", n.value)
	}
	return ""
}

// needsRows reports whether a partial file answers only for the boards that it holds.
func (n need) needsRows() bool { return n.Declared("partial") == "stored" && len(n.boards) > 0 }

func (d dataset) check(ctx context.Context, p *Prepared) error {
	n, m := p.need, d.Meta
	if err := n.checkImpartial(); err != nil {
		return err
	}
	if n.needs("sums") && !m.IsSum() {
		return hint.With(fmt.Errorf("%s cannot take %s: %w", n.Name, m.Game, engine.ErrNoSum),
			hint.Unreachable("no file of this game can answer it"))
	}
	reason, err := n.missing(ctx, p.file, m)
	if reason == "" || err != nil {
		return err
	}
	build := n.datasets(m.Spec)[0]
	wider := build.Rules[0] == m.Rules[0] && build.Limits() == n.holding(m.Limits())
	return &UnanswerableError{reason, build, wider}
}

// checkImpartial refuses to give values under a rule that has none in any file.
func (n need) checkImpartial() error {
	for _, name := range n.rules {
		if rule, err := engine.ParseRule(name); err == nil && n.needs("values") && !rule.HasValues {
			const text = "%s needs values, and %s has only outcomes: the players' moves differ, so it is not impartial"
			return hint.With(fmt.Errorf(text, n.Name, name), hint.Unreachable("no file has values under that rule"),
				hint.Advice("another rule, or a query on outcomes: losses, winning-moves or differences"))
		}
	}
	return nil
}

func (n need) missing(ctx context.Context, f *schema.File, m schema.Meta) (string, error) {
	partial := func(consequence string) string {
		return fmt.Sprintf("this file is partial: it holds only the positions worth at most %d under %s, and %s",
			m.MaxValue, m.Rules[0], consequence)
	}
	if consequence := n.missingFromPartial(m.Spec); consequence != "" {
		return partial(consequence), nil
	}
	for _, name := range n.rules {
		if _, ok := m.Rule(name); !ok {
			return fmt.Sprintf("this dataset lacks the rule %s: it has %s", name, strings.Join(m.RuleNames(), ", ")), nil
		}
	}
	for _, board := range n.boards {
		if !m.Limits().Holds(board) {
			return fmt.Sprintf("%s is outside this dataset, which has %s", board, m.Bounds()), nil
		}
		if m.Partial && n.needsRows() {
			if found, err := stored(ctx, f, board); err != nil || !found {
				return partial(board.String() + " is worth more (so it is a win)"), err
			}
		}
	}
	return "", nil
}

// stored reports whether a board within the bounds has a row.
func stored(ctx context.Context, f *schema.File, board engine.Position) (found bool, err error) {
	slots := []string{fmt.Sprintf("(%d, 0)", len(board)+1)}
	for i, heap := range board {
		slots = append(slots, fmt.Sprintf("(%d, %d)", len(board)-i, heap))
	}
	err = f.Read(ctx, `WITH heap(slot, size) AS (VALUES `+strings.Join(slots, ", ")+`)
		SELECT 1 FROM positions WHERE id = (SELECT sum(weight) FROM heap CROSS JOIN id_weights USING (slot, size))`,
		func(rows *sqlx.Rows) error {
			found = rows.Next()
			return nil
		})
	return found, err
}
