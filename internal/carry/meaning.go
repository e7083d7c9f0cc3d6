package carry

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/script"
	"nimpass/internal/sqltext"
	"nimpass/internal/words"
	"nimpass/schema"
)

// This file refuses an addition that would mean something else in the new file.

// CheckGame returns an error if a file of another game is to replace the source, and the source has an addition other
// than an index. The description need have only the kind, the games and their scripts.
func (s Source) CheckGame(into schema.Description) error {
	var lost []string
	for _, addition := range s.Additions {
		if addition.Type != "index" {
			lost = append(lost, "the "+output.EscapeControls(addition.String()))
		}
	}
	if lost == nil || !s.IsReplaced || isSameGame(s.About, into) {
		return nil
	}
	text := fmt.Sprintf("%s of %s would be lost, because the new file %s. The old file holds %s",
		hint.Clip(words.List(lost, "and")), s.Path, howOther(s.About, into), hint.Clip(s.About.Summary()))
	return hint.With(errors.New(text),
		hint.Advice("another name after -d, or delete %s yourself if you need nothing in it", s.Path))
}

// howOther says why a new file is not of the same game as an old one. The result continues "the new file".
func howOther(old, into schema.Description) string {
	_, isAtlas := into.(schema.Atlas)
	switch {
	case old.Kind() != into.Kind():
		return "is " + into.Kind().One
	case hasAll(gamesOf(into), gamesOf(old)):
		return "is of a script with other code"
	case isAtlas:
		return "lacks a game of the old one"
	}
	return "is of another game"
}

// isSameGame reports whether a new file is of the same kind as an old one, and has every game of the old one.
func isSameGame(old, into schema.Description) bool {
	for _, was := range old.Carried() {
		isEdited := func(is schema.Script) bool { return is.Game == was.Game && !is.HasCodeOf(was) }
		if script.IsUserScript(was.Game) && slices.ContainsFunc(into.Carried(), isEdited) {
			return false
		}
	}
	return old.Kind() == into.Kind() && hasAll(gamesOf(into), gamesOf(old))
}

func gamesOf(about schema.Description) []string {
	switch about := about.(type) {
	case schema.Meta:
		return []string{about.Game}
	case schema.Atlas:
		names := slices.Clone(about.Games)
		octals, _ := engine.Octals(about.Octals) // A number that is too large gives no games.
		subtractions, _ := engine.Subtractions(about.Subtractions)
		for _, game := range append(octals, subtractions...) {
			names = append(names, game.String())
		}
		return names
	}
	return nil // Sheets are always of Nim.
}

func hasAll(all, some []string) bool {
	all = slices.Sorted(slices.Values(all))
	return !slices.ContainsFunc(some, func(name string) bool {
		_, found := slices.BinarySearch(all, name)
		return !found
	})
}

func rulesOf(about schema.Description) []string {
	if dataset, ok := about.(schema.Meta); ok {
		return dataset.RuleNames()
	}
	return about.AskedRules()
}

// checkConstants refuses a view or a trigger that would still run in the new file, but would find other rows. That is
// so if it asks for a rule that the new file lacks, or for a position by an id that the new file gives to another.
func (c *copier) checkConstants(definition sqltext.Statement, addition schema.Object) error {
	if addition.Type == "table" {
		return nil
	}
	lacked := slices.DeleteFunc(slices.Clone(rulesOf(c.About)), func(rule string) bool {
		return slices.Contains(rulesOf(c.into), rule)
	})
	// SQLite finds a view's missing column, in checkView, but that of a trigger only when the trigger fires.
	if i := slices.IndexFunc(lacked, definition.Names); i >= 0 && addition.Type == "trigger" {
		return lacksRule(lacked[i])
	}
	for _, comparison := range definition.Comparisons(nil) {
		column, constant := comparison.Column, comparison.Constant
		isID := schema.IsIDColumn(column.Name) ||
			slices.Contains([]string{"id", "rowid", "oid", "_rowid_"}, column.Name) && definition.MayBeOf(column, "positions")
		id, _ := strconv.ParseInt(constant.Text, 10, 64) // The id 0 is the same in every file.
		switch {
		case strings.HasSuffix(column.Name, "rule") && slices.Contains(lacked, constant.Text):
			return lacksRule(constant.Text)
		case isID && id != 0 && !schema.HaveSameIDs(c.About, c.into):
			return hint.With(fmt.Errorf("it compares %s with %s, and that id means another position in the new file",
				column.Typed, constant.Typed), hint.Advice("a condition on heaps, in place of the id"))
		}
	}
	return nil
}

func lacksRule(rule string) error {
	return hint.With(fmt.Errorf("it uses the rule %s, which the new file lacks", rule),
		hint.Advice("%s among the --rules", rule))
}

// checkView returns an error if a view works in the old file, but not in the new one.
func (c *copier) checkView(ctx context.Context, view schema.Object) error {
	compile := func(database string) error {
		// EXPLAIN compiles the view, and runs none of it.
		_, err := c.conn.ExecContext(ctx, "EXPLAIN SELECT * FROM "+database+"."+sqltext.QuoteName(view.Name))
		return err
	}
	err := compile("main")
	if err == nil || compile("old") != nil {
		return nil
	}
	for _, rule := range rulesOf(c.About) {
		if message := sqltext.Message(err); strings.HasSuffix(message, " "+rule) || strings.HasSuffix(message, "."+rule) {
			return lacksRule(rule)
		}
	}
	return err
}
