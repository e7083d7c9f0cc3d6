package ask

import (
	"fmt"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
)

// A twin is a shipped game of states that is the same game as a shipped game of heaps. The twin lists its moves as
// slides, so it is solved in seconds where the game of heaps takes hours.
type twin struct {
	name, of string
	heaps    int                      // the most heaps that a state stands for
	seeds    func(largest int) string // the flag of build that reaches every board with heaps up to that size
	state    func(h []int) string     // the state of a board, given its heaps in ascending order and padded with 0
}

var twins = []twin{
	{"queen", "wythoff", 2,
		func(n int) string { return fmt.Sprintf("--box %d,%[1]d", n) },
		func(h []int) string { return fmt.Sprintf("%d,%d", h[0], h[1]) }},
	{"chomp3", "chomp", 3,
		func(n int) string { return fmt.Sprintf("--start %d,0,0", n) },
		func(h []int) string { return fmt.Sprintf("%d,%d,%d", h[0], h[1]-h[0], h[2]-h[1]) }},
}

// twinOf returns the twin of a game, if it has one that covers boards of so many heaps.
func twinOf(game string, heaps int) (twin, bool) {
	i := slices.IndexFunc(twins, func(t twin) bool { return t.of == game && heaps <= t.heaps })
	if i < 0 {
		return twin{}, false
	}
	return twins[i], true
}

func (t twin) describe() string {
	return fmt.Sprintf("The game %s is %s with states in place of boards", t.name, t.of)
}

// QuickerStart returns a note that names the same position in a quicker game, if the board is large and there is one.
func QuickerStart(start Start) []hint.Note {
	const slowBoards = 20_000 // solve takes about a second for each 20,000 boards of these games.
	board, _ := start.(BoardStart)
	if len(board) != 1 {
		return nil
	}
	heaps := board[0].Heaps
	t, has := twinOf(board[0].Game.String(), len(heaps))
	if !has || boardsBelow(heaps) < slowBoards {
		return nil
	}
	padded := append(make([]int, t.heaps-len(heaps)), heaps...)
	return []hint.Note{hint.Notef("%s, and is far quicker. There this board is the state %s.",
		t.describe(), t.state(padded))}
}

// boardsBelow estimates how many boards have no heap larger than those of the given board. The order of the heaps does
// not matter, which divides the count by up to the factorial of their number.
func boardsBelow(heaps engine.Position) float64 {
	count := 1.0
	for i, heap := range heaps {
		count *= float64(heap+1) / float64(i+1)
	}
	return count
}
