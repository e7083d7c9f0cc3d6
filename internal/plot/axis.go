package plot

import (
	"fmt"
	"math"

	"gonum.org/v1/plot"
)

// A Range is the whole numbers from From to To, including both ends.
type Range struct{ From, To int }

func (r Range) String() string { return fmt.Sprintf("%d:%d", r.From, r.To) }

func (r Range) has(n int) bool { return r.From <= n && n <= r.To }

// A Span is the numbers from From to To, which may be negative or fractional. A nil Span has every number.
type Span struct{ From, To float64 }

func (s *Span) has(v float64) bool { return s == nil || s.From <= v && v <= s.To }

// An axis places numbers along one side of a panel.
type axis struct {
	low, high float64 // the smallest and the largest number that the axis is for
	// padding is the room beyond low and high. On a logarithmic axis it is a difference of natural logarithms.
	padding float64
	// step is the width of a cell, if the numbers are evenly spaced. If it is 0, a point has no width of its own.
	step   float64
	log    bool
	whole  bool      // ticks are whole numbers
	binary bool      // ticks are a power of two apart
	names  []string  // if set, the number i stands for names[i]
	ranked []float64 // if set, the number i stands for ranked[i]
}

// cellAxis returns an axis with a cell for each of the numbers low, low + step, and so on up to high.
func cellAxis(low, high, step float64) axis {
	return axis{low: low, high: high, step: step, padding: step / 2, whole: isWhole(low) && isWhole(step)}
}

func isWhole(v float64) bool { return v == math.Trunc(v) }

// length returns the distance from low to high, in the same measure as the padding.
func (a axis) length() float64 {
	if a.log {
		return math.Log(a.high) - math.Log(a.low)
	}
	return a.high - a.low
}

// cells returns the number of cells of an axis that has a step.
func (a axis) cells() float64 { return math.Round((a.high-a.low)/a.step) + 1 }

// cellWidth returns the share of the axis that one cell takes.
func (a axis) cellWidth() float64 {
	if a.step == 0 {
		return 0
	}
	return 1 / a.cells()
}

// coordinate returns the number that gonum/plot is given for v. A linear axis counts from its low end, because near
// 2^53 a float64 cannot hold the edge of a cell, such as 9e15 − 0.5.
func (a axis) coordinate(v float64) float64 {
	if a.log {
		return v
	}
	return v - a.low
}

// scale returns the scale of the axis, and the coordinates of its two ends.
func (a axis) scale() (scale plot.Normalizer, from, to float64) {
	if a.log {
		return plot.LogScale{}, a.low / math.Exp(a.padding), a.high * math.Exp(a.padding)
	}
	return plot.LinearScale{}, -a.padding, a.high - a.low + a.padding
}

// fraction returns where v lies on the axis, from 0 at one end to 1 at the other.
func (a axis) fraction(v float64) float64 {
	scale, from, to := a.scale()
	return scale.Normalize(from, to, a.coordinate(v))
}

// snap returns the middle of the cell that v lies in, which removes a rounding error from v.
func (a axis) snap(v float64) float64 {
	if a.step == 0 || a.step == 1 && isWhole(v) {
		return v
	}
	return a.low + math.Round((v-a.low)/a.step)*a.step
}
