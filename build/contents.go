package build

import (
	"context"
	"database/sql/driver"
	"maps"
	"slices"

	"nimpass/engine"
	"nimpass/queries"
	"nimpass/schema"
)

// contents are everything that one file holds: a dataset, an atlas or sheets. Writing a file inserts the rows of its
// contents, and verifying a file compares the same rows with the stored rows.
type contents interface {
	// outline describes the file as far as is known before the rows are produced, which is enough to create its tables.
	outline() schema.Description
	// rowCount returns roughly the number of rows in the longest table.
	rowCount() float64
	// produce calls store with each table in turn. Store must call the rows function of the table before it returns,
	// because later tables depend on what earlier tables computed. produce returns the complete description of the
	// file, digest included.
	produce(ctx context.Context, progress engine.Progress, store func(tableRows) error) (schema.Description, error)
}

// tableRows produces the rows of one table, in the order of its key.
type tableRows struct {
	name string
	key  int // the number of leading columns that form the key
	rows func(ctx context.Context, emit emitter) error

	// rowid is true if the key is an INTEGER PRIMARY KEY.
	rowid bool
	// setup is true for a table that only describes the problem, such as its rules, and takes no solving. If such a
	// table is wrong, the solved rows would all differ too, so verification stops before it compares them.
	setup bool
	// textColumns names the columns that hold prose or code, and no results. Releases may differ in that text, so
	// verification does not take a difference there for a wrong row (see storedcode.go).
	textColumns []string
	// onlyText is true for a table that holds nothing but such text. Releases may then differ in its rows too.
	onlyText bool
}

// An emitter receives one row of a table. It does not keep the slice, so the caller may reuse the slice for the next
// row.
type emitter func(cells ...driver.Value)

func storeAll(store func(tableRows) error, tables ...tableRows) error {
	for _, t := range tables {
		if err := store(t); err != nil {
			return err
		}
	}
	return nil
}

// queriesTable returns the table queries, which stores the SQL of the shipped queries in the file.
func queriesTable(shipped []queries.Query) tableRows {
	return tableRows{
		name: "queries", key: 1, onlyText: true,
		rows: func(_ context.Context, emit emitter) error {
			for _, q := range shipped {
				emit(q.Name, q.Description, q.SQL)
			}
			return nil
		},
	}
}

// entriesTable returns the table dataset, in which a file of any kind describes itself by keys and values.
func entriesTable(about schema.Description) tableRows {
	return tableRows{name: "dataset", key: 1, rows: func(_ context.Context, emit emitter) error {
		entries := about.Entries()
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			emit(key, entries[key])
		}
		return nil
	}}
}

// orNull returns value as a cell, or NULL if value is 0 or the empty string.
func orNull[T string | int64](value T) driver.Value {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func boolCell(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
