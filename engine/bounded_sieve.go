package engine

import (
	"encoding/binary"
	"math/bits"
)

// A sieve finds the Nim positions whose value is at most MaxValue, without visiting the other positions. It builds
// on the idea of a line, which lineSets explains.
//
// Pad a position with empty heaps to a fixed number of slots. Call its largest heap the top, and the other slots
// the stem. The positions that share a stem lie on one line. A value occurs at most once on a line, because of any
// two positions on it, one is an option of the other. So each stem has at most one top that gives the value v.
// Unless the stem's own line holds v already, that top is the least one for which:
//   - the position has not been given a value below v,
//   - the pass is not worth v, and
//   - none of the other lines through the position holds v yet.
//
// Stems are taken in lexicographic order, which visits every line in rising order.
//
// For example, take v = 0 under restrictive, with three slots. For the stem (0, 1), the top 1 fails because the
// pass from 1+1 is worth 0. The top 2 passes every test, so 1+2 is a loss. The stem (0, 2) is then skipped, because
// 1+2 lies on its line too. The stem (0, 3) gives the next loss, 3+4.
//
// One bit for each line and value records whether the line holds the value. The bits are grouped in rows: the row
// of a line is named by the line's fixed heaps without the largest, and that largest heap is the index of the bit
// in the row. For a stem (a, b) and a top t, the other two lines fix the heaps (a, t) and (b, t), so they are bit t
// of row a and bit t of row b. An OR of one word from each row therefore tests 64 tops at once.
type sieve struct {
	*solver
	rows  index
	words int        // the number of words in a row
	holds [][]uint64 // for each value, all the rows one after another
	taken []uint64   // a bitset of the tops of the current stem that have been given a value
	stem  []int      // ascending, with 0 for an unused slot

	// Buffers that visit reuses: the rows of the lines that cross the stem's line, and the tops set in taken.
	cross, tops []int

	// found[c] lists the positions found that have c counters. Each is encoded as varints: the slots of the stem,
	// and then the value. Among positions with equal counters, lexicographic order is the same as smallest first,
	// so the lists need no sorting.
	found [][]byte
	kept  int64 // the number of positions in found
}

func (s *solver) sieve() error {
	b := s.tight
	v := sieve{
		solver: s, rows: newIndex(b.withFewerHeaps(2)), words: b.MaxHeap/64 + 1,
		stem: make([]int, b.Heaps-1), found: make([][]byte, b.MaxCounters+1),
	}
	v.taken = make([]uint64, v.words)
	for range min(s.MaxValue, b.highestValue()) + 1 {
		// The bits record the values that a move in one of the smaller heaps can reach. If a position has only one
		// heap, there are no smaller heaps, and so no bits are needed.
		v.holds = append(v.holds, make([]uint64, len(v.rows)*v.words*min(1, len(v.stem))))
	}
	s.phase, s.total = "searching", countStems(b)
	if err := v.search(0, 0, 0); err != nil {
		return err
	}
	v.holds = nil
	s.phase, s.done, s.total = "listing", 0, v.kept
	return v.list()
}

// countStems counts the stems that leave room for a top.
func countStems(b Bounds) int64 {
	if b.Heaps == 1 {
		return 1
	}
	if b.MaxCounters == b.Heaps*b.MaxHeap {
		return int64(count(b).positions(b.Heaps - 1))
	}
	// Count the stems by their largest heap h. The top is at least h, so the stem's other heaps share at most
	// MaxCounters − 2h counters.
	total := 0.0
	for h := range min(b.MaxHeap, b.MaxCounters/2) + 1 {
		total += count(Bounds{b.Heaps - 2, h, b.MaxCounters - 2*h}).positions(b.Heaps - 2)
	}
	return int64(total)
}

// search fills the stem from slot i on in every ascending way, with no heap smaller than least, and visits each
// complete stem. The slots before i hold the given number of counters.
func (v *sieve) search(i, least, counters int) error {
	if i == len(v.stem) {
		v.visit(least, counters)
		return v.tick()
	}
	for heap := range min(v.tight.MaxHeap, (v.tight.MaxCounters-counters)/(v.tight.Heaps-i)) + 1 - least {
		v.stem[i] = least + heap
		if err := v.search(i+1, v.stem[i], counters+v.stem[i]); err != nil {
			return err
		}
	}
	return nil
}

// visit finds, for each value, the top that gives the current stem that value, and records the position. The stem
// has the given number of counters, and its largest heap is low, which is therefore the least possible top.
func (v *sieve) visit(low, counters int) {
	stem := dropZeros(v.stem)
	high := min(v.tight.MaxHeap, v.tight.MaxCounters-counters)
	v.cross = v.rows.lines(v.cross[:0], stem, len(v.stem))
	v.tops = v.tops[:0]
	for value, holds := range v.holds {
		// Skip the value if the stem's own line holds it already. That line is bit low of the last row in v.cross,
		// which is the row of the stem without its largest heap.
		if n := len(v.cross); n > 0 && holds[v.cross[n-1]*v.words+low>>6]>>(low&63)&1 != 0 {
			continue
		}
		top := v.firstFree(holds, low, high)
		// A pass leads to plain Nim, which is worth the nim-sum.
		if top == stem.xor()^value && v.steps[len(v.steps)-1].legal.Allows(top > 0, top > 0) {
			top = v.firstFree(holds, top+1, high)
		}
		if top > high {
			continue
		}
		for _, row := range v.cross {
			holds[row*v.words+top>>6] |= 1 << (top & 63)
		}
		v.taken[top>>6] |= 1 << (top & 63)
		v.tops = append(v.tops, top)

		list := &v.found[counters+top]
		for _, heap := range v.stem {
			*list = binary.AppendUvarint(*list, uint64(heap))
		}
		*list = binary.AppendUvarint(*list, uint64(value))
		v.kept++
	}
	for _, top := range v.tops {
		v.taken[top>>6] = 0
	}
}

// firstFree returns the least top, from low on, that is not taken and has no bit set in any crossing row of holds.
// If there is no such top up to high, the result is greater than high.
func (v *sieve) firstFree(holds []uint64, low, high int) int {
	out := uint64(1)<<(low&63) - 1
	for word := low >> 6; word <= high>>6; word++ {
		out |= v.taken[word]
		for _, row := range v.cross {
			out |= holds[row*v.words+word]
		}
		if ^out != 0 {
			return word<<6 + bits.TrailingZeros64(^out)
		}
		out = 0
	}
	return high + 1
}

// list yields the positions found, smallest first.
func (v *sieve) list() error {
	slots, values := make([]int, v.tight.Heaps), make([]int, len(v.steps))
	for counters, list := range v.found {
		v.found[counters] = nil
		next := func() int {
			n, size := binary.Uvarint(list)
			list = list[size:]
			return int(n)
		}
		for len(list) > 0 {
			top := counters
			for i := range v.stem {
				slots[i] = next()
				top -= slots[i]
			}
			slots[len(v.stem)] = top
			p := dropZeros(slots)
			values[0] = p.xor()
			values[len(values)-1] = next()
			if err := v.yield(Row{Position: p, NimSum: p.xor(), Values: values}); err != nil {
				return err
			}
			if err := v.tick(); err != nil {
				return err
			}
		}
	}
	return nil
}
