package schema

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"

	"nimpass/internal/hint"
	"nimpass/internal/machine"
)

// Refresh accepts what other programs have written to the file, and to the attached files, since they were checked. It
// reports whether there was anything. Until then, every statement fails and says that the file has changed.
//
// The file is checked again as by [OpenFile], and must still describe itself in the same way. So Refresh accepts a new
// index or a row in a user's table, but not the results of another game. Temporary tables are kept. No statement may
// run during the call.
func (f *File) Refresh(ctx context.Context) (changed bool, err error) {
	f.disturbance.Store(nil)
	err = f.hold(ctx, func(*connection) error { return f.checkAttached() })
	if cmp.Or(f.state.check(), f.checkAttached()) == nil {
		return false, err
	}
	f.disturbance.Store(nil)
	fresh, err := OpenFile(ctx, f.state.path)
	if err != nil {
		return false, changedAndFails(f.state.path, err)
	}
	defer func() { err = errors.Join(err, fresh.Close()) }()
	if !maps.Equal(maps.Collect(f.About.Details()), maps.Collect(fresh.About.Details())) {
		return false, hint.With(fmt.Errorf("%s has changed since it was opened, and now holds other results: %s",
			f.state.path, fresh.About.Summary()), openAgain)
	}
	if err := f.state.canBecome(fresh.state); err != nil {
		return false, err
	}
	attached := make(map[string]state)
	for name, old := range f.attached {
		attached[name], err = readState(ctx, old.path)
		if err != nil {
			return false, changedAndFails(old.path, err)
		}
		if err := old.canBecome(attached[name]); err != nil {
			return false, err
		}
	}
	// SQLite notices its own writes by a counter in the header. A copy of another file can have the same count, so the
	// cached pages and schema are dropped here.
	_, err = f.session.conn.ExecContext(ctx, "PRAGMA shrink_memory; PRAGMA writable_schema = RESET")
	if err != nil {
		return false, err
	}
	f.idle, fresh.idle = fresh.idle, f.idle
	f.state, f.attached = fresh.state, attached
	f.About, f.Additions, f.Extras, f.own = fresh.About, fresh.Additions, fresh.Extras, fresh.own
	return true, nil
}

var openAgain = hint.Advice("start nimpass again, to open the file as it is now")

// changedAndFails returns the error for a file that has changed, and that now fails to open with err.
func changedAndFails(path string, err error) error {
	if machine.Failed(err) || errors.Is(err, context.Canceled) {
		return err
	}
	return hint.With(fmt.Errorf("%s has changed since it was opened, and cannot be read now: %s", path, err.Error()),
		openAgain)
}

// canBecome returns an error unless a connection that was opened in the state s can go on in the later state.
func (s state) canBecome(later state) error {
	switch {
	case s.check() == nil:
		return nil
	case !os.SameFile(s.info, later.info):
		return hint.With(fmt.Errorf("%s has changed since it was opened: another file has replaced it", s.path),
			openAgain)
	case !s.isLockable || !later.isLockable:
		return hint.With(fmt.Errorf("%s has changed since it was opened", s.path), openAgain)
	}
	return nil
}
