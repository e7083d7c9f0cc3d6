package build

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"nimpass/internal/hint"
	"nimpass/schema"
)

// journalsOf lists the journal files that an old database has left beside target. It fails if some other file has the
// name of a journal, because any program that opened the new database with SQLite would delete that file.
func journalsOf(target string) ([]schema.SideFile, error) {
	files, err := schema.SideFiles(target)
	for _, file := range files {
		if !file.IsSQLites {
			name, database := filepath.Base(file.Path), filepath.Base(target)
			return nil, hint.With(
				fmt.Errorf("%s is in the way: SQLite would take it for a journal of %s, and delete it", name, database),
				hint.Advice("another name than %s for the new file, or rename %s", database, name))
		}
	}
	return files, err
}

// clearJournals removes the journal files of an old database at target. SQLite would otherwise replay them into the new
// file that takes this name, and damage it.
func clearJournals(target string) error {
	journals, err := journalsOf(target)
	if err != nil || journals == nil {
		return err
	}
	// The old database may need its journal, and must stay intact if this program is killed before it is replaced. So
	// SQLite first opens the old file, if it is a database at all, and applies the journal to it.
	schema.ApplyJournals(target)
	for _, journal := range journals {
		if err := os.Remove(journal.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("a stale journal would damage the new file: %w", err)
		}
	}
	return nil
}
