package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"nimpass/internal/words"
)

// A Definition describes a game by functions that the caller supplies. Exactly one of Leaves, Moves and Options
// must be set.
//
// Each function must return the same answer whenever it gets the same argument, and may be called from several
// goroutines at once. The order of an answer does not matter, nor do empty heaps or duplicates in it. In a game of
// heaps, a move may not add counters, and must either take a counter or add a heap, so that play ends.
type Definition struct {
	// Name is the name that files store for the game. It must start with "script:" if the game is written to a
	// file.
	Name        string
	Description string // what a move is, in a sentence

	// Leaves lists the results of one move in a single heap. Each result has at most two heaps. A board is then the
	// sum of its heaps. Leaves is called at most once for each heap size.
	Leaves func(heap int) ([]Position, error)
	// Moves lists the boards that one move can leave of a non-empty board. A board is then not a sum of its heaps,
	// so its plain value is reported as its nim-sum.
	Moves func(board Position) ([]Position, error)
	// Heaps is the most heaps that a board can have, or 0 for no limit.
	Heaps int

	// Options defines a game of states, whose positions are lists of whole numbers in which order and zeros matter.
	// It is given a batch of states, and lists for each state what one move can leave. A move may raise a number,
	// as long as play ends. Package build solves such a game, and the solvers of this package refuse it.
	Options func(states [][]int) ([][]Option, error)
	// Coordinates names the numbers of a state. There are from 1 to 16.
	Coordinates []string
	// Legal reports, for each state in a batch, whether the state is a position of the game. It may be nil.
	Legal func(states [][]int) ([]bool, error)

	// MayPass reports, for each position in a batch, whether the pass is legal there under the rule named "own". A
	// position is a state, or the heaps of a board, which may be empty. No other rule calls MayPass, and it may be
	// nil.
	MayPass func(positions [][]int) ([]bool, error)

	Source string // the text of the game's script, if it has one, to be stored in a file
	Origin string // where the function is defined, such as mine.star:3, for error messages
}

// An Option is one entry in an answer of [Definition.Options]. If State is set, it is a state that one move can
// leave. If Step is set instead, the option is a slide. A slide stands for each legal state that is reached by
// adding the step to the position once, twice and so on, until a coordinate would be negative. For example, from
// (2, 5) the step (-1, -1) stands for (1, 4) and (0, 3).
type Option struct {
	State, Step []int
	Most        int // how often the step may be added, or 0 for no limit
	// Start, unless it is nil, is the state to which a slide adds its step, in place of the position.
	// The start is not itself an option, and need not be legal.
	Start []int
}

const maxCoordinates = 16

// A Form says how the moves of a game are given. Its text is the name of the function that a script defines.
type Form string

// The forms of a game.
const (
	noForm      Form = ""        // none of the forms
	LeavesForm  Form = "leaves"  // by heap, as in Definition.Leaves and every built-in game
	MovesForm   Form = "moves"   // by whole board, as in Definition.Moves
	OptionsForm Form = "options" // by state, as in Definition.Options
)

// FormOf returns the form of a game.
func FormOf(game Game) Form { return game.form() }

// Define makes a game from a definition. The game declares no [Laws]. If one of the definition's functions later
// returns an error or an invalid move, the work that called the function fails with a [DefinitionError].
func Define(d Definition) (Game, error) {
	_, unknown := ParseGame(d.Name)
	switch {
	case !words.GameName.MatchString(d.Name) || unknown == nil:
		return nil, fmt.Errorf("%q cannot be the name of a new game: use a name such as script:mine", d.Name)
	case d.Options == nil && (d.Leaves == nil) == (d.Moves == nil),
		d.Options != nil && (d.Leaves != nil || d.Moves != nil):
		return nil, errors.New("a game is defined by one of Leaves and Moves, or else by Options")
	case d.Options == nil && (d.Coordinates != nil || d.Legal != nil):
		return nil, errors.New("only a game of states has Coordinates or Legal")
	case d.Options != nil && (len(d.Coordinates) < 1 || len(d.Coordinates) > maxCoordinates):
		return nil, fmt.Errorf("%s: a state has from 1 to %d coordinates, and not %d",
			cmp.Or(d.Origin, d.Name), maxCoordinates, len(d.Coordinates))
	case d.Heaps < 0:
		return nil, errors.New("a game cannot have a negative number of heaps")
	}
	game := &defined{Definition: d, givenAs: LeavesForm, byBoard: make(map[string][]byte)}
	if d.Moves != nil {
		game.givenAs = MovesForm
	} else if d.Options != nil {
		game.givenAs = OptionsForm
	}
	return game, nil
}

// DefinitionOf returns the definition of a game that was made by [Define]. It returns false for any other game.
func DefinitionOf(game Game) (Definition, bool) {
	if game == nil || game.isRegular() {
		return Definition{}, false
	}
	return game.definition(), true
}

// ErrNoSum is wrapped by the error for work that needs each board to be the sum of its heaps, in a game whose
// boards are not sums.
var ErrNoSum = errors.New("its moves depend on the whole board, so a board is not a sum of its heaps")

// CheckSum returns an error that wraps [ErrNoSum] unless each board of the game is the sum of its heaps. The
// argument what names the work that needs sums, such as "an atlas", for the message.
func CheckSum(game Game, what string) error {
	if isSum(game) {
		return nil
	}
	if HasStates(game) {
		return fmt.Errorf("%s cannot take %s: its positions are states, and not heaps%.0w", what, game, ErrNoSum)
	}
	return fmt.Errorf("%s cannot take %s: %w", what, game, ErrNoSum)
}

func isSum(game Game) bool { return game == nil || game.form() == LeavesForm }

// HasStates reports whether the positions of a game are states, and not heaps.
func HasStates(game Game) bool { return game != nil && game.form() == OptionsForm }

// checkNoStates returns an error for a game of states, since a Position cannot represent a state.
func checkNoStates(game Game) error {
	if HasStates(game) {
		return CheckSum(game, "a solver of heaps")
	}
	return nil
}

// A DefinitionError reports a mistake in a [Definition], or wraps an error that one of its functions returned.
type DefinitionError struct{ Err error }

func (e *DefinitionError) Error() string { return e.Err.Error() }
func (e *DefinitionError) Unwrap() error { return e.Err }

// catch recovers a panic with a *DefinitionError and stores it in *err. Any other panic continues.
//
// The methods that list a game's moves do not return errors, because only the moves of a Definition can fail. They
// panic instead. So every entry point of this package that lists moves and returns an error must defer catch.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *DefinitionError:
		*err = cause
	default:
		panic(cause)
	}
}

// defined is the Game that [Define] returns. It calls the functions of its Definition, checks that each move they
// return is allowed, and caches the answers.
type defined struct {
	Definition
	givenAs Form

	mu      sync.RWMutex
	byHeap  [][][2]int32      // the cached answer of Leaves for each heap size, or nil
	byBoard map[string][]byte // the cached answers of Moves, encoded by pack
	packed  int               // the approximate size of byBoard in bytes
	spent   time.Duration     // the total time of all calls of Leaves and Moves
	results int               // the number of moves that those calls returned, plus 1 for each call
}

func (d *defined) String() string   { return d.Name }
func (*defined) Splits() bool       { return true }
func (d *defined) moveText() string { return "is one that " + d.Name + " allows" }
func (*defined) laws() Laws         { return Laws{} }
func (*defined) isRegular() bool    { return false }

func (d *defined) definition() Definition { return d.Definition }
func (d *defined) form() Form             { return d.givenAs }

// moveCost charges many steps, because calling a definition is slow. For the same reason each answer of Leaves is
// cached, at 8 bytes a move.
func (*defined) moveCost() (steps int, bytes float64) { return 32, 8 }

func (d *defined) leaves(heap int, leave func(a, b int)) {
	for _, left := range d.cachedLeaves(heap) {
		leave(int(left[0]), int(left[1]))
	}
}

// cachedLeaves returns the results of a move in the heap, and calls Leaves only if they are not cached yet.
func (d *defined) cachedLeaves(heap int) (leaves [][2]int32) {
	d.mu.RLock()
	if heap < len(d.byHeap) {
		leaves = d.byHeap[heap]
	}
	d.mu.RUnlock()
	if leaves != nil {
		return leaves
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.byHeap = append(d.byHeap, make([][][2]int32, max(0, heap+1-len(d.byHeap)))...)
	if d.byHeap[heap] != nil {
		return d.byHeap[heap]
	}
	start := time.Now()
	boards, err := d.Leaves(heap)
	boards = d.checkAnswer(Position{heap}, boards, err)
	leaves = make([][2]int32, len(boards))
	for i, left := range boards {
		leaves[i] = [2]int32{int32(left.largest()), int32(left.Counters() - left.largest())}
	}
	d.byHeap[heap], d.spent, d.results = leaves, d.spent+time.Since(start), d.results+1+len(boards)
	return leaves
}

func (d *defined) secondsPerResult() float64 {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.spent.Seconds() / float64(max(d.results, 1))
}

// checkAnswer takes what Leaves or Moves returned for a position, and returns the boards in canonical form,
// smallest first and without duplicates. It panics with a [DefinitionError] if err is not nil or a move is not
// allowed.
func (d *defined) checkAnswer(from Position, answer []Position, err error) []Position {
	if err != nil {
		panic(&DefinitionError{err})
	}
	boards := make([]Position, len(answer))
	for i, heaps := range answer {
		to := dropZeros(slices.Sorted(slices.Values(heaps)))
		if err := d.checkMove(from, to); err != nil {
			panic(&DefinitionError{err})
		}
		boards[i] = to
	}
	slices.SortFunc(boards, Position.Compare)
	return slices.CompactFunc(boards, slices.Equal)
}

func (d *defined) origin() string { return cmp.Or(d.Origin, d.Name) }

// A brokenMove is the error for a move that the function which returned it may not return.
type brokenMove struct {
	text string
	fits Form // the form that allows the move, or noForm
}

func (b *brokenMove) Error() string { return b.text }

// FormThatFits returns the form that would allow the move, if there is one.
func (b *brokenMove) FormThatFits() (Form, bool) { return b.fits, b.fits != noForm }

// checkMove returns a *brokenMove that describes the requirement which a move breaks, or nil if the move is allowed.
func (d *defined) checkMove(from, to Position) error {
	const mustEnd = "a move must take a counter or else add a heap, so that play ends"
	broken := func(why string, fits Form) error {
		return &brokenMove{fmt.Sprintf("%s: a move from %s leaves %.200s, %s", d.origin(), from, to, why), fits}
	}
	counters := from.Counters()
	switch {
	case len(to) > 0 && to[0] < 0:
		return broken("which has a negative heap", noForm)
	case to.largest() > counters || to.Counters() > counters:
		return broken("which has more counters: a move may not add any", OptionsForm)
	case slices.Equal(from, to):
		return broken("which changes nothing: "+mustEnd, noForm)
	case to.Counters() == counters && len(to) < len(from):
		return broken("which merges heaps without taking: "+mustEnd, OptionsForm)
	case to.Counters() == counters && len(to) == len(from):
		return broken("which only shifts counters: "+mustEnd, OptionsForm)
	case d.givenAs == LeavesForm && len(to) > 2:
		return broken("but a move may split one heap into at most two heaps", MovesForm)
	case d.Heaps > 0 && len(to) > d.Heaps:
		return broken("but the game has at most "+words.Count(d.Heaps, "heap"), noForm)
	case d.Heaps > 0 && d.givenAs == LeavesForm && len(to) == 2:
		return broken(fmt.Sprintf("but with heaps = %d no heap may split, since a board that already has that many "+
			"heaps would then have too many", d.Heaps), MovesForm)
	}
	return nil
}

// splitsUpTo reports whether a move can split a heap. For a game from [Define] it tries the heaps from 1 to
// largest. For a built-in game it returns Splits, whatever largest is.
func splitsUpTo(game Game, largest int) (splits bool) {
	if game.isRegular() {
		return game.Splits()
	}
	for heap := 1; heap <= largest && !splits; heap++ {
		game.leaves(heap, func(_, b int) { splits = splits || b > 0 })
	}
	return splits
}

// checkHeaps returns an error if the game does not allow a board to have this number of heaps.
func checkHeaps(game Game, heaps int) error {
	if d := game.definition(); d.Heaps > 0 && heaps > d.Heaps {
		return fmt.Errorf("a board of %s has at most %s, not %d", game, words.Count(d.Heaps, "heap"), heaps)
	}
	return nil
}

// A BoundsError reports a move that leads out of the bounds of a problem. Only a game from [Define] can cause it.
type BoundsError struct {
	// Closed suggests wider bounds. They include every position of the problem's bounds, and drop the limit that
	// the move broke.
	Closed Bounds

	from, to Position // the move
	origin   string
}

func (e *BoundsError) Error() string {
	return fmt.Sprintf("%s: a move from %s leaves %s, which is outside the bounds: it needs room for %s of up to %d",
		e.origin, e.from, e.to, words.Count(len(e.to), "heap"), e.to.largest())
}

// checkWithin need not look at the counters, since no move adds any.
func (d *defined) checkWithin(b Bounds, from, to Position) {
	tooMany, tooLarge := b.Heaps > 0 && len(to) > b.Heaps, b.MaxHeap > 0 && to.largest() > b.MaxHeap
	if !tooMany && !tooLarge {
		return
	}
	b.MaxCounters = b.Tight().MaxCounters
	if tooMany {
		b.Heaps = d.Heaps
	}
	if tooLarge {
		b.MaxHeap = 0
	}
	panic(&DefinitionError{&BoundsError{b, slices.Clone(from), slices.Clone(to), d.origin()}})
}
