package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/script"
	"nimpass/internal/sqltext"
	"nimpass/queries"
	"nimpass/schema"
)

// checkConstant refuses a comparison of one of nimpass's columns with a constant that the column can never hold.
func (column ownColumn) checkConstant(ctx context.Context, c sqltext.Comparison) error {
	text := c.Constant.Text
	_, errNumber := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case column.holds == holdsOther, text == "": // An empty parameter is the usual way to leave a condition out.
		return nil
	case column.holds == holdsPositions:
		return column.checkPosition(ctx, c)
	case c.Test == sqltext.Pattern:
		return nil
	case column.holds == holdsOutcomes && text != "win" && text != "loss":
		return notANumberError(c.Column, "never "+describe(c.Constant))
	case column.holds == holdsValues && !c.Constant.IsNumber && errNumber != nil:
		return hint.With(fmt.Errorf("%s holds numbers, and never %s", c.Column.Typed, describe(c.Constant)),
			hint.Advice("%s = 0 for the losses, or %[1]s > 0 for the wins", c.Column.Typed))
	case c.Test == sqltext.Order:
		return nil
	}
	return column.checkName(ctx, c)
}

// checkName refuses the name of a rule, a game or a kind of turn that the column does not have.
func (column ownColumn) checkName(ctx context.Context, c sqltext.Comparison) error {
	var names []string
	var meant string // the name as it would be stored, or "" if the text is no such name
	switch column.holds {
	case holdsKinds:
		names, meant = []string{"move", "pass"}, strings.ToLower(c.Constant.Text)
	case holdsGames:
		names = column.file.backend(ctx).Games(ctx)
		meant, _ = script.Name(c.Constant.Text)
	case holdsRules:
		names = column.file.backend(ctx).Rules()
		if meta, isDataset := column.file.open.About.(schema.Meta); isDataset && column.table == "rule_steps" {
			names = meta.RuleNames()
		}
		rule, _ := engine.ParseRule(c.Constant.Text)
		meant = rule.Name
	default:
		return nil
	}
	// To leave out or label a rule or a game that the file lacks is harmless, if it is spelt as it would be stored.
	if slices.Contains(names, c.Constant.Text) || meant == c.Constant.Text && !c.PicksMatches() {
		return nil
	}
	cause := fmt.Errorf("%s is never %s in this file", c.Column.Typed, describe(c.Constant))
	if slices.Contains(names, meant) {
		return hint.With(cause, column.correction(c, meant))
	}
	return hint.With(cause, hint.Advice("one of '%s'", strings.Join(names, "', '")))
}

// checkPosition refuses a position that is not written as it is stored, or that is outside the file.
func (column ownColumn) checkPosition(ctx context.Context, c sqltext.Comparison) error {
	game, _ := column.file.Game(ctx, "")
	stored, err := StoredForm(game, c.Constant.Text)
	switch {
	case c.Test == sqltext.Order && (c.Constant.IsNumber || stored == c.Constant.Text && err == nil):
		return hint.With(fmt.Errorf("%s is text, in which 10 comes before 9", c.Column.Typed),
			hint.Advice("a column of numbers, such as counters or heap_count"))
	case c.Test == sqltext.Order, c.Test == sqltext.Pattern && err != nil: // Such a text is meant as a text.
		return nil
	case err != nil:
		return fmt.Errorf("%s holds positions, and %w", c.Column.Typed, err)
	case c.Constant.IsSum:
		const text = "SQL adds up the numbers in %s, so without quotes that is not the position %s"
		return hint.With(fmt.Errorf(text, c.Constant.Typed, stored), column.correction(c, stored))
	case stored != c.Constant.Text:
		return hint.With(fmt.Errorf("%s is never %s, because that position is stored as '%s'",
			c.Column.Typed, describe(c.Constant), stored), column.correction(c, stored))
	}
	if err := column.file.coverage.CheckInside(ctx, stored); err != nil && c.PicksMatches() {
		return err
	}
	return nil
}

// withSuggestions adds to the refusal of a position outside the file the commands that do give its value.
func (column ownColumn) withSuggestions(ctx context.Context, c sqltext.Comparison, refusal error) error {
	if !errors.Is(refusal, queries.ErrUnanswerable) {
		return refusal
	}
	q, _ := Ask("value", Values{"heaps": c.Constant.Text}) // The position is in its stored form.
	return column.file.suggest(ctx, q.refusedRequest(refusal))
}

// describe names a constant for a message.
func describe(c sqltext.Constant) string {
	switch {
	case c.IsParameter && c.IsNumber:
		return fmt.Sprintf("%s (the value of %s)", c.Text, c.Typed)
	case c.IsParameter:
		return fmt.Sprintf("'%s' (the value of %s)", c.Text, c.Typed)
	}
	return c.Typed
}

// correction returns the hint to write the given text in place of the constant of a comparison.
func (column ownColumn) correction(c sqltext.Comparison, text string) hint.Hint {
	switch {
	case c.Constant.IsParameter && column.file.InBrowser:
		return hint.Advice("%s as the value of %s", text, c.Constant.Typed)
	case c.Constant.IsParameter:
		assignment := c.Constant.Typed[1:] + "=" + text
		return hint.Advice("%s (at the prompt or in a file of SQL: .param %s)", hint.Command{"-p", assignment}, assignment)
	case c.Test == sqltext.Unequal:
		return hint.Advice("%s <> '%s'", c.Column.Typed, text)
	}
	return hint.Advice("%s = '%s'", c.Column.Typed, text)
}
