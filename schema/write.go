package schema

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"nimpass/internal/hint"
	"nimpass/internal/machine"
)

// OpenForWriting is like [OpenFile], but the file can also be changed, with [File.Write].
func OpenForWriting(ctx context.Context, path string) (*File, error) {
	return openFile(ctx, path, true)
}

// uriForWriting returns the URI that opens the file for writing, or the reason why nimpass must not write to the file.
func (s state) uriForWriting() (string, error) {
	switch {
	case s.info.Mode().Perm()&0o222 == 0: // The administrator could write all the same, but the mode shows a wish.
		return "", s.notWritable()
	case s.header.usesLog():
		return "", hint.With(fmt.Errorf("%s is in WAL mode, in which nimpass only reads a file", s.path),
			hint.Run(hint.Command{"sqlite3", s.path, "PRAGMA journal_mode = DELETE"}))
	case !s.isLockable:
		return "", hint.With(
			fmt.Errorf("a file beside %s has the name of its journal, and a write would delete that file", s.path),
			hint.Advice("rename the file whose name ends in -journal, -wal or -shm"))
	}
	uri, err := URI(s.target)
	return uri + "?mode=rw", err
}

func (s state) notWritable() error {
	return hint.With(fmt.Errorf("cannot write to %s: the file or its folder is read-only", s.path),
		hint.Advice("a copy of the file that you may write to, in a folder of your own"))
}

// Write calls change, within which the statements of [File.Query] may create, change and drop additions. If change
// returns an error, or the additions are not fit to be saved, the file stays as it was. So it does if the process is
// killed. The file must come from [OpenForWriting]. Call [File.Refresh] before the next statement.
//
// Write itself starts with a Refresh, and passes its result to change.
func (f *File) Write(ctx context.Context, change func(wasChanged bool) error) (err error) {
	wasChanged, err := f.lockForWriting(ctx)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			f.rollBack()
		}
	}()
	f.isWriting = true
	err = change(wasChanged)
	if err == nil {
		err = f.checkWritten(ctx)
	}
	f.isWriting = false
	if err := cmp.Or(err, ctx.Err(), f.checkNotReplaced()); err != nil {
		return err
	}
	// The commit is not interrupted, so that an error always means that nothing was saved.
	if _, err := f.session.conn.ExecContext(context.WithoutCancel(ctx), "COMMIT"); err != nil {
		return f.explainWriteError(err)
	}
	return f.checkNotReplaced()
}

// lockForWriting refreshes the file, and starts a transaction that has the lock for writing. If it has to wait for
// another writer, it gives the lock up and starts again. Refreshing under the lock could lose the lock, on a system where
// closing any descriptor of a file releases the locks on it.
func (f *File) lockForWriting(ctx context.Context) (wasChanged bool, err error) {
	for deadline := time.Now().Add(busyWait); ; {
		changed, err := f.Refresh(ctx)
		if err != nil {
			return false, err
		}
		wasChanged = wasChanged || changed
		if _, err := f.session.conn.ExecContext(ctx, "BEGIN IMMEDIATE"); err != nil {
			return false, f.explainWriteError(err)
		}
		err = f.state.check()
		if err == nil {
			return wasChanged, nil
		}
		f.rollBack()
		if time.Now().After(deadline) {
			return false, err
		}
	}
}

// rollBack ends the session's transaction. After some errors SQLite has done that already, and the statement then fails.
func (f *File) rollBack() { _, _ = f.session.conn.ExecContext(context.Background(), "ROLLBACK") }

// checkNotReplaced returns an error if the path has come to name another file, which would not get the changes.
func (f *File) checkNotReplaced() error {
	if now, err := os.Stat(f.state.path); err != nil || !os.SameFile(now, f.state.info) {
		return busyf("%s was replaced or removed during the write", f.state.path)
	}
	return nil
}

// checkWritten checks the schema as the next reader will, and checks each addition that is new or changed.
func (f *File) checkWritten(ctx context.Context) error {
	written := File{state: f.state}
	if err := written.loadDescription(ctx, f.session); err != nil {
		return fmt.Errorf("the file would no longer open: %w", err)
	}
	for _, object := range written.own {
		if !slices.Contains(f.own, object) {
			return hint.With(fmt.Errorf("the name %s is reserved for nimpass", object.Name), hint.Advice("another name"))
		}
	}
	for _, object := range written.Additions {
		if !slices.Contains(f.Additions, object) {
			if err := f.checkPortable(object); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkNothingHidden returns an error if a temporary table or view has the name of one of nimpass's. During a write,
// [File.Read] shares the session's connection, and would read the temporary one.
func (f *File) checkNothingHidden(ctx context.Context) error {
	var names []string
	if err := f.session.conn.SelectContext(ctx, &names, `SELECT name FROM sqlite_temp_master`); err != nil {
		return err
	}
	if i := slices.IndexFunc(names, f.IsOwn); i >= 0 {
		return fmt.Errorf("the temporary %s hides the one of nimpass: give it another name", names[i])
	}
	return nil
}

// explainWriteError names the cause of an error from SQLite that the statement is not to blame for.
func (f *File) explainWriteError(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_BUSY:
		return locked(f.state.path)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return f.state.notWritable()
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return hint.With(machine.Blame(fmt.Errorf("cannot write to %s: %w", f.state.path, err)),
			hint.Advice("the same again, with more free space on the disk"))
	}
	return explainUnsafeFunction(err)
}
