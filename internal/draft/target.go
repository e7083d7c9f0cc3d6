package draft

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"nimpass/internal/access"
	"nimpass/internal/hint"
)

// A Target is a file name that [NewTarget] has checked and that a new file can be written to.
type Target struct {
	Path  string // the file's path, with symbolic links resolved
	force bool   // an existing file may be replaced
	// BeforePublish, if it is not nil, is called with Path just before the new file gets that name. If it returns an
	// error, the new file is kept under another name.
	BeforePublish func(path string) error
	// IsPrivate lets only the owner read the new file, whoever could read a file that it replaces.
	IsPrivate bool
}

// NewTarget checks that path can name a regular file in an existing folder, and returns it as a Target. If the file
// exists and force is false, the error wraps [fs.ErrExist].
func NewTarget(path string, force bool) (Target, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		dir, name := filepath.Split(path)
		if name == "" {
			return Target{}, fmt.Errorf("%q is not a file name", path)
		}
		dir, err = filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return Target{}, hint.With(fmt.Errorf("the folder of %s does not exist", path),
				hint.Advice("make the folder first"))
		}
		return Target{Path: filepath.Join(dir, name), force: force}, nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Target{}, err
	case !info.Mode().IsRegular():
		return Target{}, hint.With(fmt.Errorf("%s is a folder or a device, not a file", path),
			hint.Advice("the name of a file"))
	case !force:
		return Target{}, fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	path, err = filepath.EvalSymlinks(path)
	return Target{Path: path, force: force}, err
}

// Sweep removes the drafts and lock files that killed processes have left in the target's folder. It reports no errors,
// because a leftover that cannot be removed does no harm.
func (t Target) Sweep() {
	dir := filepath.Dir(t.Path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if lockName.MatchString(entry.Name()) {
			removeIfAbandoned(filepath.Join(dir, entry.Name()))
		}
	}
}

// Write creates a draft, calls fill to write its contents, and then gives it the target's name. If the new file
// replaces an old one, it gets the old file's owner, group and permissions, or else narrower permissions.
func (t Target) Write(fill func(*os.File) error) error {
	d, err := newDraft(t)
	if err != nil {
		return err
	}
	defer d.discard()
	if err := d.fill(fill); err != nil {
		return err
	}
	if old, err := os.Stat(t.Path); err == nil && old.Mode().IsRegular() && !t.IsPrivate {
		access.Copy(d.file.Name(), t.Path)
	}
	return d.publish(t)
}

// WriteFile writes data to path atomically. It replaces an existing file only with force, as for [NewTarget].
func WriteFile(path string, data []byte, force bool) error {
	t, err := NewTarget(path, force)
	if err != nil {
		return err
	}
	t.Sweep()
	return t.Write(func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

var numbered = regexp.MustCompile(`-\d{1,2}$`)

// UnusedName returns path if no file has that name. Otherwise it returns the first free name with a number added, such
// as nimpass-2.db for nimpass.db. A number of one or two digits that path already has is replaced.
func UnusedName(path string) string {
	if !exists(path) {
		return path
	}
	return numberedName(path)
}

// numberedName is like UnusedName, but never returns path itself, even if no file has that name.
func numberedName(path string) string {
	extension := filepath.Ext(path)
	stem := numbered.ReplaceAllString(strings.TrimSuffix(path, extension), "")
	for n := 2; ; n++ {
		name := fmt.Sprintf("%s-%d%s", stem, n, extension)
		if name != path && !exists(name) {
			return name
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
