package carry

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/sqltext"
	"nimpass/schema"
)

// This file finds the columns that hold position ids, and the id that each of those positions has in the new file.

// A column is a column of one of the user's tables in the old file. Its names are in lower case, apart from Name.
type column struct {
	Name  string
	IsKey bool // it is part of the primary key
	// These give the table and the column that it REFERENCES, if any.
	ToTable, ToColumn string
}

// findIDColumns returns the columns of position ids in each of the user's tables, by the name of the table.
func (c *copier) findIDColumns(ctx context.Context) (map[string][]string, error) {
	ids := make(map[string][]string)
	if _, isDataset := c.About.(schema.Meta); !isDataset {
		return ids, nil
	}
	columns := make(map[string][]column)
	for _, table := range c.ofType("table") {
		var all []column
		// A reference that names no column is to the primary key.
		err := c.conn.SelectContext(ctx, &all, `
			SELECT c.name, c.pk > 0 AS iskey, lower(coalesce(k."table", '')) AS totable, lower(coalesce(k."to",
				(SELECT name FROM pragma_table_info(k."table", 'old') WHERE pk = k.seq + 1), '')) AS tocolumn
			FROM pragma_table_info(?1, 'old') c LEFT JOIN pragma_foreign_key_list(?1, 'old') k
				ON k."from" = c.name COLLATE NOCASE
			ORDER BY c.cid`, table.Name)
		if err == nil {
			ids[table.Name], err = c.directIDColumns(ctx, table.Name, all)
		}
		if err != nil {
			return nil, c.cannotCarry(ctx, table, err)
		}
		columns[table.Name] = all
	}
	// A column that refers to a column of position ids holds such ids too.
	for grown := true; grown; {
		grown = false
		for table, all := range columns {
			for _, column := range all {
				if !slices.Contains(ids[table], column.Name) && column.refersTo(ids) {
					ids[table], grown = append(ids[table], column.Name), true
				}
			}
		}
	}
	return ids, nil
}

func (c column) refersTo(columnsByTable map[string][]string) bool {
	for table, names := range columnsByTable {
		if strings.EqualFold(table, c.ToTable) && containsName(names, c.ToColumn) {
			return true
		}
	}
	return false
}

func containsName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// directIDColumns returns the columns of a table that hold position ids by their declaration, their name or their rows.
func (c *copier) directIDColumns(ctx context.Context, table string, all []column) (ids []string, err error) {
	hasHeaps := slices.ContainsFunc(all, func(c column) bool { return strings.EqualFold(c.Name, "heaps") })
	for _, column := range all {
		isID := column.ToTable == "positions" && column.ToColumn == "id" ||
			column.ToTable == "" && schema.IsIDColumn(column.Name)
		switch isBareID := !isID && strings.EqualFold(column.Name, "id"); {
		case isBareID && hasHeaps:
			isID, err = c.agreesWithHeaps(ctx, table)
		case isBareID && column.ToTable == "" && !column.IsKey:
			err = c.checkNotAllPositions(ctx, table)
		}
		if err != nil {
			return nil, err
		}
		if isID && !slices.Contains(ids, column.Name) {
			ids = append(ids, column.Name)
		}
	}
	return ids, nil
}

// countIDs counts the rows of a table whose column id is not NULL, and how many of those meet a condition on the row t
// and on the position p that has that id.
func (c *copier) countIDs(ctx context.Context, table, condition string) (rows, meeting int64, err error) {
	err = c.conn.QueryRowContext(ctx, `
		SELECT count(*), count(CASE WHEN `+condition+` THEN 1 END)
		FROM old.`+sqltext.QuoteName(table)+` t LEFT JOIN old.positions p ON p.id = t.id
		WHERE t.id NOTNULL`).Scan(&rows, &meeting)
	return rows, meeting, err
}

// agreesWithHeaps reports whether each id of a table is that of the position in the column heaps. If only most of them
// are, it fails, because they could neither be rewritten nor be left as they are.
func (c *copier) agreesWithHeaps(ctx context.Context, table string) (bool, error) {
	rows, agreeing, err := c.countIDs(ctx, table, "p.heaps = t.heaps")
	if err == nil && agreeing < rows && 2*agreeing > rows {
		const text = "its column id is the id of the position in heaps in only %d of %d rows"
		err = hint.With(fmt.Errorf(text, agreeing, rows), renameID)
	}
	return agreeing == rows, err
}

// checkNotAllPositions refuses a column id that nothing marks as one of position ids, but that holds only such ids, as
// after CREATE TABLE … AS SELECT id FROM positions.
func (c *copier) checkNotAllPositions(ctx context.Context, table string) error {
	if schema.HaveSameIDs(c.About, c.into) {
		return nil
	}
	rows, positions, err := c.countIDs(ctx, table, "p.id NOTNULL")
	if err == nil && rows > 0 && positions == rows {
		err = hint.With(errors.New("its column id may hold the ids of positions, which differ in the new file"), renameID)
	}
	return err
}

var renameID = hint.Advice("rename that column: to position_id if it holds ids of positions, and otherwise to any name")

// mapIDs fills the table temp.ids, which gives the new id for at least each old id in the given columns of a table. An
// old id has no row if it names no position, or one that the new file lacks.
func (c *copier) mapIDs(ctx context.Context, table string, columns []string, rows int64) error {
	old, into := c.About.(schema.Meta), c.into.(schema.Meta)
	conditions := []string{"p.heaps = o.heaps"}
	// There is no index on heaps, so the new id is computed where it can be: it is a sum of weights.
	if !into.IDsCounted {
		weights := []string{"0"}
		for i, slot := range old.SlotColumns()[:min(old.Slots(), into.Slots())] {
			weights = append(weights, fmt.Sprintf(
				"(SELECT weight FROM main.id_weights WHERE slot = %d AND size = o.%s)", i+1, sqltext.QuoteName(slot)))
		}
		conditions = append(conditions, "p.id = "+strings.Join(weights, " + "))
	}
	// A table with more rows than there are positions would take longer to search than all the positions take to map.
	if rows < old.Positions {
		var used []string
		for _, column := range columns {
			used = append(used, "SELECT "+sqltext.QuoteName(column)+" FROM old."+sqltext.QuoteName(table))
		}
		conditions = append(conditions, "o.id IN ("+strings.Join(used, " UNION ALL ")+")")
	}
	_, err := c.conn.ExecContext(ctx, `
		CREATE TEMP TABLE ids (old INTEGER PRIMARY KEY, new INTEGER);
		INSERT INTO temp.ids SELECT o.id, p.id FROM old.positions o CROSS JOIN main.positions p
		WHERE `+strings.Join(conditions, " AND "))
	return err
}
