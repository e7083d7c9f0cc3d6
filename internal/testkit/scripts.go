package testkit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nimpass/engine"
	"nimpass/internal/script"
)

// Script loads the text of a script as a game named script:test, and closes the game when the test ends.
func Script(t testing.TB, source string) engine.Game {
	t.Helper()
	game, err := script.Load(t.Context(), "script:test", "test.star", source, nil)
	Must(t, err)
	t.Cleanup(func() { script.Close(game) })
	return game
}

// RandomScript picks a random table of moves for the boards of a few counters, and writes the table as a script. If
// sums is set, the script defines leaves, so that a board is a sum of its heaps. Otherwise it defines moves. The oracle
// plays from the table, and not from the script.
func RandomScript(t testing.TB, r *rand.Rand, sums bool) *Oracle {
	o := Mix(nil).Oracle()
	o.Problem = RandomOracle(t, r).Problem
	o.Problem.Bounds = engine.Bounds{MaxCounters: 2 + r.IntN(7)}
	o.Positions, o.table, o.wholeBoards = Within(o.Problem.Bounds), map[string][]string{}, !sums
	mostLeft, oneIn, entries := 1+r.IntN(2), 2+r.IntN(5), ""
	for _, from := range o.Positions[1:] {
		var written []string
		for _, to := range o.Positions {
			ends := Counters(to) < Counters(from) || Counters(to) == Counters(from) && len(Heaps(to)) > len(Heaps(from))
			if !ends || sums && (len(Heaps(from)) > 1 || len(Heaps(to)) > mostLeft) || r.IntN(oneIn) > 0 {
				continue
			}
			o.table[from] = append(o.table[from], to)
			for range 1 + r.IntN(5)/4 { // Order, zeros and repeats must not matter.
				written = append(written, untidy(r, Heaps(to), sums))
			}
		}
		r.Shuffle(len(written), func(i, j int) { written[i], written[j] = written[j], written[i] })
		entries += fmt.Sprintf("    %q: [%s],\n", from, strings.Join(written, ", "))
	}
	function := "def moves(board):\n    return TABLE['+'.join([str(heap) for heap in board])]\n"
	if sums {
		function = "def leaves(heap):\n    return TABLE.get(str(heap), [])\n"
	}
	passing := slices.DeleteFunc(slices.Clone(o.Positions), func(string) bool { return r.IntN(2) == 0 })
	function += fmt.Sprintf("def may_pass(board):\n"+
		"    return ('+'.join([str(heap) for heap in board]) or '0') in %q.split()\n",
		strings.Join(passing, " "))
	o.allowPass(r, func(position string) bool { return slices.Contains(passing, position) })
	o.Problem.Game = Script(t, "TABLE = {\n"+entries+"}\n"+function)
	return o
}

// untidy formats heaps in a random one of the forms that a script may return: a list, a tuple or, if that is
// allowed, a bare number. They are in reverse order, and perhaps have an empty heap.
func untidy(r *rand.Rand, heaps []int, mayBeBare bool) string {
	var texts []string
	for _, heap := range append(heaps, make([]int, r.IntN(2))...) {
		texts = append(texts, strconv.Itoa(heap))
	}
	slices.Reverse(texts)
	switch {
	case len(texts) == 1 && r.IntN(2) == 0 && mayBeBare:
		return texts[0]
	case len(texts) > 1 && r.IntN(2) == 0:
		return "(" + strings.Join(texts, ", ") + ")"
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
