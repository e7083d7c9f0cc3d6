package build

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/jmoiron/sqlx"

	"nimpass/schema"
)

// clearJournals removes what SQLite would play back into a new file of this name.
func clearJournals(target string) error {
	for _, suffix := range []string{"-journal", "-wal", "-shm"} {
		if _, err := os.Lstat(target + suffix); err != nil {
			continue
		}
		// The old file may need its journal, and must be whole if we are killed
		// next. So SQLite settles it first, if it is a database at all.
		if uri, err := schema.URI(target); err == nil {
			if db, err := sqlx.Open("sqlite", uri+"?mode=rw"); err == nil {
				_, _ = db.Exec(`SELECT 1 FROM sqlite_master; PRAGMA wal_checkpoint(TRUNCATE)`)
				_ = db.Close()
			}
		}
		if err := os.Remove(target + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("a stale journal would damage the new file: %w", err)
		}
	}
	return nil
}
