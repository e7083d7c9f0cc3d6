package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/words"
	"nimpass/schema"
)

// forEachFile calls job for each of the paths in turn, with a session whose file is that path. If a job fails, it
// prints the error, goes on with the next file, and adds the file's name to failed. It stops with an error only if
// every further job would fail too: when the user interrupts, closes the output, has mistyped the command or has not
// allowed scripts to run.
func (s *session) forEachFile(ctx context.Context, paths []string,
	job func(i int, s *session) error) (failed []string, err error) {
	for i, path := range paths {
		member := *s
		member.file = &ask.File{Path: path}
		err := job(i, &member)
		note, status := member.noteAndStatus(err, nil)
		_ = member.file.Close() // the file was only read, so nothing can be lost
		if ctx.Err() != nil || closedPipe(err) || status == 2 && i == 0 || errors.Is(err, schema.ErrScriptNotRun) {
			return nil, cmp.Or(ctx.Err(), err)
		}
		if status != 0 {
			if !strings.Contains(note.Text, path) {
				note.Text = path + ": " + note.Text
			}
			note.Hints = member.file.Explain(err).Hints
			s.printError(note)
			failed = append(failed, filepath.Base(path))
		}
	}
	return failed, nil
}

// failures returns the error that sums up the files which forEachFile found to fail.
func failures(verb string, failed []string, total int, advice string) error {
	return hint.With(fmt.Errorf("%d of %s %s: %s", len(failed), words.Count(total, "file"), verb,
		hint.Clip(words.List(failed, "and"))), hint.Advice("%s", advice))
}
