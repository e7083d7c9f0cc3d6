package engine

import "iter"

// walk solves any game directly from the definition: the value of a position is the mex of the values of its
// options. It keeps the values of all positions in one table. The two faster solvers for Nim are tested against it.
func (s *solver) walk() error {
	sums := isSum(s.Game)
	var heapValues []int // the plain value of each single heap, if boards are sums
	var err error
	if sums {
		heapValues, err = s.SolveHeaps(s.ctx, s.progress)
	}
	if err != nil {
		return err
	}
	x, width := newIndex(s.tight), len(s.steps)
	table := make([]int32, len(x)*width)
	values := make([]int, width)
	// mayPass holds the game's MayPass for the boards with the current number of counters, by their number in x.
	var mayPass map[int]bool
	var options []int
	var seen valueSet

	solve := func(p Position) bool {
		options = options[:0]
		p.eachMove(s.Game, func(next Position) {
			s.Game.checkWithin(s.Bounds, p, next)
			options = append(options, x.of(next))
		})
		at := x.of(p)
		seen.mexOfRows(values, s.steps, table, options, situation{len(options) > 0, len(p) > 0, mayPass[at]})
		for i, value := range values {
			table[at*width+i] = int32(value)
		}
		err = s.tick()
		return err == nil
	}
	emit := func(p Position) bool {
		for i, value := range table[x.of(p)*width:][:width] {
			values[i] = int(value)
		}
		nimSum := values[0]
		if sums {
			nimSum = 0
			for _, heap := range p {
				nimSum ^= heapValues[heap]
			}
		}
		if !s.Partial || values[width-1] <= s.MaxValue {
			err = s.yield(Row{p, nimSum, values, mayPass[x.of(p)]})
		}
		return err == nil
	}

	// A position must be solved after all its options. A move either takes counters, or keeps them all and adds a
	// heap. So among boards with equal counters, the boards with more heaps are solved first. Smallest first lists
	// those boards last, so solving and emitting are separate passes.
	board := make(Position, s.tight.Heaps)
	for counters := 0; counters <= s.tight.MaxCounters && err == nil; counters++ {
		most := min(s.tight.Heaps, counters)
		boards := func(yield func(Position) bool) {
			for heaps := most; heaps >= 0 && s.tight.fillHeaps(board[:heaps], 0, 1, counters, yield); {
				heaps--
			}
		}
		err = s.Game.prefetchMoves(s.ctx, boards)
		if err == nil && hasOwnPass(s.rules) {
			mayPass, err = s.mayPassByIndex(x, boards)
		}
		if err == nil {
			boards(solve)
		}
		for heaps := 0; heaps <= most && err == nil; heaps++ {
			s.tight.fillHeaps(board[:heaps], 0, 1, counters, emit)
		}
	}
	return err
}

// mayPassByIndex calls the game's MayPass for all the boards in batches, which is far quicker than one call for
// each board. The keys of the result are the boards' numbers in x.
func (s *solver) mayPassByIndex(x index, boards iter.Seq[Position]) (map[int]bool, error) {
	all, byIndex := cloneAll(boards), make(map[int]bool)
	answers, err := askMayPass(s.ctx, s.Game, all)
	for i, allowed := range answers {
		byIndex[x.of(all[i])] = allowed
	}
	return byIndex, err
}

// mexOfRows computes the value of one position under every rule, and stores the results in values. The table has a
// row for each solved position and a column for each rule, and options lists the rows that the position's ordinary
// moves lead to.
func (s *valueSet) mexOfRows(values []int, steps []step, table []int32, options []int, at situation) {
	for _, step := range steps {
		for _, option := range options {
			s.add(int(table[option*len(steps)+step.afterMove]))
		}
		if extra := step.extraOptionValue(values, at); extra >= 0 {
			s.add(extra)
		}
		values[step.self] = s.takeMex()
	}
}
