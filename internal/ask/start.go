package ask

import (
	"context"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/memory"
	"nimpass/internal/reach"
	"nimpass/internal/states"
)

// A Start is a position to be solved with no file: a [BoardStart] or a [StateStart].
type Start interface {
	String() string
	// solve computes the values under the named rules, and passes them to use. If everyTurn is false and the values are
	// too costly, solve may compute only the outcomes. Memory that use allocates counts towards the memory limit of the
	// solve.
	solve(ctx context.Context, rules []string, everyTurn bool, progress engine.Progress, use func(solved) error) error
}

// solved is the result of solving a Start.
type solved interface {
	Value(rule engine.Rule) int
	Lack() error // the reason why Value returns [engine.UnknownWin], if it does
	winningTurn(rule engine.Rule) (smallest Turn, found bool)
	turns(rule engine.Rule) ([]Turn, error)
}

// A BoardStart is a board to be solved. Its heaps may belong to one game or to several.
type BoardStart engine.Board

func (b BoardStart) String() string { return engine.Board(b).Merged().String() }

func (b BoardStart) solve(
	ctx context.Context, rules []string, everyTurn bool, progress engine.Progress, use func(solved) error,
) error {
	board := engine.Board(b)
	if !everyTurn {
		a, err := board.Decide(ctx, rules, solveMemory(), progress)
		if err != nil {
			return withRuleAdvice(ctx, err, board, rules)
		}
		return use(solvedBoard{a, ctx})
	}
	if err := board.CheckTurns(); err != nil {
		return hint.With(err, hint.Advice("the same command without --options"))
	}
	a, err := board.Analyse(ctx, rules, solveMemory(), progress)
	if err != nil {
		return withSolveAdvice(err)
	}
	return use(solvedBoard{a, ctx})
}

type solvedBoard struct {
	*engine.Analysis
	ctx context.Context // carries the memory budget
}

func turnOf(t engine.Turn) Turn { return Turn{t.Pass, t.To.String(), Worth{t.Rule, t.Value}} }

func (s solvedBoard) winningTurn(rule engine.Rule) (Turn, bool) {
	turn, found := s.WinningTurn(rule)
	return turnOf(turn), found
}

func (s solvedBoard) turns(rule engine.Rule) ([]Turn, error) {
	if err := memory.Check(s.ctx, s.TurnsBytes()); err != nil {
		return nil, err
	}
	found, err := s.Turns(rule)
	if err != nil {
		return nil, err
	}
	return convertTurns(s.ctx, found, turnOf)
}

// A StateStart is a state of a game of states.
type StateStart struct {
	Game  engine.Game
	State []int
}

func (s StateStart) String() string { return reach.FormatState(s.State) }

func (s StateStart) solve(
	ctx context.Context, rules []string, _ bool, progress engine.Progress, use func(solved) error,
) error {
	problem := engine.Problem{Game: s.Game, Rules: rules, Starts: [][]int{s.State}}
	solution, err := states.Solve(ctx, problem, reach.PointLimit, progress)
	if err != nil {
		return err
	}
	start, _ := solution.Find(s.State)
	return use(solvedState{solution, ctx, start})
}

type solvedState struct {
	*states.Solution
	ctx   context.Context // carries the memory budget
	start int32
}

func (solvedState) Lack() error                  { return nil }
func (s solvedState) Value(rule engine.Rule) int { return s.Values.At(s.start, s.RuleIndex(rule.Name)) }

func (s solvedState) toTurn(t states.Turn) Turn {
	return Turn{t.Pass, reach.FormatState(s.At(t.To)), Worth{s.Rules[t.Rule], s.Values.At(t.To, t.Rule)}}
}

func (s solvedState) winningTurn(rule engine.Rule) (Turn, bool) {
	var smallest states.Turn
	found := false
	for t := range s.Turns(s.start, s.RuleIndex(rule.Name)) {
		if s.Values.At(t.To, t.Rule) == 0 && (!found || s.CompareTurns(t, smallest) < 0) {
			smallest, found = t, true
		}
	}
	return s.toTurn(smallest), found
}

func (s solvedState) turns(rule engine.Rule) ([]Turn, error) {
	found := slices.SortedFunc(s.Turns(s.start, s.RuleIndex(rule.Name)), s.CompareTurns)
	return convertTurns(s.ctx, found, s.toTurn)
}

// convertTurns converts the turns of a solver within the memory budget of ctx.
func convertTurns[T any](ctx context.Context, found []T, convert func(T) Turn) ([]Turn, error) {
	turns, err := memory.Make[Turn](ctx, len(found))
	if err != nil {
		return nil, err
	}
	for i, t := range found {
		turns[i] = convert(t)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return turns, nil
}
