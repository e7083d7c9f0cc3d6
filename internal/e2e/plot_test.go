//go:build unix

package e2e

import (
	"path/filepath"
	"testing"

	kit "nimpass/internal/testkit"
)

func TestPlotRefusesAnEditedAtlas(t *testing.T) {
	for _, edit := range []string{
		"UPDATE games SET period = 1000000000", "UPDATE games SET plain_preperiod = 9223372036854775807",
		"UPDATE sequences SET value = 9223372036854775807 WHERE heap = 5", "UPDATE sequences SET heap = 1000000000 WHERE heap = 5",
	} {
		dir := folderWith(t, "atlas kayles")
		kit.Edit(t, filepath.Join(dir, "nimpass.db"), edit)
		contains(t, sh(t, dir, "! nimpass plot sequence --out x.png"), "the file is damaged", "nimpass verify")
		kit.Equal(t, "files", kit.Files(t, dir), []string{"nimpass.db"})
	}
}

func TestPlotNamesWhatTheMachineLacks(t *testing.T) {
	dir := folderWith(t, "build")
	out := sh(t, dir, "! TMPDIR=$PWD/missing nimpass plot sql 'SELECT value, 1 FROM generate_series(1, 1100000)' --out x.pdf")
	contains(t, out, "nimpass: a picture of more than a million rows needs room in the temporary folder", "missing")
	kit.Equal(t, "files", kit.Files(t, dir), []string{"nimpass.db"})
}
