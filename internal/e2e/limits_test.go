//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	kit "nimpass/internal/testkit"
)

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

// Each of these once ended with a crash of Go's runtime, or took gigabytes. The values come from separate programs.
func TestGamesOfEveryShapeKeepWithinTheirMemory(t *testing.T) {
	for _, c := range []struct {
		name, source, limit, command string
		isLong                       bool
		wanted                       []string
	}{
		{"a thin board", "", "-d 700000", "solve 10,30000 --game queen", false, []string{"30005", "30007"}},
		{"a thin file", "", "-d 1500000", "build --game queen --box 10,100000", true, []string{"1,100,011 positions"}},
		{"overlapping slides", "def options(x): return [slide(-2), slide(-3)]", "-d 500000", "solve 30000 --game mine.star",
			false, []string{"15000"}},
		{"one huge slide", "def options(n): return [slide(-1, most=9999999)]", "-v 2500000", "solve 159000000 --game mine.star",
			true, []string{"mine.star:1: play reaches"}},
		{"answers that grow suddenly", "def options(n): return range(n - 5000, n) if n > 20000 else []", "-d 500000",
			"build --box 40000 --game mine.star", true, []string{"of memory that it may use", "more free memory"}},
		{"answers that grow suddenly, with few addresses", "def options(n): return range(n - 500, n) if n > 20000 else []", "-v 2000000",
			"build --box 40000 --game mine.star", true, []string{"40,001 positions"}},
		{"huge answers", "def options(n): return range(n - 2000000, n) if n > 9000000 else []", "-d 700000",
			"solve 9999999 --game mine.star", true, []string{"of memory that it may use"}},
		{"a long list of turns", "def options(n): return [slide(-1)]", "-d 900000",
			"solve 1500000 --game mine.star --options --rules restrictive,permissive,nonempty", true, []string{"of memory that it may use"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.isLong {
				kit.Long(t)
			}
			t.Parallel()
			out := sh(t, folderWithScript(t, c.source), fmt.Sprintf("ulimit %s; GOMAXPROCS=2 nimpass %s; test $? -le 1", c.limit, c.command))
			contains(t, out, c.wanted...)
			lacks(t, out, "fatal error", "in options(", "fix the script")
		})
	}
}

func TestVerifyBlamesTheMachineWhereNoProcessCanStart(t *testing.T) {
	t.Parallel()
	dir := folderWithScript(t, "def options(x, y): return [slide(-1, 0), slide(0, -1)]")
	sh(t, dir, "nimpass build --game queen -d shipped.db && nimpass build --game mine.star -d own.db && "+
		"nimpass atlas squares --max-heap 20 -d atlas.db")
	contains(t, sh(t, dir, "ulimit -n 12; nimpass verify -d shipped.db && nimpass verify -d atlas.db"), "shipped.db is right", "atlas.db is right")
	contains(t, sh(t, dir, "ulimit -n 12; ! nimpass verify --run-script -d own.db"), "cannot verify own.db: cannot start a process", "too many open files")
	sh(t, dir, `printf 'N = 1\ndef leaves(heap): return [heap - N] if heap >= N else []\n' > take.star`)
	sh(t, dir, "nimpass atlas take.star:N=3..6 --max-heap 20 --max-classes 0 -d family.db")
	contains(t, sh(t, dir, "ulimit -n 24; GOMAXPROCS=2 nimpass verify --run-script -d family.db"), "family.db is right")
	for files := 8; files <= 24; files += 10 / kit.Rounds(10) {
		out := sh(t, dir, fmt.Sprintf("ulimit -n %d; nimpass verify -d shipped.db; nimpass verify --run-script -d own.db; test $? -le 1", files))
		lacks(t, out, "is wrong", "damaged", "fix the script", "get the file again")
	}
}

func TestAServerWhoseProgramWasDeletedStillPlaysAShippedScript(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, "atlas squares --max-heap 20")
	sh(t, dir, `cp "$(command -v nimpass)" copy`)
	address := serveWith(t, dir, filepath.Join(dir, "copy"), "")
	kit.Must(t, os.Remove(filepath.Join(dir, "copy")))
	page := fetch(t, address+"position/9")
	contains(t, page, "Its options")
	lacks(t, page, "damaged")
}

// childrenOf lists the processes that a process has started, and has not yet waited for.
func childrenOf(parent int) (children []int) {
	all, _ := filepath.Glob("/proc/[0-9]*/stat") // The pattern is well formed.
	for _, path := range all {
		stat, _ := os.ReadFile(path) // The process may have ended.
		_, afterName, _ := strings.Cut(string(stat), ") ")
		if fields := strings.Fields(afterName); len(fields) > 1 && fields[1] == strconv.Itoa(parent) {
			child, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			children = append(children, child)
		}
	}
	return children
}

const endlessCall = "def leaves(heap):\n    print('started')\n    return [max(range(1 << 40))]\n"

func TestAWorkerThatIsEndedFromOutsideNamesTheSignalOrTheLimit(t *testing.T) {
	kit.Long(t)
	t.Parallel()
	dir := folderWithScript(t, endlessCall)
	for signal, name := range map[syscall.Signal]string{syscall.SIGTERM: "SIGTERM", syscall.SIGKILL: "SIGKILL"} {
		term := onTerminal(t, dir, "nimpass", "solve", "5", "--game", "mine.star")
		term.expect("started")
		kit.Must(t, syscall.Kill(childrenOf(term.Process.Pid)[0], signal))
		term.expect("the process that ran mine.star", name, "try: ")
		term.wait()
		lacks(t, term.shown(), "fix the script")
	}
	contains(t, sh(t, dir, "ulimit -t 1; ! nimpass solve 5 --game mine.star"), "limit of 1 s of processor time (ulimit -t)")
}

func TestFewWorkersAreKeptAndNoneOutlivesTheCommand(t *testing.T) {
	t.Parallel()
	dir, args := t.TempDir(), []string{"nimpass", "atlas", "--max-heap", "10"}
	for n := range 24 {
		source := fmt.Sprintf("def leaves(heap): return [heap - 1, max(0, heap - %d)]\n", n+2)
		if n == 23 {
			source = "print('started')\n_ = max(range(1 << 40))\n"
		}
		args = append(args, fmt.Sprint("game", n, ".star"))
		kit.Must(t, os.WriteFile(filepath.Join(dir, args[len(args)-1]), []byte(source), 0o600))
	}
	term := onTerminal(t, dir, args...)
	term.expect("started")
	workers := childrenOf(term.Process.Pid)
	if len(workers) == 0 || len(workers) > runtime.GOMAXPROCS(0)+3 {
		t.Errorf("there are %d workers", len(workers))
	}
	term.press("\x03", "interrupted")
	term.wait()
	for _, worker := range workers {
		if syscall.Kill(worker, 0) == nil {
			t.Errorf("the worker %d is still there", worker)
		}
	}
}

func TestAScriptServesOneStatementAfterAnotherAtThePrompt(t *testing.T) {
	t.Parallel()
	term := onTerminal(t, folderWith(t, "atlas grundy --max-heap 30"), "nimpass", "sql")
	term.expect("nimpass> ")
	term.press(".query value 5+9\r", "restrictive", "nimpass> ")
	for range 2 {
		term.press(".query winning-moves 5+9\r", "1+4+9", "nimpass> ")
	}
}
