package schema

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

func init() {
	// A process loses its ordinary locks on a file when it closes any descriptor of that file, as readHeader does.
	// Linux has locks that survive this. On other systems the call fails, and a write that a lost lock lets through is
	// still noticed by [state.check].
	_, _ = sqlite.OFDLocking(true)
}

// hold calls use while the file is in the state that was checked, and fails if the file is in another state before or
// after. Meanwhile the connection that use gets holds SQLite's shared lock, which makes any SQLite writer wait. No lock
// is held between two calls, so an open file that is not in use blocks nobody.
func (f *File) hold(ctx context.Context, use func(*connection) error) (err error) {
	defer func() {
		if isBusy(err) {
			f.disturbance.Store(new(err))
		}
	}()
	if f.isWriting { // The session has the lock for writing, and no other connection would see its changes.
		return use(f.session)
	}
	// The state is checked before SQLite reads anything. If the file is now in WAL mode, SQLite would create a log.
	if err := cmp.Or(f.Disturbance(), f.state.check()); err != nil {
		return err
	}
	c, err := f.takeConnection(ctx)
	if err != nil {
		return err
	}
	err = cmp.Or(f.lock(ctx, c), f.state.check())
	if err == nil {
		err = use(c)
		err = cmp.Or(f.state.check(), err) // A change explains any error that use has met.
	}
	return cmp.Or(err, f.release(c))
}

// Hold calls use with a URI by which another connection can attach the file for reading. Like a statement, it fails
// unless the file stays in the state that was checked.
func (f *File) Hold(ctx context.Context, use func(uri string) error) error {
	uri, err := f.state.uri()
	if err != nil {
		return err
	}
	return f.hold(ctx, func(*connection) error { return use(uri) })
}

// Disturbance returns the error of a statement that has failed because another program was writing, or nil if none has.
// All later statements fail with the same error, until [File.Refresh]. A caller that has ignored the errors of some
// statements can ask here whether its answer is whole.
func (f *File) Disturbance() error {
	if err := f.disturbance.Load(); err != nil {
		return *err
	}
	return nil
}

// lock starts a read transaction on the connection, which [File.release] ends.
func (f *File) lock(ctx context.Context, c *connection) error {
	_, err := c.conn.ExecContext(ctx, "BEGIN; PRAGMA schema_version")
	switch sqliteCode(err) {
	case sqlite3.SQLITE_BUSY:
		return locked(f.state.path)
	case sqlite3.SQLITE_READONLY: // SQLite has found a journal that it would have to play back.
		return f.state.changed()
	}
	return err
}

func locked(file string) error {
	return busyf("%s is busy: another program has kept it locked for %s", file, busyWait)
}

// sqliteCode returns the primary result code of an error from SQLite, or 0 for any other error.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

// takeConnection returns the idle connection, or a new one if there is none.
func (f *File) takeConnection(ctx context.Context) (*connection, error) {
	select {
	case c := <-f.idle:
		return c, nil
	default:
		return f.connect(ctx)
	}
}

// release ends the connection's transaction, and keeps the connection as the idle one if there is none.
func (f *File) release(c *connection) error {
	if _, err := c.conn.ExecContext(context.Background(), "ROLLBACK"); err == nil {
		select {
		case f.idle <- c:
			return nil
		default:
		}
	}
	return c.conn.Close()
}

// checkAttached returns an error if one of the attached files has changed since it was checked.
func (f *File) checkAttached() error {
	for _, name := range slices.Sorted(maps.Keys(f.attached)) {
		if err := f.attached[name].check(); err != nil {
			return err
		}
	}
	return nil
}
