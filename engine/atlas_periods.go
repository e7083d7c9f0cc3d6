package engine

import "slices"

// A theorem returns how many terms of a sequence, counted from heap 0, must agree with a period to prove that the
// period holds for ever.
type theorem func(Period) int

// guySmith returns Guy and Smith's periodicity theorem, for a game whose moves take at most k counters. For
// example, Kayles has k = 2 and a period of 12 from heap 71, which 2×71 + 2×12 + 2 = 168 terms prove.
func guySmith(k int) theorem {
	return func(p Period) int { return 2*max(p.Start, 1) + 2*p.Length + k }
}

// noSplitTheorem returns the theorem for a game whose moves take at most k counters and never split a heap. In such
// a game each term is determined by the k terms before it, so a period is proved once k terms in a row have
// recurred.
func noSplitTheorem(k int) theorem {
	return func(p Period) int { return max(p.Start, 1) + p.Length + k }
}

// provedPeriod returns the least period that the terms prove by the given theorem, or the zero Period.
//
// For each candidate length p, it counts backwards from the last term for as long as each term equals the term p
// before it. The point at which that run ends is the start of the period. In 5 1 2 1 2 1, the run for p = 2 has
// three terms, so the period starts at index 1. The Z algorithm finds the runs for all p in linear time: inside a
// run that is already known, it reuses the result of earlier comparisons.
func provedPeriod(terms []int, needed theorem) Period {
	n := len(terms)
	runs, from, to := make([]int, n), 0, 0
	for p := 1; p < n; p++ {
		run := 0
		if p < to {
			run = min(to-p, runs[p-from])
		}
		for p+run < n && terms[n-1-run] == terms[n-1-run-p] {
			run++
		}
		if period := (Period{n - p - run, p}); needed(period) <= n {
			return period
		}
		runs[p] = run
		if p+run > to {
			from, to = p, p+run
		}
	}
	return Period{}
}

// findPeriods fills in c.Plain, c.Values and their periods. If it proves a period, it keeps as many heaps as the
// proof and the classes need. Otherwise it keeps every heap that it computed.
func (c *Chart) findPeriods(a *allowance, h *singleHeaps, maxHeap int) {
	laws, splits := c.Game.laws(), c.Game.Splits()
	needed := noSplitTheorem(laws.mostTaken)
	if splits {
		needed = guySmith(laws.mostTaken)
	}
	// joint is the period of the plain values and the values together, or of the plain values alone if heaps can split.
	var joint Period
	for largest := 16; joint.Length == 0; largest *= 2 {
		h.growTo(a, min(largest, maxHeap))
		terms := slices.Clone(h.plain)
		for heap := 0; !splits && heap < len(terms); heap++ {
			terms[heap] = terms[heap]<<32 | h.values[heap]
		}
		if laws.Bounded {
			joint, c.PlainPeriod = provedPeriod(terms, needed), provedPeriod(h.plain, needed)
		}
		if largest >= maxHeap || a.spent() {
			break
		}
	}
	terms := len(h.plain)
	if joint.Length > 0 {
		terms = max(needed(joint), len(c.HeapClasses))
	}
	c.Plain = slices.Clone(h.plain[:terms])
	if !splitsUpTo(c.Game, terms-1) {
		c.Values = slices.Clone(h.values[:terms])
		c.ValuePeriod = leastPeriod(joint, c.Values)
		return
	}
	c.Values = []int{0}
	for _, class := range c.HeapClasses[min(1, len(c.HeapClasses)):] {
		c.Values = append(c.Values, c.Classes[class].Value)
	}
	c.ValuePeriod = leastPeriod(c.ClassPeriod, c.Values)
}
