package engine

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"nimpass/internal/limit"
	"nimpass/internal/memory"
	"nimpass/internal/reach"
)

// This file solves one board of a game that is defined by Definition.Moves, on a graph of the board's moves. The
// boards of such a game are not sums of their heaps.

// A graphSolution is the solution of a board that is not a sum. Nothing predicts which positions play can reach
// from such a board, so they are found by exploring its moves, and kept as a graph.
type graphSolution struct {
	graph  *reach.Graph
	values *reach.Values
}

// mostMovesAgain is about as many moves as a graph within memoryLimit holds, at 4 bytes each. A script takes many
// minutes to list them. So a board that seems to have more is refused if it runs out of free memory, and is not
// started again.
const mostMovesAgain = memoryLimit / 4

// A moveTally counts the boards whose moves have been listed, and those moves.
type moveTally struct{ boards, moves atomic.Int64 }

func (t *moveTally) mean() float64 { return float64(t.moves.Load()) / float64(max(1, t.boards.Load())) }

// solveWhole solves a board that is not a sum. If that needs more than the given bytes of memory, or too many
// positions, the error wraps [ErrTooLarge].
func (a *Analysis) solveWhole(ctx context.Context, bytes float64, progress Progress) (solution, error) {
	known, err := a.solveByGraph(ctx, bytes, reach.Job{
		MostPoints: walkPositionLimit,
		Progress:   func(found int) { progress.report(reach.Exploring, found, UnknownTotal) },
	})
	large, stopped := errors.AsType[*limit.Error](err)
	if !stopped || ctx.Err() != nil || large.Points > min(walkPositionLimit, a.maxRows(bytes)) {
		return known, asTooLarge(err)
	}
	if bytes < memoryLimit && float64(large.Points)*a.listed.mean() > mostMovesAgain {
		return nil, asTooLarge(err)
	}
	// The positions found so far would fit, so it is their moves that filled the memory. Try again with walkBelow,
	// which is slower but does not store the moves of every position.
	m := &meter{ctx: ctx, phase: reach.Exploring + " again", progress: progress, total: UnknownTotal}
	return walkBelow(m, a.game, a.start, a.rules, a.maxRows(bytes))
}

// maxPositionsBelow returns an upper bound on the number of positions that play can reach from the board. No move
// adds a counter, so it counts all the boards that have no more counters than this board.
func (a *Analysis) maxPositionsBelow() float64 {
	if a.start.Counters() > HeapSizeLimit {
		return math.Inf(1)
	}
	b := Bounds{Heaps: a.game.definition().Heaps, MaxCounters: max(1, a.start.Counters())}.Tight()
	return count(b).positions(b.Heaps)
}

// asTooLarge says of an exceeded limit that it is the board that is too large. It returns any other error as it is.
func asTooLarge(err error) error {
	if errors.Is(err, ErrTooLarge) {
		return boardTooLarge(err)
	}
	return err
}

// solveByGraph solves the board by building the graph of all the moves below it, within the given bytes of memory
// and the limits of the job.
func (a *Analysis) solveByGraph(ctx context.Context, bytes float64, job reach.Job) (known solution, err error) {
	job.Seeds = slices.Values([][]int{a.start})
	err = memory.Within(ctx, bytes, func(ctx context.Context) error {
		graph, err := reach.Walk(ctx, reach.Game[Option]{Options: a.optionsOfBoards}, job)
		if err != nil {
			return err
		}
		known, err = solveGraph(ctx, graph, a.game, a.rules)
		return err
	})
	return known, err
}

// optionsOfBoards is the function through which reach.Walk gets the moves. It lists the moves of the first board,
// and of further boards until the reply has reach.OptionsPerReply options.
func (a *Analysis) optionsOfBoards(ctx context.Context, boards [][]int) (all [][]Option, err error) {
	defer catch(&err)
	for count := 0; len(all) < len(boards) && count < reach.OptionsPerReply; {
		board := boards[len(all)]
		// Only the moves of the start are worth caching, to list its turns later. The graph stores the others.
		moves, _ := a.game.boardMoves(board, slices.Equal(board, a.start))
		a.listed.boards.Add(1)
		a.listed.moves.Add(int64(len(moves)))
		options, err := memory.Make[Option](ctx, len(moves))
		if err != nil {
			return nil, err
		}
		for i, to := range moves {
			options[i].State = to
		}
		all, count = append(all, options), count+len(options)
	}
	return all, nil
}

func solveGraph(ctx context.Context, graph *reach.Graph, game Game, rules []Rule) (solution, error) {
	var forGraph []reach.Rule
	for _, r := range rules {
		forGraph = append(forGraph, reach.Rule{Name: r.Name, AfterMove: r.AfterMove, AfterPass: r.AfterPass,
			Misere: r.Misere, AllowsPass: r.PassLegal.Allows, AsksGame: r.PassLegal == WhereMayPass})
	}
	values, err := graph.Solve(ctx, forGraph, game.definition().MayPass, nil)
	if err != nil && ctx.Err() == nil { // Nothing has stopped the work, so the game's MayPass has failed.
		return nil, &DefinitionError{err}
	}
	return graphSolution{graph, values}, err
}

func (w graphSolution) value(p Position, rule int) int {
	point, _ := w.graph.Find(p)
	return w.values.At(point, rule)
}

func (w graphSolution) hasMove(p Position) bool {
	point, _ := w.graph.Find(p)
	return w.graph.HasMove(point)
}

func (w graphSolution) smallestMoveTo(p Position, rule, value int, order func(p, q Position) int) (Position, bool) {
	var found []Position
	point, _ := w.graph.Find(p)
	for _, to := range w.graph.Listed(point) {
		if w.values.At(to, rule) == value {
			found = append(found, w.graph.At(to))
		}
	}
	return smallest(found, order)
}
