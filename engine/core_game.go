package engine

import (
	"context"
	"fmt"
	"iter"
	"strings"
)

// A Game says what one move can leave of one heap. Games come from [ParseGame]
// and [Define], and compare with ==.
type Game interface {
	// String returns the canonical name of the game, which is the name that files store.
	String() string
	// Splits reports whether a move can turn one heap into two. It is always true for a game from Define, where a
	// split cannot be ruled out.
	Splits() bool
	// moveText describes a move, in words that complete the sentence "A move …".
	moveText() string
	// leaves calls leave once for each distinct result of a move in the heap. A result is two heaps a ≥ b, where 0
	// stands for no heap. Both are smaller than the original heap, and a + b is no larger than it. In Kayles, a
	// heap of 4 gives (3, 0), (2, 1), (2, 0) and (1, 1).
	leaves(heap int, leave func(a, b int))
	// laws returns what is true of the game at every size.
	laws() Laws

	// The remaining methods are the same for all built-in games, which get them by embedding builtIn.

	// definition returns the Definition that was passed to [Define], or the zero Definition for a built-in game.
	definition() Definition
	// form says how the moves of the game are given.
	form() Form
	// isRegular reports whether the moves follow a pattern that this package knows. If so, Splits is exact, and the
	// number of moves of a large heap can be extrapolated from a small heap. The moves of any other game are known
	// only by calling its definition.
	isRegular() bool
	// boardMoves is for a game that is defined by the moves of whole boards. It lists the boards that one move can
	// leave, smallest first, and returns whole = true. Any other game returns false, and the moves of a board are
	// then the moves of its heaps. The caller sets again if it may ask about this board again, so that the answer
	// is worth caching.
	boardMoves(from Position, again bool) (boards []Position, whole bool)
	// prefetchMoves may compute and cache the moves of some boards before they are needed, using every core.
	prefetchMoves(ctx context.Context, boards iter.Seq[Position]) error
	// moveCost returns how many steps of a search's effort one move of a single heap is charged, and how many bytes
	// it takes to cache that move.
	moveCost() (steps int, bytes float64)
	// secondsPerResult returns the average time that the game's definition has taken for each result so far.
	secondsPerResult() float64
	// checkWithin panics with a [BoundsError] in a [DefinitionError] if a move leaves the bounds.
	checkWithin(b Bounds, from, to Position)
}

// builtIn has the methods that the games of this package share.
type builtIn struct{}

func (builtIn) definition() Definition                       { return Definition{} }
func (builtIn) form() Form                                   { return LeavesForm }
func (builtIn) isRegular() bool                              { return true }
func (builtIn) boardMoves(Position, bool) ([]Position, bool) { return nil, false }
func (builtIn) moveCost() (int, float64)                     { return 1, 0 }
func (builtIn) secondsPerResult() float64                    { return 0 }

func (builtIn) prefetchMoves(context.Context, iter.Seq[Position]) error { return nil }

// checkWithin has nothing to do, since [Problem.Check] accepts only bounds that a regular game cannot leave.
func (builtIn) checkWithin(Bounds, Position, Position) {}

// surelySplits reports whether some move is known to turn one heap into two. Unlike Splits, it is false for a game
// from [Define].
func surelySplits(game Game) bool { return game.isRegular() && game.Splits() }

// Describe says in a sentence what a move of the game is.
func Describe(game Game) string {
	if d, _ := DefinitionOf(game); d.Description != "" {
		return d.Description
	}
	return "A move " + game.moveText() + "."
}

// ParseGame reads a game as people type it: nim, half, subtract:2,12,14,
// octal:0.77, a bare code such as .77, or a name such as Dawson's Kayles.
func ParseGame(text string) (Game, error) {
	tidy := strings.Join(strings.Fields(strings.ToLower(text)), " ")
	// Each parser returns nil, nil if the text does not name its kind of game.
	for _, parse := range []func(string) (Game, error){parseNim, parseHalf, parseSubtraction, parseOctal} {
		game, err := parse(tidy)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", text, err)
		}
		if game != nil {
			return game, nil
		}
	}
	known := append([]string{"nim", "half", "subtract:1,3,4", "octal:0.6"}, octalNames()...)
	return nil, &UnknownError{Name: text, Known: known}
}

// An UnknownError reports a name that is not among the known ones.
type UnknownError struct {
	Name   string
	IsRule bool // whether a rule was to be named, and not a game
	Known  []string
}

func (e *UnknownError) Error() string {
	if e.IsRule {
		return fmt.Sprintf("unknown rule %q", e.Name)
	}
	return fmt.Sprintf("unknown game %q", e.Name)
}
