package draft

import (
	"errors"
	"io/fs"
	"testing"

	"nimpass/internal/hint"
)

func TestAnExistingFileIsATargetOnlyWithForce(t *testing.T) {
	enter(t, folder{"x.db": "old"})
	_, err := NewTarget("x.db", false)
	fails(t, err, "x.db")
	if !errors.Is(err, fs.ErrExist) {
		t.Errorf("%v is no ErrExist", err)
	}
	if got := targetX(t, true).Path; got != "x.db" {
		t.Errorf("the path is %s", got)
	}
	expectFiles(t, folder{"x.db": "old"})
}

func TestAPathThatCannotNameAFileIsRefusedEvenWithForce(t *testing.T) {
	enter(t, folder{"sub/": ""})
	for path, want := range map[string]string{
		"":             `"" is not a file name`,
		"missing/":     `"missing/" is not a file name`,
		"missing/x.db": "the folder of missing/x.db does not exist\ntry: make the folder first",
		"sub":          "sub is a folder or a device, not a file\ntry: the name of a file",
	} {
		for _, force := range []bool{false, true} {
			_, err := NewTarget(path, force)
			fails(t, err, path)
			if got := (hint.Note{Text: err.Error(), Hints: hint.Of(err)}).String(); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if errors.Is(err, fs.ErrExist) {
				t.Errorf("%q is an ErrExist, which tells the caller that --force would help", err)
			}
		}
	}
}

func TestWriteFileCreatesOrReplacesAFileAndSweepsItsFolder(t *testing.T) {
	enter(t, nil)
	for _, contents := range []string{"first", "2nd", ""} {
		abandon(t)
		must(t, WriteFile("x.svg", []byte(contents), true))
		expectFiles(t, folder{"x.svg": contents})
	}
	fails(t, WriteFile("x.svg", []byte("unforced"), false), "already exists")
	fails(t, WriteFile("missing/x.svg", nil, true), "the folder of missing/x.svg does not exist")
}

func TestUnusedNameAddsTheFirstFreeNumber(t *testing.T) {
	enter(t, folder{
		"a.db": "", "b.db": "", "b-2.db": "", "b-4.db": "", "c-17.db": "", "run-2024.db": "",
		"d.tar.gz": "", "sub.d/": "", "sub.d/bare": "",
	})
	for path, want := range map[string]string{
		"free.db":     "free.db",
		"free-7.db":   "free-7.db",
		"a.db":        "a-2.db",
		"b.db":        "b-3.db",
		"b-2.db":      "b-3.db",
		"c-17.db":     "c-2.db",
		"run-2024.db": "run-2024-2.db",
		"d.tar.gz":    "d.tar-2.gz",
		"sub.d":       "sub-2.d",
		"sub.d/bare":  "sub.d/bare-2",
	} {
		if got := UnusedName(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
