package editor

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got the lines %.200q, want %.200q", got, want)
	}
}

func historyFile(t *testing.T, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "history")
	must(t, os.WriteFile(path, []byte(contents), 0o600))
	return path
}

func TestTheHistorySkipsEmptyLinesRepeatsAndTextWithALineBreak(t *testing.T) {
	h := loadHistory("")
	for _, line := range []string{"", "a", "a", "b", "", "b", "select 'x\ny'", "a"} {
		h.remember(line)
	}
	expectLines(t, h.lines, "a", "b", "a")
}

func TestTheHistoryKeepsTheLatestThousandLines(t *testing.T) {
	var lines []string
	for i := range 1200 {
		lines = append(lines, strconv.Itoa(i))
	}
	h := loadHistory(historyFile(t, strings.Join(lines, "\n")))
	expectLines(t, h.lines, lines[200:]...)
	h.remember("latest")
	expectLines(t, h.lines, append(lines[201:], "latest")...)
}

func TestAHistoryFileMayHaveWindowsLineEndsAndBlankLines(t *testing.T) {
	expectLines(t, loadHistory(historyFile(t, "a\r\n\r\n b \n\nc")).lines, "a", " b ", "c")
}

func TestTheHistoryIsSavedPrivatelyAndLoadedUnchanged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache", "nimpass", "history")
	lines := []string{"select\t'漢';", strings.Repeat("long ", 20_000), " .tables "}
	for _, line := range lines {
		h := loadHistory(path)
		h.remember(line)
		h.save()
	}
	expectLines(t, loadHistory(path).lines, lines...)
	for _, made := range []string{path, filepath.Dir(path)} {
		info, err := os.Stat(made)
		must(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", made, info.Mode())
		}
	}
}

func TestNoFileIsMadeWithoutAPathOrWithoutALine(t *testing.T) {
	t.Chdir(t.TempDir())
	loadHistory("cache/history").save()
	h := loadHistory("")
	h.remember("select 1;")
	h.save()
	entries, err := os.ReadDir(".")
	must(t, err)
	if len(entries) > 0 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestTheHistoryWorksEvenIfItsFileCannotBeUsed(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(historyFile(t, "a file, not a folder"), "history")} {
		h := loadHistory(path)
		h.remember("select 1;")
		h.save()
		expectLines(t, h.lines, "select 1;")
	}
}

func TestTwoPromptsKeepEachOthersHistory(t *testing.T) {
	long := strings.Repeat("a\nb\n", maxHistoryLines)
	for _, old := range []string{"old", "old\n", long + "old\n"} {
		path := historyFile(t, old)
		first, second := loadHistory(path), loadHistory(path)
		first.remember("first")
		second.remember("second")
		first.save()
		second.save()
		lines := loadHistory(path).lines
		expectLines(t, lines[len(lines)-3:], "old", "first", "second")
		saved, err := os.ReadFile(path)
		must(t, err)
		if len(saved) >= len(long) {
			t.Errorf("the file was not shortened, and has %d bytes", len(saved))
		}
	}
}
