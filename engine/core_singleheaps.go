package engine

// singleHeaps computes the values of single heaps on demand: plain has the plain values, and values has the values
// with the pass. The latter are valid only in a game that never splits a heap. In any other game a move can leave
// two heaps, whose value with the pass needs the classes.
type singleHeaps struct {
	game          Game
	legal         Legality
	plain, values []int
	seen, passed  valueSet
}

func newSingleHeaps(game Game, rule string) *singleHeaps {
	return &singleHeaps{game: game, legal: ruleNamed(rule).PassLegal, plain: []int{0}, values: []int{0}}
}

func (h *singleHeaps) growTo(a *allowance, largest int) {
	// A game from Define may turn out never to split a heap, so its values with the pass are computed in case they
	// are valid.
	withPass := h.legal != Never && !surelySplits(h.game)
	weight, _ := h.game.moveCost()
	for heap := len(h.plain); heap <= largest && !a.spent(); heap++ {
		moves := 0
		h.game.leaves(heap, func(x, y int) {
			moves++
			// By the Sprague–Grundy theorem, two heaps are worth the XOR of their values.
			h.seen.add(h.plain[x] ^ h.plain[y])
			if withPass {
				h.passed.add(h.values[x])
			}
		})
		h.plain = append(h.plain, h.seen.takeMex())
		if withPass {
			if h.legal.Allows(moves > 0, true) {
				h.passed.add(h.plain[heap])
			}
			h.values = append(h.values, h.passed.takeMex())
		}
		a.spend((8 + moves) * weight)
	}
}
