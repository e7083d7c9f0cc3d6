package ask

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/sqltext"
	"nimpass/schema"
)

// This file refuses a user's SQL that cannot mean what it says. SQLite compares a text with a number without complaint,
// and finds no rows where a file has none to give, so such a statement would get a wrong answer that looks right.

// checkSQL returns an error if the statement misreads a column of nimpass, or needs rows that the file does not have.
func (f *File) checkSQL(ctx context.Context, statement sqltext.Statement, params sqltext.Params) error {
	if statement.IsPragma() { // Compiling a pragma may already carry it out.
		return nil
	}
	s, err := f.compile(statement)
	if err != nil {
		return nil // Running the statement gives the error, with better words.
	}
	comparisons := statement.Comparisons(params)
	err = cmp.Or(s.checkEmptyTables(ctx), s.checkOutcomes(ctx), s.checkRuleHasValues(ctx, comparisons),
		s.checkIDsOfAttached())
	if err != nil {
		return err
	}
	meanings := make(map[sqltext.Column]ownColumn) // A list after IN has many comparisons of one column.
	for _, c := range comparisons {
		isMistake := func(column ownColumn) bool { return column.checkConstant(ctx, c) != nil }
		_, known := meanings[c.Column]
		if !known && slices.ContainsFunc(s.possibleColumns(ctx, c.Column), isMistake) {
			meanings[c.Column] = s.resolve(ctx, c.Column)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := meanings[c.Column].checkConstant(ctx, c); err != nil {
			return s.explainAlias(ctx, c.Column, meanings[c.Column].withSuggestions(ctx, c, err))
		}
	}
	return nil
}

// explainAlias adds the likely cause to the refusal of a column, if the statement has an alias of the column's name.
func (s checkedSQL) explainAlias(ctx context.Context, c sqltext.Column, refusal error) error {
	column := s.resolve(ctx, c)
	if column.name != c.Name || strings.Contains(c.Typed, ".") || !s.HasAlias(c.Name) {
		return refusal
	}
	const text = "SQLite takes %s as the column of %s here, and not as the alias of that name: %s"
	return hint.With(fmt.Errorf(text, c.Typed, column.table, refusal.Error()),
		append([]hint.Hint{hint.Advice("another name for the alias")}, hint.Of(refusal)...)...)
}

// emptyIfPartial lists the tables and views in which a partial file has no rows.
var emptyIfPartial = []string{"options", "moves", "value_groups"}

// checkEmptyTables refuses a read of a table that a partial file leaves empty.
func (s checkedSQL) checkEmptyTables(ctx context.Context) error {
	for _, table := range emptyIfPartial {
		for _, read := range s.reads {
			owner := s.ownerOf(cmp.Or(read.Database, "main"), table)
			if owner == nil || !strings.EqualFold(read.Table, table) && !strings.EqualFold(read.Within, table) {
				continue
			}
			// If the statement uses no column of the table, SQLite gives only its name, which may mean another table.
			isCertain := read.Table == table && read.Column != ""
			meta, _ := owner.open.About.(schema.Meta)
			if meta.Partial && (isCertain || !s.MayDefineTable(table) && !s.file.hasTemporary(ctx, table)) {
				cause := fmt.Errorf("%s is partial, so %s is empty there: the file has only %s",
					filepath.Base(owner.Path), table, keptPositions(meta))
				return hint.With(cause, owner.wholeFileHint(ctx, meta))
			}
		}
	}
	return nil
}

// checkOutcomes refuses a column of outcomes that is used as a number, or compared with a column of values.
func (s checkedSQL) checkOutcomes(ctx context.Context) error {
	for _, c := range s.Columns() {
		if s.TakesAsNumber(c) && s.holds(ctx, c, holdsOutcomes) {
			return s.explainAlias(ctx, c, notANumberError(c, "SQL takes either as 0 here"))
		}
	}
	for _, pair := range s.ComparedColumns() {
		for i, outcomes := range pair {
			if values := pair[1-i]; s.holds(ctx, outcomes, holdsOutcomes) && s.holds(ctx, values, holdsValues) {
				const text = "%s holds 'win' or 'loss' and %s holds numbers, so the two are never equal"
				const advice = "(%s = 'loss') = (%s = 0), which is true where the same player wins"
				return hint.With(fmt.Errorf(text, outcomes.Typed, values.Typed),
					hint.Advice(advice, outcomes.Typed, values.Typed))
			}
		}
	}
	return nil
}

const adviceOnOutcomes = "%s = 'loss' for the losses, or %[1]s = 'win' for the wins"

func notANumberError(c sqltext.Column, consequence string) error {
	return hint.With(fmt.Errorf("%s holds 'win' or 'loss', and %s", c.Typed, consequence),
		hint.Advice(adviceOnOutcomes, c.Typed))
}

// checkRuleHasValues refuses to compare a value, or to take the mex of values, if the statement asks only about rules
// that have no values. The views have NULL for those values.
func (s checkedSQL) checkRuleHasValues(ctx context.Context, comparisons []sqltext.Comparison) error {
	// A statement that uses two views may ask one of them about another rule, without naming that rule.
	if s.CountOf("position_values")+s.CountOf("options") != 1 {
		return nil
	}
	var asked sqltext.Comparison
	for _, c := range comparisons {
		if c.Column.Name != "rule" || c.Role() != sqltext.Requires {
			continue
		}
		if rule, err := engine.ParseRule(c.Constant.Text); err != nil || rule.HasValues || c.Test != sqltext.Equal {
			return nil
		}
		asked = c
	}
	if !s.holds(ctx, asked.Column, holdsRules) {
		return nil
	}
	used := slices.DeleteFunc(s.Columns(), func(c sqltext.Column) bool { return !s.IsArgumentOf(c, "mex") })
	// A statement such as value = 0 OR outcome = 'loss' has an alternative for the rows that have no value.
	expectsNull := s.HasAny("outcome to_outcome null isnull coalesce ifnull")
	for _, c := range comparisons {
		if s.mayHold(ctx, c.Column, holdsValues) && (!expectsNull || c.Role() == sqltext.Requires) {
			used = append(used, c.Column)
		}
	}
	views := []string{"position_values", "options"}
	for _, c := range slices.Compact(used) {
		if s.holds(ctx, c, holdsValues) && slices.Contains(views, s.resolve(ctx, c).table) {
			const text = "the rule %s has only wins and losses, and no values for %s to hold"
			return hint.With(fmt.Errorf(text, asked.Constant.Text, c.Typed),
				hint.Advice(adviceOnOutcomes, strings.Replace(s.resolve(ctx, c).name, "value", "outcome", 1)))
		}
	}
	return nil
}
