package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"unsafe"

	"nimpass/internal/reach"
	"nimpass/internal/words"
)

// An Analysis is the solution of one board under some rules. Unlike a [Problem], it needs no bounds.
type Analysis struct {
	game      Game                 // the board's game, or a mixture of its games
	start     Position             // the board, as a position of game
	back      func(Position) Board // converts a position of game into a Board
	rules     []Rule
	known     solution
	valuesErr error // why the values were out of reach, if only the outcomes are known

	mayPass bool // whether the pass of the rule "own" is legal at start

	listed moveTally // what the walks of a board that is not a sum have listed
}

// A solution gives the values of the analysed position and of its options. Each method of solving a board has its
// own implementation. A rule is passed as its index in Analysis.rules.
type solution interface {
	value(p Position, rule int) int
	hasMove(p Position) bool
	// smallestMoveTo considers the ordinary moves from p that leave a position with the given value under the rule.
	// It returns the first such position in the given order, or false if there is none.
	smallestMoveTo(p Position, rule, value int, order func(p, q Position) int) (Position, bool)
}

// A Turn is an ordinary move or a pass.
type Turn struct {
	Pass bool
	To   Board
	Rule Rule // in force afterwards
	// Value is the value of To under Rule, or UnknownWin. Even if Rule has no values, Value is 0 exactly at a loss.
	Value int
}

// Analyse solves the board under the named rules, and under the rules that they lead to. It visits only the
// positions that play can reach from the board, and none at all if classes or sheets give its value.
//
// It uses at most memory bytes. If the board needs more than that, or exceeds a limit of the solvers, the error
// wraps [ErrTooLarge]. The progress may be nil.
func (b Board) Analyse(
	ctx context.Context, names []string, memory float64, progress Progress,
) (_ *Analysis, err error) {
	defer catch(&err)
	a, err := b.newAnalysis(names)
	if err == nil {
		a.mayPass, err = mayPassAt(ctx, a.game, a.rules, a.start)
	}
	if err != nil {
		return nil, err
	}
	if !isSum(a.game) && a.start.largest() <= HeapSizeLimit {
		a.known, err = a.solveWhole(ctx, min(memory, memoryLimit), progress)
		if err != nil {
			return nil, err
		}
		return a, nil
	}
	size := a.size()
	refusal := size.check(memory)
	if refusal != nil {
		a.known = a.byProof(ctx, solveSteps, progress)
	} else if size.moves > quickMoves {
		a.known = a.byProof(ctx, min(solveSteps, int64(size.positions)*stepsPerPosition), progress)
	}
	if a.known == nil && refusal == nil {
		m := &meter{ctx: ctx, progress: progress, phase: "solving", total: int64(size.positions)}
		a.known, err = a.visit(m, a.maxRows(memory))
	} else if a.known == nil {
		err = refusal
	}
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return a, nil
}

// Check predicts, quickly, whether [Board.Decide] will accept the board. It returns the error with which Decide
// would refuse the board, or nil. The result valued is true if Decide is sure to find the values, and not only the
// outcomes.
//
// To stay quick, Check visits positions only if the board is not a sum, and makes only a short search for classes
// or sheets, and only if the board exceeds the limits. So it may refuse a board that Decide would solve, but it
// never accepts a board that Decide refuses.
func (b Board) Check(ctx context.Context, names []string, memory float64) (valued bool, err error) {
	defer catch(&err)
	a, err := b.newAnalysis(names)
	if err != nil {
		return false, err
	}
	refusal := a.checkQuickly(ctx, memory)
	if refusal == nil {
		return true, nil
	}
	if !a.canSettleForOutcomes() {
		return false, refusal
	}
	rest, _ := a.withoutLargestHeap().newAnalysis(names)
	if rest.checkQuickly(ctx, memory) == nil {
		return false, nil
	}
	return false, refusal
}

// The limits of a brief walk, which takes a fraction of a second.
const (
	briefWalkBoards = 40_000
	briefWalkMoves  = 500_000
)

// checkQuickly returns an error if the board exceeds the limits, unless a short search finds its classes or sheets.
//
// If the board is not a sum, its size is unknown until its positions have been visited. Such a board is accepted
// only if it has so few counters that it must fit, or if a brief walk visits all its positions.
func (a *Analysis) checkQuickly(ctx context.Context, memory float64) error {
	if !isSum(a.game) && a.start.largest() <= HeapSizeLimit {
		if a.maxPositionsBelow() < float64(a.maxRows(memory)) {
			return nil
		}
		_, err := a.solveByGraph(ctx, memory, reach.Job{MostPoints: briefWalkBoards, MostOptions: briefWalkMoves})
		return asTooLarge(err)
	}
	refusal := a.size().check(memory)
	if refusal != nil && a.byProof(ctx, quickSteps, nil) != nil {
		return nil
	}
	return refusal
}

// newAnalysis returns an analysis that knows no value yet.
func (b Board) newAnalysis(names []string) (*Analysis, error) {
	malformed := func(p Part) bool { return p.Game == nil || len(p.Heaps) > 0 && slices.Min(p.Heaps) < 0 }
	if len(b) == 0 || slices.ContainsFunc(b, malformed) {
		return nil, errors.New("a board needs a game, and no heap can be negative")
	}
	rules, err := Rules(names...)
	if err != nil {
		return nil, err
	}
	b = b.Merged()
	if len(b) > 1 && hasOwnPass(rules) {
		return nil, errors.New("the rule own cannot take a board of several games, " +
			"since may_pass is defined only for the boards of one game")
	}
	for _, part := range b {
		err := cmp.Or(checkNoStates(part.Game), checkHeaps(part.Game, len(part.Heaps)), checkOwnPass(part.Game, rules))
		if err != nil {
			return nil, err
		}
		if err := CheckSum(part.Game, "a board of several games"); err != nil && len(b) > 1 {
			return nil, err
		}
	}
	a := &Analysis{rules: rules}
	a.game, a.start, a.back = b.asOneGame()
	return a, nil
}

func (a *Analysis) size() workload { return a.Board().sizeBelow(a.game == Nim(), len(a.rules)) }

// maxRows returns the number of rows at which a valueTable exceeds the memory or the limit on positions.
func (a *Analysis) maxRows(memory float64) int {
	row := rowBytes(float64(len(a.start)), float64(len(a.rules)))
	return int(min(walkPositionLimit, min(memory, memoryLimit)/row)) + 1
}

// quickMoves is the number of moves up to which Analyse simply visits the positions. That takes less time than a
// failed search for classes could waste.
const quickMoves = 1e6

// stepsPerPosition limits a search for sheets when visiting the positions would also work. If the search fails, it
// has wasted only a small part of the time that the visit takes.
const stepsPerPosition = 4

// byProof tries to solve the board from proved classes or sheets, without visiting the positions below it. It
// returns nil if that fails. The argument steps limits the search for sheets.
func (a *Analysis) byProof(ctx context.Context, steps int64, progress Progress) solution {
	// Nim has 14 classes with heaps of up to 3, and more than 1,000 once a heap of 4 is allowed. So larger heaps of
	// Nim need sheets.
	if a.game == Nim() && a.start.largest() > 3 {
		return bySheets(ctx, a.start, a.rules, steps, progress)
	}
	if !isSum(a.game) || !a.game.isRegular() && a.start.largest() > HeapSizeLimit {
		return nil // Classes need sums. A huge heap also needs a period, which cannot be proved for a definition.
	}
	return byClasses(ctx, a.game, a.start, a.rules)
}

// visit solves the board by visiting every position that play can reach from it.
func (a *Analysis) visit(m *meter, maxRows int) (solution, error) {
	if a.game == Nim() {
		return nimBelow(m, a.start, a.rules)
	}
	return walkBelow(m, a.game, a.start, a.rules, maxRows)
}

// Board returns the board, with one part for each game.
func (a *Analysis) Board() Board { return a.back(a.start) }

// ruleIndex returns the index of the named rule in a.rules, or -1 if the analysis does not have it.
func (a *Analysis) ruleIndex(name string) int {
	return slices.IndexFunc(a.rules, func(r Rule) bool { return r.Name == name })
}

// Value returns the value of the board under one of the rules of the analysis.
func (a *Analysis) Value(rule Rule) int { return a.known.value(a.start, a.ruleIndex(rule.Name)) }

// turn returns the Turn that leaves the position to, with the named rule in force.
func (a *Analysis) turn(pass bool, to Position, rule string) Turn {
	after := a.ruleIndex(rule)
	return Turn{pass, a.back(to), a.rules[after], a.known.value(to, after)}
}

// passes returns a slice that holds the pass if it is legal under the rule, and otherwise nil.
func (a *Analysis) passes(rule Rule) []Turn {
	if !rule.PassLegal.allowsIn(situation{a.known.hasMove(a.start), len(a.start) > 0, a.mayPass}) {
		return nil
	}
	return []Turn{a.turn(true, a.start, rule.AfterPass)}
}

// WinningTurn returns the smallest turn that leaves a loss, if there is one.
func (a *Analysis) WinningTurn(rule Rule) (best Turn, found bool) {
	wins := slices.DeleteFunc(a.passes(rule), func(t Turn) bool { return t.Value != 0 })
	order := func(p, q Position) int { return a.back(p).compare(a.back(q)) }
	if to, ok := a.known.smallestMoveTo(a.start, a.ruleIndex(rule.AfterMove), 0, order); ok {
		wins = append(wins, Turn{To: a.back(to), Rule: ruleNamed(rule.AfterMove)})
	}
	if len(wins) == 0 {
		return Turn{}, false
	}
	return slices.MinFunc(wins, Turn.compare), true
}

// listLimit is the most heaps, over all turns, that Turns lists.
const listLimit = 5_000_000

// CheckTurns returns the error with which [Analysis.Turns] would refuse to list the board's turns, or nil.
func (b Board) CheckTurns() (err error) {
	defer catch(&err)
	moves, heaps := b.countMovesAndHeaps()
	if moves*heaps > listLimit {
		return tooLargef("its turns have about %s heaps in all, and the limit for a list is %s",
			words.Number(moves*heaps), words.Number(listLimit))
	}
	return nil
}

func (b Board) countMovesAndHeaps() (moves, heaps float64) {
	for _, part := range b.Merged() {
		moves, heaps = moves+countMovesFrom(part.Game, part.Heaps), heaps+float64(len(part.Heaps))
	}
	return moves, heaps
}

// TurnsBytes estimates the memory that the result of [Analysis.Turns] takes. It is 0 if Turns would refuse the board.
func (a *Analysis) TurnsBytes() float64 {
	if cmp.Or(a.Board().CheckTurns(), a.valuesErr) != nil {
		return 0
	}
	moves, heaps := a.Board().countMovesAndHeaps()
	return moves * (float64(unsafe.Sizeof(Turn{})+unsafe.Sizeof(Part{})) + heaps*float64(unsafe.Sizeof(0)))
}

// Turns returns every legal turn, smallest first. If there are too many turns to list, or their values are out of
// reach, the error wraps [ErrTooLarge].
func (a *Analysis) Turns(rule Rule) (_ []Turn, err error) {
	defer catch(&err)
	if err := cmp.Or(a.Board().CheckTurns(), a.valuesErr); err != nil {
		return nil, err
	}
	moves, _ := a.Board().countMovesAndHeaps()
	turns := slices.Grow(a.passes(rule), int(moves))
	a.start.eachMove(a.game, func(to Position) { turns = append(turns, a.turn(false, to, rule.AfterMove)) })
	slices.SortFunc(turns, Turn.compare)
	return turns, nil
}

func (t Turn) compare(u Turn) int { return t.To.compare(u.To) }
