package schema

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/internal/hint"
)

// A SideFile is a file beside a database that has a name which SQLite reserves, such as nimpass.db-journal.
type SideFile struct {
	Path string
	// IsSQLites reports whether SQLite wrote the file. If it did not, SQLite still takes the file for its own, and
	// deletes it.
	IsSQLites bool
}

const journalSuffix, logSuffix, indexSuffix = "-journal", "-wal", "-shm"

// sideFileKinds gives the suffix of each kind of side file, and the bytes that it can start with: the rollback journal,
// the write-ahead log and the index of that log. See https://sqlite.org/fileformat2.html and walformat.html.
var sideFileKinds = []struct {
	suffix     string
	signatures []string
	startsZero bool // SQLite ignores such a file while it starts with a zero byte
}{
	{journalSuffix, []string{"\xd9\xd5\x05\xf9\x20\xa1\x63\xd7"}, true},
	{logSuffix, []string{"\x37\x7f\x06\x82", "\x37\x7f\x06\x83"}, false},
	{indexSuffix, []string{"\x18\xe2\x2d\x00", "\x00\x2d\xe2\x18"}, true},
}

// SideFiles lists the side files of the database at path, which need not exist and must not be a symbolic link. It
// leaves out those that SQLite ignores, such as an empty journal.
func SideFiles(path string) ([]SideFile, error) {
	var files []SideFile
	for _, kind := range sideFileKinds {
		file := SideFile{Path: path + kind.suffix}
		info, err := os.Stat(file.Path)
		if err != nil { // SQLite does not see the file either.
			continue
		}
		if info.Mode().IsRegular() {
			start, err := readStart(file.Path)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			if len(start) == 0 || kind.startsZero && start[0] == 0 {
				continue
			}
			for _, signature := range kind.signatures {
				file.IsSQLites = file.IsSQLites || bytes.HasPrefix(start, []byte(signature))
			}
		}
		files = append(files, file)
	}
	return files, nil
}

// ApplyJournals lets SQLite undo or finish the changes that a killed program has left in the side files of the database
// at path, and then remove those files. It does nothing if the database is in use, is read-only or does not exist.
func ApplyJournals(path string) {
	if uri, err := URI(path); err == nil {
		if db, err := sqlx.Open("sqlite", uri+"?mode=rw"); err == nil {
			_, _ = db.Exec(`PRAGMA schema_version; PRAGMA wal_checkpoint(TRUNCATE)`)
			_ = db.Close()
		}
	}
}

// unfinishedChanges returns an error if one of the side files of the database at path holds changes that are not yet
// applied or undone. Ignoring them could give wrong data.
func unfinishedChanges(path string, sideFiles []SideFile) error {
	for _, file := range sideFiles {
		if file.IsSQLites && !strings.HasSuffix(file.Path, indexSuffix) {
			cause := busyf("%s is busy or was left half edited: it has unfinished changes in %s",
				path, filepath.Base(file.Path))
			return hint.With(cause,
				hint.Advice("the same again, after closing any program that is editing the file"),
				hint.Hint{
					Advice:   "if there is no such program, let SQLite finish or undo the changes",
					Commands: []hint.Command{{"sqlite3", path, "PRAGMA journal_mode = DELETE"}},
				})
		}
	}
	return nil
}
