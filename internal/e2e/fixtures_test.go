//go:build unix

package e2e

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

const fixtureFolder = root + "/schema/testdata"

// releasedFiles lists the files that earlier releases have built, by names such as format1/default.db.
func releasedFiles(t *testing.T) []string {
	names, err := fs.Glob(os.DirFS(fixtureFolder), "format*/*.db")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no released files: %v", err)
	}
	return names
}

func fixturePath(t *testing.T, name string) string { return kit.Absolute(t, fixtureFolder+"/"+name) }

// remade returns a folder with what the fixture's own command makes today.
func remade(t *testing.T, fixture string) string {
	about := kit.OpenFile(t, fixture).About
	command := strings.TrimPrefix(about.Command(), "nimpass ")
	if about.Carried() != nil {
		command += " --run-script --from '" + fixture + "'"
	}
	return folderWith(t, command)
}

func TestReleasedFilesVerifyAndKeepTheirDigestWhenRemade(t *testing.T) {
	t.Parallel()
	for _, name := range releasedFiles(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := fixturePath(t, name)
			dir, digest := remade(t, path), kit.OpenFile(t, path).About.StoredDigest()
			contains(t, inProcess(t, dir, "info").stdout, digest)
			contains(t, sh(t, dir, "nimpass verify --run-script -d '"+path+"'"), "is right", digest)
		})
	}
}

// The two boards that are worth 10 have a note each. Adding those notes fired the trigger twice.
func TestTheAdditionsOfAReleasedFileAreKeptAndCarriedOver(t *testing.T) {
	dir := folderWithCopy(t, fixturePath(t, "format1/annotated.db"))
	sh(t, dir, "nimpass build --quiet --from nimpass.db --max-heap 9 -d larger.db")
	for _, file := range []string{"nimpass.db", "larger.db"} {
		contains(t, sh(t, dir, "nimpass info -d "+file),
			"table notes", "table edits", "view noted", "index notes_by_position", "index by_counters", "trigger log_note")
		got := sh(t, dir, `nimpass sql --write -f csv --no-header -d `+file+` "INSERT INTO notes SELECT id, 'a loss' FROM positions WHERE heaps = '1+2';
			SELECT * FROM noted JOIN edits USING (heaps) ORDER BY heaps"`)
		kit.Equal(t, "the notes of "+file, strings.Split(got, "\n"), []string{"1+2,0,a loss", "2+5+6,10,worth 10", "3+4+6,10,worth 10", ""})
	}
}
