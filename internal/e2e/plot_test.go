//go:build unix

package e2e

import (
	"path/filepath"
	"runtime"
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
	if runtime.GOOS == "linux" {
		contains(t, sh(t, dir, "ulimit -d 300000; ! nimpass plot groups --size 100x100cm --out x.png"), "of memory", "smaller --size")
	}
	kit.Equal(t, "files", kit.Files(t, dir), []string{"nimpass.db"})
}
