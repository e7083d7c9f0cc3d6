package plot

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nimpass/engine"
)

const (
	fineSide   = 512 // cells, for a picture that is mostly filled
	coarseSide = 256 // for one of scattered marks
	mostPanels = 4
)

func groupsFigure(s *source) (*Figure, error) {
	rules := []string{s.rule}
	for _, name := range s.Rules {
		if rule, _ := s.Rule(name); s.asked.Rule == "" && name != s.rule && rule.HasValues && len(rules) < mostPanels {
			rules = append(rules, name)
		}
	}
	var maxX, maxY int
	if err := s.each(`SELECT coalesce(max(nim_sum), 0), coalesce(max(value), 0) FROM value_groups WHERE instr(?, ',' || rule || ',')`,
		2, func(row []int) { maxX, maxY = max(row[0], 0), max(row[1], 0) }, ","+strings.Join(rules, ",")+","); err != nil {
		return nil, err
	}
	f := &Figure{title: "Which values share a nim-sum", x: "nim-sum", y: "Grundy value", scale: "positions", counts: true, blank: "no position", merged: "their sum"}
	for _, rule := range rules {
		g := newGrid(rule, maxX, maxY, fineSide, sum)
		f.panels = append(f.panels, g)
		if err := s.each(`SELECT nim_sum, value, positions FROM value_groups WHERE rule = ?`,
			3, func(row []int) { g.put(row[0], row[1], row[2]) }, rule); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// beside visits the positions that are the fixed heaps and two more, a ≥ b ≥ 0,
// where the condition holds. It gives them with the value of the expression.
func (s *source) beside(fixed engine.Position, expression, condition string, visit func(a, b, n int)) error {
	slots := make([]string, len(fixed)+2)
	for i := range slots {
		slots[i] = "h" + strconv.Itoa(i+1)
	}
	heaps := strings.Join(slots, ", ")
	for _, heap := range fixed {
		condition += fmt.Sprintf(" AND %d IN (%s)", heap, heaps)
	}
	query := fmt.Sprintf("SELECT %s, %s FROM positions WHERE heap_count <= %d AND %s", expression, heaps, len(slots), condition)
	return s.each(query, 1+len(slots), func(row []int) {
		rest := row[1:]
		for _, heap := range fixed {
			i := slices.Index(rest, heap)
			if i < 0 {
				return
			}
			rest = slices.Delete(rest, i, i+1)
		}
		visit(rest[0], rest[1], row[0])
	})
}

func valuesFigure(s *source) (*Figure, error) {
	var fixed engine.Position
	title := "Values of two heaps"
	if s.asked.Fixed != nil && len(*s.asked.Fixed) > 0 {
		fixed = *s.asked.Fixed
		title += " beside " + fixed.String()
	}
	g := newGrid(s.rule, s.largest, s.largest, fineSide, least)
	f := &Figure{title: title, x: "first heap", y: "second heap", scale: "Grundy value", blank: "outside the bounds", merged: "the least", panels: []*grid{g}}
	return f, s.beside(fixed, s.rule, "1", g.putPair)
}

// isLoss is the SQL condition for a loss under the rule.
func (s *source) isLoss() string {
	if rule, _ := s.Rule(s.rule); !rule.HasValues {
		return s.rule + " = 'loss'"
	}
	return s.rule + " = 0"
}

// withPlain adds a panel for the game without a pass, and fills it from the
// heaps' own values, because a partial file does not hold the plain losses. The
// third function gets two heaps and the value that a third must have to make a
// loss, and returns what to show, or blank.
func (s *source) withPlain(f *Figure, side int, third func(own []int) func(counters, value int) int) error {
	if s.rule == engine.Plain {
		return nil
	}
	var own []int
	if err := s.each(`SELECT plain FROM heap_values ORDER BY size`, 1, func(row []int) { own = append(own, row[0]) }); err != nil {
		return err
	}
	if len(own) != s.largest+1 || slices.Min(own) < 0 || slices.Max(own) > 2*engine.HeapSizeLimit {
		return errors.New("heap_values does not match the bounds, so the file is damaged")
	}
	g, show := newGrid("plain (no pass)", s.largest, s.largest, side, least), third(own)
	for a := 0; a <= s.largest && s.ctx.Err() == nil; a++ {
		for b := range a + 1 {
			if n := show(a+b, own[a]^own[b]); n != blank {
				g.putPair(a, b, n)
			}
		}
	}
	f.panels = append(f.panels, g)
	return s.ctx.Err()
}

func (s *source) holds(counters int) bool { return s.MaxCounters == 0 || counters <= s.MaxCounters }

func lossesFigure(s *source) (*Figure, error) {
	g := newGrid(s.rule, s.largest, s.largest, fineSide, least)
	f := &Figure{
		title: "Losses with three heaps", x: "first heap", y: "second heap", scale: "least third heap that makes a loss",
		blank: "none within the bounds", merged: "the least", panels: []*grid{g},
	}
	if err := s.each(`SELECT h1, h2, h3 FROM positions WHERE heap_count <= 3 AND `+s.isLoss(), 3, func(h []int) {
		g.putPair(h[0], h[1], h[2])
		g.putPair(h[0], h[2], h[1])
		g.putPair(h[1], h[2], h[0])
	}); err != nil {
		return nil, err
	}
	return f, s.withPlain(f, fineSide, func(own []int) func(int, int) int {
		first := slices.Repeat([]int{blank}, 2*slices.Max(own)+1)
		for heap, value := range slices.Backward(own) {
			first[value] = heap
		}
		return func(counters, value int) int {
			if !s.holds(counters + first[value]) {
				return blank
			}
			return first[value]
		}
	})
}

func sheetFigure(s *source) (*Figure, error) {
	fixed := engine.Position{(s.largest + 2) / 3}
	if s.asked.Fixed != nil {
		fixed = *s.asked.Fixed
	}
	heap := fixed.Counters()
	g := newGrid(s.rule, s.largest, s.largest, coarseSide, least)
	f := &Figure{
		title: fmt.Sprintf("Losses beside a heap of %d", heap), x: "first heap", y: "second heap",
		blank: "win", merged: "whether any is a loss", panels: []*grid{g},
	}
	if s.MaxCounters > 0 {
		f.blank = "win, or outside the bounds"
	}
	if err := s.beside(fixed, "0", s.isLoss(), g.putPair); err != nil {
		return nil, err
	}
	return f, s.withPlain(f, coarseSide, func(own []int) func(int, int) int {
		return func(counters, value int) int {
			if value != own[heap] || !s.holds(counters+heap) {
				return blank
			}
			return 0
		}
	})
}
