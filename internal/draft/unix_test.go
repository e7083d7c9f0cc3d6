//go:build unix

package draft

import (
	"io/fs"
	"os"
	"syscall"
	"testing"
)

func setUmask(t *testing.T, mask int) {
	old := syscall.Umask(mask)
	t.Cleanup(func() { syscall.Umask(old) })
}

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	return info.Mode()
}

func TestANewFileGetsThePermissionsThatTheUmaskAllows(t *testing.T) {
	enter(t, nil)
	setUmask(t, 0o007)
	must(t, targetX(t, false).Write(writeNew))
	if got := modeOf(t, "x.db"); got != 0o660 {
		t.Errorf("got %v", got)
	}
}

func TestAReplacedFileKeepsItsPermissionsAndItsDraftIsNoMorePublic(t *testing.T) {
	setUmask(t, 0o022)
	for _, mode := range []fs.FileMode{0o600, 0o640, 0o666, 0o444} {
		enter(t, folder{"x.db": "old"})
		must(t, os.Chmod("x.db", mode))
		must(t, targetX(t, true).Write(func(file *os.File) error {
			// The owner must be able to write, because SQLite opens the draft again by its name.
			if got := modeOf(t, file.Name()); got&^mode&0o077 != 0 || got&0o600 != 0o600 {
				t.Errorf("the draft of a file with %v has %v", mode, got)
			}
			return writeNew(file)
		}))
		if got := modeOf(t, "x.db"); got != mode {
			t.Errorf("%v became %v", mode, got)
		}
	}
}

func TestWritingThroughALinkReplacesTheFileAndKeepsTheLink(t *testing.T) {
	enter(t, folder{"sub/real.db": "old"})
	must(t, os.Symlink("sub/real.db", "x.db"))
	must(t, targetX(t, true).Write(writeNew))
	if got, mode := read(t, "sub/real.db"), modeOf(t, "x.db"); got != "new" || mode.Type() != fs.ModeSymlink {
		t.Errorf("the file holds %q, and the link has the mode %v", got, mode)
	}
}

// The operating system takes link/.. to be the parent of the folder that the link points at.
func TestLinksInTheFolderOfANewFileAreResolved(t *testing.T) {
	enter(t, folder{"a/b/": ""})
	must(t, os.Symlink("a/b", "link"))
	for path, want := range map[string]string{"link/x.db": "a/b/x.db", "link/../x.db": "a/x.db"} {
		target, err := NewTarget(path, false)
		must(t, err)
		if target.Path != want {
			t.Errorf("%s: got %s, want %s", path, target.Path, want)
		}
	}
}

func TestANamedPipeABrokenLinkAndAPathThroughAFileAreRefused(t *testing.T) {
	enter(t, folder{"file": ""})
	must(t, syscall.Mkfifo("pipe", 0o600))
	must(t, os.Symlink("missing", "broken"))
	must(t, os.Symlink("loop", "loop"))
	for _, path := range []string{"pipe", "broken", "loop", "file/x.db"} {
		_, err := NewTarget(path, true)
		fails(t, err, path)
	}
}

func TestABrokenLinkIsNotAnUnusedName(t *testing.T) {
	enter(t, nil)
	must(t, os.Symlink("missing", "x.db"))
	if got := UnusedName("x.db"); got != "x-2.db" {
		t.Errorf("got %s", got)
	}
}
