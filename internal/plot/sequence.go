package plot

import (
	"slices"

	"nimpass/engine"
	"nimpass/queries"
)

func datasetSequence(s *source) (*Figure, error) {
	return s.sequence(map[string]string{"rule": s.rule}, nil)
}

// sequence runs the shipped query sequence with args, and returns a figure of the values of single heaps. The figure
// has a panel for s.rule and, if that is another rule, a panel for plain. A panel marks the period that periods gives
// for its rule, if any.
func (s *source) sequence(args map[string]string, periods map[string]engine.Period) (*Figure, error) {
	f := &Figure{title: "Values of single heaps", x: "heap", y: "Grundy value", categories: plainMarks, shape: strips}
	q, _ := queries.FindFor(s.About, "sequence")
	var terms [][2]int // for each heap size, the value under s.rule and the plain value
	if err := q.RunOn(s.ctx, s.File, args, integerRows(func(row []int) {
		terms = append(terms, [2]int{row[2], row[1]})
	})); err != nil {
		return nil, err
	}
	last := max(len(terms)-1, 0)
	highest, lastKnown := [2]int{}, [2]int{}
	for heap, term := range terms {
		for i, value := range term {
			if value != none {
				lastKnown[i] = heap
			}
			if s.asked.X == nil || s.asked.X.has(heap) {
				highest[i] = max(highest[i], value)
			}
		}
	}
	for i, rule := range slices.Compact([]string{s.rule, engine.Plain}) {
		// The panels have the same axes, unless the values of one are known for only a small part of the x axis.
		x, y, err := s.ranges(last, max(highest[0], highest[1]))
		endsEarly := s.asked.X == nil && isSliver(lastKnown[i], last)
		if endsEarly {
			x, y, err = s.ranges(min(max(lastKnown[i]+1, 8), last), max(highest[i], 2)) // A few cells would be huge.
		}
		if err != nil {
			return nil, err
		}
		p := f.addPanel(rule, x, y, func(put putFunc) error {
			for heap, term := range terms {
				if term[i] != none {
					put(heap, term[i], 0)
				}
			}
			return nil
		})
		p.period, p.endsEarly = periods[rule], endsEarly
		if lastKnown[i] < x.To {
			p.unknown = &Range{max(lastKnown[i]+1, x.From), x.To}
		}
	}
	return f, nil
}
