//go:build unix

package e2e

import (
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

// The answers come from the released file. In a thorough run they must also come from the built program, on a file
// that is built today by the same command.
func TestTranscriptsOfAnswers(t *testing.T) {
	t.Parallel()
	const path, heading, noFile = "testdata/answers.txt", "\n== ", "no file"
	sections := strings.Split(string(kit.Read(t, path)), heading)
	var names []string
	for i := 1; i < len(sections); i++ { // The text before the first heading explains the file.
		name, want, _ := strings.Cut(sections[i], "\n")
		names = append(names, name)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			users := []*user{{t: t, dir: t.TempDir(), run: inProcess}}
			if name != noFile {
				users[0].dir = folderWithCopy(t, fixturePath(t, name))
			}
			if name != noFile && kit.Thorough() {
				users = append(users, &user{t: t, dir: remade(t, fixturePath(t, name)), run: asProgram})
			}
			if *update {
				sections[i] = name + "\n" + users[0].replay(want)
				return
			}
			for _, u := range users {
				kit.Equal(t, "see make transcripts", strings.Split(u.replay(want), "\n"), strings.Split(want, "\n"))
			}
		})
	}
	kit.Equal(t, "the headings", names, append(releasedFiles(t), noFile))
	if *update {
		t.Cleanup(func() { kit.Must(t, os.WriteFile(path, []byte(strings.Join(sections, heading)), 0o644)) })
	}
}

// A user makes calls in one folder.
type user struct {
	t    *testing.T
	dir  string
	run  runner
	site string // the address of its server, once that runs
}

// replay makes the calls of a transcript, which are its lines that start with "$ ", and returns the new transcript.
func (u *user) replay(transcript string) (replayed string) {
	for line := range strings.Lines(transcript) {
		if call, isCall := strings.CutPrefix(line, "$ "); isCall {
			replayed += line + u.transcribe(strings.TrimSpace(call))
		}
	}
	return replayed
}

func (u *user) transcribe(call string) string {
	if address, ok := strings.CutPrefix(call, "GET "); ok {
		return u.visit(address)
	}
	var result outcome
	command, isText := strings.CutPrefix(call, "TEXT ")
	if isText {
		result = asProgram(u.t, u.dir, command) // games reads a file only if it is given -d, which inProcess always adds.
	} else if command, makesAFile := strings.CutPrefix(call, "DIGEST "); makesAFile {
		result = u.digestOf(command)
	} else {
		result = u.run(u.t, u.dir, call+" -f csv")
	}
	switch {
	case result.status != 0:
		return fmt.Sprintf("[exit %d]\n", result.status)
	case isText:
		return fmt.Sprintf("[SHA-256 %s]\n", sha([]byte(result.stdout)))
	}
	return abridge(u.t, strings.NewReader(result.stdout))
}

// digestOf runs a command that makes a file, in a new folder, and asks the file for its digest.
func (u *user) digestOf(command string) outcome {
	dir := u.t.TempDir()
	if made := u.run(u.t, dir, command+" -q"); made.status != 0 {
		return made
	}
	return u.run(u.t, dir, `sql -f csv "SELECT value AS digest FROM dataset WHERE key = 'digest'"`)
}

// visit gives the rows of a download. Of a page, whose looks may change, it gives the status, the type and the place.
func (u *user) visit(address string) string {
	if u.site == "" {
		u.site = serve(u.t, u.dir, "")
	}
	response, err := localClient.Get(strings.TrimSuffix(u.site, "/") + address)
	kit.Must(u.t, err)
	defer func() { kit.Must(u.t, response.Body.Close()) }()
	mediaType, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	if response.StatusCode == http.StatusOK && mediaType == "text/csv" {
		return abridge(u.t, response.Body)
	}
	return fmt.Sprintf("[%d %s at %s]\n", response.StatusCode, mediaType, response.Request.URL.Path)
}

// recordedRows is how much of a long answer is kept as text. The rest is held by its hash.
const recordedRows = 40

func abridge(t *testing.T, answer io.Reader) string {
	rows, err := csv.NewReader(answer).ReadAll()
	kit.Must(t, err)
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Join(row, ",") + "\n"
	}
	if len(lines) <= recordedRows {
		return strings.Join(lines, "")
	}
	rest := lines[recordedRows:]
	hash := sha([]byte(strings.Join(rest, "")))
	return strings.Join(lines[:recordedRows], "") + fmt.Sprintf("[%d more rows, SHA-256 %s]\n", len(rest), hash)
}
