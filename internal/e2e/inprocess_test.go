//go:build unix

package e2e

import (
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nimpass/internal/cli"
	kit "nimpass/internal/testkit"
)

// An outcome is what one command of nimpass has printed, and its exit status.
type outcome struct {
	stdout, stderr string
	status         int
}

// A runner runs one command of nimpass, such as "query value 1+2", on the file nimpass.db in a folder. An argument that
// has spaces must be in double quotes. $SCRIPTS stands for the folder testdata/scripts.
type runner func(t *testing.T, dir, command string) outcome

// asProgram runs the built program, in the folder.
func asProgram(t *testing.T, dir, command string) outcome {
	var stdout, stderr strings.Builder
	p := prepare(t, dir, append([]string{"nimpass"}, argumentsOf(t, command)...)...)
	p.Stdout, p.Stderr = &stdout, &stderr
	kit.Must(t, p.Start())
	status := p.wait()
	return outcome{stdout.String(), stderr.String(), status}
}

// inProcess calls the command line within the test's own process. Starting a program takes most of the time of a small
// command, so tests that run hundreds of commands use this. All tests share one working folder, so the command must
// name any file other than nimpass.db by its full path.
func inProcess(t *testing.T, dir, command string) outcome {
	var stdout, stderr strings.Builder
	arguments, path := argumentsOf(t, command), filepath.Join(dir, "nimpass.db")
	if _, err := os.Stat(path); err == nil || arguments[0] != "solve" { // solve needs no file.
		arguments = append(arguments, "-d", path)
	}
	status := cli.Run(t.Context(), arguments, cli.System{
		Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr, UntilInterrupt: context.WithCancel,
	})
	return outcome{stdout.String(), stderr.String(), status}
}

func argumentsOf(t *testing.T, command string) []string {
	words := csv.NewReader(strings.NewReader(command))
	words.Comma = ' '
	arguments, err := words.Read()
	kit.Must(t, err)
	for i, argument := range arguments {
		arguments[i] = strings.ReplaceAll(argument, "$SCRIPTS", kit.Absolute(t, "testdata/scripts"))
	}
	return arguments
}

// folderWithCopy returns a new folder whose nimpass.db is a copy of the file.
func folderWithCopy(t *testing.T, path string) string {
	dir := t.TempDir()
	kit.Must(t, os.WriteFile(filepath.Join(dir, "nimpass.db"), kit.Read(t, path), 0o600))
	return dir
}
