package draft

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"nimpass/internal/hint"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Fatalf("got %v, want an error with %q", err, cause)
	}
}

// A folder maps the name of each file to its contents. The name of a subfolder ends with a slash.
type folder map[string]string

// enter changes to a new folder with the given files, until the test ends.
func enter(t *testing.T, files folder) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, contents := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		if !strings.HasSuffix(name, "/") {
			must(t, os.WriteFile(name, []byte(contents), 0o600))
		}
	}
}

// expectFiles checks that the current folder holds exactly the given files. It does not look into subfolders.
func expectFiles(t *testing.T, want folder) {
	t.Helper()
	entries, err := os.ReadDir(".")
	must(t, err)
	got := folder{}
	for _, entry := range entries {
		if entry.IsDir() {
			got[entry.Name()+"/"] = ""
		} else {
			got[entry.Name()] = read(t, entry.Name())
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// targetX returns the target x.db in the current folder.
func targetX(t *testing.T, force bool) Target {
	t.Helper()
	target, err := NewTarget("x.db", force)
	must(t, err)
	return target
}

func writeNew(file *os.File) error {
	_, err := file.WriteString("new")
	return err
}

func TestTheNameAppearsOnlyWhenTheFileIsComplete(t *testing.T) {
	enter(t, nil)
	must(t, targetX(t, false).Write(func(file *os.File) error {
		if exists("x.db") {
			t.Error("x.db exists while it is being written")
		}
		return writeNew(file)
	}))
	expectFiles(t, folder{"x.db": "new"})
}

func TestTheOldFileStaysWholeUntilItIsReplaced(t *testing.T) {
	enter(t, folder{"x.db": "old and longer"})
	must(t, targetX(t, true).Write(func(file *os.File) error {
		must(t, writeNew(file))
		if got := read(t, "x.db"); got != "old and longer" {
			t.Errorf("x.db holds %q while it is being written", got)
		}
		return nil
	}))
	expectFiles(t, folder{"x.db": "new"})
}

// A file cannot be renamed from one file system to another, so no other folder would do.
func TestTheDraftLiesInTheFolderOfItsTarget(t *testing.T) {
	enter(t, folder{"sub/": ""})
	target, err := NewTarget("sub/x.db", false)
	must(t, err)
	must(t, target.Write(func(file *os.File) error {
		if filepath.Dir(file.Name()) != "sub" {
			t.Errorf("the draft is %s", file.Name())
		}
		return nil
	}))
}

func TestAFailedWriteLeavesTheFolderAsItWas(t *testing.T) {
	failure := errors.New("the disk is full")
	for _, files := range []folder{{}, {"x.db": "old"}} {
		enter(t, files)
		target := targetX(t, true)
		target.BeforePublish = func(string) error {
			t.Error("BeforePublish was called for a failed write")
			return nil
		}
		err := target.Write(func(file *os.File) error {
			must(t, writeNew(file))
			return failure
		})
		if !errors.Is(err, failure) {
			t.Errorf("got %v, want %v", err, failure)
		}
		expectFiles(t, files)
	}
}

func TestADraftThatCannotBeSyncedIsNotPublished(t *testing.T) {
	enter(t, folder{"x.db": "old"})
	if err := targetX(t, true).Write((*os.File).Close); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("got %v, want the error of syncing a closed file", err)
	}
	expectFiles(t, folder{"x.db": "old"})
}

func TestAFolderThatCannotBeWrittenIsReportedWithoutTheNameOfTheDraft(t *testing.T) {
	enter(t, folder{"sub/": ""})
	path := filepath.Join("sub", "x.db")
	target, err := NewTarget(path, false)
	must(t, err)
	must(t, os.Remove("sub"))
	err = target.Write(writeNew)
	fails(t, err, "cannot write in the folder of "+path+": ")
	if !errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), draftPrefix) {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatAppearsDuringTheWriteIsKept(t *testing.T) {
	enter(t, nil)
	target := targetX(t, false)
	target.BeforePublish = func(string) error {
		t.Error("BeforePublish was called on a file that may not be replaced")
		return nil
	}
	err := target.Write(func(*os.File) error { return os.WriteFile("x.db", []byte("mine"), 0o600) })
	fails(t, err, "x.db appeared while the new file was being written")
	if !errors.Is(err, fs.ErrExist) {
		t.Errorf("%v is no ErrExist", err)
	}
	expectFiles(t, folder{"x.db": "mine"})
}

func TestAFileThatAppearsAtTheLastMomentIsKept(t *testing.T) {
	enter(t, nil)
	target := targetX(t, false)
	target.BeforePublish = func(path string) error { return os.WriteFile(path, []byte("mine"), 0o600) }
	if err := target.Write(writeNew); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v, want ErrExist", err)
	}
	expectFiles(t, folder{"x.db": "mine"})
}

func TestExactlyOneOfSeveralCompetingWritersGetsTheName(t *testing.T) {
	enter(t, nil)
	target, texts := targetX(t, false), []string{"a", "bb", "ccc", "dddd"}
	errs := make([]error, len(texts))
	var writers sync.WaitGroup
	for i, text := range texts {
		writers.Go(func() {
			target.Sweep()
			errs[i] = target.Write(func(file *os.File) error {
				_, err := file.WriteString(text)
				return err
			})
		})
	}
	writers.Wait()
	winner := slices.Index(errs, nil)
	for i, err := range errs {
		if winner < 0 || i != winner && !errors.Is(err, fs.ErrExist) {
			t.Fatalf("got %v, want one success and otherwise ErrExist", errs)
		}
	}
	expectFiles(t, folder{"x.db": texts[winner]})
}

func TestBeforePublishRunsOnceBetweenTheWriteAndTheRename(t *testing.T) {
	enter(t, folder{"x.db": "old"})
	var events []string
	target := targetX(t, true)
	target.BeforePublish = func(path string) error {
		events = append(events, path+" holds "+read(t, path))
		return nil
	}
	must(t, target.Write(func(file *os.File) error {
		events = append(events, "write")
		return writeNew(file)
	}))
	if want := []string{"write", "x.db holds old"}; !slices.Equal(events, want) {
		t.Errorf("got %q, want %q", events, want)
	}
	expectFiles(t, folder{"x.db": "new"})
}

func TestTheNewFileIsKeptUnderAnotherNameIfBeforePublishFails(t *testing.T) {
	enter(t, folder{"x.db": "old", "x-2.db": "older"})
	target := targetX(t, true)
	target.BeforePublish = func(string) error { return fs.ErrExist }
	err := target.Write(writeNew)
	fails(t, err, "cannot be renamed to x.db (file already exists), so it is kept as x-3.db")
	if errors.Is(err, fs.ErrExist) {
		t.Error("the error is an ErrExist, which tells the caller that --force would help")
	}
	const advice = "try: close any program that has x.db open, then rename x-3.db to x.db"
	if got := (hint.Note{Hints: hint.Of(err)}).String(); got != advice {
		t.Errorf("got %q, want %q", got, advice)
	}
	expectFiles(t, folder{"x.db": "old", "x-2.db": "older", "x-3.db": "new"})
}

func TestAFreeNameIsNotTakenIfBeforePublishFails(t *testing.T) {
	for name, kept := range map[string]string{"x.db": "x-2.db", "x-2.db": "x-3.db"} {
		enter(t, nil)
		target, err := NewTarget(name, false)
		must(t, err)
		target.BeforePublish = func(string) error { return errors.New("a stale journal would damage the new file") }
		fails(t, target.Write(writeNew), "so it is kept as "+kept)
		expectFiles(t, folder{kept: "new"})
	}
}

// A folder in the way makes the rename fail, as an open file does on Windows.
func TestTheNewFileIsKeptUnderAnotherNameIfTheRenameFails(t *testing.T) {
	enter(t, nil)
	target := targetX(t, true)
	must(t, os.Mkdir("x.db", 0o700))
	fails(t, target.Write(writeNew), "so it is kept as x-2.db")
	expectFiles(t, folder{"x.db/": "", "x-2.db": "new"})
}

// A file name has at most 255 bytes, so no number can be added to the name in this test.
func TestADraftThatCannotBeRenamedAtAllSurvivesASweep(t *testing.T) {
	name := strings.Repeat("x", 255)
	enter(t, folder{name: "old"})
	target, err := NewTarget(name, true)
	must(t, err)
	target.BeforePublish = func(string) error { return errors.New("the file is busy") }
	var temporary string
	err = target.Write(func(file *os.File) error {
		temporary = file.Name()
		return writeNew(file)
	})
	fails(t, err, "so it is kept as "+temporary)
	target.Sweep()
	expectFiles(t, folder{name: "old", temporary: "new"})
}

// abandon leaves a draft of x.db and its lock file as a killed process would, and returns the path of the draft.
func abandon(t *testing.T) string {
	t.Helper()
	d, err := newDraft(Target{Path: "x.db"})
	must(t, err)
	must(t, errors.Join(d.file.Close(), d.lock.Close()))
	return d.file.Name()
}

func TestSweepRemovesAbandonedDraftsButNotOneThatIsBeingWritten(t *testing.T) {
	enter(t, nil)
	abandon(t)
	must(t, os.Remove(abandon(t))) // leaves only a lock file
	target := targetX(t, false)
	must(t, target.Write(func(file *os.File) error {
		target.Sweep()
		return writeNew(file)
	}))
	expectFiles(t, folder{"x.db": "new"})
}

func TestSweepLeavesFilesThatOnlyResembleDrafts(t *testing.T) {
	files := folder{"nimpass-build-withoutalock.tmp": "mine"}
	for _, stem := range []string{
		"nimpass-build-notes", "nimpass-build-abcdefghijklm", "nimpass-build-000000000000",
		"my-nimpass-build-abcdefghijkl",
	} {
		files[stem+".lock"], files[stem+".tmp"] = "mine", "mine"
	}
	files["nimpass-build-abcdefghijkl.lock.txt"] = "mine"
	enter(t, files)
	targetX(t, false).Sweep()
	expectFiles(t, files)
}

func TestALaterSweepRemovesADraftThatAnEarlierOneCouldNot(t *testing.T) {
	const stem = "nimpass-build-abcdefghijkl"
	enter(t, folder{stem + ".lock": "", stem + ".tmp/inside": ""}) // A folder with a file in it cannot be removed.
	target := targetX(t, false)
	target.Sweep()
	expectFiles(t, folder{stem + ".lock": "", stem + ".tmp/": ""})
	must(t, os.Remove(stem+".tmp/inside"))
	target.Sweep()
	expectFiles(t, nil)
}
