//go:build unix

package access

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// publicFolder returns a new folder that every user can enter.
func publicFolder(t *testing.T) string {
	dir := t.TempDir()
	must(t, errors.Join(os.Chmod(dir, 0o755), os.Chmod(filepath.Dir(dir), 0o755)))
	if !IsPublic(dir) {
		t.Skip("the temporary folder is private")
	}
	return dir
}

func newFile(t *testing.T, dir string, mode os.FileMode) string {
	file, err := os.CreateTemp(dir, "")
	must(t, err)
	must(t, errors.Join(file.Chmod(mode), file.Close()))
	return file.Name()
}

func TestAFileIsPublicOnlyIfEveryoneCanReachAndReadIt(t *testing.T) {
	for _, c := range []struct {
		folder, file os.FileMode
		want         bool
	}{
		{0o755, 0o644, true}, {0o711, 0o444, true}, {0o755, 0o600, false}, {0o755, 0o640, false},
		{0o755, 0o604, false}, {0o750, 0o644, false}, {0o700, 0o666, false},
	} {
		dir, link := publicFolder(t), filepath.Join(publicFolder(t), "link")
		path := newFile(t, dir, c.file)
		must(t, errors.Join(os.Chmod(dir, c.folder), os.Symlink(path, link)))
		t.Chdir(dir)
		for _, name := range []string{path, link, filepath.Base(path)} {
			if IsPublic(name) != c.want {
				t.Errorf("%s, with %v in a folder with %v: want %t", name, c.file, c.folder, c.want)
			}
		}
	}
}

// otherGroup returns a group that this user may give a file, and that a new file does not get by itself.
func otherGroup(t *testing.T) int {
	groups, _ := os.Getgroups()
	if os.Getuid() == 0 {
		groups = append(groups, os.Getgid()+1)
	}
	i := slices.IndexFunc(groups, func(group int) bool { return group != os.Getgid() })
	if i < 0 {
		t.Skip("this user has only one group")
	}
	return groups[i]
}

func TestCopyKeepsTheGroup(t *testing.T) {
	dir, group := t.TempDir(), otherGroup(t)
	model, path := newFile(t, dir, 0o640), newFile(t, dir, 0o600)
	must(t, os.Chown(model, -1, group))
	Copy(path, model)
	info, err := os.Stat(path)
	must(t, err)
	if ids, _ := info.Sys().(*syscall.Stat_t); int(ids.Gid) != group || info.Mode() != 0o640 {
		t.Errorf("got the group %d and %v", ids.Gid, info.Mode())
	}
}

func TestUnderAnotherGroupNobodyGainsARight(t *testing.T) {
	for mode, want := range map[os.FileMode]os.FileMode{0o640: 0o600, 0o664: 0o644, 0o604: 0o600, 0o666: 0o666} {
		if got := underAnotherGroup(mode); got != want {
			t.Errorf("%v became %v, want %v", mode, got, want)
		}
	}
}
