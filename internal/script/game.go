package script

import (
	"context"
	"slices"

	"nimpass/engine"
	"nimpass/internal/machine"
	"nimpass/internal/memory"
)

// A Game is a script that implements engine.Game. It can be used until [Close], and may have worker processes until
// then.
//
// The engine asks for moves without passing a context. So a Game stores the context that it was made with, and its
// calls are interrupted when that context ends. [For] returns a Game of the same script with another context.
type Game struct {
	engine.Game
	name string
	pool *pool
	ctx  context.Context
}

// A Line is a line that a script has printed, or a note by nimpass about the script.
type Line struct {
	Text   string
	IsNote bool
}

// String returns the line as it is shown to the user.
func (l Line) String() string {
	if l.IsNote {
		return "Note: " + l.Text
	}
	return l.Text
}

// Load makes a [Game] from the text of a script. The game's calls are interrupted when ctx ends. The path identifies
// the script in errors. Unless print is nil, it is called with each line that the script prints, and with each note
// about the script.
func Load(ctx context.Context, name, path, source string, print func(Line)) (engine.Game, error) {
	return load(ctx, name, program{Path: path, Source: source}, print)
}

// LoadAsRelease1 is like [Load], but reads the script as the releases 1.x did: with Starlark's meaning where that differs
// from Python's, and without refusing what is ambiguous. It serves to check a file that such a release has built.
func LoadAsRelease1(ctx context.Context, name, path, source string) (engine.Game, error) {
	return load(ctx, name, program{Path: path, Source: source, AsRelease1: true}, nil)
}

func load(ctx context.Context, name string, script program, print func(Line)) (engine.Game, error) {
	if len(script.Source) > SizeLimit {
		return nil, tooLong(script.Path)
	}
	p := newPool(script, print)
	err := retryWithRoom(p, func() error {
		first, shape, err := p.start(caller{ctx, ctx}, startWorker, true)
		if err == nil {
			p.shape = shape
			keepIdle(first)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	// Every worker runs the top level again and keeps its own copy of the globals. If a worker for each core would take
	// more than half of the free memory, use only one worker.
	if p.shape.Bytes*float64(cap(p.busy)) > machine.FreeMemory()/2 {
		p.busy = make(chan struct{}, 1)
	}
	return newGame(ctx, name, p)
}

// loadShipped is Load for a script of nimpass's own, which is often wanted only for its description. Its top level
// can be trusted, so no process is started until a move is asked for.
func loadShipped(ctx context.Context, name, source string) (engine.Game, error) {
	p := newPool(program{Path: name + ending, Source: source}, nil)
	local, shape, err := p.start(caller{ctx, ctx}, startGoroutine, false)
	if err != nil {
		return nil, err
	}
	local.stop()
	p.shape, p.trusted = shape, true
	// Even a start that fails holds several pipes for a moment, and could take the last free file from the database.
	p.lacksProcess.Store(machine.HasFewOpenFiles())
	return newGame(ctx, name, p)
}

// newGame makes a Game that calls the workers of p. If the engine rejects the script's definition, newGame closes p.
func newGame(ctx context.Context, name string, p *pool) (_ engine.Game, err error) {
	g := &Game{name: name, pool: p, ctx: ctx}
	g.Game, err = engine.Define(g.definition())
	if err != nil {
		p.close()
		return nil, err
	}
	return g, nil
}

// For returns the same game, with calls that are interrupted when ctx ends. A game that is not a script has no context,
// and is returned unchanged.
func For(ctx context.Context, game engine.Game) engine.Game {
	g, isScript := game.(*Game)
	if !isScript || g.ctx == ctx {
		return game
	}
	rebound, _ := newGame(ctx, g.name, g.pool) // The same definition has been accepted before.
	return rebound
}

// Close stops the workers of each game that is a script, and waits until they have ended. It ignores other games.
func Close(games ...engine.Game) {
	for _, game := range games {
		if g, isScript := game.(*Game); isScript {
			g.pool.close()
		}
	}
}

// Note prints a note about the script, through the function that prints the script's own output. A note with the same
// text is printed only once.
func (g *Game) Note(text string) { g.pool.printOnce(text, Line{text, true}) }

// definition gives the engine a function for each function that the script defines.
func (g *Game) definition() engine.Definition {
	s := g.pool.shape
	d := engine.Definition{
		Name: g.name, Description: s.Description, Heaps: s.Heaps, Source: g.pool.Source, Origin: s.Origin,
	}
	switch s.Function {
	case "leaves":
		d.Leaves = func(heap int) ([]engine.Position, error) { return g.boards([]int{heap}) }
	case "moves":
		d.Moves = func(board engine.Position) ([]engine.Position, error) { return g.boards(board) }
	default:
		d.Options, d.Coordinates = g.optionsOfAll, s.Coordinates
	}
	d.Legal, d.MayPass = g.predicate("legal"), g.predicate("may_pass")
	return d
}

// boards calls the script's function leaves or moves, and returns the boards that one move can leave.
func (g *Game) boards(argument []int) ([]engine.Position, error) {
	function := g.pool.shape.Function
	answer, _, err := g.pool.ask(caller{g.ctx, g.ctx}, request{function, [][]int{argument}, function == "moves"})
	if err != nil {
		return nil, err
	}
	boards := make([]engine.Position, answer.next())
	for i := range boards {
		boards[i] = answer.list()
	}
	return boards, nil
}

// OptionsOfFirst returns the options of states[0], and of as many of the following states as fit in one reply from a
// worker. It allocates within the memory budget that the context budget carries.
func (g *Game) OptionsOfFirst(budget context.Context, states [][]int) ([][]engine.Option, error) {
	answer, calls, err := g.pool.ask(caller{g.ctx, budget}, request{Function: "options", Arguments: states})
	if err != nil {
		return nil, err
	}
	all := make([][]engine.Option, calls)
	for i := range all {
		count := answer.next()
		options, err := memory.Make[engine.Option](budget, count)
		if err != nil {
			return nil, err
		}
		kept := 0
		for range count {
			if answer.readOption(&options[kept]) {
				kept++
			}
		}
		all[i] = options[:kept]
	}
	return all, nil
}

func (g *Game) optionsOfAll(states [][]int) (all [][]engine.Option, _ error) {
	for len(all) < len(states) {
		some, err := g.OptionsOfFirst(g.ctx, states[len(all):])
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}

// predicate wraps one of the script's optional functions, "legal" or "may_pass", as a Go function that asks it about a
// list of positions. It returns nil if the script does not define the named function.
func (g *Game) predicate(function string) func([][]int) ([]bool, error) {
	if !slices.Contains(g.pool.shape.Optional, function) {
		return nil
	}
	return func(positions [][]int) (truths []bool, _ error) {
		for len(truths) < len(positions) {
			r := request{function, positions[len(truths):], g.pool.shape.Coordinates == nil}
			answer, _, err := g.pool.ask(caller{g.ctx, g.ctx}, r)
			if err != nil {
				return nil, err
			}
			for _, n := range answer {
				truths = append(truths, n == 1)
			}
		}
		return truths, nil
	}
}
