package build

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/schema"
)

// faultsShown is how many faults are reported for one table. Further faults are only counted.
const faultsShown = 5

// firstFaults returns the first few faults, and then a line that counts the other wrong things, such as games.
func firstFaults(faults []string, things string) []string {
	if len(faults) <= faultsShown {
		return faults
	}
	return append(faults[:faultsShown], fmt.Sprintf("%d more %s are wrong", len(faults)-faultsShown, things))
}

// A comparison walks the stored rows and the expected rows of a table side by side, in the order of their key.
type comparison struct {
	tableRows
	columns     []string
	faults      []string // the first few differences
	wrong       int64    // the number of rows that are wrong, missing or extra
	seen        int64    // the number of stored rows read
	textDiffers bool     // whether any prose or code differs, which does not make a row wrong
}

// compare compares a table of the file with the rows that t produces. An error means that the comparison did not reach
// the end of the table.
func compare(ctx context.Context, f *schema.File, t tableRows) (comparison, error) {
	c := comparison{tableRows: t}
	order := strings.Join([]string{"1", "2", "3", "4"}[:t.key], ", ")
	err := f.Query(ctx, "SELECT * FROM "+t.name+" ORDER BY "+order, func(rows *sqlx.Rows) (err error) {
		c.columns, err = rows.Columns()
		if err != nil {
			return err
		}
		expected := newFeed(ctx, t, len(c.columns))
		err = c.merge(rows, expected)
		return cmp.Or(err, expected.close())
	})
	if c.wrong > faultsShown {
		c.faults = append(c.faults, fmt.Sprintf("%s: %d more wrong rows", t.name, c.wrong-faultsShown))
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", t.name, err)
	}
	return c, nil
}

func (c *comparison) merge(rows *sqlx.Rows, expected *feed) error {
	stored, into := make([]driver.Value, len(c.columns)), make([]any, len(c.columns))
	for i := range into {
		into[i] = (*any)(&stored[i])
	}
	want := expected.next()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		c.seen++
		for ; want != nil && c.order(want, stored) < 0; want = expected.next() {
			c.fault(want, "the row is missing")
		}
		if want == nil || c.order(want, stored) > 0 {
			c.fault(stored, "the row does not belong")
			continue
		}
		if !slices.Equal(want, stored) {
			c.compareCells(want, stored)
		}
		want = expected.next()
	}
	if err := rows.Err(); err != nil {
		return err
	}
	for ; want != nil; want = expected.next() {
		c.fault(want, "the row is missing")
	}
	return nil
}

// order compares the keys of two rows, as [cmp.Compare] does. A stored key of the wrong type counts as the smaller one.
// The stored row is then reported as extra, and no expected rows are skipped because of it.
func (c *comparison) order(want, stored []driver.Value) int {
	for i := range c.key {
		order := 1
		switch w := want[i].(type) {
		case int64:
			if s, ok := stored[i].(int64); ok {
				order = cmp.Compare(w, s)
			}
		case string:
			if s, ok := stored[i].(string); ok {
				order = cmp.Compare(w, s)
			}
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

// compareCells records how a stored row differs from the expected row with the same key.
func (c *comparison) compareCells(want, stored []driver.Value) {
	var parts []string
	for i, column := range c.columns {
		switch {
		case want[i] == stored[i]:
		case slices.Contains(c.textColumns, column):
			c.textDiffers = true
		default:
			parts = append(parts, fmt.Sprintf("%s is %s, should be %s", column, literal(stored[i]), literal(want[i])))
		}
	}
	if parts != nil {
		c.fault(want, strings.Join(parts, "; "))
	}
}

// fault records a wrong row. The message names the row by its key, and by its column heaps if the table has that
// column.
func (c *comparison) fault(row []driver.Value, what string) {
	if c.onlyText {
		c.textDiffers = true
		return
	}
	c.wrong++
	if c.wrong > faultsShown {
		return
	}
	name := c.name
	for i, column := range c.columns {
		if i < c.key || column == "heaps" {
			name += fmt.Sprintf(", %s %s", column, literal(row[i]))
		}
	}
	c.faults = append(c.faults, name+": "+what)
}

// shownRunes is the most characters of a text that a fault quotes.
const shownRunes = 70

// literal formats a cell for a message, and truncates a long text or blob.
func literal(value driver.Value) string {
	switch value.(type) {
	case nil:
		return "NULL"
	case string:
		return fmt.Sprintf("%.*q", shownRunes, value)
	case []byte:
		return fmt.Sprintf("x'%.20x'", value)
	}
	return fmt.Sprint(value)
}
