package engine

import (
	"context"
	"slices"
)

// charted is a solution that reads values off proved charts.
type charted struct {
	game  Game
	rules []reading
	chart *Chart // any of them, for the plain values
}

// A reading gives the values under one rule: those of the chart, or else the
// plain ones with some bits flipped.
type reading struct {
	chart *Chart
	flip  int
}

// The search gets half a second or so, since its failure comes before a refusal or a long walk.
const (
	quickSteps   = stepsPerEffort / 16
	quickClasses = 400
)

// byClasses returns nil unless a quick search decides the position and its options under every rule.
func byClasses(ctx context.Context, game Game, p Position, rules []Rule) solution {
	s, charts := charted{game: game}, make(map[string]*Chart)
	budget := Budget{MaxHeap: min(max(p.largest(), 1), HeapSizeLimit), Effort: 1}
	search := func(rule string) *Chart {
		if charts[rule] == nil {
			c, _ := budget.chart(ctx, game, rule, quickSteps) // the end of ctx fails the proof too
			charts[rule] = &c
		}
		return charts[rule]
	}
	for _, rule := range rules {
		base, flip, ok := reduce(rule, rules)
		if !ok {
			return nil
		}
		s.rules = append(s.rules, reading{flip: flip})
		if base == Plain {
			continue
		}
		if len(p) > 1 || game.Splits() {
			budget.MaxClasses = quickClasses
		}
		s.chart = search(base)
		s.rules[len(s.rules)-1].chart = s.chart
		known, period := s.chart.HeapClasses, s.chart.ClassPeriod
		if budget.MaxClasses == 0 {
			known, period = s.chart.Values, s.chart.ValuePeriod
		}
		if p.largest() >= len(known) && period.Length == 0 {
			return nil
		}
	}
	if s.chart == nil {
		s.chart = search("restrictive")
	}
	if p.largest() >= len(s.chart.Plain) && s.chart.PlainPeriod.Length == 0 {
		return nil
	}
	for _, c := range charts {
		if c.Prove(ctx) != nil {
			return nil
		}
	}
	return s
}

// reduce gives a rule of shared passes as plain or a rule of one pass, by the laws
// in docs/rules.md: passes cancel in pairs, and one that is always legal is a heap of one.
func reduce(rule Rule, rules []Rule) (base string, flip int, ok bool) {
	passes, last := 0, rule
	for ; rule.Name != Plain; passes++ {
		if rule.AfterMove != rule.Name || rule.PassLegal != last.PassLegal || !rule.HasValues {
			return "", 0, false
		}
		last, rule = rule, rules[slices.IndexFunc(rules, func(r Rule) bool { return r.Name == rule.AfterPass })]
	}
	if passes%2 == 0 || last.PassLegal == Always {
		return Plain, passes % 2, true
	}
	return last.Name, 0, true
}

func (s charted) value(p Position, rule int) int {
	r, sum := s.rules[rule], 0
	c := r.chart
	switch {
	case c == nil:
		for _, heap := range p {
			sum ^= s.chart.Plain[s.chart.PlainPeriod.at(heap)]
		}
		return sum ^ r.flip
	case c.Classes == nil:
		return c.Values[c.ValuePeriod.at(p.largest())]
	}
	for _, heap := range p {
		sum = c.Sums[sum][c.HeapClasses[c.ClassPeriod.at(heap)]]
	}
	return c.Classes[sum].Value
}

// moves does not try every split of a huge heap. Past the terms that prove every
// period, a move with a larger small part repeats one with a smaller.
func (s charted) moves(p Position, visit func(Position)) {
	period, k := s.chart.PlainPeriod, s.game.mostTaken()
	for _, r := range s.rules {
		if r.chart != nil {
			period = period.joint(r.chart.ClassPeriod)
		}
	}
	if period.Length == 0 || !s.game.Splits() {
		p.Moves(s.game, visit)
		return
	}
	p.Moves(folded{s.game, Period{guySmith(k)(period), period.Length}}, visit)
}

// folded is a game with only the moves that a heap shares with the first one in its place in the period.
type folded struct {
	Game
	period Period
}

func (f folded) leaves(heap int, leave func(a, b int)) {
	first := f.period.at(heap)
	f.Game.leaves(first, func(a, b int) { leave(a+heap-first, b) })
}
