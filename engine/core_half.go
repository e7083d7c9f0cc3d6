package engine

// In half, a move takes from one counter up to half of a heap, rounded down.
// A heap of one is dead: it is not empty, yet it has no move.
type half struct{ builtIn }

func parseHalf(text string) (Game, error) {
	if text != "half" {
		return nil, nil
	}
	return half{}, nil
}

func (half) String() string { return "half" }
func (half) Splits() bool   { return false }

func (half) moveText() string {
	return "takes counters from one heap: at least one, and at most half of them"
}

func (half) laws() Laws { return Laws{fewMoves: true, playLength: 1} }

func (half) leaves(heap int, leave func(a, b int)) {
	for take := 1; take <= heap/2; take++ {
		leave(heap-take, 0)
	}
}
