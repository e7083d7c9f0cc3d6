//go:build unix

package e2e

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	kit "nimpass/internal/testkit"
)

const root = "../.."

// patience ends a test that would otherwise hang. It is no measure of speed.
const patience = time.Minute

// TestMain builds the program and puts it first on the PATH.
func TestMain(m *testing.M) {
	flag.Parse()
	// Tests that run in the background start with SIGINT ignored, which nimpass would inherit and respect. A signal
	// that is caught is not inherited.
	if signal.Ignored(os.Interrupt) {
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	dir, err := os.MkdirTemp("", "nimpass-e2e")
	if err == nil {
		build := exec.Command("go", "build", "-C", root, "-trimpath", "-ldflags=-s -w", "-o", dir)
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		err = errors.Join(build.Run(), os.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH")), os.Setenv("NIMPASS_HISTORY", ""))
	}
	status := 1
	if err == nil {
		status = m.Run()
	}
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(status)
}

// A process is a program with its output collected.
type process struct {
	*exec.Cmd
	out bytes.Buffer // both streams
}

func prepare(t testing.TB, dir string, args ...string) *process {
	ctx, cancel := context.WithTimeout(t.Context(), 10*patience)
	t.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, args[0], args[1:]...)}
	p.Dir, p.Stdout, p.Stderr = dir, &p.out, &p.out
	return p
}

func start(t testing.TB, dir, line string) *process {
	t.Helper()
	p := prepare(t, dir, strings.Fields(line)...)
	kit.Must(t, p.Start())
	return p
}

// wait returns the exit status, or -1 after a signal.
func (p *process) wait() int {
	_ = p.Wait() // the status tells
	return p.ProcessState.ExitCode()
}

// sh runs a command line that must succeed, and returns its output.
func sh(t testing.TB, dir, line string) string {
	t.Helper()
	p := prepare(t, dir, "sh", "-c", line)
	if err := p.Run(); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, &p.out)
	}
	return p.out.String()
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func eventually(t testing.TB, what func() string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting for %s", what())
		}
	}
}

// fixtures holds a function for each command that has been asked for, which runs it once.
var fixtures sync.Map

// made returns the bytes of the file that a command of nimpass makes. All tests share one run of it.
func made(t testing.TB, command string) []byte {
	t.Helper()
	once, _ := fixtures.LoadOrStore(command, sync.OnceValues(func() ([]byte, error) {
		dir := t.TempDir()
		p := prepare(t, dir, "sh", "-c", "nimpass "+command)
		if err := p.Run(); err != nil {
			return nil, fmt.Errorf("%s: %w\n%s", command, err, &p.out)
		}
		return os.ReadFile(filepath.Join(dir, "nimpass.db"))
	}))
	file, err := once.(func() ([]byte, error))()
	kit.Must(t, err)
	return file
}

// folderWith returns a new folder whose nimpass.db is the file that the command makes.
func folderWith(t testing.TB, command string) string {
	t.Helper()
	dir := t.TempDir()
	kit.Must(t, os.WriteFile(filepath.Join(dir, "nimpass.db"), made(t, command), 0o644))
	return dir
}
