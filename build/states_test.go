package build_test

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
)

func TestStatesAgreeWithBruteForce(t *testing.T) {
	r, counted := rand.New(rand.NewPCG(71, 72)), 0
	// A quick run goes on past its rounds until it has met a file with counted ids.
	for round := 0; round < kit.Rounds(100) || counted == 0 && round < 100; round++ {
		o, listed := kit.RandomStates(t, r)
		path := kit.Build(t, o.Problem)
		checkFile(t, o, path)
		if kit.Open(t, path).IDsCounted {
			counted++
		}

		capped := kit.Capped(o.Problem, 1)
		capped.Rules = []string{"restrictive"}
		var low []string
		for _, p := range o.Positions {
			if o.Mex(p, "restrictive") <= 1 {
				low = append(low, kit.Row(p, o.Mex(p, "plain"), o.Mex(p, "restrictive")))
			}
		}
		path = kit.Build(t, capped)
		kit.Equal(t, "the partial file", kit.Rows(t, kit.Open(t, path), `SELECT heaps, plain, restrictive FROM positions ORDER BY id`), low)
		verifiedRunning(t, path)

		o.Problem.Game = listed
		checkFile(t, o, kit.Build(t, o.Problem))
	}
	if counted == 0 {
		t.Error("no file had ids that are counted")
	}
}

func shipped(t *testing.T, name string, bounds engine.Bounds) string {
	game, err := script.Known(t.Context(), name)
	kit.Must(t, err)
	return kit.Build(t, engine.Problem{Game: game, Rules: []string{"restrictive"}, Bounds: bounds})
}

// The figures come from separate programs, which follow the definitions.
func TestTheShippedGamesOfStates(t *testing.T) {
	const xor = `((x | y) - (x & y))`
	chocolate, ryuo := kit.Open(t, shipped(t, "chocolate", engine.Bounds{MaxHeap: 31})), kit.Open(t, shipped(t, "ryuo", engine.Bounds{MaxHeap: 40}))
	kit.Equal(t, "chocolate", kit.Rows(t, chocolate, `SELECT count(*), sum(restrictive = 0), sum(plain <> (`+xor+` | z) - (`+xor+` & z)) FROM positions`),
		[]string{"8704|261|0"})
	kit.Equal(t, "ryuo", kit.Rows(t, ryuo, `SELECT count(*) FROM positions WHERE plain <> (x + y) % 3 + 3 * ((x / 3 | y / 3) - (x / 3 & y / 3))`), []string{"0"})
	kit.Equal(t, "ryuo's losses", kit.Rows(t, ryuo, `SELECT heaps FROM positions WHERE restrictive = 0 AND x <= y ORDER BY id LIMIT 7`),
		[]string{"(0, 0)", "(1, 3)", "(2, 2)", "(4, 4)", "(5, 6)", "(7, 7)", "(8, 9)"})
}

// The figures come from two separate programs, which follow the definition of Chomp.
func TestChompBySlidesFromOtherStates(t *testing.T) {
	d := kit.Open(t, kit.Build(t, engine.Problem{Game: kit.Script(t, chomp3), Rules: []string{"restrictive"}, Starts: [][]int{{60, 0, 0}}}))
	kit.Equal(t, "the losses", kit.Rows(t, d, `SELECT count(*), sum(plain = 0), sum(restrictive = 0) FROM positions`), []string{"39710|683|669"})
	kit.Equal(t, "the start", kit.Rows(t, d, `SELECT plain, restrictive FROM positions WHERE x = 60`), []string{"129|127"})
	// A move eats any one of the squares but the corner, with all that lies beyond it.
	kit.Equal(t, "the moves", kit.Rows(t, d, `SELECT sum(3 * x + 2 * y + z - 1) FROM positions`), []string{kit.Row(d.Moves)})
	kit.Equal(t, "the most runs of a position", kit.Rows(t, d, `SELECT max(run) FROM move_runs`), []string{"6"})
}

// In Fraenkel's a-Wythoff, a move takes from one heap, or takes k and l from the two heaps with |k − l| < a. For a = 3
// the second kind of move is five parallel slides, and the script gives the middle slide twice. The expected
// losses come from the known formula: (n × α rounded down, that number + 3n), where α = (√13 − 1) / 2.
func TestParallelSlidesAreStoredAsRuns(t *testing.T) {
	const source = `
def options(x, y):
    starts = [(x - d, y) for d in range(3) if d <= x] + [(x, y - d) for d in range(3) if d <= y]
    return [slide(-1, 0), slide(0, -1)] + [slide(-1, -1, start=start) for start in starts]`
	problem := engine.Problem{Game: kit.Script(t, source), Rules: []string{"restrictive"}, Box: []int{12, 25}}
	d := kit.Open(t, kit.Build(t, problem))
	kit.Equal(t, "the losses", kit.Rows(t, d, `SELECT heaps FROM positions WHERE plain = 0 AND x <= y ORDER BY x`),
		[]string{"(0, 0)", "(1, 4)", "(2, 8)", "(3, 12)", "(5, 17)", "(6, 21)", "(7, 25)"})
	kit.Equal(t, "the moves", kit.Rows(t, d, `SELECT from_id, to_id FROM moves ORDER BY 1, 2`), kit.Rows(t, d, `
		SELECT a.id, b.id FROM positions AS a JOIN positions AS b ON b.x <= a.x AND b.y <= a.y AND b.id <> a.id
		WHERE b.x = a.x OR b.y = a.y OR abs((a.x - b.x) - (a.y - b.y)) < 3 ORDER BY 1, 2`))
	// A slide's run begins with its nearest move, which has a higher id than the next. Moves that were listed one by
	// one would give runs with a positive step.
	kit.Equal(t, "the runs of (12, 25)", kit.Rows(t, d, `SELECT count(*), sum(step < 0) FROM move_runs
		WHERE move_set = (SELECT move_set FROM move_sets ORDER BY first_id DESC LIMIT 1)`), []string{"7|7"})
}

// In these files, most of the space goes to runs of moves, groups of values or weights of ids, and not to positions.
func TestTheSizeOfAFileOfStatesIsKnownBeforeItIsWritten(t *testing.T) {
	for source, box := range map[string][]int{
		"def options(n): return [n * i * i // 401 for i in range(20) if n]": {6000},
		"def options(n): return [slide(-1, most=n // 2)]":                   {20_000},
		chomp3: {14, 14, 14},
	} {
		p := engine.Problem{Game: kit.Script(t, source), Rules: []string{"restrictive"}, Box: box}
		cost, err := build.PlanWithin(p, 1e12, 1e12)
		kit.Must(t, err)
		size := float64(len(kit.Read(t, kit.Build(t, p))))
		if ratio := cost.Disk / size; ratio < 0.8 || ratio > 1.4 {
			t.Errorf("%s: the estimate is %.2f times the size", source, ratio)
		}
		_, err = build.PlanWithin(p, size, 1e12)
		kit.Fails(t, err, "the disk has")
	}
}

func TestADryRunOfStatesSaysWhatItCouldNotFindOut(t *testing.T) {
	kit.Long(t)
	for _, c := range []struct {
		source      string
		box, start  []int
		needs, says string
	}{
		{"def options(x, y): return [slide(-1, 0)]", []int{9, 9}, nil, "100 positions, about", ""},
		{"def options(x, y): return [slide(-1, 0)]", []int{9, 99_999}, nil, "an estimated 1,000,000 positions", "the smaller box (9, "},
		{"def options(n): return [slide(-1)]", nil, []int{5_000_000}, "an unknown amount", "The size is unknown"},
		{"def legal(n): return n > 90000\ndef options(n): return []", []int{99_999}, nil, "an unknown amount", "The size is unknown"},
		{"def options(n): return [max(range(2000000)) * 0] if n else []", []int{30_000}, nil, "an unknown amount", "still exploring"},
		{"def options(n): return [max(range(2000000)) * 0] if n > 1000 else []", []int{99_999}, nil, "an estimated 100,000", "may take far longer"},
	} {
		p := engine.Problem{Game: kit.Script(t, c.source), Rules: []string{"restrictive"}, Box: c.box}
		if c.start != nil {
			p.Starts = [][]int{c.start}
		}
		cost, err := build.Plan(filepath.Join(t.TempDir(), "x.db"), p)
		kit.Must(t, err)
		if !strings.HasPrefix(cost.String(), c.needs) || !strings.Contains(cost.Caveat(), c.says) || (c.says == "") != (cost.Caveat() == "") {
			t.Errorf("%s needs %s. %s", c.source, cost, cost.Caveat())
		}
	}
}

func TestStatesAgreeWithTheSameGamesOfHeaps(t *testing.T) {
	rows := func(path, query string) []string { return kit.Rows(t, kit.Open(t, path), query) }
	kit.Equal(t, "queen", rows(shipped(t, "queen", engine.Bounds{MaxHeap: 80}), `SELECT x, y, plain, restrictive FROM positions WHERE x >= y ORDER BY 1, 2`),
		rows(shipped(t, "wythoff", engine.Bounds{Heaps: 2, MaxHeap: 80}), `SELECT h1, h2, plain, restrictive FROM positions ORDER BY 1, 2`))
	nim := kit.Problem(t, "nim", "restrictive,no_repeat_2,per_player", 3, 20, 0)
	states := engine.Problem{Rules: nim.Rules, Bounds: engine.Bounds{MaxHeap: 20},
		Game: kit.Script(t, "def options(h1, h2, h3): return [slide(-1, 0, 0), slide(0, -1, 0), slide(0, 0, -1)]")}
	const sorted = `SELECT h1, h2, h3, plain, restrictive, no_repeat_2, per_player FROM positions WHERE h1 >= h2 AND h2 >= h3 ORDER BY 1, 2, 3`
	kit.Equal(t, "nim", rows(kit.Build(t, states), sorted), rows(kit.Build(t, nim), sorted))
}

func TestAMistakeInAGameOfStatesIsNamedAndNothingIsWritten(t *testing.T) {
	const legal = "def legal(x, y): return x != 1\n"
	for source, cause := range map[string]string{
		"def options(x, y): return [(y, x)] if x != y else []":         "test.star:1: play can go round for ever: (2, 3) → (3, 2) → (2, 3)",
		"def options(x, y): return [slide(-1, 1), slide(1, -1)]":       "play can go round for ever",
		"def options(x, y): return [(x,)]":                             "test.star:1: the options of (2, 3) include (2), but a state has 2 coordinates",
		"def options(x, y): return [(x - 3, y)]":                       "include (-1, 3), which has a negative coordinate",
		"def options(x, y): return [(x * 100000, y)]":                  "above the limit of 10^15",
		"def options(x, y): return [slide(-1, pow(10, 15))]":           "above the limit of 10^15",
		"def options(x, y): return [(x / 2, y)]":                       "a coordinate is a whole number",
		"def options(x, y): return [slide(-1)]":                        "include slide(-1), but a state has 2 coordinates",
		"def options(x, y):\n    return [slide(0, 0)]":                 "test.star:2: in options(2, 3): slide(0, 0) has no step",
		"def options(x, y): return [slide(0, 1)]":                      "has no end",
		"def options(x, y): return [slide(0, -1, most=-1)]":            "most is -1",
		"def options(x, y): return [slide(0, -1, start=(x,))]":         "start is (2,), but the step has 2 coordinates",
		"def options(x, y): return [slide(0, -1, start=(x - 3, y))]":   "start is (-1, 3), but each coordinate must be a whole number from 0",
		"def options(x, y): return [slide(0, -1, start='ab')]":         "each coordinate must be a whole number",
		"def options(x, y): return [slide(0, -1, begin=(x, y))]":       "slide has only most and start",
		"def options(x, y): return [slide(0, -1, start=(x, y + 1))]":   "play can go round for ever",
		"def options(x, y): return slide(0, -1)":                       "and not a list",
		legal + "def options(x, y): return [(n, y) for n in range(x)]": "test.star:2: the options of (2, 3) include (1, 3), which is not legal",
		"def legal(x, y): return x > y\ndef options(x, y): return []":  "the start (2, 3) is not legal",
		"def legal(x, y): x > y\ndef options(x, y): return []":         "legal(2, 3) returns None",
		"def options(x, Heaps): return []":                             "would clash with the column heaps",
		"def options(x, restrictive): return []":                       "would clash with the column restrictive",
		"def options(x, X): return []":                                 "would clash with the column x",
	} {
		dir := t.TempDir()
		_, err := build.Build(t.Context(), filepath.Join(dir, "x.db"),
			engine.Problem{Game: kit.Script(t, source), Rules: []string{"restrictive"}, Starts: [][]int{{2, 3}}}, build.Options{})
		kit.Fails(t, err, cause)
		kit.Equal(t, "the files", kit.Files(t, dir), nil)
	}
}

// The first game here is defined in Go, so it has no script and the solver calls it directly.
func TestAGameThatGrowsWithoutEndIsRefused(t *testing.T) {
	game, err := engine.Define(engine.Definition{Name: "script:up", Coordinates: []string{"n"}, Options: func(states [][]int) (all [][]engine.Option, _ error) {
		for range states {
			all = append(all, []engine.Option{{Step: []int{1}, Most: 1}})
		}
		return all, nil
	}})
	kit.Must(t, err)
	p := engine.Problem{Game: game, Rules: []string{"restrictive"}, Starts: [][]int{{0}}}
	_, err = build.Build(t.Context(), filepath.Join(t.TempDir(), "x.db"), p, build.Options{})
	if kit.Fails(t, err, "still growing after 100,000 moves in a row, which is the limit. Play had reached (100001)"); !errors.Is(err, engine.ErrTooLarge) {
		t.Errorf("%v is no ErrTooLarge", err)
	}
	p.Game = kit.Script(t, "def options(n): return [slide(1, most=1000000)]")
	kit.CollectGarbage()
	_, err = build.PlanWithin(p, 1e12, 40<<20)
	kit.Fails(t, err, "needs more than the 20 MiB of memory that it may use")
	kit.Fails(t, p.Solve(t.Context(), nil, nil), "its positions are states")
	if kit.Thorough() {
		p.Game = kit.Script(t, "def options(n): return [slide(1, most=11000000)]")
		_, err = build.PlanWithin(p, 1e12, 1e12)
		kit.Fails(t, err, "more than the limit of 10,000,000 positions")
	}
}

func TestAScriptIsAskedOnceAboutEachPosition(t *testing.T) {
	for source, bounds := range map[string]engine.Bounds{
		"def options(x, y):\n    print(x, y)\n    return [slide(-1, 0), slide(0, -1)]": {MaxHeap: 30},
		"def moves(b):\n    print(b)\n    return [b[1:], [b[0] - 1] + b[1:]]":          {Heaps: 2, MaxHeap: 30},
	} {
		asked := make(map[string]int)
		game, err := script.Load(t.Context(), "script:x", "x.star", source, func(line script.Line) { asked[line.Text]++ })
		kit.Must(t, err)
		kit.Build(t, engine.Problem{Game: game, Rules: []string{"restrictive"}, Bounds: bounds})
		for position, times := range asked {
			if times != 1 || len(asked) < 495 || strings.HasPrefix(position, "Note") {
				t.Fatalf("%s was asked %d times, among %d", position, times, len(asked))
			}
		}
	}
}

var chomp3, _ = script.ShippedSource("chomp3")
