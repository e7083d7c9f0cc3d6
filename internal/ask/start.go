package ask

import (
	"context"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/reach"
	"nimpass/internal/states"
)

// A Start is a position to be solved with no file: a [BoardStart] or a [StateStart].
type Start interface {
	String() string
	// solve finds the values under those rules. Unless every turn is wanted, it may settle for the outcomes.
	solve(ctx context.Context, rules []string, everyTurn bool, progress engine.Progress) (solved, error)
}

// solved is a Start with its values.
type solved interface {
	Value(rule engine.Rule) int
	Lack() error // why a value is an [engine.UnknownWin]
	winningTurn(rule engine.Rule) (smallest Turn, found bool)
	turns(rule engine.Rule) ([]Turn, error)
}

// A BoardStart is heaps of one game or of several.
type BoardStart engine.Board

func (b BoardStart) String() string { return engine.Board(b).Merged().String() }

func (b BoardStart) solve(ctx context.Context, rules []string, everyTurn bool, progress engine.Progress) (solved, error) {
	board := engine.Board(b)
	if !everyTurn {
		a, err := board.Decide(ctx, rules, solveMemory(), progress)
		return solvedBoard{a}, rulesWithinReach(ctx, err, board, rules)
	}
	if err := board.CheckTurns(); err != nil {
		return nil, hint.With(err, hint.Advice("the same without --options"))
	}
	a, err := board.Analyse(ctx, rules, solveMemory(), progress)
	return solvedBoard{a}, withSolveAdvice(err)
}

type solvedBoard struct{ *engine.Analysis }

func turnOf(t engine.Turn) Turn { return Turn{t.Pass, t.To.String(), Worth{t.Rule, t.Value}} }

func (s solvedBoard) winningTurn(rule engine.Rule) (Turn, bool) {
	turn, found := s.WinningTurn(rule)
	return turnOf(turn), found
}

func (s solvedBoard) turns(rule engine.Rule) ([]Turn, error) {
	found, err := s.Turns(rule)
	turns := make([]Turn, len(found))
	for i, t := range found {
		turns[i] = turnOf(t)
	}
	return turns, err
}

// A StateStart is a state of a game of states.
type StateStart struct {
	Game  engine.Game
	State []int
}

func (s StateStart) String() string { return reach.Spell(s.State) }

func (s StateStart) solve(ctx context.Context, rules []string, _ bool, progress engine.Progress) (solved, error) {
	solution, err := states.Solve(ctx, engine.Problem{Game: s.Game, Rules: rules, Starts: [][]int{s.State}}, solveMemory()/2, progress)
	if err != nil {
		return nil, err
	}
	start, _ := solution.Find(s.State)
	return solvedState{solution, start}, nil
}

type solvedState struct {
	*states.Solution
	start int32
}

func (solvedState) Lack() error                  { return nil }
func (s solvedState) Value(rule engine.Rule) int { return s.Values.At(s.start, s.Place(rule.Name)) }

func (s solvedState) winningTurn(rule engine.Rule) (Turn, bool) {
	turns, _ := s.turns(rule)
	if i := slices.IndexFunc(turns, func(t Turn) bool { return t.Mex == 0 }); i >= 0 {
		return turns[i], true
	}
	return Turn{}, false
}

func (s solvedState) turns(rule engine.Rule) (turns []Turn, _ error) {
	for _, t := range s.Turns(s.start, s.Place(rule.Name)) {
		turns = append(turns, Turn{t.Pass, reach.Spell(s.At(t.To)), Worth{s.Rules[t.Rule], s.Values.At(t.To, t.Rule)}})
	}
	return turns, nil
}
