package engine

// Nim is the game in which a move takes any number of counters from one heap.
func Nim() Game { return nim{} }

type nim struct{ builtIn }

func parseNim(text string) (Game, error) {
	if text != "nim" {
		return nil, nil
	}
	return nim{}, nil
}

func (nim) String() string { return "nim" }
func (nim) Splits() bool   { return false }

func (nim) moveText() string { return "takes any number of counters from one heap" }

func (nim) laws() Laws { return Laws{fewMoves: true, playLength: 1, WorthItsSize: true} }

func (nim) leaves(heap int, leave func(a, b int)) {
	for rest := range heap {
		leave(rest, 0)
	}
}
