package plot

import (
	"fmt"
	"strconv"

	"nimpass/engine"
	"nimpass/queries"
	"nimpass/schema"
)

func sequenceFigure(s *source) (*Figure, error) {
	f := &Figure{title: "Values of single heaps", x: "heap", y: "Grundy value", merged: "whether any is a value", stacked: true}
	args, periods := map[string]string{"rule": s.rule}, make(map[string]engine.Period)
	q, _ := queries.FindFor(s.About, "sequence")
	if _, isAtlas := s.About.(schema.Atlas); isAtlas {
		if err := s.chart(f, q, args, periods); err != nil {
			return nil, err
		}
	}
	var terms [][2]int // under the rule, and plain
	highest := 0
	if err := q.RunOn(s.ctx, s.File, args, integers(func(row []int) {
		terms = append(terms, [2]int{row[2], row[1]})
		if s.asked.X == nil || s.asked.X.has(row[0]) {
			highest = max(highest, row[1], row[2])
		}
	})); err != nil {
		return nil, err
	}
	x, y, err := s.ranges(max(len(terms)-1, 0), highest)
	if err != nil {
		return nil, err
	}
	for i, rule := range []string{s.rule, engine.Plain} {
		g := newGrid(rule, x, y, coarseSide, least)
		for heap, term := range terms {
			g.put(heap, term[i], 0)
		}
		g.period = periods[rule]
		if i == 0 || s.rule != engine.Plain {
			f.panels = append(f.panels, g)
		}
	}
	return f, nil
}

// chart finds the game, the rule and the periods in an atlas, and how far to ask for the heaps.
func (s *source) chart(f *Figure, q queries.Query, args map[string]string, periods map[string]engine.Period) error {
	args["game"] = s.asked.Game
	standings, err := q.Standings(s.ctx, s.File, args)
	if err != nil {
		return err
	}
	at := standings[0]
	s.rule, f.subtitle = at.Rule, at.Game
	periods[at.Rule], periods[engine.Plain] = engine.Period{Start: at.Preperiod, Length: at.Period}, engine.Period{Start: at.PlainPreperiod, Length: at.PlainPeriod}
	last := at.LastPlain
	if at.PlainPeriod > 0 && s.asked.X != nil {
		last = min(s.asked.X.To, engine.HeapSizeLimit)
	} else if at.Period > 0 {
		last = max(last, at.Preperiod+3*at.Period) // a period shows only if it repeats
	}
	if at.Period == 0 && at.LastValue < last {
		f.subtitle += fmt.Sprintf("; with the pass, known only up to a heap of %d", at.LastValue)
	}
	args["to"] = strconv.Itoa(last)
	return nil
}
