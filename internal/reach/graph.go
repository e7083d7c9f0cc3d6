package reach

import "iter"

// A Graph is the positions that a walk has reached, with their moves. Each move is in it once.
//
// Its points are numbered from 0. Besides the positions, they include the states that were looked at and are not legal.
type Graph struct {
	points numbering
	legal  []bool // by point, as far as they have been asked about

	// The moves of point i are listed[listedFrom[i]:listedFrom[i+1]], and likewise those of its slides.
	listedFrom, slidesFrom []int
	listed                 []int32
	slides                 []slide

	steps      numbering // of the slides
	lineKeys   numbering // the number of a step, and then the last state of a line
	lines      []line
	linePoints int // in all the lines
}

// A line is the states that one step leads through, until a coordinate would be negative. Their heights count the
// steps from that end. So a slide's moves are some heights of a line, mostly all those below its own.
type line struct {
	step   int32
	points []int32 // by height, with none for a state that is not legal, or that the walk has not put here
	known  int32   // slides have reached every height below this
	before []int32 // by height, how many positions lie below it
}

const none = -1

// A slide is the moves to the heights from to to−1 of a line. Its own position has the height to.
type slide struct{ line, from, to int32 }

// Points returns how many points there are.
func (g *Graph) Points() int { return g.points.len() }

// At returns the numbers of a point, which must not be changed.
func (g *Graph) At(point int32) []int { return g.points.at(point) }

// Find returns the point that has those numbers, if it is a position.
func (g *Graph) Find(numbers []int) (point int32, found bool) {
	point = *g.points.slot(numbers) - 1
	return point, point != none && g.legal[point]
}

// Positions yields the points that are positions.
func (g *Graph) Positions() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for point, legal := range g.legal {
			if legal && !yield(int32(point)) {
				return
			}
		}
	}
}

// Listed returns the moves of a position that none of its slides has. They must not be changed.
func (g *Graph) Listed(point int32) []int32 {
	return g.listed[g.listedFrom[point]:g.listedFrom[point+1]]
}

func (g *Graph) slidesOf(point int32) []slide {
	return g.slides[g.slidesFrom[point]:g.slidesFrom[point+1]]
}

// Slides yields the step of each slide of a position, and how many times that may be added. The states on the way
// that are not legal are no moves.
func (g *Graph) Slides(point int32) iter.Seq2[[]int, int] {
	return func(yield func([]int, int) bool) {
		for _, s := range g.slidesOf(point) {
			if !yield(g.steps.at(g.lines[s.line].step), int(s.to-s.from)) {
				return
			}
		}
	}
}

// AppendMoves adds the points that one move can leave of a position.
func (g *Graph) AppendMoves(moves []int32, point int32) []int32 {
	moves = append(moves, g.Listed(point)...)
	for _, s := range g.slidesOf(point) {
		for _, to := range g.lines[s.line].points[s.from:s.to] {
			if to != none {
				moves = append(moves, to)
			}
		}
	}
	return moves
}

// CountMoves returns how many moves a position has.
func (g *Graph) CountMoves(point int32) int {
	count := len(g.Listed(point))
	for _, s := range g.slidesOf(point) {
		count += int(g.lines[s.line].before[s.to] - g.lines[s.line].before[s.from])
	}
	return count
}

// Bytes returns about how much memory the graph holds.
func (g *Graph) Bytes() float64 {
	const perPoint, perLine = 24, 80
	return float64(g.points.bytes() + g.lineKeys.bytes() + g.steps.bytes() + perPoint*g.Points() +
		4*cap(g.listed) + 12*cap(g.slides) + perLine*len(g.lines) + 12*g.linePoints)
}

// dropIllegal leaves only positions among the moves, once it is known which points those are.
func (g *Graph) dropIllegal() {
	kept, from := g.listed[:0], 0
	for point := range g.legal {
		for _, to := range g.listed[from:g.listedFrom[point+1]] {
			if g.legal[to] {
				kept = append(kept, to)
			}
		}
		from, g.listedFrom[point+1] = g.listedFrom[point+1], len(kept)
	}
	g.listed = kept
	for i := range g.lines {
		l := &g.lines[i]
		l.before = make([]int32, len(l.points)+1)
		for height, point := range l.points {
			l.before[height+1] = l.before[height] + 1
			if point == none || !g.legal[point] {
				l.points[height], l.before[height+1] = none, l.before[height]
			}
		}
	}
}
