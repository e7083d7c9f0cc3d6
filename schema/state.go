package schema

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"nimpass/internal/hint"
	"nimpass/internal/machine"
)

// busyWait is how long a reader waits for another program to finish writing to a file.
const busyWait = 2 * time.Second

// A state is a SQLite file as it was at one moment. Any later write to the file, by SQLite or by a program such as cp,
// makes [state.check] fail.
type state struct {
	path   string // as the user gave it
	target string // path, with symbolic links resolved
	info   os.FileInfo
	// logSize is the size of the write-ahead log. In WAL mode, SQLite writes to that log and not to the file.
	logSize int64
	header  header
	// isLockable reports whether SQLite can lock the file for reading without creating or deleting a side file. It
	// cannot in WAL mode, or where another file has the name of a side file.
	isLockable bool
}

// readState returns the state of the file at path, if that is a complete SQLite file which this release may read.
// Otherwise the error says what the file is instead. It waits a moment for a file that is being written.
func readState(ctx context.Context, path string) (state, error) {
	deadline := time.Now().Add(busyWait)
	for {
		s, err := readStateOnce(path)
		if !isBusy(err) || time.Now().After(deadline) {
			return s, err
		}
		select {
		case <-ctx.Done():
			return state{}, ctx.Err()
		case <-time.After(busyWait / 100):
		}
	}
}

func readStateOnce(path string) (s state, err error) {
	s.path = path
	s.info, err = os.Stat(path)
	switch {
	case err != nil:
		return state{}, err
	case s.info.IsDir():
		return state{}, fmt.Errorf("%s is a folder, not a dataset", path)
	case !s.info.Mode().IsRegular():
		return state{}, fmt.Errorf("%s is not a regular file", path)
	}
	s.target, err = filepath.EvalSymlinks(path)
	if err != nil {
		return state{}, err
	}
	s.logSize = logSize(s.target)
	// The side files come first, because a file that is being written may look empty or cut short.
	sideFiles, err := SideFiles(s.target)
	if slices.Contains(sideFiles, SideFile{s.target + journalSuffix, true}) && isOurs(s.target) {
		// Unless its writer is still running, the journal is gone when readState looks again.
		ApplyJournals(s.target)
	}
	if err := cmp.Or(err, unfinishedChanges(path, sideFiles)); err != nil {
		return state{}, err
	}
	s.header, err = readHeader(path, s.info.Size())
	if err := cmp.Or(s.check(), err); err != nil {
		return state{}, err
	}
	s.isLockable = !s.header.usesLog() && !slices.ContainsFunc(sideFiles, func(f SideFile) bool { return !f.IsSQLites })
	return s, nil
}

func logSize(target string) int64 {
	info, err := os.Stat(target + logSuffix)
	if err != nil {
		return 0
	}
	return info.Size()
}

// uri returns the URI that opens the file for reading only. SQLite reads an immutable file without a lock, and ignores
// its side files. A change to such a file is still noticed, by [state.check].
func (s state) uri() (string, error) {
	uri, err := URI(s.target)
	if !s.isLockable {
		return uri + "?mode=ro&immutable=1", err
	}
	return uri + "?mode=ro", err
}

// check returns an error unless the path still names the same file, and nothing has been written to it.
func (s state) check() error {
	now, err := os.Stat(s.path)
	if err == nil && os.SameFile(now, s.info) && now.Size() == s.info.Size() &&
		now.ModTime().Equal(s.info.ModTime()) && logSize(s.target) == s.logSize {
		return nil
	}
	return s.changed()
}

func (s state) changed() error {
	return busyf("%s has changed while it was being read", s.path)
}

// busyf returns an error about a file that another program is writing to, or has just written to. The error counts as a
// failure of the machine, because it does not show that anything is wrong with the file.
func busyf(format string, args ...any) error {
	return &hint.Refusal{Cause: machine.Blame(fmt.Errorf(format, args...)), Fault: hint.Busy,
		Hints: []hint.Hint{hint.Advice("the same again, once no other program is writing to the file")}}
}

func isBusy(err error) bool { return hint.FaultOf(err) == hint.Busy }
