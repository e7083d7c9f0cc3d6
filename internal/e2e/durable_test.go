//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	kit "nimpass/internal/testkit"
)

// A build that is still running whenever a test looks.
const longBuild = "nimpass build --max-heap 300"

// drafts waits until n builds have written something in the folder.
func drafts(t *testing.T, dir string, n int) (paths []string) {
	t.Helper()
	eventually(t, func() string { return "a draft" }, func() bool {
		paths, _ = filepath.Glob(filepath.Join(dir, "*.tmp"))
		paths = slices.DeleteFunc(paths, func(path string) bool {
			info, err := os.Stat(path)
			return err != nil || info.Size() == 0
		})
		return len(paths) == n
	})
	return paths
}

func onlyTheDataset(t *testing.T, dir string) {
	t.Helper()
	kit.Equal(t, "files", kit.Files(t, dir), []string{"nimpass.db"})
}

// withOld returns a folder with the default dataset, and a check that it is still there.
func withOld(t *testing.T) (dir string, kept func() bool) {
	dir = folderWith(t, "build")
	return dir, func() bool { return bytes.Equal(kit.Read(t, filepath.Join(dir, "nimpass.db")), made(t, "build")) }
}

func TestSignalLeavesNothingBehind(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		dir, kept := withOld(t)
		p := start(t, dir, longBuild+" --force")
		drafts(t, dir, 1)
		kit.Must(t, p.Process.Signal(signal))
		if status := p.wait(); status != 1 || !kept() {
			t.Errorf("%v: exit %d, old file kept: %v", signal, status, kept())
		}
		contains(t, p.out.String(), "interrupted")
		onlyTheDataset(t, dir)
	}
}

func TestAnIgnoredSignalStaysIgnored(t *testing.T) {
	dir := t.TempDir()
	p := prepare(t, dir, "sh", "-c", "trap '' INT HUP; exec nimpass build --max-heap 100")
	kit.Must(t, p.Start())
	drafts(t, dir, 1)
	kit.Must(t, p.Process.Signal(syscall.SIGINT))
	kit.Must(t, p.Process.Signal(syscall.SIGHUP))
	if status := p.wait(); status != 0 {
		t.Errorf("exit %d: %s", status, &p.out)
	}
	onlyTheDataset(t, dir)
}

func TestKillLeavesTheOldFileOrTheNew(t *testing.T) {
	const build = "nimpass build --max-heap 15 --force"
	scratch, began := t.TempDir(), time.Now()
	sh(t, scratch, build)
	took, whole := time.Since(began), kit.Read(t, filepath.Join(scratch, "nimpass.db"))
	r := rand.New(rand.NewPCG(15, 16))
	for range kit.Rounds(40) {
		dir, kept := withOld(t)
		p := start(t, dir, build)
		time.Sleep(time.Duration(r.Float64() * 1.2 * float64(took)))
		_ = p.Process.Kill() // it may have finished
		if p.wait(); !kept() && !bytes.Equal(kit.Read(t, filepath.Join(dir, "nimpass.db")), whole) {
			t.Fatal("the file is neither the old one nor the new")
		}
		sh(t, dir, "nimpass build --force")
		onlyTheDataset(t, dir)
	}
}

func TestOnlyDeadDraftsAreCleared(t *testing.T) {
	dir := t.TempDir()
	live := start(t, dir, longBuild)
	draft := drafts(t, dir, 1)
	kit.Must(t, live.Process.Signal(syscall.SIGSTOP))
	dead := start(t, dir, longBuild)
	drafts(t, dir, 2)
	kit.Must(t, dead.Process.Kill())
	dead.wait()

	sh(t, dir, "nimpass build")
	kit.Equal(t, "drafts", drafts(t, dir, 1), draft)
	kit.Must(t, live.Process.Kill())
	live.wait()
}

func TestRacingBuilds(t *testing.T) {
	for flags, winners := range map[string]int{"": 1, " --force": 3} {
		for range 4 {
			dir, won := t.TempDir(), 0
			var racers []*process
			for _, bounds := range []string{"--max-heap 12", "--max-heap 13", "--heaps 4"} {
				racers = append(racers, start(t, dir, "nimpass build "+bounds+flags))
			}
			for _, p := range racers {
				if p.wait() == 0 {
					won++
				} else {
					contains(t, p.out.String(), "already exists")
				}
			}
			if won != winners {
				t.Errorf("%d builds%s succeeded", won, flags)
			}
			sh(t, dir, "nimpass verify")
			onlyTheDataset(t, dir)
		}
	}
}

// A limit on the size of files fails writes as a full disk does, and needs no privilege.
func TestFullDiskKeepsTheOldFile(t *testing.T) {
	for _, blocks := range []string{"1", "500", "6000"} {
		dir, kept := withOld(t)
		out := sh(t, dir, "ulimit -f "+blocks+"; ! nimpass build --max-heap 80 --force")
		if contains(t, out, "free some disk space"); !kept() {
			t.Errorf("the old file changed at %s blocks", blocks)
		}
		onlyTheDataset(t, dir)
	}
}

func TestMemoryLimitGivesARefusal(t *testing.T) {
	kit.Long(t)
	if runtime.GOOS != "linux" {
		t.Skip("skipped: only Linux enforces ulimit -v")
	}
	dir := t.TempDir()
	out := sh(t, dir, "ulimit -v 2000000; ! nimpass build --heaps 1 --max-heap 1000000 --rules per_player,no_repeat_8")
	contains(t, out, "of memory is free")
	suggestion := commandsIn(out)[0]
	if !kit.Thorough() {
		suggestion += " --dry-run"
	}
	sh(t, dir, "ulimit -v 2000000; "+suggestion)

	// Whatever the limit, a right file is never called wrong.
	dir, refused := folderWith(t, "atlas --subtractions 10 --max-classes 0"), false
	for limit := 1_700_000; !refused && limit > 1_000_000; limit -= 50_000 {
		out := sh(t, dir, fmt.Sprintf("ulimit -v %d; nimpass verify || true", limit))
		refused = strings.Contains(out, "cannot verify nimpass.db: that takes about")
		if !refused {
			contains(t, out, "is right")
		}
	}
	if !refused {
		t.Error("verify was never refused")
	}
}

func TestStaleJournalCannotDamageTheNewFile(t *testing.T) {
	for side, edit := range map[string]string{
		"-journal": "PRAGMA cache_size = 1; BEGIN; DELETE FROM moves; UPDATE positions SET plain = 9; UPDATE queries SET sql = sql || sql;",
		"-wal":     "PRAGMA journal_mode = WAL; UPDATE positions SET plain = 9;",
	} {
		for _, oldFile := range []string{"kept", "removed"} {
			dir, _ := withOld(t)
			// The shell kills itself, which leaves a journal that SQLite would play back.
			editor := prepare(t, dir, kit.Tool(t, "sqlite3"), "nimpass.db")
			editor.Stdin = strings.NewReader(edit + "\n.shell kill -9 $PPID\n")
			kit.Must(t, editor.Start())
			if editor.wait(); len(kit.Read(t, filepath.Join(dir, "nimpass.db"+side))) == 0 {
				t.Fatalf("there is no %s to test with", side)
			}
			if side == "-wal" && oldFile == "kept" { // Until its log is applied, the file is not read, even through a link.
				contains(t, sh(t, t.TempDir(), "ln -s '"+dir+"/nimpass.db' . && ! nimpass query value 3"), "unfinished changes in nimpass.db-wal")
			}
			if oldFile == "removed" {
				kit.Must(t, os.Remove(filepath.Join(dir, "nimpass.db")))
			}
			sh(t, dir, "nimpass build --max-heap 9 --force")
			onlyTheDataset(t, dir)
			contains(t, sh(t, dir, "sqlite3 nimpass.db 'SELECT count(*) FROM positions' && nimpass verify"), "220\n")
		}
	}
}

func TestSameFlagsGiveSameBytes(t *testing.T) {
	for _, flags := range []string{
		"build --max-heap 60", "build --game kayles --max-counters 18 --rules no_repeat_2,per_player", "build --max-heap 200 --max-value 1",
		"atlas Kayles nim .77 --octals 1 --subtractions 4 --rules nonempty,restrictive --max-heap 200",
		"sheets --heaps 3 --max-counters 14",
	} {
		one, two := t.TempDir(), t.TempDir()
		sh(t, one, "GOMAXPROCS=1 TZ=Asia/Tokyo nimpass "+flags)
		// The second build uses the command that info gives.
		_, command, _ := strings.Cut(sh(t, one, "nimpass info -f tsv"), "command\t")
		sh(t, two, "GOMAXPROCS=8 "+strings.TrimSpace(command)+" -d other.db")
		if !bytes.Equal(kit.Read(t, filepath.Join(one, "nimpass.db")), kit.Read(t, filepath.Join(two, "other.db"))) {
			t.Errorf("%s gave two different files", flags)
		}
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	dir, _ := withOld(t)
	for _, format := range []string{"table", "csv", "json", "latex"} {
		const endless = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n`
		out := sh(t, dir, "{ nimpass sql -f "+format+" '"+endless+"'; echo exit $? >&2; } | head -n 1 >/dev/null")
		kit.Equal(t, format, []string{out}, []string{"exit 0\n"})
	}
}

// One call of max over a vast range takes no steps, so only the signal can end it.
func TestCtrlCStopsAScript(t *testing.T) {
	for _, command := range []string{"build --game s.star", "atlas s.star", "solve 3 --game s.star"} {
		dir := t.TempDir()
		kit.Must(t, os.WriteFile(dir+"/s.star", []byte("def leaves(n):\n    print('asked')\n    return [max(range(1 << 60))]\n"), 0o600))
		term := onTerminal(t, dir, strings.Fields("nimpass "+command)...)
		term.expect("asked")
		term.press("\x03", "interrupted")
		term.wait()
		kit.Equal(t, "files", kit.Files(t, dir), []string{"s.star"})
	}
}
