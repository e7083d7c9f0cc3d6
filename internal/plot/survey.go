package plot

import (
	"math"
	"slices"
)

// A picture of points is made in two passes over the points, so that its memory does not grow with their number. The
// first pass, the survey, finds what the axes and the colours must be. The second puts each point into its cell. If
// there are few points, the survey keeps them, and they are not read again.

// A point is one row of a picture. Its z is a number on the colour scale, or the index of a text.
type point struct{ x, y, z float64 }

// A spot is the place of a point.
type spot struct{ x, y float64 }

// hash returns a number below 2^32 that seems random, but is the same in every run.
func (s spot) hash() uint64 {
	const mixer = 0x9e3779b97f4a7c15 // 2^64 divided by the golden ratio, as in Fibonacci hashing
	x, y := math.Float64bits(s.x)*mixer, math.Float64bits(s.y)
	mixed := (x ^ x>>32 ^ y>>20 ^ y) * mixer
	return (mixed ^ mixed>>32) * mixer >> 32
}

// A pointSource calls visit with each point of a panel. It gives the same points each time that it is called.
type pointSource func(visit func(point)) error

// fewSpots is the largest number of spots that keep their exact coordinates, and that are drawn as vector shapes. More
// would take several megabytes as shapes, so they are put into a grid, which is drawn as a bitmap.
const fewSpots = 32_768

// A survey is what the first pass has learnt about the points of one panel.
type survey struct {
	x, y, z spread
	sum     float64 // of z
	// timesSeen counts the points for each z that can be the index of a text.
	timesSeen [maxTexts + 1]int
	// spots holds the lowest and the highest z at each spot. It is nil if there are more than fewSpots.
	spots map[spot][2]float64
}

func takeSurvey(points pointSource) (*survey, error) {
	s := &survey{spots: make(map[spot][2]float64)}
	return s, points(func(p point) {
		s.x.add(p.x)
		s.y.add(p.y)
		s.z.add(p.z)
		s.sum += p.z
		if 0 <= p.z && p.z <= maxTexts {
			s.timesSeen[int(p.z)]++
		}
		if s.spots == nil {
			return
		}
		seen, found := s.spots[spot{p.x, p.y}]
		if !found {
			seen = [2]float64{p.z, p.z}
		}
		s.spots[spot{p.x, p.y}] = [2]float64{min(seen[0], p.z), max(seen[1], p.z)}
		if len(s.spots) > fewSpots {
			s.spots = nil
		}
	})
}

// axes chooses the axes of a picture of the user's rows. Whole numbers have cells of width 1, and other numbers have no
// cells, unless the points form a regular grid with another step.
func (s *survey) axes(asked [2]*Span, log [2]bool) (x, y axis) {
	spreads := [2]spread{s.x, s.y}
	var steps, sides [2]float64
	for i, numbers := range spreads {
		steps[i], sides[i] = numbers.evenStep(), float64(len(numbers.numbers))
		if steps[i] > 0 {
			sides[i] = cellAxis(numbers.low, numbers.high, steps[i]).cells()
		}
	}
	isGrid := s.fills(sides) && !slices.Contains(log[:], true)
	var axes [2]axis
	for i, numbers := range spreads {
		switch {
		// Without colours, wide cells would turn "every second number" into a solid block.
		case isGrid && steps[i] > 0 && (numbers.fractional || s.z.low < s.z.high):
			axes[i] = numbers.steppedAxis(asked[i], steps[i])
		case !numbers.fractional && !log[i]:
			axes[i] = numbers.steppedAxis(asked[i], 1)
		default:
			axes[i] = numbers.looseAxis(asked[i], log[i])
		}
	}
	return axes[0], axes[1]
}

// fills reports whether the points cover an area of a grid with the given sides, and are not just a curve or a few
// scattered points.
func (s *survey) fills(sides [2]float64) bool {
	points, area := float64(s.z.count), sides[0]*sides[1]
	if s.spots != nil {
		points = float64(len(s.spots))
	}
	const leastShare = 1.0 / 8
	return points == area || points >= max(leastShare*area, sides[0]+sides[1])
}
