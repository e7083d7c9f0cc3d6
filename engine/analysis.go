package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// An Analysis is one board solved under some rules, with no bounds chosen first.
type Analysis struct {
	game  Game
	start Position
	back  func(Position) Board
	rules []Rule
	known solution
}

// A solution gives the values of a position and of its options.
type solution interface {
	// value takes the place of a rule among those of the analysis.
	value(p Position, rule int) int
	// moves calls visit with at least one move to each value that a move can reach.
	moves(p Position, visit func(Position))
}

// A Turn is an ordinary move or a pass.
type Turn struct {
	Pass  bool
	To    Board
	Rule  Rule // in force afterwards
	Value int  // of To under Rule. Where that has no values, it is still 0 exactly at a loss
}

// Analyse solves the board under the rules, and under those that they lead to.
// It visits only the positions below the board, or none where classes decide it.
// It takes no more bytes than memory. A board that is too large for that, or for
// the limits, is refused at once with an error that wraps [ErrTooLarge]. The
// progress may be nil.
func (b Board) Analyse(ctx context.Context, names []string, memory float64, progress Progress) (*Analysis, error) {
	if len(b) == 0 || slices.ContainsFunc(b, func(p Part) bool { return p.Game == nil || len(p.Heaps) > 0 && slices.Min(p.Heaps) < 0 }) {
		return nil, errors.New("a board needs a game, and no heap can be negative")
	}
	rules, err := Rules(names...)
	if err != nil {
		return nil, err
	}
	b = b.merged()
	a := &Analysis{rules: rules}
	a.game, a.start, a.back = b.asOneGame()
	size := b.sizeBelow(a.game == Nim(), len(rules))
	refusal := size.check(memory)
	// In Nim, only heaps of up to 3 have classes that are known to be few.
	if refusal != nil || size.moves > quickMoves && (a.game != Nim() || a.start.largest() <= 3) {
		a.known = byClasses(ctx, a.game, a.start, rules)
	}
	if a.known == nil && refusal == nil {
		a.known, err = a.visit(&meter{ctx: ctx, progress: progress, phase: "solving", total: int64(size.positions)})
	} else if a.known == nil {
		err = refusal
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

// quickMoves take a walk less time than a search for classes may waste.
const quickMoves = 1e6

func (a *Analysis) visit(m *meter) (solution, error) {
	if a.game == Nim() {
		return nimBelow(m, a.start, steps(a.rules))
	}
	return walkBelow(m, a.game, a.start, steps(a.rules))
}

// Board returns the board, with one part for each game.
func (a *Analysis) Board() Board { return a.back(a.start) }

func (a *Analysis) place(name string) int {
	return slices.IndexFunc(a.rules, func(r Rule) bool { return r.Name == name })
}

// Value returns the value of the board under one of the rules of the analysis.
func (a *Analysis) Value(rule Rule) int { return a.known.value(a.start, a.place(rule.Name)) }

// turns calls visit with the moves that the given function lists, and with the pass if it is legal.
func (a *Analysis) turns(rule Rule, moves func(Position, func(Position)), visit func(to Position, pass bool, after int)) {
	hasMove, after := false, a.place(rule.AfterMove)
	moves(a.start, func(to Position) {
		hasMove = true
		visit(to, false, after)
	})
	if rule.PassLegal.Allows(hasMove, len(a.start) > 0) {
		visit(a.start, true, a.place(rule.AfterPass))
	}
}

// WinningTurn returns the smallest turn that leaves a loss, if there is one.
func (a *Analysis) WinningTurn(rule Rule) (best Turn, found bool) {
	a.turns(rule, a.known.moves, func(to Position, pass bool, after int) {
		if a.known.value(to, after) != 0 {
			return
		}
		if turn := (Turn{pass, a.back(to), a.rules[after], 0}); !found || turn.compare(best) < 0 {
			best, found = turn, true
		}
	})
	return best, found
}

// listLimit is the most heaps, over all turns, that Turns lists.
const listLimit = 5_000_000

// Turns returns every legal turn, smallest first. If they are too many, the error wraps [ErrTooLarge].
func (a *Analysis) Turns(rule Rule) ([]Turn, error) {
	var turns []Turn
	if heaps := movesOf(a.game, a.start) * float64(len(a.start)); heaps > listLimit {
		return nil, tooLarge(fmt.Sprintf("its turns have about %s heaps in all, and the limit for a list is %s", figure(heaps), figure(listLimit)))
	}
	a.turns(rule, func(p Position, visit func(Position)) { p.Moves(a.game, visit) }, func(to Position, pass bool, after int) {
		turns = append(turns, Turn{pass, a.back(to), a.rules[after], a.known.value(to, after)})
	})
	slices.SortFunc(turns, Turn.compare)
	return turns, nil
}

// compare orders turns smallest first, part by part.
func (t Turn) compare(u Turn) int {
	return slices.CompareFunc(t.To, u.To, func(x, y Part) int { return x.Heaps.Compare(y.Heaps) })
}
