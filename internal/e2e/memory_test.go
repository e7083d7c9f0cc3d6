//go:build linux

package e2e

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

const (
	// littleMemory leaves a command less than 100 MiB for its data. Each further core would take a little of that.
	littleMemory = "export GOMAXPROCS=2; ulimit -d 307200; "
	// tinyMemory is for work that would take long to fill more.
	tinyMemory = "export GOMAXPROCS=2; ulimit -d 163840; "

	tenMillionRows = "WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n < 9999999) "
	beyondBudget   = "memory that it may use"

	takeUpTo20  = "def moves(board): return [[board[0] - k] for k in range(1, min(board[0], 20) + 1)]"
	takeAny     = "def moves(board): return [[rest] for rest in range(board[0])]"
	leaveAny    = "def leaves(heap): return range(heap)"
	fewAreLegal = "def legal(x): return x % 100000 == 0\ndef options(x): return [slide(-1)]"
)

var progressLine = regexp.MustCompile(`(?m)^(exploring|solving).*\n`)

func TestALackOfMemoryIsRefusedInTwoLines(t *testing.T) {
	for _, c := range []struct {
		name, source, limit, command string
		isLong                       bool
		wanted                       string
	}{
		{"a period", "", tinyMemory, "sql '" + tenMillionRows + "SELECT period(n, n % 7) FROM c'", false, beyondBudget},
		{"a mex", "", tinyMemory, "sql '" + tenMillionRows + "SELECT mex(3 * n) FROM c'", false, beyondBudget},
		{"a grid", "", tinyMemory,
			"sql --pivot 'SELECT a.value, b.value, 1 FROM generate_series(1, 999) a, generate_series(1, 999) b'",
			false, beyondBudget},
		{"a long value", "", littleMemory, "sql 'SELECT zeroblob(100000000)'", false, "a value is longer than"},
		{"a long printf", "", littleMemory, `sql "SELECT printf('%.*c', 50000000, 'x')"`, false, "a value is longer than"},
		{"a long row", "", littleMemory, "sql 'SELECT 1" + strings.Repeat(", zeroblob(2000000)", 200) + "'",
			false, "a value is longer than"},
		{"many turns", "", littleMemory, "solve 900000 --options", false, beyondBudget},
		{"few legal states", fewAreLegal, littleMemory, "solve 9000000 --game mine.star",
			false, "states, counting any that are not legal"},
		{"a long play", takeUpTo20, tinyMemory, "solve 900000 --game mine.star", true, beyondBudget},
		{"a billion moves", "", littleMemory, "solve 100+100+100 --game moore", true, beyondBudget},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.isLong {
				kit.Long(t)
			}
			t.Parallel()
			dir := folderWith(t, "build")
			kit.Must(t, os.WriteFile(filepath.Join(dir, "mine.star"), []byte(c.source), 0o600))
			out := progressLine.ReplaceAllString(sh(t, dir, c.limit+"nimpass "+c.command+"; test $? = 1"), "")
			contains(t, out, c.wanted, "more free memory")
			if strings.Count(out, "\n") != 2 {
				t.Errorf("it does not say two lines:\n%.1000s", out)
			}
		})
	}
}

func TestABoardWhoseMovesDoNotFitIsSolvedWithoutKeepingThem(t *testing.T) {
	kit.Long(t)
	t.Parallel()
	out := sh(t, folderWithScript(t, takeAny), tinyMemory+"nimpass solve 4000 --game mine.star -f csv")
	contains(t, out, "plain,4000,win,0")
}

func TestAnAtlasIsNotRefusedForMemoryThatItDoesNotNeed(t *testing.T) {
	t.Parallel()
	contains(t, sh(t, t.TempDir(), littleMemory+"nimpass atlas kayles"), "1 of 1 game solved")
}

func TestSuggestedBoundsAreAboutTheLargestThatFit(t *testing.T) {
	for _, c := range []struct {
		name, flags string
		asked       int
	}{{"nim", "", 600}, {"a script", "--game mine.star --heaps 1 --max-value 0", 30000}} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir, build := folderWithScript(t, leaveAny), "nimpass build "+c.flags+" --max-heap "
			out := sh(t, dir, fmt.Sprint(littleMemory, "! ", build, c.asked))
			contains(t, out, "of memory is free", "about the largest")
			suggestion := commandsIn(out)[0]
			offered, err := strconv.Atoi(regexp.MustCompile(`--max-heap (\d+)`).FindStringSubmatch(suggestion)[1])
			kit.Must(t, err)
			contains(t, sh(t, dir, fmt.Sprint(littleMemory, "! ", build, offered*5/4, " --dry-run")), "of memory is free")
			if !kit.Thorough() || c.flags == "" { // The file of Nim would take most of a gigabyte.
				suggestion += " --dry-run"
			}
			sh(t, dir, littleMemory+suggestion)
		})
	}
}

func TestThePromptOutlivesALackOfMemory(t *testing.T) {
	t.Parallel()
	term := onTerminal(t, folderWith(t, "build"), "sh", "-c", tinyMemory+"exec nimpass sql")
	term.expect("nimpass> ")
	for range 2 {
		term.press("SELECT mex(3 * value) FROM generate_series(1);\r", beyondBudget, "nimpass> ")
		term.press("SELECT 1000 * count(*) FROM positions;\r", "120000", "nimpass> ")
	}
}

func TestTheServerOutlivesALackOfMemory(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, "build")
	sh(t, dir, `printf '#!/bin/sh\nexport GOMAXPROCS=2\nulimit -d 163840\nexec nimpass "$@"\n' > limited; chmod +x limited`)
	address := serveWith(t, dir, filepath.Join(dir, "limited"), "") + "sql?q="
	for _, aggregate := range []string{"period(value, value % 7)", "mex(3 * value)", "period(value, 1)"} {
		response, err := localClient.Get(address + url.QueryEscape("SELECT "+aggregate+" FROM generate_series(0)"))
		kit.Must(t, err)
		page, err := io.ReadAll(response.Body)
		kit.Must(t, err)
		kit.Must(t, response.Body.Close())
		contains(t, string(page), beyondBudget)
		contains(t, fetch(t, address+url.QueryEscape("SELECT 1000 * count(*) FROM positions")), "120000")
	}
}
