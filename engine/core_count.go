package engine

import (
	"math"

	"nimpass/internal/words"
)

// A census counts the positions within tight bounds.
type census struct {
	byHeaps    []float64 // the positions with at most i heaps; ends before a count exceeds words.MaxCount
	byCounters []float64 // the positions with exactly i counters
}

func (c census) positions(heaps int) float64 {
	if heaps >= len(c.byHeaps) {
		return math.Inf(1)
	}
	return c.byHeaps[heaps]
}

// count takes the census of tight bounds, using the Gaussian binomial coefficient. The number of boards that have c
// counters, in at most k heaps of at most n counters each, is the coefficient of q^c in
//
//	∏ (1 − q^(n+i)) / (1 − q^i),  i = 1 … k.
//
// For k = n = 2 the product is 1 + q + 2q² + q³ + q⁴, which counts the boards 0; 1; 2 and 1+1; 1+2; and 2+2. Each
// round of the outer loop multiplies the polynomial by one more factor.
func count(b Bounds) census {
	c := census{[]float64{1}, []float64{1}}
	for i := 1; i <= b.Heaps; i++ {
		degree := min(i*b.MaxHeap, b.MaxCounters)
		q := append(c.byCounters, make([]float64, degree+1-len(c.byCounters))...)
		for j := degree; j >= b.MaxHeap+i; j-- {
			q[j] -= q[j-b.MaxHeap-i]
		}
		total := 0.0
		for j := range q {
			if j >= i {
				q[j] += q[j-i]
			}
			total += q[j]
		}
		if total > words.MaxCount {
			break
		}
		c = census{append(c.byHeaps, total), q}
	}
	return c
}

// countCapped counts the positions whose largest heap is at most caps[0], whose second largest is at most caps[1],
// and so on. The caps must not increase. The caps 2, 1 allow five positions: 0, 1, 2, 1+1 and 1+2.
func countCapped(caps []int) float64 {
	if len(caps) == 1 {
		return float64(caps[0] + 1)
	}
	// atLeast[size] counts the ways to fill the slots so far in which the last slot holds at least size.
	atLeast := []float64{1}
	for i, limit := range caps {
		next := make([]float64, limit+2)
		for size := limit; size >= 0; size-- {
			next[size] = next[size+1] + atLeast[size*min(i, 1)]
		}
		atLeast = next
		if atLeast[0] > words.MaxCount {
			return math.Inf(1)
		}
	}
	return atLeast[0]
}
