package engine

// To estimate a problem, the definition is called for sampledBoards boards. They are spread evenly over the
// problem's smallest boards, up to sampledSpan of them.
const (
	sampledBoards = 64
	sampledSpan   = 2_000_000
)

// sampleMoves sets e.Moves for a problem whose game is from [Define], and the time and memory needed to list those
// moves. It extrapolates from the moves of a sample of boards. It also checks the sampled moves against the bounds,
// which catches most bounds that are not closed under moves before any solving starts.
func (e *Estimate) sampleMoves(p Problem) {
	game, span := p.Game, int(min(e.Positions, sampledSpan))
	var ordinal, boards, moves, counters int
	for board := range p.Bounds.All() {
		ordinal++
		if ordinal > span {
			break
		}
		if ordinal*sampledBoards/span == (ordinal-1)*sampledBoards/span {
			continue
		}
		boards, counters = boards+1, counters+board.Counters()
		board.eachMove(game, func(to Position) {
			moves++
			game.checkWithin(p.Bounds, board, to)
		})
	}
	b := p.Bounds.Tight()
	if game.form() == LeavesForm {
		kept := countMoves(game, Bounds{1, b.MaxHeap, b.MaxHeap})
		_, bytes := game.moveCost()
		e.Moves, e.Memory = countMoves(game, b), kept*bytes
		e.Defining = (kept + float64(b.MaxHeap)) * game.secondsPerResult()
		return
	}
	e.Moves = e.Positions * float64(moves) / float64(boards)
	if e.Positions > sampledSpan {
		// Only the smallest boards were sampled. Assume that a board's moves grow in proportion to its counters.
		e.Moves *= max(1, float64(b.MaxCounters)/2/(float64(counters)/float64(boards)))
	}
	e.Defining = (e.Moves + e.Positions) * game.secondsPerResult()
	e.Memory = min(packedLimit, 100*e.Positions+e.Moves*(1+1.5*e.MeanHeaps))
}
