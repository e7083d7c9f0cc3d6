// Package ask answers a user's questions. It takes the text as it was typed, and returns rows, with notes that say for
// which positions the rows hold. If a file cannot answer, the error suggests commands that can. The command line, the
// interactive prompt and the browser all ask through this package, so they give the same answers.
package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/internal/output"
	"nimpass/internal/script"
	"nimpass/queries"
	"nimpass/schema"
)

// DefaultPath is the file that is used when the user names none.
const DefaultPath = "nimpass.db"

// maxBrowserValueBytes limits the length of a text or blob in SQL that comes from the browser.
const maxBrowserValueBytes = 1 << 20

// A File is a nimpass file of any kind, named by its path. It is opened when it is first needed.
type File struct {
	Path string
	// InBrowser is set when the questions come from the web server. The user's own SQL then cannot attach other files
	// or make huge values, and notes name a parameter as a form field ("limit") and not as a flag ("--limit").
	InBrowser bool
	// Writable opens the file for [File.Write].
	Writable bool
	// TakesFolder lets Path name a folder. SQL, Answer, Info and FigureOfSQL then run on each .db file in that folder.
	TakesFolder bool

	open       *schema.File
	folder     *folder // nil unless Path is a folder
	mayBeStale bool    // the next call of Open must look for changes to the file
	errStale   error   // why the last look for changes failed
	write      *write  // the call of Write that is running, if any
	coverage   *queries.Coverage
	games      []string         // the names of an atlas's games, cached on first use
	knownGames []engine.Game    // the built-in and shipped games that have been loaded for this file
	attached   map[string]*File // the files that the user's SQL has attached, by their names in SQL
}

// label returns the name of a parameter as the user sees it.
func (f *File) label(name string) string {
	if f.InBrowser {
		return name
	}
	return flagOf(name)
}

func flagOf(name string) string { return "--" + strings.ReplaceAll(name, "_", "-") }

// Show is a function that displays the rows of an answer. It need not read them all.
type Show func(output.Rows) error

// Open opens the file on the first call, and returns the same open file on later calls. If the file cannot be opened,
// the error has hints on what to try.
func (f *File) Open(ctx context.Context) (*schema.File, error) {
	if f.open != nil {
		if f.mayBeStale {
			f.mayBeStale, f.errStale = false, f.refresh(ctx)
		}
		return f.open, f.errStale
	}
	if f.TakesFolder && IsFolder(f.Path) {
		err := f.openFolder(ctx)
		return f.open, err
	}
	openFile := schema.OpenFile
	if f.Writable {
		openFile = schema.OpenForWriting
	}
	open, err := openFile(ctx, f.Path)
	if err != nil {
		return nil, f.cannotOpen(err)
	}
	f.open, f.coverage = open, queries.CoverageOf(open)
	if f.InBrowser {
		err = open.LimitValues(maxBrowserValueBytes)
	}
	return open, err
}

// AllowChanges lets the next question see what other programs have written to the file since it was opened. Call it
// between two questions. The statements that answer one question all see the same state of the file, or fail.
func (f *File) AllowChanges() { f.mayBeStale = f.open != nil && f.write == nil }

// refresh checks the file and the attached files again if they have changed, and drops what was cached from them.
func (f *File) refresh(ctx context.Context) error {
	if f.folder != nil {
		return f.refreshFolder(ctx)
	}
	changed, err := f.open.Refresh(ctx)
	if err != nil {
		return err
	}
	return f.afterRefresh(ctx, changed)
}

// afterRefresh is the part of refresh that follows [schema.File.Refresh].
func (f *File) afterRefresh(ctx context.Context, changed bool) error {
	if changed {
		f.coverage, f.games = queries.CoverageOf(f.open), nil
	}
	for name, other := range f.attached {
		if other.open != nil && f.open.IsAttached(name) {
			if err := other.refresh(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// Disturbance returns an error if another program has kept a statement of the current question from reading the file.
// Some statements only add to an answer, and their errors are ignored, so ask this before an answer counts as whole.
func (f *File) Disturbance() error {
	if f.open == nil || f.mayBeStale {
		return nil
	}
	return cmp.Or(f.errStale, f.open.Disturbance())
}

// Paths returns the path of the file, and those of the files that the user's SQL has attached.
func (f *File) Paths() []string {
	paths := []string{f.Path}
	for _, other := range f.attached {
		paths = append(paths, other.Path)
	}
	return paths
}

// Close releases the file, if it was opened, and ends the shipped scripts that were run for it.
func (f *File) Close() error {
	script.Close(f.knownGames...)
	for _, other := range f.attached {
		_ = other.Close() // The file was only read, so nothing can be lost.
	}
	if f.open == nil {
		return nil
	}
	return f.open.Close()
}

var otherFileHint = hint.Advice("name another file with -d")

// cannotOpen adds hints to an error from opening the file.
func (f *File) cannotOpen(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		build := hint.Run(WithFileFlag(f.Path, hint.Command{"nimpass", "build"}))
		return &hint.Refusal{Cause: fmt.Errorf("cannot open %s: the file does not exist", f.Path), Fault: hint.Absent,
			Hints: []hint.Hint{build, otherFileHint}}
	case hint.Of(err) != nil, errors.Is(err, context.Canceled):
		return err
	case machine.Failed(err):
		return hint.With(err,
			hint.Advice("check that the file can be read, and this machine's limits on open files and memory"))
	}
	return hint.With(err, hint.Advice("check the name after -d, or get the file again"))
}

// WithFileFlag returns the command with "-d path" appended, unless path is the default.
func WithFileFlag(path string, command hint.Command) hint.Command {
	if path == DefaultPath {
		return command
	}
	return command.With("-d", path)
}

// Info passes to show what the file says about itself, the command that remakes it, and its additions.
func (f *File) Info(ctx context.Context, show Show) error {
	open, err := f.Open(ctx)
	if err != nil {
		return err
	}
	if f.folder != nil {
		ofFile := func(file *File, show Show) ([]hint.Note, error) { return nil, file.Info(ctx, show) }
		_, _, err := f.folder.gather(ctx, ofFile, true, show)
		return err
	}
	var rows [][]output.Cell
	for key, value := range open.About.Details() {
		if key == "command" {
			value = f.RemakeCommand(open.About)
		}
		rows = append(rows, []output.Cell{output.Text(key), output.Text(value)})
	}
	for _, addition := range open.Additions {
		rows = append(rows, []output.Cell{output.Text("addition"), output.Text(addition.String())})
	}
	return show(output.List([]string{"key", "value"}, rows))
}
