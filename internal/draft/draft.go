// Package draft writes files atomically. The new contents go into a temporary file, the draft, which gets the target's
// name only when it is complete. Whatever goes wrong, the name refers either to what it did before or to the whole new
// file.
package draft

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"nimpass/internal/hint"
)

// A draft is a temporary file that is being written in the same folder as its target. Each draft has a lock file, which
// is created before the draft and removed after it. The operating system releases the lock when a process dies, so a
// lock that can be taken marks a draft that was abandoned.
type draft struct {
	file *os.File
	lock *flock.Flock
	kept bool // the draft is complete but could not be renamed, so discard must not delete it
}

const draftPrefix, draftSuffix, lockSuffix = "nimpass-build-", ".tmp", ".lock"

var lockName = regexp.MustCompile(`^` + draftPrefix + `[a-z2-7]{12}\` + lockSuffix + `$`)

// removeIfAbandoned removes a lock file and its draft, unless a running process holds the lock.
func removeIfAbandoned(lockPath string) {
	lock := flock.New(lockPath)
	if abandoned, _ := lock.TryLock(); abandoned {
		removeDraft(lock)
	}
}

func draftPath(lock *flock.Flock) string {
	return strings.TrimSuffix(lock.Path(), lockSuffix) + draftSuffix
}

func removeDraft(lock *flock.Flock) {
	if err := os.Remove(draftPath(lock)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		_ = lock.Close() // the lock file stays, so that a later build tries again
		return
	}
	unlock(lock)
}

// unlock removes the lock file and releases the lock.
func unlock(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Close()
	if err != nil {
		_ = os.Remove(lock.Path()) // Windows cannot remove an open file, so try again after closing it
	}
}

func newDraft(t Target) (*draft, error) {
	for {
		name := draftPrefix + strings.ToLower(rand.Text()[:12]) + lockSuffix
		lock := flock.New(filepath.Join(filepath.Dir(t.Path), name))
		// An error from TryLock is ignored. If the file system does not support locks, Sweep cannot take the lock
		// either, and so leaves the draft alone. If no file can be created in the folder, create fails below.
		if held, err := lock.TryLock(); err == nil {
			if _, err := os.Stat(lock.Path()); !held || errors.Is(err, fs.ErrNotExist) {
				_ = lock.Close() // another process's Sweep took the lock file before it was locked here
				continue
			}
		}
		file, err := create(draftPath(lock), t)
		if err != nil {
			removeDraft(lock)
			return nil, fmt.Errorf("cannot write in the folder of %s: %w", t.Path, errors.Unwrap(err))
		}
		return &draft{file: file, lock: lock}, nil
	}
}

// create creates the draft's file at path. If the draft will replace an existing file, only its owner has access at
// first, so that private contents are not exposed while they are written.
func create(path string, t Target) (*os.File, error) {
	mode := fs.FileMode(0o666)
	if t.IsPrivate || exists(t.Path) {
		mode = 0o600
	}
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
}

// fill calls write on the draft's file, then syncs the file to disk and closes it. It also syncs periodically while
// write runs, so that the disk works in parallel with the writer and the final sync is short.
func (d *draft) fill(write func(*os.File) error) error {
	done, synced := make(chan struct{}), make(chan error)
	go func() {
		// The operating system reports a failed write to only one call of Sync, so the first error must be kept.
		var err error
		for {
			select {
			case <-time.After(250 * time.Millisecond):
				if err == nil {
					err = d.file.Sync()
				}
			case <-done:
				synced <- err
				return
			}
		}
	}()
	err := write(d.file)
	close(done)
	if err := errors.Join(err, <-synced); err != nil {
		return err
	}
	return errors.Join(d.file.Sync(), d.file.Close())
}

// publish gives the draft the target's name, atomically.
func (d *draft) publish(t Target) error {
	appeared := fmt.Errorf("%s appeared while the new file was being written, and was not replaced: %w",
		t.Path, fs.ErrExist)
	if exists(t.Path) && !t.force {
		return appeared
	}
	if t.BeforePublish != nil {
		if err := t.BeforePublish(t.Path); err != nil {
			return d.keep(t, err)
		}
	}
	// Try a hard link first, because it fails if the name is taken, whereas a rename would replace the file. On a file
	// system without hard links, such as FAT, the check at the top of this function is the only protection.
	err := os.Link(d.file.Name(), t.Path)
	if errors.Is(err, fs.ErrExist) && !t.force {
		return appeared
	}
	if err != nil {
		if err := os.Rename(d.file.Name(), t.Path); err != nil {
			return d.keep(t, errors.Unwrap(err))
		}
	}
	// Sync the folder, so that the new name survives a crash. Errors are ignored, because some systems cannot sync a
	// folder, and the file has already been published.
	if dir, err := os.Open(filepath.Dir(t.Path)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

// keep preserves a complete draft that cannot be given the target's name, as happens on Windows while another program
// has the old file open. It moves the draft to a similar unused name if it can, and returns an error that says where
// the file is.
func (d *draft) keep(t Target, cause error) error {
	kept := numberedName(t.Path)
	if os.Rename(d.file.Name(), kept) != nil {
		kept, d.kept = d.file.Name(), true
	}
	// The cause is not wrapped with %w. It may be fs.ErrExist, which callers would take to mean that --force is needed.
	return hint.With(fmt.Errorf("the new file is complete, but cannot be renamed to %s (%s), so it is kept as %s",
		t.Path, cause.Error(), kept),
		hint.Advice("close any program that has %s open, then rename %s to %[1]s", t.Path, kept))
}

// discard removes the draft's temporary name and its lock file, whether or not the draft was published. A draft that
// keep had to leave under its temporary name is not removed.
func (d *draft) discard() {
	_ = d.file.Close() // already closed, unless the work failed
	if d.kept {
		unlock(d.lock) // Sweep ignores a draft that has no lock file
	} else {
		removeDraft(d.lock)
	}
}
