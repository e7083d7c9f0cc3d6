package engine

import "slices"

// This file solves one board of Nim by visiting every position below it. A position is below the board if play can
// reach it: its largest heap is at most the board's largest, its second largest is at most the board's second
// largest, and so on. Below 1+2, for example, are 0, 1, 2, 1+1 and 1+2 itself.
//
// The values come from the line bitsets that lineSets explains. In short, a line is the positions that agree in all
// heaps but one, each line has a bitset of the values seen on it so far, and a position's value is the least that
// is on none of its lines and is not the value of the pass. This file adds three savings.
//
// First, only the values of the board and of its options are stored. The values of all other positions are needed
// only as bits in their lines.
//
// Second, bitsets are reused. Positions are visited in order of their largest heap. Take the board 2+3+1000, and
// the position 1+2+500 below it. That position lies on three lines, whose fixed heaps are (2, 500), (1, 500) and
// (1, 2). Below this board only one heap can exceed 3, so every position on the line (2, 500) has 500 as its
// largest heap. Once the largest heap has moved on to 501, that line is never needed again, and its bitset can be
// cleared and used for the line (2, 501). So every size above the board's second largest heap is given the same
// number in the index, here 4, and the lines (2, 4) to (2, 1000) share one bitset. These are the scratch lines. The
// line (1, 2) is needed for every size of the largest heap, and keeps its own bitset. Without this reuse, both the
// number of bitsets and their length would grow with the largest heap, and so the memory would grow with its
// square.
//
// Third, if oneMoreHeapLaws accepts the rules, only the rule restrictive needs bitsets. The value under each other
// rule is then the same as under restrictive, or follows from the nim-sum.

// nimBelow solves a board of Nim by visiting every position below it. The table that it returns has the values of
// the board and of its options.
func nimBelow(m *meter, board Position, rules []Rule) (*tableSolution, error) {
	d := nimBelowSolver{meter: m, board: board, slots: make(Position, max(1, len(board))), caps: lineCaps(board)}
	d.kept, d.index = newTableSolution(Nim(), board, len(rules)), newCappedIndex(d.caps)
	for _, p := range append(d.kept.options, board) {
		d.kept.add(p, make([]int, len(rules)))
	}
	d.laws, d.onlyRestrictive = oneMoreHeapLaws(rules)
	if !d.onlyRestrictive {
		d.sets = newLineSets(steps(rules), len(d.index), valueWordsBelow(board))
	} else {
		d.sets = &lineSets{seen: []ruleLines{newRuleLines(len(d.index), valueWordsBelow(board))},
			values: make([]int, len(rules))}
	}
	if len(board) == 0 {
		d.board = Position{0}
	}
	return d.kept, d.fill(len(d.board)-1, board.largest())
}

// A nimBelowSolver holds the state of nimBelow.
type nimBelowSolver struct {
	*meter
	board Position
	caps  []int // from lineCaps
	index index // numbers the lines
	sets  *lineSets
	kept  *tableSolution // the values of the board and of its options
	// onlyRestrictive says that sets has bitsets for the rule restrictive only, because oneMoreHeapLaws accepts the
	// rules. The laws of each rule then give its values.
	onlyRestrictive bool
	laws            []RuleLaws // by rule; empty unless onlyRestrictive is set

	slots    Position // the current position, ascending, with 0 for an empty slot
	numbered Position // the current position without empty slots, and with its largest heap lowered to at most caps[0]
	lines    []int    // the lines through the current position; the line along which its largest heap varies is last
	scratch  int      // how many entries at the start of lines are scratch lines
}

// fill tries each size from 0 to most in slot i, and for each size fills the smaller slots in every way. After each
// size of the largest slot, it clears the scratch lines.
func (d *nimBelowSolver) fill(i, most int) (err error) {
	most = min(most, d.board[i])
	if i == 0 {
		return d.run(most)
	}
	for d.slots[i] = 0; d.slots[i] <= most && err == nil; d.slots[i]++ {
		err = d.fill(i-1, d.slots[i])
		for rule := 0; i == len(d.slots)-1 && rule < len(d.sets.seen); rule++ {
			d.sets.seen[rule].clearScratch()
		}
	}
	return err
}

// run solves one position for each size of the smallest slot, from 0 up to the argument most. The other slots keep
// their current heaps. Nearly all the time is spent here.
func (d *nimBelowSolver) run(most int) error {
	others := d.slots[1:]
	// A position is stored if it differs from the board in at most one heap. If the other slots all hold heaps of
	// the board, that is true of every position in this run. Otherwise the smallest slot must hold a heap of the
	// board, which it can do only at the last size of the run.
	nimSum, counters, allKept := others.xor(), others.Counters(), countMissing(others, d.board) == 0
	for size := range most + 1 {
		d.slots[0] = size
		if size <= 1 || size == most {
			d.findLines()
		} else {
			// The first line omits the smallest heap, so it is unchanged. Each other line includes that heap, and
			// the index gives consecutive numbers to consecutive sizes of a smallest heap.
			for i := 1; i < len(d.lines); i++ {
				d.lines[i]++
			}
		}
		restrictive := 0
		if !d.onlyRestrictive {
			d.sets.solve(d.lines, d.scratch, size+counters > 0)
		} else {
			seen := &d.sets.seen[0]
			if size+counters > 0 {
				restrictive = seen.mex(d.lines, nimSum^size)
			}
			seen.add(d.lines, d.scratch, restrictive)
		}
		if allKept || size == most && countMissing(d.slots, d.board) <= 1 {
			d.keep(restrictive)
		}
	}
	return d.advance(most + 1)
}

// findLines sets d.lines to the lines through the current position. A line is the positions that agree in all heaps but
// one. It also sets d.scratch to the number of those lines whose bitsets are reused, as the top of this file explains.
// If the position's largest heap exceeds the second largest heap of d.board, those are all the lines but the one along
// which that largest heap varies.
func (d *nimBelowSolver) findLines() {
	p := append(d.numbered[:0], dropZeros(d.slots)...)
	aboveSecond := len(d.caps) > 0 && p.largest() >= d.caps[0]
	if aboveSecond {
		p[len(p)-1] = d.caps[0]
	}
	d.numbered, d.lines, d.scratch = p, d.index.lines(d.lines[:0], p, len(d.board)), 0
	if aboveSecond {
		d.scratch = len(d.lines) - 1
	}
}

// keep stores the values of the current position in d.kept. If d.onlyRestrictive is set, it first derives those
// values from the nim-sum and from the value under restrictive.
func (d *nimBelowSolver) keep(restrictive int) {
	for rule, laws := range d.laws {
		d.sets.values[rule] = restrictive
		if laws.OfNimSum != nil {
			d.sets.values[rule] = laws.OfNimSum(d.slots.xor())
		}
	}
	row, _ := d.kept.find(dropZeros(d.slots))
	for rule, value := range d.sets.values {
		d.kept.values[row*d.kept.width+rule] = int32(value)
	}
}

// lineCaps returns upper bounds on the fixed heaps of a line below the board, largest first. The first cap is one
// more than the board's second largest heap, and stands for that size and every larger size. For 2+3+1000 the caps
// are 4 and 3.
func lineCaps(board Position) []int {
	if len(board) < 2 {
		return nil
	}
	caps := slices.Clone(board[1:])
	slices.Reverse(caps)
	caps[0] = board[len(board)-2] + 1
	return caps
}

// valueWordsBelow is [Bounds.valueWords] for the positions below a board.
func valueWordsBelow(board Position) int {
	return Bounds{len(board), board.largest(), board.Counters()}.valueWords()
}

// countMissing returns the number of heaps of p that q lacks, counting repeated heaps separately. Both lists must
// be ascending.
func countMissing(p, q Position) (missed int) {
	for i, j := 0, 0; i < len(p); {
		switch {
		case j == len(q) || p[i] < q[j]:
			i, missed = i+1, missed+1
		case p[i] > q[j]:
			j++
		default:
			i, j = i+1, j+1
		}
	}
	return missed
}
