package ask

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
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
	number, errNumber := strconv.ParseFloat(strings.TrimSpace(text), 64)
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
	case column.holds == holdsValues && errNumber == nil:
		return column.checkValueIsKept(ctx, c, number)
	case c.Test == sqltext.Order:
		return nil
	}
	return column.checkName(ctx, c)
}

// checkValueIsKept refuses to look in a partial file for a value above those that the file keeps.
func (column ownColumn) checkValueIsKept(ctx context.Context, c sqltext.Comparison, value float64) error {
	meta, _ := column.file.open.About.(schema.Meta)
	// A partial file has one rule, and its views have no other. Its column plain is limited only if that is the rule.
	isOfRule := column.name == "value" || column.table == "positions" && column.name == meta.DefaultRule()
	largest := float64(meta.MaxValue)
	isAbove := value > largest && (c.Test != sqltext.Order || c.Sign == ">=") || value >= largest && c.Sign == ">"
	if !meta.Partial || !isOfRule || !isAbove || !c.PicksMatches() {
		return nil
	}
	cause := fmt.Errorf("%s is partial, so %s is never above %d there: the file has only %s",
		filepath.Base(column.file.Path), c.Column.Typed, meta.MaxValue, keptPositions(meta))
	return hint.With(cause, column.file.wholeFileHint(ctx, meta))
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
		if column.table == "value_groups" && slices.Contains(names, meant) && !rule.HasValues && c.PicksMatches() {
			const text = "the rule %s has only wins and losses, so value_groups has no rows for it"
			return hint.With(fmt.Errorf(text, meant),
				hint.Advice("SELECT nim_sum, %s, count(*) FROM positions GROUP BY 1, 2", meant))
		}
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
	if err := column.checkInside(ctx, stored); err != nil && c.PicksMatches() {
		return err
	}
	return nil
}

// checkInside refuses a position that is outside the bounds of a dataset, or that has no sheet in a file of sheets.
func (column ownColumn) checkInside(ctx context.Context, stored string) error {
	if !column.isOfSheets() {
		return column.file.coverage.CheckInside(ctx, stored)
	}
	_, err := column.file.prepare(ctx, column.questionAbout(stored))
	return err
}

func (column ownColumn) isOfSheets() bool {
	_, isSheets := column.file.open.About.(schema.Sheets)
	return isSheets
}

// questionAbout returns the shipped question that needs the rows of a position, which must be in its stored form.
func (column ownColumn) questionAbout(stored string) *Question {
	name, parameter := "value", "heaps"
	if column.isOfSheets() {
		name, parameter = "formula", "fixed"
	}
	q, _ := Ask(name, Values{parameter: stored})
	return q
}

// withSuggestions adds to the refusal of a position outside the file the commands that do answer for it.
func (column ownColumn) withSuggestions(ctx context.Context, c sqltext.Comparison, refusal error) error {
	if !errors.Is(refusal, queries.ErrUnanswerable) {
		return refusal
	}
	return column.file.suggest(ctx, column.questionAbout(c.Constant.Text).refusedRequest(refusal))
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
		const advice = "%s (at the prompt or in a file of SQL: .param %s)"
		return hint.Advice(advice, hint.Command{"-p", assignment}, assignment)
	case c.Test == sqltext.Unequal:
		return hint.Advice("%s <> '%s'", c.Column.Typed, text)
	}
	return hint.Advice("%s = '%s'", c.Column.Typed, text)
}
