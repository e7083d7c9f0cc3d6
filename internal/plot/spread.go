package plot

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// This file finds how the numbers of a column are spread, and chooses their axis from that.

// maxCells is how many different numbers along an axis each keep a cell of their own.
const maxCells = 4096

// An extent is the smallest and the largest of some numbers. The zero extent has no numbers.
type extent struct {
	low, high  float64
	count      int
	fractional bool // some number is not whole
}

func (e *extent) add(v float64) {
	if e.count == 0 {
		e.low, e.high = v, v
	}
	e.low, e.high, e.count = min(e.low, v), max(e.high, v), e.count+1
	e.fractional = e.fractional || !isWhole(v)
}

// looseAxis returns an axis without cells. It covers the span that the user asked for, or else the extent and a little
// more.
func (e extent) looseAxis(asked *Span, log bool) axis {
	a := axis{low: e.low, high: e.high, log: log, whole: !e.fractional}
	if asked != nil {
		a.low, a.high = asked.From, asked.To
	}
	length := a.length()
	const share = 0.03
	switch {
	case length == 0 && (log || a.whole):
		a.padding = 0.5
	case length == 0:
		a.padding = cmp.Or(math.Abs(a.low)/2, 0.5)
	case asked == nil:
		a.padding = share * length
	}
	return a
}

// A spread is an extent that also keeps the different numbers, or the first of them if there are very many.
type spread struct {
	extent
	numbers map[float64]bool
}

// keptNumbers is how many numbers a spread keeps. It is more than maxCells, because rounding errors can give one cell
// several numbers, such as 0.3 and 0.1 + 0.2.
const keptNumbers = 4 * maxCells

func (s *spread) add(v float64) {
	if s.count == 0 {
		s.numbers = make(map[float64]bool)
	}
	s.extent.add(v)
	if len(s.numbers) < keptNumbers && !s.numbers[v] {
		s.numbers[v] = true
	}
}

// isFew reports whether each different number must keep a cell of its own.
func (s spread) isFew() bool { return len(s.numbers) <= maxCells }

// evenStep returns the least gap between the numbers, if every gap is a multiple of it and the numbers span at most
// maxCells such steps. For example, it returns 0.1 for 0.2, 0.3 and 0.7. Otherwise, and for a single number, it
// returns 0.
func (s spread) evenStep() float64 {
	if len(s.numbers) == keptNumbers {
		return 0
	}
	sorted, length := slices.Sorted(maps.Keys(s.numbers)), s.high-s.low
	roundingError := 0.0
	if s.fractional {
		roundingError = 1e-9 * length
	}
	gap := math.Inf(1)
	for i := 1; i < len(sorted); i++ {
		if sorted[i]-sorted[i-1] > roundingError {
			gap = min(gap, sorted[i]-sorted[i-1])
		}
	}
	steps := math.Round(length / gap)
	if steps == 0 || steps >= maxCells {
		return 0
	}
	step := length / steps
	isOffStep := func(v float64) bool {
		const tolerance = 0.02 // Thirds that were rounded to 0.33 and 0.67 are still evenly spaced.
		return math.Abs(math.Remainder((v-s.low)/step, 1)) > tolerance
	}
	if !s.fractional && !isWhole(step) || slices.ContainsFunc(sorted, isOffStep) {
		return 0
	}
	return step
}

// steppedAxis returns an axis whose cells have the given width. If the user asked for a span, the axis has all the
// cells within it.
func (s spread) steppedAxis(asked *Span, step float64) axis {
	if asked == nil {
		return cellAxis(s.low, s.high, step)
	}
	const roundingError = 1e-9
	below, above := math.Floor((s.low-asked.From)/step+roundingError), math.Floor((asked.To-s.high)/step+roundingError)
	return cellAxis(s.low-below*step, s.high+above*step, step)
}
