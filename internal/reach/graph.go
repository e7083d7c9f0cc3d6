// Package reach solves a game from some starting positions, the seeds, by exploring every position that play can reach
// from them. It needs no bounds, and no order in which to solve the positions. A position here is any list of numbers:
// a state, or the heaps of a board.
//
// [Walk] asks the game for the options of each position, and links them into a [Graph]. [Graph.Solve] then finds the
// value of each position after the values of its options. Both keep to the memory budget of their context, if it has
// one (see package memory).
package reach

import (
	"iter"
	"slices"
)

// A Graph holds the positions that a walk has reached, with their moves.
//
// Each state that the walk has met is a point, and the points are numbered from 0. A point is a position if it is
// legal. The other points are illegal states, which were seeds or lay on a slide. The moves of a position are stored as
// a list of single points and a list of slides. The same move may be in both lists, or on several slides.
type Graph struct {
	points numbering
	legal  []bool // indexed by point; it covers the points that the game has answered for so far

	mayHaveIllegal bool // the game says which states are legal

	listed listStore[int32] // for each point, the moves that are stored singly
	slides listStore[slide] // for each point, its slides

	lines    []line
	lineKeys numbering // for each line, a key that is the line's step followed by its state at height 0
}

// none stands for no point.
const none = -1

// Points returns how many points there are.
func (g *Graph) Points() int { return g.points.count }

// At returns the coordinates or heaps of a point. The caller must not change the slice.
func (g *Graph) At(point int32) []int { return g.points.at(point) }

// Find returns the point with the given coordinates or heaps. It reports false if the walk did not reach them, or if
// they are not a legal position.
func (g *Graph) Find(numbers []int) (point int32, found bool) {
	point = g.points.find(numbers)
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

// Listed returns the moves of a position that are stored singly and not as slides, without duplicates. The caller must
// not change the slice.
func (g *Graph) Listed(point int32) []int32 { return g.listed.at(point) }

// AppendSlides appends the slides of a position, in the order in which the game gave them.
func (g *Graph) AppendSlides(slides []Slide, point int32) []Slide {
	for _, s := range g.slides.at(point) {
		key := g.lineKeys.at(s.line)
		slides = append(slides, Slide{
			Step: key[:len(key)/2], bottom: key[len(key)/2:], line: &g.lines[s.line], heights: s.heights,
		})
	}
	return slides
}

// Moves returns all the points that one move can lead to from a position, without duplicates.
func (g *Graph) Moves(point int32) []int32 {
	moves := slices.Clone(g.Listed(point))
	for _, s := range g.AppendSlides(nil, point) {
		moves = s.AppendMoves(moves)
		if len(moves) > 2*g.Points() { // Many overlapping slides must not fill the memory with repeats.
			moves = Distinct(moves)
		}
	}
	return Distinct(moves)
}

// Distinct sorts the points in place, and drops the repeats.
func Distinct(points []int32) []int32 {
	slices.Sort(points)
	return slices.Compact(points)
}

// HasMove reports whether a position has a move.
func (g *Graph) HasMove(point int32) bool {
	return len(g.Listed(point)) > 0 || slices.ContainsFunc(g.slides.at(point), func(s slide) bool {
		return g.lines[s.line].positionsAt(s.heights) > 0
	})
}

// dropIllegal removes the illegal points from all moves. It runs at the end of the walk, when the game has said of
// every point whether it is legal.
func (g *Graph) dropIllegal() {
	if !slices.Contains(g.legal, false) {
		return
	}
	isIllegal := func(point int32) bool { return point != none && !g.legal[point] }
	g.listed.deleteItems(isIllegal)
	for i := range g.lines {
		g.lines[i].dropPoints(isIllegal)
	}
}
