package engine

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"nimpass/internal/work"
)

// This file proves sheets, independently of the search that found them.
//
// A sheet claims a value for every heap, but checking finitely many heaps is enough. Let D be the number of
// counters in the fixed board, plus 1. Every value f(n) is within D of n, so the mex at n depends only on the
// previous 2D values, the options' sheets at n, and the pass. Suppose that all of these repeat with a common period
// L from heap n₀ on. Then the mex at any heap from n₀ + L + 2D on is the mex at the heap L before it, plus L. So if
// the claimed values obey the mex rule below that heap, they obey it everywhere.
//
// For example, the fixed board 2 has D = 3, and its sheet claims period 4 from heap 9. The sheets of its options, 0
// and 1, have period 2 from heap 1 and period 1 from heap 3, and the pass has period 4. So L = 4 and n₀ = 9, and
// checking the heaps below 19 proves the whole sheet. docs/sheets.md has the full proof.

// ProveSheets checks that each sheet has the right value for every size of the added heap, and that its period and
// preperiod are the least possible. It does no search. For each sheet, the sheets of the options of its fixed board
// must come earlier in the list. The error describes the first sheet that fails. The progress may be nil.
func ProveSheets(ctx context.Context, sheets []Sheet, progress Progress) error {
	indexOf := make(map[string]int)
	for i, s := range slices.Backward(sheets) {
		indexOf[s.Fixed.String()] = i
	}
	report := func(done int) { progress.report("proving", done, len(sheets)) }
	return work.Each(ctx, len(sheets), runtime.GOMAXPROCS(0), report, func(ctx context.Context, i int) error {
		s := sheets[i]
		var options []Sheet
		var err error
		s.Fixed.eachMove(Nim(), func(option Position) {
			if j, ok := indexOf[option.String()]; ok && j < i {
				options = append(options, sheets[j])
			} else {
				err = fmt.Errorf("it needs the sheet of %s, which is missing", option)
			}
		})
		if err == nil {
			err = s.prove(ctx, options)
		}
		if err != nil {
			return fmt.Errorf("the sheet of %s: %w", s.Fixed, err)
		}
		return nil
	})
}

// prove checks one sheet, assuming that the sheets of its options are right.
func (s Sheet) prove(ctx context.Context, options []Sheet) error {
	// start and common become n₀ and L. The period of the pass is a power of two above the nim-sum.
	start, common := 1, 1
	for common <= s.NimSum() {
		common *= 2
	}
	for _, t := range append(options, s) {
		p := t.Period
		if p.Start < 0 || p.Length < 1 || p.Start+p.Length != len(t.shifts) ||
			t.Fixed.Counters() > sheetCounterLimit {
			return fmt.Errorf("the stored values of %s do not fit the period %d from heap %d",
				t.Fixed, p.Length, p.Start)
		}
		start, common = max(start, p.Start), common/gcd(common, p.Length)*p.Length
		if common > 1<<31 {
			return fmt.Errorf("its period and the periods of its options have no common multiple up to %d", 1<<31)
		}
	}
	// Check the heaps below n₀ + L + 2D, as the top of this file explains.
	if err := s.obeysMexRule(ctx, options, start+common+2*(s.Fixed.Counters()+1)); err != nil {
		return err
	}
	return s.hasLeastPeriod()
}

// obeysMexRule checks the value for each added heap below end against the definition.
func (s Sheet) obeysMexRule(ctx context.Context, options []Sheet, end int) error {
	var taken []bool // for each value, whether a smaller heap has that value
	lowest := 0      // the least value that no smaller heap has
	own, others := s.reader(), make([]shiftReader, len(options))
	for i, option := range options {
		others[i] = option.reader()
	}
	var offeredAt [256]int // for each shift, 1 + the last heap at which an option had that shift
	nimSum := s.NimSum()
	for n := range end {
		if n%(1<<16) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for i := range others { // A move in the fixed board.
			offeredAt[uint8(others[i].next())] = n + 1
		}
		if n > 0 || len(s.Fixed) > 0 { // The pass.
			offeredAt[uint8((nimSum^n)-n)] = n + 1
		}
		taken = append(taken, make([]bool, n+len(offeredAt)-len(taken))...)
		for taken[lowest] { // A move in the heap.
			lowest++
		}
		mex := lowest
		for taken[mex] || offeredAt[uint8(mex-n)] == n+1 {
			mex++
		}
		if value := n + int(own.next()); value != mex {
			return fmt.Errorf("beside a heap of %d it has the value %d, but the mex rule gives %d", n, value, mex)
		}
		taken[mex] = true
	}
	return nil
}

// hasLeastPeriod checks that the period cannot start earlier or be shorter. Only the divisors of its length need be
// tried, since the least period divides every other period.
func (s Sheet) hasLeastPeriod() error {
	start, length, cycle := s.Period.Start, s.Period.Length, s.shifts[s.Period.Start:]
	if start > 0 && s.shifts[start-1] == cycle[length-1] {
		return fmt.Errorf("it has period %d before heap %d", length, start)
	}
	for less := 1; less <= length/2; less++ {
		if length%less == 0 && slices.Equal(cycle[less:], cycle[:length-less]) {
			return fmt.Errorf("it has period %d, which is less than %d", less, length)
		}
	}
	return nil
}

// A shiftReader gives f(n) − n for n = 0, 1, 2 and so on for ever.
type shiftReader struct {
	shifts    []int8
	at, start int
}

func (s Sheet) reader() shiftReader { return shiftReader{s.shifts, 0, s.Period.Start} }

func (r *shiftReader) next() int8 {
	if r.at == len(r.shifts) {
		r.at = r.start
	}
	r.at++
	return r.shifts[r.at-1]
}
