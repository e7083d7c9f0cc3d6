package carry

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/sqltext"
)

// copyRows copies the rows of a table, with the new id of each position in idColumns. If the table is there already,
// it only checks that the table has those rows.
func (c *copier) copyRows(ctx context.Context, table string, idColumns []string, isThere bool) error {
	quoted := sqltext.QuoteName(table)
	var want, got int64
	if err := c.conn.GetContext(ctx, &want, "SELECT count(*) FROM old."+quoted); err != nil {
		return err
	}
	if idColumns != nil {
		if err := c.mapIDs(ctx, table, idColumns, want); err != nil {
			return err
		}
		defer c.dropIDs(ctx)
	}
	columns, err := c.storedColumns(ctx, table, !isThere)
	if err != nil {
		return err
	}
	if isThere {
		got, err = c.countPresent(ctx, quoted, columns, idColumns)
	} else {
		list, rows := selectRows(quoted, columns, idColumns)
		got, err = c.insert(ctx, table, fmt.Sprintf("INSERT OR FAIL INTO main.%s (%s) %s", quoted, list, rows))
	}
	if err != nil || got == want {
		return err
	}
	if err := c.explainMissingPosition(ctx, quoted, idColumns); err != nil {
		return err
	}
	return hint.With(errors.New("the file of --from has a table of that name too, which lacks some of its rows"),
		hint.Advice("copying those rows into the file of --from first, with ATTACH in nimpass sql --write"))
}

// countPresent counts the rows of the old table that the new table has already. A row that only the file of --from has
// is no loss, since the new file has that row. The order of the rows does not matter, because two people who have merged
// their notes have them in different orders. Equal rows are numbered, so that each needs a match of its own.
func (c *copier) countPresent(ctx context.Context, quotedTable string, columns, idColumns []string) (int64, error) {
	list, rows := selectRows(quotedTable, columns, idColumns)
	const present = `WITH " old rows"(%[1]s) AS (%[2]s) SELECT count(*) FROM (
		SELECT *, row_number() OVER (PARTITION BY %[1]s) FROM " old rows"
		INTERSECT SELECT %[1]s, row_number() OVER (PARTITION BY %[1]s) FROM main.%[3]s)`
	var count int64
	err := c.conn.GetContext(ctx, &count, fmt.Sprintf(present, list, rows, quotedTable))
	return count, err
}

// dropIDs drops temp.ids, which would hide a table of the user's that is called ids.
func (c *copier) dropIDs(ctx context.Context) {
	_, _ = c.conn.ExecContext(ctx, "DROP TABLE temp.ids") // If this fails, so does the commit.
}

// storedColumns lists the columns that a copy of the table's rows has to fill. That leaves out generated columns. With
// withRowid, it includes the rowid, so that the rows keep their order and their numbers, unless the rowid has another
// name or none.
func (c *copier) storedColumns(ctx context.Context, table string, withRowid bool) (columns []string, err error) {
	if err := c.conn.SelectContext(ctx, &columns, `SELECT name FROM pragma_table_info(?, 'old')`, table); err != nil {
		return nil, err
	}
	// A primary key has an index, unless it is the rowid.
	var hasBareRowid bool
	err = c.conn.GetContext(ctx, &hasBareRowid, `
		SELECT NOT wr AND (EXISTS (SELECT 1 FROM pragma_index_list(?1, 'old') WHERE origin = 'pk')
			OR NOT EXISTS (SELECT 1 FROM pragma_table_info(?1, 'old') WHERE pk))
		FROM pragma_table_list WHERE schema = 'old' AND name = ?1`, table)
	if withRowid && hasBareRowid && !containsName(columns, "_rowid_") {
		columns = append(columns, "_rowid_")
	}
	return columns, err
}

// selectRows returns the columns as a list in SQL, and a SELECT of the old table's rows with their new ids. The SELECT
// leaves out a row whose position has no new id.
func selectRows(quotedTable string, columns, idColumns []string) (list, query string) {
	var names, values []string
	from, conditions := "old."+quotedTable+" t", []string{"1"}
	for i, column := range columns {
		name := sqltext.QuoteName(column)
		value := "t." + name
		if slices.Contains(idColumns, column) {
			from += fmt.Sprintf(" LEFT JOIN temp.ids m%d ON m%[1]d.old = %s", i, value)
			conditions = append(conditions, fmt.Sprintf("(m%d.new NOTNULL OR %s ISNULL)", i, value))
			value = fmt.Sprintf("m%d.new", i)
		}
		names, values = append(names, name), append(values, value)
	}
	query = fmt.Sprintf("SELECT %s FROM %s WHERE %s", strings.Join(values, ", "), from, strings.Join(conditions, " AND "))
	return strings.Join(names, ", "), query
}

// insert runs the statement that fills a table, and returns the number of rows. A table with AUTOINCREMENT then goes on
// counting where it had stopped.
func (c *copier) insert(ctx context.Context, table, statement string) (int64, error) {
	result, err := c.conn.ExecContext(ctx, statement)
	if err != nil {
		return 0, err
	}
	var hasCounters bool
	err = c.conn.GetContext(ctx, &hasCounters,
		`SELECT count(*) = 2 FROM pragma_table_list WHERE name = 'sqlite_sequence' AND schema IN ('main', 'old')`)
	if hasCounters {
		_, err = c.conn.ExecContext(ctx, `
			UPDATE main.sqlite_sequence SET seq = max(seq, coalesce((SELECT seq FROM old.sqlite_sequence WHERE name = ?1), 0))
			WHERE name = ?1`, table)
	}
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// explainMissingPosition returns an error for the first id in the table that has no new id, if there is such an id.
func (c *copier) explainMissingPosition(ctx context.Context, quotedTable string, idColumns []string) error {
	for _, column := range idColumns {
		var missing struct {
			ID    string
			Heaps sql.NullString
		}
		err := c.conn.GetContext(ctx, &missing, fmt.Sprintf(`
			SELECT substr(quote(t.%[1]s), 1, 40) AS id, (SELECT heaps FROM old.positions WHERE id = t.%[1]s) AS heaps
			FROM old.%[2]s t
			WHERE t.%[1]s NOTNULL AND NOT EXISTS (SELECT 1 FROM temp.ids m WHERE m.old = t.%[1]s) LIMIT 1`,
			sqltext.QuoteName(column), quotedTable))
		switch {
		case errors.Is(err, sql.ErrNoRows):
		case err != nil:
			return err
		case !missing.Heaps.Valid:
			return fmt.Errorf("its column %s holds %s, which is the id of no position", column, missing.ID)
		default:
			return hint.With(
				fmt.Errorf("its column %s names the position %s, which the new file leaves out", column, missing.Heaps.String),
				hint.Advice("bounds that keep that position"))
		}
	}
	return nil
}
