//go:build unix

package e2e

import (
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

func formatFixtures(t *testing.T) []string {
	dir, err := filepath.Abs(root + "/schema/testdata")
	kit.Must(t, err)
	paths, err := filepath.Glob(dir + "/format*/*.db")
	if err != nil || len(paths) < 4 {
		t.Fatalf("found only the fixtures %q: %v", paths, err)
	}
	return paths
}

// The fixtures were built by a release, and are never rebuilt.
func TestReleasedFilesOpenQueryAndVerify(t *testing.T) {
	for _, path := range formatFixtures(t) {
		dir, old := t.TempDir(), kit.Open(t, path)
		sh(t, dir, old.Command())
		contains(t, sh(t, dir, "nimpass info"), old.Digest)
		contains(t, sh(t, dir, "nimpass verify -d '"+path+"'"), "is right", old.Digest)
		for _, query := range []string{"losses", "heaps 0", "value 0", "winning-moves 2+3", "known-results"} {
			contains(t, sh(t, dir, "nimpass query "+query+" -d '"+path+"'"), sh(t, dir, "nimpass query "+query))
		}
	}
}

func worksAlone(t *testing.T, program string) {
	t.Helper()
	contains(t, sh(t, t.TempDir(), fmt.Sprintf("'%s' build && '%[1]s' query heaps 10 && '%[1]s' plot groups --out x.png", program)), "2+5+6", "3+4+6")
}

func TestInstallFromAClone(t *testing.T) {
	kit.Tool(t, "git")
	checkout, err := filepath.Abs(root)
	kit.Must(t, err)
	if _, err := os.Stat(checkout + "/.git"); err != nil {
		t.Skip("skipped: this is no git checkout")
	}
	dir := t.TempDir()
	sh(t, dir, "git clone --quiet 'file://"+checkout+"' clone && GOBIN=\"$PWD/bin\" make -C clone install && rm -rf clone")
	worksAlone(t, filepath.Join(dir, "bin", "nimpass"))
}

func TestInstallFromAnArchive(t *testing.T) {
	dir := t.TempDir()
	sh(t, root, fmt.Sprintf("make dist DIST='%s' PLATFORMS=%s/%s", dir, runtime.GOOS, runtime.GOARCH))
	sum, archive, _ := strings.Cut(strings.TrimSpace(string(kit.Read(t, filepath.Join(dir, "SHA256SUMS")))), "  ")
	if got := fmt.Sprintf("%x", sha256.Sum256(kit.Read(t, filepath.Join(dir, archive)))); got != sum {
		t.Errorf("%s has the checksum %s, not %s", archive, got, sum)
	}
	sh(t, dir, "tar -xzf "+archive)
	program := filepath.Join(dir, strings.TrimSuffix(archive, ".tar.gz"), "nimpass")
	worksAlone(t, program)
	if runtime.GOOS == "linux" {
		file, err := elf.Open(program)
		kit.Must(t, err)
		if file.Section(".interp") != nil {
			t.Error("the binary is not static")
		}
		kit.Must(t, file.Close())
	}
}
