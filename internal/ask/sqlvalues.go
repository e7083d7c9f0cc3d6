package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"nimpass/internal/hint"
	"nimpass/internal/memory"
	"nimpass/internal/sqltext"
)

// This file limits the length of the texts and blobs in a user's SQL. The memory budget cannot do that by measuring,
// because a row is copied and formatted in one step.

// copiesOfValue bounds the memory that printing a value takes, as a multiple of its length. SQLite and the driver each
// hold the value once. A byte may be printed as four characters, and a table holds such a text three times: as the
// cell, as the rule above it, and as the line.
const copiesOfValue = 2 + 4*3

// withShortValues calls run, which runs the statement, while no value may be so long that a row of such values would
// exceed the memory budget of ctx.
func (f *File) withShortValues(ctx context.Context, statement sqltext.Statement, run func() error) error {
	usual, columns := math.MaxInt32, 1
	if f.InBrowser {
		usual = maxBrowserValueBytes
	}
	if !statement.IsPragma() { // Compiling a pragma may already carry it out.
		count, _ := f.open.ColumnCount(statement.SQL) // Running the statement gives the error, with better words.
		columns = max(1, count)
	}
	longest := int(min(float64(usual), memory.Size(ctx)/copiesOfValue/float64(columns)))
	if err := f.open.LimitValues(longest); err != nil {
		return err
	}
	err := cmp.Or(run(), f.open.LimitValues(usual))
	e, _ := errors.AsType[*sqlite.Error](err)
	switch {
	case e == nil || e.Code() != sqlite3.SQLITE_TOOBIG:
		return err
	case longest == maxBrowserValueBytes:
		return fmt.Errorf("a value is longer than the limit of %d MiB", maxBrowserValueBytes>>20)
	case longest >= sqlite3.SQLITE_MAX_LENGTH:
		return err
	}
	err = fmt.Errorf("a value is longer than %s, which is the most that the free memory allows in this result",
		humanize.IBytes(uint64(longest)))
	return hint.With(err, hint.Advice("shorter values, fewer columns, or more free memory"))
}
