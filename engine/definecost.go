package engine

import "math"

// An estimate asks a definition about so many boards, spread over at most so many of the smallest.
const (
	sampledBoards = 64
	sampledSpan   = 2_000_000
)

// estimateMoves goes by a sample of the definition's answers, which also shows most bounds that are not closed
// under the moves.
func (d *defined) estimateMoves(e *Estimate, p Problem) {
	span := int(min(e.Positions, sampledSpan))
	var place, boards, moves, counters int
	for board := range p.Bounds.All() {
		place++
		if place > span {
			break
		}
		if place*sampledBoards/span == (place-1)*sampledBoards/span {
			continue
		}
		boards, counters = boards+1, counters+board.Counters()
		board.Moves(d, func(to Position) {
			moves++
			d.checkWithin(p.Bounds, board, to)
		})
	}
	b := p.Bounds.Tight()
	if d.Leaves != nil {
		kept := countMoves(d, Bounds{1, b.MaxHeap, b.MaxHeap})
		_, bytes := d.moveCost()
		e.Moves, e.Memory = countMoves(d, b), kept*bytes
		e.Defining = (kept + float64(b.MaxHeap)) * d.secondsEach()
		return
	}
	e.Moves = e.Positions * float64(moves) / float64(boards)
	if e.Positions > sampledSpan { // The larger boards are taken to have more moves in proportion to their counters.
		e.Moves *= max(1, float64(b.MaxCounters)/2/(float64(counters)/float64(boards)))
	}
	e.Defining = (e.Moves + e.Positions) * d.secondsEach()
}

// guessBelow sizes the work below a board that is no sum. No law bounds it, so the
// board's own moves are taken as typical, and the walk is held to the limits as it goes.
func guessBelow(game Game, board Position) float64 {
	options, _ := game.boards(board)
	reached := Bounds{len(board), board.largest(), board.Counters()}
	for _, to := range options {
		reached = reached.Holding(to)
	}
	switch {
	case len(options) == 0:
		return 1
	case reached.Heaps == len(board) && reached.MaxHeap == board.largest():
		return Part{Nim(), board}.countBelow()
	case reached.Heaps > len(board): // Heaps may go on splitting.
		reached.Heaps = game.definition().Heaps
	}
	reached.MaxHeap = 0
	tight := reached.Tight()
	if float64(tight.Heaps)*float64(tight.MaxCounters) > 1e8 {
		return math.Inf(1) // There are then far more boards than any limit allows.
	}
	return count(tight).positions(tight.Heaps)
}
