package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"nimpass/internal/hint"
	"nimpass/internal/sqltext"
	"nimpass/schema"
)

// A write is one call of [File.Write].
type write struct {
	hasBegun bool // the user's SQL has a BEGIN that has not ended yet
}

// Write calls run, within which the statements of [File.SQL] may create, change and drop the file's additions. The
// changes are saved all together, or not at all. The file must be Writable.
func (f *File) Write(ctx context.Context, run func() error) error {
	f.mayBeStale, f.errStale = false, nil // The write looks for changes itself.
	open, err := f.Open(ctx)
	if err != nil {
		return err
	}
	defer f.AllowChanges()
	return open.Write(ctx, func(wasChanged bool) error {
		f.write = &write{}
		defer func() { f.write = nil }()
		if err := f.afterRefresh(ctx, wasChanged); err != nil {
			return err
		}
		if err := run(); err != nil || !f.write.hasBegun {
			return err
		}
		return hint.With(errors.New("the SQL has a BEGIN with no COMMIT"), hint.Advice("COMMIT at the end, or no BEGIN"))
	})
}

// takeStep carries out a BEGIN, COMMIT or ROLLBACK of the user's during a write. The write is a transaction already,
// and transactions do not nest, so a savepoint stands in for the user's.
func (f *File) takeStep(ctx context.Context, step sqltext.TransactionStep) error {
	const savepoint = " nimpass_transaction"
	switch {
	case step == sqltext.Begin && f.write.hasBegun:
		return errors.New("a BEGIN cannot start a transaction within another")
	case step != sqltext.Begin && !f.write.hasBegun:
		return errors.New("there is no BEGIN for this COMMIT or ROLLBACK to end")
	}
	f.write.hasBegun = step == sqltext.Begin
	_, err := f.queryStrings(ctx, map[sqltext.TransactionStep]string{
		sqltext.Begin:    "SAVEPOINT" + savepoint,
		sqltext.Commit:   "RELEASE" + savepoint,
		sqltext.Rollback: "ROLLBACK TO" + savepoint + "; RELEASE" + savepoint,
	}[step])
	return err
}

// explainReadOnly adds to the refusal of a write the hints on what can be written instead.
func (f *File) explainReadOnly(err error) error {
	save := WithFileFlag(f.Path, hint.Command{"nimpass", "sql", "--write"})
	switch needsFlag := errors.Is(err, schema.ErrNeedsWrite); {
	case needsFlag && f.InBrowser:
		return hint.With(err, hint.Advice("%s, to save it in the file", save))
	case needsFlag:
		return hint.With(err, hint.Advice("nimpass sql --write, to save it in the file"),
			hint.Advice("CREATE TEMP TABLE or CREATE TEMP VIEW, which last until nimpass ends"))
	case f.InBrowser:
		return err
	}
	return hint.With(err, hint.Advice("a table of your own: a temporary one, or one that --write saves in the file"))
}

// checkIDsOfAttached refuses a statement of a write that reads position ids from an attached file whose ids differ, but
// not the positions that they stand for. Saved in this file, those ids would name other positions.
func (s checkedSQL) checkIDsOfAttached() error {
	if s.file.write == nil {
		return nil
	}
	for _, read := range s.reads {
		other := s.file.attached[read.Database]
		if other == nil || other.open == nil || !schema.IsIDColumn(read.Column) ||
			schema.HaveSameIDs(s.file.open.About, other.open.About) {
			continue
		}
		readsPositions := slices.ContainsFunc(s.reads, func(r schema.ColumnRead) bool {
			return r.Database == read.Database && r.Table == "positions"
		})
		if !readsPositions {
			const text = "%s.%s holds the ids of %s, and those mean other positions in %s"
			const advice = "JOIN %s.positions theirs ON theirs.id = %s LEFT JOIN main.positions ours USING (heaps), " +
				"and then ours.id in place of %[2]s"
			return hint.With(fmt.Errorf(text, read.Table, read.Column, other.Path, s.file.Path),
				hint.Advice(advice, read.Database, read.Column))
		}
	}
	return nil
}
