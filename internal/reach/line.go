package reach

import (
	"math"
	"math/bits"
	"slices"
)

// This file defines how slides are stored. A rook at (5, 2) can slide to (4, 2), (3, 2), … (0, 2), and a rook at (6, 2)
// to the same states and one more. So those states are stored once, as a line, and each slide is an interval of the
// line. The height of a state is the number of steps from the state down to the bottom of its line. Here the bottom is
// (0, 2), and the slide from (5, 2) covers the heights from 0 to 4.

// A line is a sequence of states in which the same step leads from each state to the state below it.
type line struct {
	points []int32 // the point at each height, or none if that state is illegal or no slide reaches it
	// illegalBelow[h] is the number of illegal states below height h. The slice is nil if the line has no illegal
	// state.
	illegalBelow []int32
	reached      intervalSet // heights whose entries in points are known to be filled in; there may be others
	slides       int32       // how many slides lie on the line
}

// A slide is the stored form of a [Slide]: the moves to an interval of heights on one line. The slide starts from the
// state just above the interval, at the height heights.to.
type slide struct {
	line    int32
	heights interval
}

// positionsAt returns how many of the line's states in an interval of heights are legal.
func (l *line) positionsAt(heights interval) int {
	if l.illegalBelow == nil {
		return int(heights.length())
	}
	return int(heights.length() - l.illegalBelow[heights.to] + l.illegalBelow[heights.from])
}

// dropPoints takes the states that are not legal off the line.
func (l *line) dropPoints(isIllegal func(point int32) bool) {
	if !slices.ContainsFunc(l.points, isIllegal) {
		return
	}
	l.illegalBelow = make([]int32, len(l.points)+1)
	for height, point := range l.points {
		l.illegalBelow[height+1] = l.illegalBelow[height]
		if isIllegal(point) {
			l.points[height] = none
			l.illegalBelow[height+1]++
		}
	}
}

// StepsToEdge returns how many times a step can be added to a state without making a coordinate negative. For example,
// the step (-2, -1) can be added to (7, 5) three times. If the step lowers no coordinate, the result is math.MaxInt.
func StepsToEdge(state, step []int) int {
	steps := math.MaxInt
	for i, by := range step {
		if by == -1 { // This is the usual step, and dividing is slow.
			steps = min(steps, state[i])
		} else if by < 0 {
			steps = min(steps, state[i]/-by)
		}
	}
	return steps
}

// shortestSpacing is the smallest spacing that stepsToBottom uses for the bottoms of lines.
const shortestSpacing = 32

// stepsToBottom chooses the line for a slide, and returns the number of steps from the slide's start down to the bottom
// of that line. The slide has the given number of moves, and toEdge steps would lead from its start to the edge of the
// board.
//
// If the slide goes all the way to the edge, the edge is the bottom. But a slide of 500 steps down from 10^12 must not
// need a line of 10^12 states. So the number of moves is rounded up to a power of two, the spacing, which here is 512.
// The bottom is the first state, at or below the slide's last state, whose distance from the edge is a multiple of the
// spacing. Here the last state is 10^12 − 500, so the bottom is 10^12 − 512. Neighbouring slides then still share a
// line, and no line is much longer than its slides.
func stepsToBottom(toEdge, moves int) int {
	spacing := max(shortestSpacing, 1<<bits.Len(uint(moves-1)))
	return moves + (toEdge-moves)&(spacing-1)
}

// A Slide is the moves that add a step to a starting state once, twice and so on. Its Length is at least 2, because the
// walk stores a slide of one step as a single move.
type Slide struct {
	Step    []int
	bottom  []int // the state at height 0 of the line
	line    *line
	heights interval
}

// Length returns the largest number of times that the step is added. Steps that land on illegal states count too.
func (s Slide) Length() int { return int(s.heights.length()) }

// CountMoves returns how many of the states that the slide lands on are legal.
func (s Slide) CountMoves() int { return s.line.positionsAt(s.heights) }

// Coordinate returns coordinate i of the state after the given number of steps. The state after 0 steps is the start.
func (s Slide) Coordinate(i, steps int) int { return s.bottom[i] + (steps-int(s.heights.to))*s.Step[i] }

// StartsAt reports whether the slide starts from the given state.
func (s Slide) StartsAt(state []int) bool {
	for i, n := range state {
		if s.Coordinate(i, 0) != n {
			return false
		}
	}
	return true
}

// AppendMoves appends the positions that the slide can move to.
func (s Slide) AppendMoves(moves []int32) []int32 {
	for _, point := range s.line.points[s.heights.from:s.heights.to] {
		if point != none {
			moves = append(moves, point)
		}
	}
	return moves
}

// Reaches reports whether the slide lands on the state after one or more steps. It does not check that the state is
// legal.
func (s Slide) Reaches(state []int) bool {
	moving := slices.IndexFunc(s.Step, func(by int) bool { return by != 0 })
	steps := (state[moving] - s.Coordinate(moving, 0)) / s.Step[moving]
	if steps < 1 || steps > s.Length() {
		return false
	}
	for i, n := range state {
		if s.Coordinate(i, steps) != n {
			return false
		}
	}
	return true
}

// reachesStep reports whether the slide lands on the state that other reaches after the given number of steps.
func (s Slide) reachesStep(other Slide, steps int) bool {
	var coordinates [16]int // This is only a buffer, which saves an allocation.
	state := coordinates[:0]
	for i := range other.Step {
		state = append(state, other.Coordinate(i, steps))
	}
	return s.Reaches(state)
}

// Contains reports whether other has the same step as s, and only moves that s has too.
func (s Slide) Contains(other Slide) bool {
	return slices.Equal(s.Step, other.Step) && s.reachesStep(other, 1) && s.reachesStep(other, other.Length())
}

// LiesApartFrom is a quick test that two slides have no move in common.
//
// For slides with the same step, the test is exact: if they share any move, they share the first move of one of them.
//
// For other slides, it reports whether there is a coordinate whose ranges on the two slides do not overlap. For
// example, from (5, 2) the step (-1, 0) keeps the second coordinate at 2, and the step (0, -1) takes it to 1 and 0. If
// the result is false, such slides may or may not have a move in common.
func (s Slide) LiesApartFrom(other Slide) bool {
	if slices.Equal(s.Step, other.Step) {
		return !s.reachesStep(other, 1) && !other.reachesStep(s, 1)
	}
	for i := range s.Step {
		first, last := s.Coordinate(i, 1), s.Coordinate(i, s.Length())
		otherFirst, otherLast := other.Coordinate(i, 1), other.Coordinate(i, other.Length())
		if max(first, last) < min(otherFirst, otherLast) || max(otherFirst, otherLast) < min(first, last) {
			return true
		}
	}
	return false
}
