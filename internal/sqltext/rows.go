package sqltext

// This file reads the comparisons of row values, as in (heaps, rule) = ('1+2', 'plain').

// A span is the words [start, end) of a statement.
type span struct{ start, end int }

// itemsFrom splits the words from an index on at their commas, up to a closing bracket or the end of the clause. It
// also returns the index at which it stopped.
func (s Statement) itemsFrom(start int) (items []span, end int) {
	for end = start; s.word(end) != "" && s.word(end) != ")" && !s.isAny(end, clauseEnds); end++ {
		if s.word(end) == "(" {
			end = s.partnerOf(end, 1)
		} else if s.word(end) == "," {
			items, start = append(items, span{start, end}), end+1
		}
	}
	return append(items, span{start, end}), end
}

// rowAt reads a row of two or more values. It returns no items if there is none.
func (s Statement) rowAt(at int) (items []span, end int) {
	if s.word(at) != "(" {
		return nil, at
	}
	items, end = s.itemsFrom(at + 1)
	if len(items) < 2 || s.word(end) != ")" {
		return nil, at
	}
	return items, end + 1
}

// rowComparisonsAt reads a test of whether a row equals another, or is in a list of rows. It returns a comparison for
// each column that stands opposite a constant.
func (s Statement) rowComparisonsAt(at int, params Params) (found []Comparison) {
	left, end := s.rowAt(at)
	op := s.operatorAt(end)
	if left == nil || !s.opensGroup(at) || op.takes == 0 || op.test != Equal && op.test != Unequal {
		return nil
	}
	next := op.end
	if s.is(next, "values") {
		next++
	}
	for more := true; more; next++ {
		var right []span
		right, next = s.rowAt(next)
		for i := range min(len(left), len(right)) {
			for _, sides := range [][2]span{{left[i], right[i]}, {right[i], left[i]}} {
				column, columnEnd := s.operandAt(sides[0].start)
				constant, constantEnd := s.constantAt(sides[1].start, params)
				if columnEnd == sides[0].end && constantEnd == sides[1].end {
					found = append(found, Comparison{Column: column, Constant: constant, Test: op.test})
				}
			}
		}
		more = right != nil && op.takes == valueList && s.word(next) == ","
	}
	return found
}
