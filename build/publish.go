package build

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
	"github.com/jmoiron/sqlx"

	"nimpass/schema"
)

// A draft is a dataset being written beside its target. A lock file stands next
// to it from before its creation until after its removal. The system releases
// the lock when a process dies, which tells a dead draft from a live one.
type draft struct {
	target string
	file   *os.File
	lock   *flock.Flock
}

const draftPrefix, draftSuffix, lockSuffix = "nimpass-build-", ".tmp", ".lock"

var lockName = regexp.MustCompile(`^` + draftPrefix + `[a-z2-7]{12}\` + lockSuffix + `$`)

// resolve returns the file that path stands for, if a build may write it.
func resolve(path string, force bool) (string, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		dir, name := filepath.Split(path)
		if name == "" {
			return "", fmt.Errorf("%q is not a file name", path)
		}
		if dir, err = filepath.EvalSymlinks(dir + "."); err != nil {
			return "", fmt.Errorf("the folder of %s does not exist\ntry: make the folder first", path)
		}
		return filepath.Join(dir, name), nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is a folder or a device, not a file\ntry: a file name, such as nimpass.db", path)
	case !force:
		return "", fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	return filepath.EvalSymlinks(path)
}

// sweep clears what killed builds left in the folder of target. What it cannot
// clear does no harm, so it reports nothing.
func sweep(target string) {
	dir := filepath.Dir(target)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !lockName.MatchString(entry.Name()) {
			continue
		}
		lock := flock.New(filepath.Join(dir, entry.Name()))
		if dead, _ := lock.TryLock(); dead {
			removeDraft(lock)
		}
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
	err := os.Remove(lock.Path())
	_ = lock.Close()
	if err != nil {
		_ = os.Remove(lock.Path()) // Windows does not remove an open file
	}
}

func newDraft(target string) (*draft, error) {
	for {
		lock := flock.New(filepath.Join(filepath.Dir(target), draftPrefix+strings.ToLower(rand.Text()[:12])+lockSuffix))
		// An error is no reason to stop. Where locks do not work, sweep gets none
		// either. Where files cannot be made, the draft fails below.
		if held, err := lock.TryLock(); err == nil {
			if _, err := os.Stat(lock.Path()); !held || errors.Is(err, fs.ErrNotExist) {
				_ = lock.Close() // a sweep came between making the file and locking it
				continue
			}
		}
		file, err := os.OpenFile(draftPath(lock), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			removeDraft(lock)
			return nil, fmt.Errorf("cannot write in the folder of %s: %w", target, errors.Unwrap(err))
		}
		return &draft{target, file, lock}, nil
	}
}

// fill runs write, and leaves the draft safe on the disk. It syncs all along,
// so that the disk works while SQLite does and the last sync is short.
func (d *draft) fill(write func() error) error {
	done, synced := make(chan struct{}), make(chan error)
	go func() {
		// The system reports a failed write to one sync only, so none is ignored.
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
	err := write()
	close(done)
	if err := errors.Join(err, <-synced); err != nil {
		return err
	}
	return errors.Join(d.file.Sync(), d.file.Close())
}

// publish gives the draft its name, in one step.
func (d *draft) publish(force bool) error {
	appeared := fmt.Errorf("%s appeared during the build and was kept: %w", d.target, fs.ErrExist)
	if _, err := os.Lstat(d.target); err == nil && !force {
		return appeared
	}
	if err := clearJournals(d.target); err != nil {
		return err
	}
	// A link fails if the name is taken, where a rename would replace the file.
	// Without links, as on FAT, the look above has to do.
	err := os.Link(d.file.Name(), d.target)
	if errors.Is(err, fs.ErrExist) && !force {
		return appeared
	}
	if err != nil {
		if err := os.Rename(d.file.Name(), d.target); err != nil {
			return err
		}
	}
	// This makes the name last. Some systems cannot sync a folder, and by now
	// the build has succeeded.
	if dir, err := os.Open(filepath.Dir(d.target)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

// discard removes the draft's own name and its lock, published or not.
func (d *draft) discard() {
	_ = d.file.Close() // already closed, unless the build failed
	removeDraft(d.lock)
}

// clearJournals removes what SQLite would play back into a new file of this name.
func clearJournals(target string) error {
	for _, suffix := range []string{"-journal", "-wal", "-shm"} {
		if _, err := os.Lstat(target + suffix); err != nil {
			continue
		}
		// The old file may need its journal, and must be whole if we are killed
		// next. So SQLite settles it first, if it is a database at all.
		if uri, err := schema.URI(target); err == nil {
			if db, err := sqlx.Open("sqlite", uri+"?mode=rw"); err == nil {
				_, _ = db.Exec(`SELECT 1 FROM sqlite_master; PRAGMA wal_checkpoint(TRUNCATE)`)
				_ = db.Close()
			}
		}
		if err := os.Remove(target + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("a stale journal would damage the new file: %w", err)
		}
	}
	return nil
}
