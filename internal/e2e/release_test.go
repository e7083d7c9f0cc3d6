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

func sha(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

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
	if got := sha(kit.Read(t, filepath.Join(dir, archive))); got != sum {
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
