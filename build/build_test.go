package build_test

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"testing"

	"nimpass/build"
	"nimpass/engine"
	kit "nimpass/internal/testkit"
)

func TestEachCheckFires(t *testing.T) {
	set := func(rule, value int) func(engine.Row) []engine.Row {
		return func(row engine.Row) []engine.Row {
			row.Values[rule] = value
			return []engine.Row{row}
		}
	}
	for _, c := range []struct {
		cause   string
		problem engine.Problem
		spoil   func(engine.Row) []engine.Row
	}{
		{"1+2 is worth 9 under plain", kit.Default(t), set(0, 9)},
		{"1+2 is worth 3 under permissive", kit.Default(t), set(2, 3)},
		{"1+2 is worth 3 under permissive", kit.Problem(t, "kayles", "no_repeat_2", 0, 0, 5), set(3, 3)},
		{"119 positions, but the bounds give 120", kit.Default(t), func(engine.Row) []engine.Row { return nil }},
		{"1+2 is repeated", kit.Default(t), func(row engine.Row) []engine.Row { return []engine.Row{row, row} }},
		{"above the largest value", kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 7, 0), 0), set(1, 1)},
	} {
		dir := t.TempDir()
		kit.Fails(t, build.BuildSpoilt(t.Context(), filepath.Join(dir, "x.db"), c.problem, func(row engine.Row) []engine.Row {
			if row.Position.String() == "1+2" {
				return c.spoil(row)
			}
			return []engine.Row{row}
		}), c.cause)
		kit.Equal(t, "files left", kit.Files(t, dir), nil)
	}
}

func TestCancelInEveryPhaseLeavesNothing(t *testing.T) {
	p := kit.Problem(t, "nim", "restrictive", 3, 10, 0) // small enough to list its moves
	for _, phase := range []string{"solving", "grouping", "listing moves", "indexing 1/3 (estimated)", "indexing 3/3 (estimated)"} {
		dir := t.TempDir()
		ctx, cancel := context.WithCancel(t.Context())
		_, err := build.Build(ctx, filepath.Join(dir, "x.db"), p, build.Options{Progress: func(now string, _, _ int64) {
			if now == phase {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", phase, err)
		}
		kit.Equal(t, "files left", kit.Files(t, dir), nil)
	}
}

func TestFileThatAppearsIsKept(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "x.db")
	_, err := build.Build(t.Context(), path, kit.Default(t), build.Options{Progress: func(string, int64, int64) {
		if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
			t.Error(err)
		}
	}})
	if !errors.Is(err, fs.ErrExist) || string(kit.Read(t, path)) != "mine" {
		t.Errorf("got %v, and the file was replaced", err)
	}
	kit.Equal(t, "files", kit.Files(t, dir), []string{"x.db"})
}

func TestForceWritesThroughALink(t *testing.T) {
	path := kit.Build(t, kit.Problem(t, "nim", "plain", 1, 1, 0))
	link := filepath.Join(t.TempDir(), "link.db")
	kit.Must(t, os.Symlink(path, link))
	_, err := build.Build(t.Context(), link, kit.Default(t), build.Options{Force: true})
	kit.Must(t, err)
	if got := kit.Open(t, path).Positions; got != 120 {
		t.Errorf("the file behind the link has %d positions", got)
	}
}

func TestRefusalNamesTheMostThatFits(t *testing.T) {
	const plenty = math.MaxFloat64
	for _, c := range []struct {
		cause        string
		problem      engine.Problem
		disk, memory float64
	}{
		{"2,829,056 positions", kit.Problem(t, "nim", "restrictive", 3, 255, 0), 50e6, plenty},
		{"of memory is free", kit.Problem(t, "nim", "restrictive", 3, 900, 0), plenty, 100e6},
		{"the limit is 2,000,000,000", kit.Problem(t, "nim", "restrictive", 200, 1_000_000, 0), plenty, plenty},
		{"the limit is 1000000", kit.Problem(t, "nim", "restrictive", 3, math.MaxInt, 0), 1e9, plenty},
		{"the disk has", kit.Problem(t, "kayles", "restrictive", 0, 0, 90), 1e9, plenty},
		{"must be solved", kit.Capped(kit.Problem(t, "half", "restrictive", 3, 4000, 0), 0), plenty, plenty},
	} {
		_, err := build.PlanWithin(c.problem, c.disk, c.memory)
		kit.Fails(t, err, c.cause)
		refusal, ok := errors.AsType[*build.TooLargeError](err)
		if !ok {
			t.Fatalf("got %v", err)
		}
		b, fits := &c.problem.Bounds, refusal.Fits
		for more := range 2 {
			b.MaxHeap, b.MaxCounters = fits.MaxHeap, fits.MaxCounters
			if b.MaxCounters > 0 {
				b.MaxCounters += more
			} else {
				b.MaxHeap += more
			}
			disk, memory := build.RoomWithMargin(c.disk, c.memory)
			if _, err := build.PlanWithin(c.problem, disk, memory); (err == nil) != (more == 0) {
				t.Errorf("%+v is the most that fits with some to spare, but %+v gives %v", *fits, *b, err)
			}
		}
	}
}

func TestPlanIsNearTheFileSize(t *testing.T) {
	for _, p := range []engine.Problem{
		kit.Problem(t, "nim", "restrictive,permissive", 3, 70, 0),
		kit.Problem(t, "kayles", "restrictive", 0, 0, 24),
		kit.Problem(t, "subtract:1,4", "nonempty", 1, 20_000, 0),
		kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 500, 0), 1),
	} {
		path := kit.Build(t, p)
		cost, err := build.Plan(path, p)
		kit.Must(t, err)
		if ratio := cost.Disk / float64(len(kit.Read(t, path))); ratio < 1/1.25 || ratio > 1.35 {
			t.Errorf("%s: the estimate is %.2f times the file", cost.Spec.Command(), ratio)
		}
	}
}

func TestForceKeepsThePermissions(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o664, 0o444} {
		path := kit.Build(t, kit.Default(t))
		kit.Must(t, os.Chmod(path, mode))
		_, err := build.Build(t.Context(), path, kit.Default(t), build.Options{Force: true})
		kit.Must(t, err)
		if info, err := os.Stat(path); err != nil || info.Mode() != mode {
			t.Errorf("%v became %v, %v", mode, info.Mode(), err)
		}
	}
}

// A folder in the way fails the rename, as an open file does on Windows.
func TestFinishedBuildIsKeptIfItCannotTakeItsName(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "x.db")
	_, err := build.Build(t.Context(), path, kit.Default(t), build.Options{Force: true, Progress: func(string, int64, int64) {
		if err := os.MkdirAll(path+"/inside", 0o700); err != nil {
			t.Error(err)
		}
	}})
	kit.Fails(t, err, "it is kept as "+filepath.Join(dir, "x-2.db"))
	kit.Equal(t, "files", kit.Files(t, dir), []string{"x-2.db", "x.db"})
	verified(t, filepath.Join(dir, "x-2.db"))
}
