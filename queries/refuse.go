package queries

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nimpass/schema"
)

// An UnanswerableError says why a dataset cannot answer a question in full, and
// which dataset could.
type UnanswerableError struct {
	Reason string
	Build  schema.Spec
	// Wider is set when Build holds all that the present dataset does.
	Wider bool
}

func (e *UnanswerableError) Error() string { return e.Reason }

func partial(have, want schema.Spec, consequence string) error {
	return &UnanswerableError{Build: want, Reason: fmt.Sprintf(
		"this file is partial: it holds only the positions worth at most %d under %s, and %s",
		have.MaxValue, have.Rules[0], consequence)}
}

func (q Query) checkRule(m schema.Meta, name string) error {
	rule, ok := m.Rule(name)
	want := m.Spec
	switch {
	case m.Partial && name != m.Rules[0]:
		want.Rules = []string{name}
		if !q.Answers(m) || !ok {
			want.Rules, want.Partial, want.MaxValue = []string{m.Rules[0], name}, false, 0
		}
		return partial(m.Spec, want, "cannot answer for "+name)
	case !ok:
		want.Rules = append(slices.Clone(m.Rules), name)
		return &UnanswerableError{fmt.Sprintf("this dataset lacks the rule %s: it has %s", name, strings.Join(m.RuleNames(), ", ")), want, true}
	case q.needsValues && !rule.HasValues:
		valued := m
		valued.Columns = slices.DeleteFunc(slices.Clone(m.Columns), func(r schema.Rule) bool { return !r.HasValues })
		return fmt.Errorf("%s needs values, and %s has only outcomes: the players' moves differ, so it is not impartial\n"+
			"try: a rule with values (%s), or ask for losses", q.Name, name, strings.Join(valued.RuleNames(), ", "))
	}
	return nil
}

func checkValue(have schema.Spec, text string) error {
	want := have
	var err error
	if want.MaxValue, err = strconv.Atoi(text); err == nil && have.Partial && want.MaxValue > have.MaxValue {
		return partial(have, want, "none worth "+text)
	}
	return err
}

// checkBoards refuses a query that needs positions which the file lacks.
func (q Query) checkBoards(ctx context.Context, d *schema.Dataset, boards []board) error {
	whole := wholeFor(d.Spec, boards)
	if !q.Answers(d.Meta) {
		return partial(d.Spec, whole, q.Name+" needs the others too")
	}
	needsRow := d.Partial && q.partial == "stored"
	for _, b := range boards {
		if widen(d.Spec, b).Bounds() != d.Bounds() {
			reason := fmt.Sprintf("%s is outside this dataset, which has %s", b.text, d.Bounds())
			if needsRow {
				return &UnanswerableError{reason, whole, false}
			}
			return &UnanswerableError{reason, widen(d.Spec, boards...), true}
		}
		if !needsRow {
			continue
		}
		if ok, err := b.stored(ctx, d); err != nil {
			return err
		} else if !ok {
			return partial(d.Spec, whole, b.text+" is worth more (so it is a win)")
		}
	}
	return nil
}
