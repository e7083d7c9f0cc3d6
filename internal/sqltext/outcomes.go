package sqltext

import (
	"slices"
	"strings"

	"nimpass/internal/hint"
)

// A rule without Grundy values stores 'win' and 'loss' where the other rules store numbers. SQLite compares a text
// with a number without complaint, and finds them unequal. So a condition of the wrong kind silently gives no rows.

// OutcomeNotes returns a note where the statement compares a column of outcomes with a number, or a column of values
// with 'win' or 'loss'. The list withValues names the file's rules that have Grundy values, and withoutValues names the
// rules that have only outcomes.
func (s Statement) OutcomeNotes(params Params, withValues, withoutValues []string) (notes []hint.Note) {
	comparisons := s.Comparisons(params)
	ruleWithoutValues := ""
	for _, c := range comparisons {
		if c.Column.Name == "rule" && slices.Contains(withoutValues, c.Constant.Text) {
			ruleWithoutValues = c.Constant.Text
		}
	}
	// The view positions_by_value lists the losses of a rule without values under the value 0, so in that view a
	// comparison with a number is correct.
	listsLosses := slices.ContainsFunc(s.words, func(word string) bool {
		return strings.EqualFold(unquote(word), "positions_by_value")
	})
	for _, c := range comparisons {
		var note hint.Note
		isOutcome := c.Constant.Text == "loss" || c.Constant.Text == "win"
		holdsOutcomes := slices.Contains(withoutValues, c.Column.Name) || c.Column.Name == "outcome" || c.Column.Name == "to_outcome"
		switch {
		case c.Constant.IsNumber && holdsOutcomes:
			note = hint.Notef("Note: the column %s holds 'win' or 'loss', and never a number. "+
				"For the losses, write %[1]s = 'loss'.", c.Column.Name)
		case isOutcome && slices.Contains(withValues, c.Column.Name):
			note = hint.Notef("Note: the column %s holds numbers, and never '%s'. For the losses, write %[1]s = 0.",
				c.Column.Name, c.Constant.Text)
		case c.Constant.IsNumber && ruleWithoutValues != "" && !listsLosses && (c.Column.Name == "value" || c.Column.Name == "to_value"):
			note = hint.Notef("Note: %s has no values, so %s is NULL under it. For the losses, write %s = 'loss'.",
				ruleWithoutValues, c.Column.Name, strings.Replace(c.Column.Name, "value", "outcome", 1))
		default:
			continue
		}
		if !slices.ContainsFunc(notes, func(earlier hint.Note) bool { return earlier.Text == note.Text }) {
			notes = append(notes, note)
		}
	}
	return notes
}
