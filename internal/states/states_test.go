package states_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/limit"
	"nimpass/internal/memory"
	"nimpass/internal/reach"
	"nimpass/internal/script"
	"nimpass/internal/states"
	kit "nimpass/internal/testkit"
)

const rook = "def options(x, y): return [slide(-1, 0), slide(0, -1)]"

// fromState returns the problem of one starting state under the rule restrictive.
func fromState(game engine.Game, state ...int) engine.Problem {
	return engine.Problem{Game: game, Rules: []string{"restrictive"}, Starts: [][]int{state}}
}

// inBox returns the problem of a box under the rule restrictive.
func inBox(game engine.Game, box ...int) engine.Problem {
	return engine.Problem{Game: game, Rules: []string{"restrictive"}, Box: box}
}

func shipped(t *testing.T, name string) engine.Game {
	t.Helper()
	game, err := script.Known(t.Context(), name)
	kit.Must(t, err)
	t.Cleanup(func() { script.Close(game) })
	return game
}

// definedInGo returns a game with the one coordinate n, and no script.
func definedInGo(t *testing.T, options func(batch [][]int) ([][]engine.Option, error)) engine.Game {
	t.Helper()
	game, err := engine.Define(engine.Definition{Name: "script:go", Coordinates: []string{"n"}, Options: options})
	kit.Must(t, err)
	return game
}

// always returns the function Options of a game in which every state has the given slide and nothing else.
func always(slide engine.Option) func(batch [][]int) ([][]engine.Option, error) {
	return func(batch [][]int) ([][]engine.Option, error) {
		return slices.Repeat([][]engine.Option{{slide}}, len(batch)), nil
	}
}

func solve(t *testing.T, p engine.Problem) *states.Solution {
	t.Helper()
	s, err := states.Solve(t.Context(), p, reach.PointLimit, nil)
	kit.Must(t, err)
	return s
}

func smallestFirst(s *states.Solution) []int32 {
	return slices.SortedFunc(s.Positions(), func(a, b int32) int { return states.Compare(s.At(a), s.At(b)) })
}

func positions(s *states.Solution) (texts []string) {
	for _, point := range smallestFirst(s) {
		texts = append(texts, reach.FormatState(s.At(point)))
	}
	return texts
}

// values returns the values of a state under each rule, in the order of s.Rules.
func values(t *testing.T, s *states.Solution, state ...int) (all []int) {
	t.Helper()
	point, found := s.Find(state)
	if !found {
		t.Fatalf("%v is not a position", state)
	}
	for rule := range s.Rules {
		all = append(all, s.Values.At(point, rule))
	}
	return all
}

func TestRandomGamesHaveThePositionsValuesAndTurnsOfTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range kit.Rounds(100) {
		o, _ := kit.RandomStates(t, r)
		s := solve(t, o.Problem)
		kit.Equal(t, "the positions", positions(s), o.Positions)
		for i, point := range smallestFirst(s) {
			for ruleIndex := range s.Rules {
				compareWithOracle(t, s, point, ruleIndex, o, o.Positions[i])
			}
		}
	}
}

// compareWithOracle checks the value and the turns of one position, which the solution knows as a point and the oracle
// knows as text.
func compareWithOracle(t *testing.T, s *states.Solution, point int32, ruleIndex int, o *kit.Oracle, text string) {
	t.Helper()
	rule := s.Rules[ruleIndex].Name
	if got, want := s.Values.At(point, ruleIndex), o.Mex(text, rule); got != want {
		t.Fatalf("%s under %s is worth %d, want %d", text, rule, got, want)
	}
	var got []kit.Option
	for _, turn := range slices.SortedFunc(s.Turns(point, ruleIndex), s.CompareTurns) {
		option := kit.Option{Kind: "move", Position: reach.FormatState(s.At(turn.To)), Rule: s.Rules[turn.Rule].Name}
		if turn.Pass {
			option.Kind = "pass"
		}
		got = append(got, option)
	}
	if want := o.Options(text, rule); !slices.Equal(got, want) {
		t.Fatalf("%s under %s has the turns %v, want %v", text, rule, got, want)
	}
}

// The expected values, without the pass and with it, were computed from the definition.
func TestKnownStatesHaveTheirKnownValues(t *testing.T) {
	chocolate := shipped(t, "chocolate")
	const ryuo = "def options(x, y):\n    return [slide(-1, 0), slide(0, -1)] + " +
		"[slide(-s, -t, most=1) for s in range(1, P) for t in range(1, P - s)]"
	for _, c := range []struct {
		game        engine.Game
		state, want []int
	}{
		{chocolate, []int{1, 1, 2}, []int{2, 3}},
		{chocolate, []int{2, 1, 3}, []int{0, 2}},
		{chocolate, []int{3, 1, 2}, []int{0, 1}},
		{chocolate, []int{4, 3, 13}, []int{10, 11}},
		{kit.Script(t, "P = 4\n"+ryuo), []int{10, 17}, []int{27, 22}},
		{kit.Script(t, "P = 5\n"+ryuo), []int{10, 17}, []int{7, 24}},
	} {
		if got := values(t, solve(t, fromState(c.game, c.state...)), c.state...); !slices.Equal(got, c.want) {
			t.Errorf("%v of %s is worth %v, want %v", c.state, c.game, got, c.want)
		}
	}
}

// The expected losses were computed from the definition. Those under plain are the pairs of Wythoff's game.
func TestTheQueenHasItsKnownLosses(t *testing.T) {
	s := solve(t, inBox(shipped(t, "queen"), 9, 14))
	for rule, want := range map[string][]string{
		"plain":       {"(0, 0)", "(1, 2)", "(3, 5)", "(4, 7)", "(6, 10)", "(8, 13)"},
		"restrictive": {"(0, 0)", "(1, 3)", "(2, 5)", "(4, 8)", "(6, 7)", "(9, 14)"},
	} {
		var got []string
		for _, point := range smallestFirst(s) {
			if state := s.At(point); state[0] <= state[1] && s.Values.At(point, s.RuleIndex(rule)) == 0 {
				got = append(got, reach.FormatState(state))
			}
		}
		kit.Equal(t, "the losses under "+rule, got, want)
	}
}

// The game is one heap of Nim. With the pass, a heap n > 0 is worth n + 1 if n is odd, and n − 1 if n is even. That
// formula was computed from the definition.
func TestAGameThatIsDefinedInGoIsSolved(t *testing.T) {
	p := inBox(definedInGo(t, always(engine.Option{Step: []int{-1}})), 40)
	p.Rules = []string{"nonempty"} // For a single heap of Nim, this rule equals restrictive.
	s := solve(t, p)
	for n := 1; n <= 40; n++ {
		if got, want := values(t, s, n), []int{n, n - 1 + 2*(n%2)}; !slices.Equal(got, want) {
			t.Errorf("%d is worth %v, want %v", n, got, want)
		}
	}
}

func TestThePositionsAreTheLegalSeedsAndAllThatPlayReaches(t *testing.T) {
	game := kit.Script(t, "def legal(x, y): return (x, y) != (0, 1)\ndef options(x, y): return [slide(-1, 2, most=1)]")
	want := []string{"(0, 0)", "(1, 0)", "(0, 2)", "(1, 1)", "(0, 3)"}
	kit.Equal(t, "a box", positions(solve(t, inBox(game, 1, 1))), want)
	cube := engine.Problem{Game: game, Rules: []string{"plain"}, Bounds: engine.Bounds{MaxHeap: 1}}
	kit.Equal(t, "a largest coordinate", positions(solve(t, cube)), want)
	kit.Equal(t, "a box of one state", positions(solve(t, inBox(game, 0, 0))), []string{"(0, 0)"})
	kit.Equal(t, "a start", positions(solve(t, fromState(game, 1, 1))), []string{"(1, 1)", "(0, 3)"})
}

func TestASolutionHasPlainAndEveryRuleThatPlayLeadsTo(t *testing.T) {
	p := fromState(kit.Script(t, rook), 1, 1)
	p.Rules = []string{"restrictive_2"}
	s := solve(t, p)
	for name, want := range map[string]int{"plain": 0, "restrictive_2": 1, "restrictive": 2, "permissive": -1} {
		if got := s.RuleIndex(name); got != want {
			t.Errorf("%s has the index %d, want %d", name, got, want)
		}
	}
}

func TestTurnsStopsWhenItsCallerDoes(t *testing.T) {
	s := solve(t, fromState(kit.Script(t, rook), 2, 2))
	start, _ := s.Find([]int{2, 2})
	calls := 0
	s.Turns(start, s.RuleIndex("restrictive"))(func(states.Turn) bool {
		calls++
		return false
	})
	if calls != 1 {
		t.Errorf("Turns yielded %d turns", calls)
	}
}

// Solving reports its progress only after every few thousand positions, so the box must have that many.
func TestProgressReportsExploringAndThenSolving(t *testing.T) {
	var phases []string
	progress := func(phase string, done, total int64) {
		phases = append(phases, phase)
		if done < 0 || done > 4900 || total != map[string]int64{"exploring": engine.UnknownTotal, "solving": 4900}[phase] {
			t.Errorf("%s: %d of %d in a game of 4,900 states", phase, done, total)
		}
	}
	_, err := states.Solve(t.Context(), inBox(kit.Script(t, rook), 69, 69), reach.PointLimit, progress)
	kit.Must(t, err)
	kit.Equal(t, "the phases", slices.Compact(phases), []string{"exploring", "solving"})
}

func TestStatesAreOrderedByCountersAndThenByCoordinates(t *testing.T) {
	const most = reach.LargestCoordinate
	ordered := [][]int{{0, 0}, {0, 1}, {1, 0}, {0, 2}, {1, 1}, {2, 0}, {0, 3}, {most, 0}, {1, most}, {most, most}}
	for i, a := range ordered {
		for j, b := range ordered {
			if got := states.Compare(a, b); (got < 0) != (i < j) || (got > 0) != (i > j) {
				t.Errorf("Compare(%v, %v) = %d", a, b, got)
			}
		}
	}
	if got := states.Counters([]int{4, 0, 13}); got != 17 {
		t.Errorf("(4, 0, 13) has %d counters", got)
	}
}

func TestOnlyAGameOfStatesHasCoordinates(t *testing.T) {
	kit.Equal(t, "chocolate", states.Coordinates(shipped(t, "chocolate")), []string{"x", "y", "z"})
	for _, name := range []string{"nim", "grundy", "wythoff"} {
		if got := states.Coordinates(shipped(t, name)); got != nil {
			t.Errorf("%s has the coordinates %q", name, got)
		}
	}
}

func TestBoxIsNilOnlyForListedStarts(t *testing.T) {
	game := kit.Script(t, rook)
	for _, c := range []struct {
		problem engine.Problem
		want    []int
	}{
		{inBox(game, 2, 3), []int{2, 3}},
		{engine.Problem{Game: game, Bounds: engine.Bounds{MaxHeap: 5}}, []int{5, 5}},
		{fromState(game, 2, 3), nil},
	} {
		if got := states.Box(c.problem); !slices.Equal(got, c.want) || (got == nil) != (c.want == nil) {
			t.Errorf("%+v has the box %#v", c.problem, got)
		}
	}
}

func TestVolumeCountsTheStatesOfABoxWithoutOverflow(t *testing.T) {
	for want, box := range map[float64][]int{1: {0, 0}, 12: {2, 3}, 1 << 126: {math.MaxInt64, math.MaxInt64}} {
		if got := states.Volume(box); got != want {
			t.Errorf("the box %v has %g states, want %g", box, got, want)
		}
	}
}

func TestANoteWarnsWhereNonemptyAllowsAPassAtTheEndOfPlay(t *testing.T) {
	const unchanged, neverZero = "no move changes the coordinate y.", "play here never ends at such a state."
	for _, c := range []struct {
		options, rule string
		start         []int
		want          string // a part of the note, or empty for no note
	}{
		{"[slide(-1, 0)]", "nonempty", []int{3, 2}, unchanged},
		{"[(n, y) for n in range(x)]", "nonempty_2", []int{3, 2}, unchanged},
		{"[slide(-1, 0)]", "restrictive", []int{3, 2}, ""},
		{"[slide(-1, 0)]", "nonempty", []int{3, 0}, ""},
		{"[slide(-1, 0), slide(0, -1)]", "nonempty", []int{3, 2}, ""},
		{"[(0, 0)] if x else []", "nonempty", []int{3, 2}, ""},
		{"[slide(-1, 0, start=(x, 0))]", "nonempty", []int{3, 2}, ""},
		{"[slide(-1, -1)]", "nonempty", []int{3, 2}, neverZero},
		{"[(1, 1)] if x == 0 else []", "nonempty", []int{0, 0}, neverZero},
	} {
		var notes []string
		game, err := script.Load(t.Context(), "script:test", "test.star", "def options(x, y): return "+c.options,
			func(line script.Line) { notes = append(notes, line.String()) })
		kit.Must(t, err)
		solve(t, engine.Problem{Game: game, Rules: []string{c.rule}, Starts: [][]int{c.start}})
		script.Close(game)
		if got := strings.Join(notes, "\n"); !strings.Contains(got, c.want) || len(notes) != min(len(c.want), 1) {
			t.Errorf("%+v: the notes are %q", c, notes)
		}
	}
}

func TestCheckAndSolveRefuseABadProblemWithoutAskingTheGame(t *testing.T) {
	game := definedInGo(t, func([][]int) ([][]engine.Option, error) { return nil, errors.New("the game was asked") })
	for cause, p := range map[string]engine.Problem{
		"nim is not a game of states": kit.Default(t),
		"needs exactly one of these":  {Game: game, Rules: []string{"plain"}},
		"(1, 2) is not a state":       fromState(game, 1, 2),
		"(-1) is not a state":         inBox(game, -1),
		"sometimes":                   {Game: game, Rules: []string{"sometimes"}, Box: []int{1}},

		"the box of script:go has 10,000,001 states, and the limit is 10,000,000": inBox(game, reach.PointLimit),
	} {
		kit.Fails(t, states.Check(p), cause)
		_, err := states.Solve(t.Context(), p, reach.PointLimit, nil)
		kit.Fails(t, err, cause)
	}
	kit.Must(t, states.Check(inBox(game, reach.PointLimit-1)))
	expectLimit(t, states.Check(inBox(game, reach.PointLimit)), limit.OnSize, "fewer or smaller states")
}

func TestAMistakeInAGameIsADefinitionErrorThatNamesItsOrigin(t *testing.T) {
	const notZero = "def legal(n): return n != 0\n"
	for cause, game := range map[string]engine.Game{
		"test.star:1: play can go round for ever":     kit.Script(t, "def options(n): return [1 - n]"),
		"test.star:2: the options of (1) include (0)": kit.Script(t, notZero+"def options(n): return [0]"),
		"test.star:1: in options(1)":                  kit.Script(t, "def options(n): return [n // 0]"),

		"script:go: the game does not give one answer for each position": definedInGo(t,
			func([][]int) ([][]engine.Option, error) { return nil, nil }),
	} {
		_, err := states.Solve(t.Context(), fromState(game, 1), reach.PointLimit, nil)
		kit.Fails(t, err, cause)
		_, isMistake := errors.AsType[*engine.DefinitionError](err)
		_, isIllegal := errors.AsType[*states.IllegalError](err)
		if !isMistake || isIllegal {
			t.Errorf("%v: DefinitionError is %t, and IllegalError is %t", err, isMistake, isIllegal)
		}
	}
}

func TestAGameInGoMustAnswerForEveryStateOfABatch(t *testing.T) {
	game := definedInGo(t, func([][]int) ([][]engine.Option, error) { return [][]engine.Option{nil}, nil })
	_, err := states.Solve(t.Context(), inBox(game, 5000), reach.PointLimit, nil)
	if !errors.Is(err, reach.ErrAnswerCount) {
		t.Errorf("got %v, want %v", err, reach.ErrAnswerCount)
	}
}

func TestTheErrorOfAGameInGoIsWrapped(t *testing.T) {
	failure := errors.New("the table of moves is missing")
	game := definedInGo(t, func([][]int) ([][]engine.Option, error) { return nil, failure })
	_, err := states.Solve(t.Context(), fromState(game, 1), reach.PointLimit, nil)
	if _, isMistake := errors.AsType[*engine.DefinitionError](err); !isMistake || !errors.Is(err, failure) {
		t.Errorf("got %v, want a DefinitionError that wraps %q", err, failure)
	}
}

func TestAnIllegalStartNamesTheUsersScriptOrElseTheShippedGame(t *testing.T) {
	own := kit.Script(t, "def legal(x, y, z): return y == 0\ndef options(x, y, z): return []")
	for origin, game := range map[string]engine.Game{"test.star:2": own, "chocolate": shipped(t, "chocolate")} {
		_, err := states.Solve(t.Context(), fromState(game, 0, 5, 0), reach.PointLimit, nil)
		illegal, ok := errors.AsType[*states.IllegalError](err)
		want := origin + ": the start (0, 5, 0) is not legal"
		if !ok || illegal.Game != game.String() || !strings.HasPrefix(illegal.Error(), want) {
			t.Errorf("got %v, want an IllegalError of %s that starts with %q", err, game, want)
		}
	}
}

func TestAnInterruptionIsNotBlamedOnTheGame(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	game := definedInGo(t, func([][]int) ([][]engine.Option, error) {
		cancel()
		return nil, errors.New("the worker has stopped")
	})
	_, err := states.Solve(ctx, fromState(game, 1), reach.PointLimit, nil)
	if _, isMistake := errors.AsType[*engine.DefinitionError](err); isMistake || !errors.Is(err, context.Canceled) {
		t.Errorf("got %#v, want context.Canceled", err)
	}
}

// expectLimit checks that err reports an exceeded limit of the given kind, with one hint that includes the advice.
func expectLimit(t *testing.T, err error, kind limit.Kind, advice string) {
	t.Helper()
	if large, ok := errors.AsType[*limit.Error](err); !ok || large.Kind != kind || !errors.Is(err, engine.ErrTooLarge) {
		t.Fatalf("got %v, want a limit of kind %d", err, kind)
	}
	if hints := hint.Of(err); len(hints) != 1 || !strings.Contains(hints[0].Advice, advice) {
		t.Errorf("%v has the hints %+v, want the advice %q", err, hints, advice)
	}
}

func TestTheLimitOnPointsCountsIllegalStatesToo(t *testing.T) {
	// From 99, the slide passes over 100 states, and only 0 and 99 among them are legal.
	p := fromState(kit.Script(t, "def legal(n): return n % 99 == 0\ndef options(n): return [slide(-1)]"), 99)
	s, err := states.Solve(t.Context(), p, 100, nil)
	kit.Must(t, err)
	kit.Equal(t, "the positions", positions(s), []string{"(0)", "(99)"})

	_, err = states.Solve(t.Context(), p, 99, nil)
	expectLimit(t, err, limit.OnSize, "fewer or smaller states")
	kit.Fails(t, err, "test.star:2: ")
	kit.Fails(t, err, ". Play had reached (")
}

func TestPlayThatGrowsWithoutEndIsRefusedWithAdviceOnTheScript(t *testing.T) {
	kit.Long(t)
	game := definedInGo(t, always(engine.Option{Step: []int{1}, Most: 1}))
	_, err := states.Solve(t.Context(), fromState(game, 0), reach.PointLimit, nil)
	expectLimit(t, err, limit.OnGrowth, "a move that raises a coordinate without end")
	kit.Fails(t, err, "script:go: play is still growing")
}

func TestALackOfMemoryNamesTheGame(t *testing.T) {
	const terabyte = 1 << 40
	err := memory.Within(t.Context(), 32<<20, func(ctx context.Context) error {
		game := definedInGo(t, func([][]int) ([][]engine.Option, error) { return nil, memory.Check(ctx, terabyte) })
		_, err := states.Solve(ctx, fromState(game, 1), reach.PointLimit, nil)
		return err
	})
	expectLimit(t, err, limit.OnMemory, "more free memory")
	kit.Fails(t, err, "script:go: play reaches at least 1 position, and the work needs more than the 32 MiB")
}
