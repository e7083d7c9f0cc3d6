package engine

import "math/bits"

// lineSets solve Nim without visiting options.
//
// A line is the set of positions that share all heaps but one. The ordinary
// options of a position are exactly the smaller positions on its lines. So if each
// line is visited in rising order, it is enough to keep, for each line and rule, a
// bitset of the values seen so far: a mex is the first zero in the OR of a few bitsets.
type lineSets struct {
	steps []step
	words int // in a bitset
	// The rules of a line are interleaved, since their values lie close together.
	seen []uint64
	// How many leading words of each bitset hold no zero. Without this, a mex
	// would grow with the heaps.
	full   []int32
	values []int // of the last position solved
}

func newLineSets(steps []step, lines, words int) *lineSets {
	width := len(steps)
	return &lineSets{steps, words, make([]uint64, lines*words*width), make([]int32, lines*width), make([]int, width)}
}

// solve finds the values of the next position on those lines, and adds them to the lines.
func (l *lineSets) solve(lines []int, nonempty bool) {
	seen, full, values, words, width := l.seen, l.full, l.values, l.words, len(l.steps)
	for _, step := range l.steps {
		pass := step.passValue(values, nonempty, nonempty)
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
}

// forget clears the word that holds a value. Done for all of a line's values, it empties the line.
func (l *lineSets) forget(line, rule, value int) {
	width := len(l.steps)
	l.seen[(line*l.words+value>>6)*width+rule], l.full[line*width+rule] = 0, 0
}

// lines solves Nim within bounds. Smallest first visits each line in rising order.
func (s *solver) lines() error {
	x := newIndex(s.tight.fewer(1))
	sets := newLineSets(s.steps, len(x), s.tight.valueWords())
	var lines []int
	for p := range s.tight.All() {
		lines = x.lines(lines[:0], p, s.tight.Heaps)
		sets.solve(lines, len(p) > 0)
		if err := s.yield(Row{p, p.xor(), sets.values}); err != nil {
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
