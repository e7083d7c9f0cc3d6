package script

import (
	"context"

	"nimpass/engine"
)

// Load makes a game of a script. The path names it in errors. The end of ctx stops the script, now and in any later
// call. Print, unless it is nil, gets each line that the script prints, and each note on a likely slip in it.
func Load(ctx context.Context, name, path, source string, print func(line string)) (engine.Game, error) {
	if len(source) > SizeLimit {
		return nil, tooLong(path)
	}
	p := newPool(ctx, program{path, source}, print)
	first, shape, err := p.start(startWorker, true)
	if err != nil {
		return nil, err
	}
	p.adopt(first, shape)
	return engine.Define(p.definition(name, shape))
}

// loadShipped is Load for a script of nimpass's own, which is often wanted only for its description. Its top level
// can be trusted, so no process is started until a move is asked for.
func loadShipped(ctx context.Context, name, source string) (engine.Game, error) {
	p := newPool(ctx, program{name + ending, source}, nil)
	local, shape, err := p.start(startGoroutine, false)
	if err != nil {
		return nil, err
	}
	local.hangUp()
	return engine.Define(p.definition(name, shape))
}

// definition gives the engine a function for each that the script defines.
func (p *pool) definition(name string, s shape) engine.Definition {
	d := engine.Definition{Name: name, Description: s.Description, Heaps: s.Heaps, Source: p.Source, Origin: s.Origin}
	boards := func(argument []int) (boards []engine.Position, err error) {
		answer, err := p.ask(s.Function, [][]int{argument})
		if err != nil {
			return nil, err
		}
		boards = make([]engine.Position, answer.next())
		for i := range boards {
			boards[i] = answer.take(answer.next())
		}
		return boards, nil
	}
	if s.Function == "leaves" {
		d.Leaves = func(heap int) ([]engine.Position, error) { return boards([]int{heap}) }
	} else {
		d.Moves = func(board engine.Position) ([]engine.Position, error) { return boards(board) }
	}
	return d
}
