package script_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"nimpass/engine"
	"nimpass/internal/reach"
	"nimpass/internal/script"
	"nimpass/internal/states"
	kit "nimpass/internal/testkit"
)

func known(t *testing.T, name string) engine.Game {
	game, err := script.Known(t.Context(), name)
	kit.Must(t, err)
	return game
}

// The plain rows of grundy and squares are OEIS A002188 and A014586. The rest comes from a separate program.
func TestShippedGames(t *testing.T) {
	for _, c := range []struct {
		game               string
		bounds             engine.Bounds
		plain, restrictive string // the values of single heaps, or else the first losses
	}{
		{"grundy", engine.Bounds{MaxCounters: 15}, "0 0 0 1 0 2 1 0 2 1 0 2 1 3 2 1", "0 0 0 2 1 0 2 1 0 2 1 0 2 4 0 2"},
		{"lasker", engine.Bounds{MaxCounters: 15}, "0 1 2 4 3 5 6 8 7 9 10 12 11 13 14 16", "0 2 3 1 4 6 7 5 9 10 8 13 12 14 11 15"},
		{"squares", engine.Bounds{Heaps: 1, MaxHeap: 15}, "0 1 0 1 2 0 1 0 1 2 0 1 0 1 2 0", "0 2 1 0 1 3 0 1 0 1 3 0 1 0 1 2"},
		{"wythoff", engine.Bounds{Heaps: 2, MaxHeap: 14}, "0 1+2 3+5 4+7 6+10 8+13", "0 1+3 2+5 4+8 6+7 9+14"},
		{"moore", engine.Bounds{Heaps: 3, MaxHeap: 5}, "0 1+1+1 2+2+2 3+3+3 4+4+4 5+5+5", "0 1+1+2 3+3+4"},
		{"chomp", engine.Bounds{Heaps: 3, MaxHeap: 3}, "0 1 1+2 2+3 1+1+3 1+2+2", "0 1 1+3 2+2 1+1+2 1+2+3 2+3+3"},
	} {
		p := engine.Problem{Game: known(t, c.game), Rules: []string{"restrictive"}, Bounds: c.bounds}
		var got [2][]string
		kit.Must(t, p.Solve(t.Context(), nil, func(row engine.Row) error {
			for i, value := range row.Values {
				if sums := engine.CheckSum(p.Game, "") == nil; sums && len(row.Position) <= 1 {
					got[i] = append(got[i], fmt.Sprint(value))
				} else if !sums && value == 0 {
					got[i] = append(got[i], row.Position.String())
				}
			}
			return nil
		}))
		kit.Equal(t, c.game, []string{strings.Join(got[0], " "), strings.Join(got[1], " ")}, []string{c.plain, c.restrictive})
	}
}

// The counts come from a separate computation.
func TestTheClassesOfGrundysGame(t *testing.T) {
	for maxHeap, classes := range map[int]int{100: 13, 2000: 69} {
		t.Run(fmt.Sprint(maxHeap), func(t *testing.T) {
			if maxHeap > 100 {
				kit.Long(t)
			}
			budget := engine.Budget{MaxHeap: maxHeap, MaxClasses: 100, Effort: 12}
			chart, err := budget.Chart(t.Context(), known(t, "grundy"), "restrictive")
			kit.Must(t, err)
			kit.Must(t, chart.Prove(t.Context()))
			kit.Equal(t, "reach and classes", []string{kit.Row(len(chart.HeapClasses)-1, len(chart.Classes))},
				[]string{kit.Row(maxHeap, classes)})
		})
	}
}

func TestSolveAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(61, 62))
	for i := range kit.Rounds(200) {
		o := kit.RandomScript(t, r, i%2 == 0)
		p := o.Positions[r.IntN(len(o.Positions))]
		a, err := engine.Board{{Game: o.Problem.Game, Heaps: kit.Heaps(p)}}.Decide(t.Context(), o.Problem.Rules, math.Inf(1), nil)
		kit.Must(t, err)
		for _, name := range o.Problem.Rules {
			rule, _ := engine.ParseRule(name)
			turns, err := a.Turns(rule)
			kit.Must(t, err)
			got, want := []string{kit.Row(a.Value(rule))}, []string{kit.Row(o.Mex(p, name))}
			for _, turn := range turns {
				got = append(got, kit.Row(turn.To, turn.Value))
			}
			for _, to := range o.Options(p, name) {
				want = append(want, kit.Row(to.Position, o.Mex(to.Position, to.Rule)))
			}
			kit.Equal(t, p+" under "+name, got, want)
			if _, wins := a.WinningTurn(rule); wins != (o.Outcome(p, name) == "win" && len(turns) > 0) {
				t.Errorf("%s under %s: a winning turn: %v", p, name, wins)
			}
		}
	}
}

func TestLeavesIsAskedOnceAboutEachHeap(t *testing.T) {
	asked := make(map[string]int)
	game, err := script.Load(t.Context(), "script:x", "x.star", "def leaves(n):\n    print(n)\n    return [n - 1]\n", func(line script.Line) { asked[line.Text]++ })
	kit.Must(t, err)
	kit.Build(t, engine.Problem{Game: game, Rules: []string{"restrictive"}, Bounds: engine.Bounds{Heaps: 3, MaxHeap: 4}})
	kit.Equal(t, "calls", []string{fmt.Sprint(asked)}, []string{"map[1:1 2:1 3:1 4:1]"})
}

func TestAnEndlessLoopStops(t *testing.T) {
	const endless = "def leaves(n):\n    print(n)\n    while True:\n        pass\n"
	solve := func(ctx context.Context, source string, print func(script.Line)) error {
		game, err := script.Load(ctx, "script:x", "x.star", source, print)
		if err == nil {
			_, err = engine.Board{{Game: game, Heaps: engine.Position{3}}}.Analyse(t.Context(), nil, math.Inf(1), nil)
		}
		return err
	}
	for _, source := range []string{endless, "print(1)\nwhile True: pass\n"} {
		ctx, cancel := context.WithCancel(t.Context())
		if err := solve(ctx, source, func(script.Line) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		cancel()
	}
	kit.Fails(t, solve(t.Context(), endless, nil),
		"in leaves(3): the script exceeds the limit of about 10,000,000 loop iterations")
}

// A line of play with 30,000 moves is so deep that the walk continues in further goroutines. The script fails near the
// end of that line.
func TestAMistakeDeepInAWalkIsAnError(t *testing.T) {
	game := kit.Script(t, "def moves(b):\n    return [[b[0] - 1 + 0 // (b[0] - 5)]]\n")
	_, err := engine.Board{{Game: game, Heaps: engine.Position{30_000}}}.Analyse(t.Context(), nil, math.Inf(1), nil)
	kit.Fails(t, err, "test.star:2: in moves([5]): floored division by zero")
}

func TestNames(t *testing.T) {
	for typed, want := range map[string]string{
		"dir/My Game.STAR": "script:my-game", " my_game.star ": "script:my_game", "Script:My Game": "script:my-game", "nim.star": "script:nim",
		"-rf.star": "script:rf", "<b>$(x);'.star": "script:b-x", "Gru\u0308n.star": "script:grün", "游戏.star": "script:游戏", ".star": "script:game",
		"Grundy's game": "grundy", "Lasker’s Nim": "lasker", "WYTHOFF": "wythoff", "Dawson's Kayles": "dawsons-kayles", "nim": "nim",
	} {
		got, err := script.Name(typed)
		again, _ := script.Name(got)
		if got != want || again != want || err != nil {
			t.Errorf("%q is %q, and then %q: %v", typed, got, again, err)
		}
	}
}

const grid = `
def near(v):
    return [u for u in range(3 * N) if abs(u // N - v // N) + abs(u % N - v % N) <= 1]
`

// The board 60+60 reaches 1,891 positions, with 148,000 moves. The smaller memory budget has no room for a graph of all
// the moves, but does have room for the values alone.
func TestABoardWhoseMovesFillTheMemoryIsStillSolved(t *testing.T) {
	game, err := script.Known(t.Context(), "wythoff")
	kit.Must(t, err)
	board, rules := engine.Board{{Game: game, Heaps: engine.Position{60, 60}}}, []string{"restrictive"}
	restrictive, _ := engine.ParseRule(rules[0])
	var got []string
	for _, memory := range []float64{1 << 30, 400 << 10} {
		phases := make(map[string]bool)
		kit.CollectGarbage()
		a, err := board.Analyse(t.Context(), rules, memory, func(phase string, _, _ int64) { phases[phase] = true })
		kit.Must(t, err)
		turn, _ := a.WinningTurn(restrictive)
		got = append(got, kit.Row(a.Value(restrictive), turn.To))
		if phases["exploring again"] != (memory < 1<<20) {
			t.Errorf("with %v bytes, the phases were %v", memory, phases)
		}
	}
	kit.Equal(t, "the answers", got[1:], got[:1])
	kit.CollectGarbage()
	_, err = board.Analyse(t.Context(), rules, 100<<10, nil)
	kit.Fails(t, err, "the board is too large")

	board[0].Heaps = engine.Position{300, 300}
	if valued, err := board.Check(t.Context(), rules, 1<<30); !valued {
		t.Errorf("300+300 is not sure to be solved: %v", err)
	}
}

// The values of Node Kayles on a grid of 3 by n, and the 600 positions of n = 5, come from a separate program.
func TestNodeKaylesIsWalkedAndNotGuessedAt(t *testing.T) {
	var plain, restrictive []string
	for n := 1; n <= 7; n++ {
		source := fmt.Sprint("N = ", n, grid, "KEEP = [~sum([1 << u for u in near(v)]) for v in range(3 * N)]\n",
			"def options(mask): return [mask & KEEP[v] for v in range(3 * N) if mask >> v & 1]")
		whole := []int{1<<(3*n) - 1}
		s, err := states.Solve(t.Context(), engine.Problem{Game: kit.Script(t, source), Rules: []string{"restrictive"}, Starts: [][]int{whole}}, reach.PointLimit, nil)
		kit.Must(t, err)
		start, _ := s.Find(whole)
		plain, restrictive = append(plain, fmt.Sprint(s.Values.At(start, 0))), append(restrictive, fmt.Sprint(s.Values.At(start, 1)))
	}
	kit.Equal(t, "the values", []string{strings.Join(plain, " "), strings.Join(restrictive, " ")}, []string{"2 1 1 0 3 3 2", "1 0 2 1 2 0 3"})

	// Here each vertex is a heap.
	printed, value, err := solve(t, "N = 5"+grid+"def moves(board):\n    print(board)\n    return [[u for u in board if u - 1 not in near(v - 1)] + [0] for v in board]",
		1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
	kit.Must(t, err)
	kit.Equal(t, "the value and the boards that are not empty", []string{kit.Row(value, len(printed))}, []string{"3|599"})
}
