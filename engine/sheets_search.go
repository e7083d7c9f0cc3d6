package engine

import (
	"math/bits"
	"slices"
)

// This file finds a sheet and its period, given the sheets of the options of its fixed board.
//
// The value f(n) is the mex of three kinds of option: lowering the heap, which gives f(m) for each m < n; a move in
// the fixed board, which gives the value at n of that option's sheet; and the pass, which gives the nim-sum XOR n.
// For the fixed board 2 and n = 3, lowering the heap gives 1, 0 and 2, the sheets of 0 and 1 give 4 and 3, and the
// pass gives 1. So f(3) = 5.
//
// A value is one more heap, so f(n) = v means that the fixed board with heaps of n and v is a loss, and therefore
// that f(v) = n. In the example, f(3) = 5 gives f(5) = 3 with no further work. If n is not the value of a smaller
// heap, then f(n) is at least n. So the mex needs only a small window of values, from n upwards, which is kept as
// bits.
//
// Measured relative to n, the options' sheets and the pass eventually repeat with one common period. The search
// compares its state at heaps that are whole common periods apart. Once the state recurs, everything after it
// recurs too, and the sheet has a period.

// A sheetSet holds sheets by the text of their fixed boards.
type sheetSet map[string]Sheet

// search finds the sheet of a fixed board, adds it to the set and returns it. It returns false if the set lacks the
// sheet of one of the board's options, or if the allowance is too small.
func (known sheetSet) search(a *allowance, fixed Position) (Sheet, bool) {
	s := stepper{nimSum: fixed.xor(), empty: len(fixed) == 0}
	// inputs is the common period of the pass and of the options' sheets. The pass is worth the nim-sum XOR n, and
	// its shift repeats with any power of two that is above the nim-sum.
	inputs, complete := Period{1, 1 << bits.Len(uint(s.nimSum))}, true
	fixed.eachMove(Nim(), func(next Position) {
		option, ok := known[next.String()]
		// Give up if the common period is longer than the steps allow. This also guards against overflow of the
		// period.
		complete = complete && ok && int64(inputs.Length) <= a.steps
		s.options, inputs = append(s.options, option), inputs.joint(option.Period)
	})
	if !complete {
		return Sheet{}, false
	}
	a.spend(setUpSteps * (1 + len(s.options)))
	seen := make(map[[windowSize]int8]int)
	for end := inputs.Start; ; end += inputs.Length {
		s.advance(a, end)
		if a.spent() {
			return Sheet{}, false
		}
		state := [windowSize]int8(s.shifts[end:])
		if start, repeated := seen[state]; repeated {
			period := leastPeriod(Period{start, end - start}, s.shifts)
			sheet := Sheet{slices.Clone(fixed), period, slices.Clone(s.shifts[:period.Start+period.Length])}
			known[fixed.String()] = sheet
			return sheet, true
		}
		seen[state] = end
		a.spend(setUpSteps)
	}
}

// One step is the work of reading one option's sheet at one heap. These are the charges, in steps, for the other
// work: handling one heap, and setting up an option or recording a state.
const (
	heapSteps  = 8
	setUpSteps = 256
)

// A valueWindow has a bit for each of the values n, n + 1, n + 2 and so on.
type valueWindow struct{ low, high uint64 }

const windowSize = 128

// windowOf maps a shift, converted to a byte, to the window that has only the bit for that shift. A negative shift
// maps to the empty window.
var windowOf = func() (bit [256]valueWindow) {
	for shift := range 64 {
		bit[shift].low, bit[64+shift].high = 1<<shift, 1<<shift
	}
	return bit
}()

func (w valueWindow) or(other valueWindow) valueWindow {
	return valueWindow{w.low | other.low, w.high | other.high}
}

func (w valueWindow) mex() int {
	if ^w.low != 0 {
		return bits.TrailingZeros64(^w.low)
	}
	return 64 + bits.TrailingZeros64(^w.high)
}

// A stepper computes a sheet heap by heap.
type stepper struct {
	options []Sheet
	nimSum  int
	empty   bool // whether the fixed board is empty

	next int // the first heap whose value has not been computed
	// shifts has f(n) − n for each heap n. From next on, an entry is 0 unless f(f(m)) = m has already given it.
	shifts []int8
	taken  valueWindow // which of the values next, next + 1, … are the value of a smaller heap
}

// advance computes the values of the heaps below end. It works on a block of heaps at a time, so that each option's
// sheet is read sequentially.
func (s *stepper) advance(a *allowance, end int) {
	var block [1024]valueWindow
	for s.next < end && !a.spent() {
		offered := block[:min(len(block), end-s.next)]
		clear(offered)
		for _, option := range s.options {
			option.offer(s.next, offered)
		}
		s.shifts = append(s.shifts, make([]int8, s.next+len(offered)+windowSize-len(s.shifts))...)
		for _, options := range offered {
			s.step(options)
		}
		a.spend(len(offered) * (heapSteps + len(s.options)))
	}
}

// offer adds the sheet's value at heap + i to windows[i], for each i.
func (s Sheet) offer(heap int, windows []valueWindow) {
	for from := s.Period.at(heap); len(windows) > 0; from = s.Period.Start {
		run := s.shifts[from:min(len(s.shifts), from+len(windows))]
		for i, shift := range run {
			windows[i] = windows[i].or(windowOf[uint8(shift)])
		}
		windows = windows[len(run):]
	}
}

// step computes the value of the heap s.next, given the values that moves in the fixed board offer, and slides the
// window on by one. If that heap is the value of a smaller heap, its own value is already known.
func (s *stepper) step(options valueWindow) {
	n := s.next
	if s.taken.low&1 == 0 {
		if n > 0 || !s.empty {
			options = options.or(windowOf[uint8((n^s.nimSum)-n)])
		}
		shift := options.or(s.taken).mex()
		s.shifts[n], s.shifts[n+shift] = int8(shift), int8(-shift)
		s.taken = s.taken.or(windowOf[shift])
	}
	s.next, s.taken = n+1, valueWindow{s.taken.low>>1 | s.taken.high<<63, s.taken.high >> 1}
}
