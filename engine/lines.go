package engine

import "math/bits"

// lines solves Nim without visiting options.
//
// A line is the set of positions that share all heaps but one. The ordinary
// options of a position are exactly the smaller positions on its lines, and
// smallest first visits each line in rising order. So it is enough to keep, for
// each line and rule, a bitset of the values seen so far: a mex is the first
// zero in the OR of a few bitsets.
func (s *solver) lines() error {
	x, width := newIndex(s.tight.fewer(1)), len(s.steps)
	words := s.tight.valueWords()
	// The rules of a line are interleaved, since their values lie close together.
	seen := make([]uint64, len(x)*words*width)
	// How many leading words of each bitset hold no zero. Without this, a mex
	// would grow with the heaps.
	full := make([]int32, len(x)*width)
	values := make([]int, width)
	var lines []int

	for p := range s.tight.All() {
		lines = x.lines(lines[:0], p, s.tight.Heaps)
		for _, step := range s.steps {
			pass := step.passValue(values, len(p) > 0, len(p) > 0)
			word := 0
			for _, line := range lines {
				word = max(word, int(full[line*width+step.afterMove]))
			}
			for ; ; word++ {
				var taken uint64
				if pass>>6 == word {
					taken = 1 << (pass & 63)
				}
				for _, line := range lines {
					taken |= seen[(line*words+word)*width+step.afterMove]
				}
				if ^taken != 0 {
					values[step.self] = word<<6 + bits.TrailingZeros64(^taken)
					break
				}
			}
		}
		for _, line := range lines {
			for rule, value := range values {
				first := line*words*width + rule
				word := &seen[first+value>>6*width]
				*word |= 1 << (value & 63)
				if ^*word != 0 {
					continue
				}
				for n := &full[line*width+rule]; ^seen[first+int(*n)*width] == 0; {
					*n++
				}
			}
		}
		if err := s.yield(Row{p, p.xor(), values}); err != nil {
			return err
		}
		if err := s.tick(); err != nil {
			return err
		}
	}
	return nil
}

// highestValue bounds the values of Nim within tight bounds. A mex is at most
// the number of options: one a counter in heaps of distinct sizes, and the pass.
func (b Bounds) highestValue() int {
	sizes := min(b.Heaps, b.MaxHeap)
	return min(b.MaxCounters, sizes*b.MaxHeap-sizes*(sizes-1)/2) + 1
}

// valueWords is the length of a bitset of values. It leaves the last bit clear,
// which ends every search for a zero.
func (b Bounds) valueWords() int {
	return (b.highestValue()+1)/64 + 1
}
