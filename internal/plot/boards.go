package plot

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
)

// The most cells along an axis.
const (
	fineSide   = 512 // for a picture that is mostly filled
	coarseSide = 256 // for one of scattered marks
)

const mostPanels = 4

func groupsFigure(s *source) (*Figure, error) {
	rules := []string{s.rule}
	for _, name := range s.Rules {
		rule, _ := s.Rule(name)
		hasRoom := len(rules) < mostPanels || name == s.asked.Panel
		if s.asked.Rule == "" && name != s.rule && rule.HasValues && hasRoom {
			rules = append(rules, name)
		}
	}
	var maxX, maxY int
	for _, rule := range rules {
		if err := s.each(`SELECT max(nim_sum), max(value) FROM value_groups WHERE rule = ?`,
			func(row []int) { maxX, maxY = max(maxX, row[0]), max(maxY, row[1]) }, rule); err != nil {
			return nil, err
		}
	}
	x, y, err := s.ranges(maxX, maxY)
	f := &Figure{title: "Which values share a nim-sum", x: "nim-sum", y: "Grundy value", scale: "positions",
		counts: true, blank: "no position", merged: "their sum"}
	for i := 0; i < len(rules) && err == nil; i++ {
		g := newGrid(rules[i], x, y, fineSide, sum)
		f.panels = append(f.panels, g)
		err = s.each(`SELECT nim_sum, value, positions FROM value_groups WHERE rule = ?`, func(row []int) { g.put(row[0], row[1], row[2]) }, rules[i])
	}
	return f, err
}

func (s *source) largest() int { return min(s.Limits().Tight().MaxHeap, engine.HeapSizeLimit) }

// overHeaps starts a figure over two heaps, beside the fixed ones.
func (s *source) overHeaps(f *Figure, fixed engine.Position, side int) (*grid, error) {
	x, y, err := s.ranges(s.largest(), s.largest())
	g := newGrid(s.rule, x, y, side, least)
	f.x, f.y, f.panels = "first heap", "second heap", []*grid{g}
	if len(fixed) > 0 {
		f.title += " beside " + fixed.String()
	}
	return g, err
}

func (s *source) fixed(otherwise ...int) engine.Position {
	if heaps, _ := s.asked.FixedHeaps(); heaps != nil { // They have been checked.
		return heaps
	}
	return otherwise
}

// beside visits the positions that are the fixed heaps and that many more, where
// the condition holds. It gives those others, largest first with 0 for none, and
// the value of the expression.
func (s *source) beside(fixed engine.Position, free int, expression, condition string, visit func(heaps []int, n int)) error {
	slots := make([]string, len(fixed)+free)
	for i := range slots {
		slots[i] = "h" + strconv.Itoa(i+1)
	}
	heaps := strings.Join(slots, ", ")
	for _, heap := range fixed {
		condition += fmt.Sprintf(" AND %d IN (%s)", heap, heaps)
	}
	return s.each(fmt.Sprintf("SELECT %s, %s FROM positions WHERE heap_count <= %d AND %s", expression, heaps, len(slots), condition), func(row []int) {
		rest := row[1:]
		for _, heap := range fixed {
			i := slices.Index(rest, heap)
			if i < 0 {
				return
			}
			rest = slices.Delete(rest, i, i+1)
		}
		visit(rest, row[0])
	})
}

func valuesFigure(s *source) (*Figure, error) {
	f := &Figure{title: "Values of two heaps", scale: "Grundy value", blank: "outside the bounds", merged: "the least"}
	g, err := s.overHeaps(f, s.fixed(), fineSide)
	if err != nil {
		return nil, err
	}
	return f, s.beside(s.fixed(), 2, s.rule, "1", func(h []int, value int) { g.putPair(h[0], h[1], value) })
}

// isLoss is the SQL condition for a loss under the rule.
func (s *source) isLoss() string {
	if rule, _ := s.Rule(s.rule); !rule.HasValues {
		return s.rule + " = 'loss'"
	}
	return s.rule + " = 0"
}

func (s *source) holds(counters int) bool { return s.MaxCounters == 0 || counters <= s.MaxCounters }

// withoutPass names the rule of the second panel. A misère pass is compared with misère play, and all else with plain.
func (s *source) withoutPass() string {
	if rule, _ := engine.ParseRule(s.rule); rule.Misere && rule.AfterPass != "" {
		return rule.AfterPass
	}
	return engine.Plain
}

// withPlain adds a panel like the first for the game without a pass, and fills it
// from the heaps' own values, because a partial file does not hold the plain
// losses. The function gets those values, and returns another that says what to
// show, or blank, for the counters and the nim-sum of two heaps and the fixed ones.
//
// Where a board is no sum, or play is misère, fill draws the panel from the rows instead, if the file has them.
func (s *source) withPlain(f *Figure, fixed engine.Position, side int, fill func(*source, *grid) error,
	shown func(own []int) func(counters, nimSum int) int) error {
	if s.rule == engine.Plain || !s.IsSum() && s.Partial {
		return nil
	}
	beside := *s
	beside.rule = s.withoutPass()
	g := newGrid(beside.rule, f.panels[0].x.Range, f.panels[0].y.Range, side, least)
	f.panels = append(f.panels, g)
	if !s.IsSum() || beside.rule != engine.Plain {
		return fill(&beside, g)
	}
	var own []int
	if err := s.each(`SELECT plain FROM heap_values ORDER BY size`, func(row []int) { own = append(own, row[0]) }); err != nil {
		return err
	}
	if len(own) != s.largest()+1 || slices.Min(own) < 0 || slices.Max(own) > 2*engine.HeapSizeLimit {
		return hint.Damaged(errors.New("heap_values does not match the bounds"))
	}
	counters, nimSum := fixed.Counters(), 0
	for _, heap := range fixed {
		nimSum ^= own[heap]
	}
	show := shown(own)
	for a := g.x.From; a <= g.x.To && s.ctx.Err() == nil; a++ {
		for b := g.y.From; b <= g.y.To; b++ {
			if n := show(counters+a+b, nimSum^own[a]^own[b]); n != blank {
				g.put(a, b, n)
			}
		}
	}
	return s.ctx.Err()
}

func lossesFigure(s *source) (*Figure, error) {
	f := &Figure{title: "Losses with three heaps", scale: "least third heap that makes a loss",
		blank: "none within the bounds", merged: "the least"}
	g, err := s.overHeaps(f, s.fixed(), fineSide)
	if err != nil {
		return nil, err
	}
	fill := func(s *source, g *grid) error {
		return s.beside(s.fixed(), 3, "0", s.isLoss(), func(h []int, _ int) {
			g.putPair(h[0], h[1], h[2])
			g.putPair(h[0], h[2], h[1])
			g.putPair(h[1], h[2], h[0])
		})
	}
	if err := fill(s, g); err != nil {
		return nil, err
	}
	return f, s.withPlain(f, s.fixed(), fineSide, fill, func(own []int) func(int, int) int {
		first := slices.Repeat([]int{blank}, 2*slices.Max(own)+1)
		for heap, value := range slices.Backward(own) {
			first[value] = heap
		}
		return func(counters, nimSum int) int {
			if !s.holds(counters + first[nimSum]) {
				return blank
			}
			return first[nimSum]
		}
	})
}

func sheetFigure(s *source) (*Figure, error) {
	fixed := s.fixed((s.largest() + 2) / 3)
	if s.Slots() == 2 && s.asked.Fixed == "" { // There is no room for a fixed heap.
		fixed = nil
	}
	f := &Figure{title: "Losses of two heaps", mark: "loss for the player to move", blank: "win",
		merged: "whether any is a loss"}
	g, err := s.overHeaps(f, fixed, coarseSide)
	if err != nil {
		return nil, err
	}
	if !s.holds(g.x.To + g.y.To + fixed.Counters()) {
		f.blank = "win, or outside the bounds"
	}
	fill := func(s *source, g *grid) error {
		return s.beside(fixed, 2, "0", s.isLoss(), func(h []int, _ int) { g.putPair(h[0], h[1], 0) })
	}
	if err := fill(s, g); err != nil {
		return nil, err
	}
	return f, s.withPlain(f, fixed, coarseSide, fill, func([]int) func(int, int) int {
		return func(counters, nimSum int) int {
			if nimSum != 0 || !s.holds(counters) {
				return blank
			}
			return 0
		}
	})
}
