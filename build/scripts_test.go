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
	"nimpass/schema"
)

func verifiedRunning(t *testing.T, path string) {
	t.Helper()
	if _, err := build.Verify(t.Context(), path, nil); !errors.Is(err, schema.ErrScriptNotRun) {
		t.Errorf("without leave to run the script, Verify gives %v", err)
	}
	report, err := build.Verify(t.Context(), path, &build.VerifyOptions{RunScripts: true})
	kit.Must(t, err)
	kit.Equal(t, "faults and notes", append(report.Faults, report.Notes...), nil)
}

func TestScriptsAgreeWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(57, 58))
	for i := range kit.Rounds(80) {
		o := kit.RandomScript(t, r, i%2 == 0)
		checkFile(t, o, kit.Build(t, o.Problem))

		capped := kit.Capped(o.Problem, 1)
		capped.Rules = []string{"restrictive"}
		var low []string
		for _, p := range o.Positions {
			if o.Mex(p, "restrictive") <= 1 {
				low = append(low, kit.Row(p, o.NimSum(p), o.Mex(p, "restrictive")))
			}
		}
		kit.Equal(t, "a partial file", kit.Rows(t, kit.Open(t, kit.Build(t, capped)), `SELECT heaps, nim_sum, restrictive FROM positions ORDER BY id`), low)
	}
}

func TestAtlasesOfScriptsAgreeWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(59, 60))
	for range kit.Rounds(50) {
		o, rule := kit.RandomScript(t, r, true), []string{"restrictive", "nonempty"}[r.IntN(2)]
		spec := schema.DefaultAtlas("script:test")
		spec.Defined, spec.Rules, spec.Budget.MaxHeap = []engine.Game{o.Problem.Game}, []string{rule}, 10
		path := kit.Atlas(t, spec)
		verifiedRunning(t, path)
		chart := engine.Chart{Game: o.Problem.Game, Rule: rule}
		kit.Must(t, schema.ReadCharts(t.Context(), kit.OpenFile(t, path), &chart))
		if chart.Stopped == "" || chart.PlainPeriod.Length+chart.ValuePeriod.Length > 0 {
			t.Errorf("a script declares no law, and yet has %+v", chart)
		}
		for _, p := range o.Positions {
			a, err := chart.Analyse(kit.Heaps(p), rule)
			if heaps := kit.Heaps(p); err != nil && heaps[len(heaps)-1] >= len(chart.HeapClasses) {
				continue // The position has a heap beyond the chart's reach.
			}
			kit.Must(t, err)
			parsed, _ := engine.ParseRule(rule)
			kit.Equal(t, p, []string{kit.Row(a.Value(parsed))}, []string{o.Value(p, rule)})
		}
	}
}

func TestBuiltInGamesWrittenAsScriptsHaveTheSameRows(t *testing.T) {
	const asMoves = "def moves(b):\n    return [b[:i] + list(left) + b[i + 1:] for i in range(len(b)) for left in one(b[i])]\n"
	for game, one := range map[string]string{
		"nim":    "def one(n):\n    return [(rest,) for rest in range(n)]\n",
		"kayles": "def one(n):\n    return [(a, n - take - a) for take in (1, 2) for a in range(n - take + 1)]\n",
	} {
		p := kit.Problem(t, game, "restrictive,nonempty_3,no_repeat_2,per_player", 0, 0, 11)
		want := kit.Open(t, kit.Build(t, p))
		for _, function := range []string{"def leaves(n):\n    return one(n)\n", asMoves} {
			p.Game = kit.Script(t, one+function)
			got := kit.Open(t, kit.Build(t, p))
			for _, table := range []string{"positions", "moves", "heap_values", "value_groups"} {
				kit.Equal(t, game+" "+table, kit.Rows(t, got, "SELECT * FROM "+table), kit.Rows(t, want, "SELECT * FROM "+table))
			}
		}
	}
}

func TestAGameCannotPassForAnotherInAFile(t *testing.T) {
	grundy, err := script.Known(t.Context(), "grundy")
	kit.Must(t, err)
	lasker, _ := script.ShippedSource("lasker")
	p := engine.Problem{Game: grundy, Rules: []string{"restrictive"}, Bounds: engine.Bounds{MaxCounters: 6}}
	verified(t, kit.Build(t, p))
	for change, want := range map[string]string{
		`UPDATE scripts SET source = '` + strings.ReplaceAll(lasker, "'", "''") + `'`: "the stored script of grundy is not",
		`UPDATE scripts SET game = 'lasker'; ` + setEntry("game", "lasker"):           "the stored script of lasker is not",
		`UPDATE scripts SET game = 'nim'; ` + setEntry("game", "nim"):                 `names a game "nim"`,
		`UPDATE scripts SET defines = 'moves'`:                                        "gives defines as",
		`DELETE FROM scripts`:                                                         "the scripts table is empty",
		`PRAGMA user_version = 1; ` + setEntry("format_version", "1"):                 "lacks the script of grundy",
	} {
		path := kit.Build(t, p)
		kit.Edit(t, path, change)
		caught(t, path, change, want)
	}

	none := func(int) ([]engine.Position, error) { return nil, nil }
	p.Game, err = engine.Define(engine.Definition{Name: "grundy", Leaves: none})
	kit.Must(t, err)
	_, err = build.Build(t.Context(), filepath.Join(t.TempDir(), "x.db"), p, build.Options{})
	kit.Fails(t, err, "such as script:mine, and not as grundy")
	p.Game, err = engine.Define(engine.Definition{Name: "script:go", Leaves: none})
	kit.Must(t, err)
	caught(t, kit.Build(t, p), "a game of a Go program", "carries no script")
}
