package plot

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/memory"
)

// maxPanels limits how many rules the groups picture shows side by side.
const maxPanels = 4

// groupsFigure counts the positions that have each nim-sum and value. Unless the request names a rule, the figure has a
// panel for each rule that has values, up to maxPanels.
func groupsFigure(s *source) (*Figure, error) {
	rules := []string{s.rule}
	for _, name := range s.Rules {
		rule, _ := s.Rule(name)
		hasRoom := len(rules) < maxPanels || name == s.asked.Panel
		if s.asked.Rule == "" && name != s.rule && rule.HasValues && hasRoom {
			rules = append(rules, name)
		}
	}
	var maxX, maxY int
	for _, rule := range rules {
		if err := s.eachRow(`SELECT max(nim_sum), max(value) FROM value_groups WHERE rule = ?`,
			func(row []int) { maxX, maxY = max(maxX, row[0]), max(maxY, row[1]) }, rule); err != nil {
			return nil, err
		}
	}
	x, y, err := s.ranges(maxX, maxY)
	f := &Figure{title: "Which values share a nim-sum", x: "nim-sum", y: "Grundy value", scale: "positions",
		counts: true, emptyMeaning: "no position"}
	for _, rule := range rules {
		f.addPanel(rule, x, y, func(put putFunc) error {
			return s.eachRow(`SELECT nim_sum, value, positions FROM value_groups WHERE rule = ?`,
				func(row []int) { put(row[0], row[1], row[2]) }, rule)
		})
	}
	return f, err
}

func (s *source) largestHeap() int { return min(s.Limits().Tight().MaxHeap, engine.HeapSizeLimit) }

// heapAxes gives the figure two axes that are the sizes of heaps, and returns their ranges. It also adds the fixed heaps
// to the title.
func (s *source) heapAxes(f *Figure, fixed engine.Position) (x, y Range, err error) {
	f.x, f.y = "first heap", "second heap"
	if len(fixed) > 0 {
		f.title += " beside " + fixed.String()
	}
	return s.ranges(s.largestHeap(), s.largestHeap())
}

// fixed returns the fixed heaps of the request, or the heaps in otherwise if the request gives none.
func (s *source) fixed(otherwise ...int) engine.Position {
	if heaps, _ := s.asked.FixedHeaps(); heaps != nil { // The caller has already checked that they parse.
		return heaps
	}
	return otherwise
}

// eachBeside visits every position that meets the SQL condition and consists of the fixed heaps and at most free other
// heaps. It calls visit with those other heaps, largest first and padded with zeros, and with the value of the SQL
// expression. For example, if the fixed board is 2 and free is 2, the position 2+5 is visited as [5, 0]. Positions with
// fewer counters come first.
func (s *source) eachBeside(fixed engine.Position, free int, expression, condition string,
	visit func(heaps []int, n int)) error {
	slots := make([]string, len(fixed)+free)
	for i := range slots {
		slots[i] = "h" + strconv.Itoa(i+1)
	}
	heaps := strings.Join(slots, ", ")
	for _, heap := range fixed {
		condition += fmt.Sprintf(" AND %d IN (%s)", heap, heaps)
	}
	query := fmt.Sprintf("SELECT %s, %s FROM positions WHERE heap_count <= %d AND %s ORDER BY id",
		expression, heaps, len(slots), condition)
	return s.eachRow(query, func(row []int) {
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
	f := &Figure{title: "Values of two heaps", scale: "Grundy value", emptyMeaning: "outside the bounds"}
	x, y, err := s.heapAxes(f, s.fixed())
	f.addPanel(s.rule, x, y, func(put putFunc) error {
		return s.eachBeside(s.fixed(), 2, s.rule, "1", func(h []int, value int) { put.pair(h[0], h[1], value) })
	})
	return f, err
}

// isLoss returns the SQL condition for a row of positions to be a loss under s.rule.
func (s *source) isLoss() string {
	if rule, _ := s.Rule(s.rule); !rule.HasValues {
		return s.rule + " = 'loss'"
	}
	return s.rule + " = 0"
}

// allowsCounters reports whether the dataset's bounds allow a position with the given total of counters.
func (s *source) allowsCounters(counters int) bool {
	return s.MaxCounters == 0 || counters <= s.MaxCounters
}

// withoutPass names the rule of the second panel, with which s.rule is compared. A misère rule with a pass is compared
// with the misère rule that follows the pass. Every other rule is compared with plain.
func (s *source) withoutPass() string {
	if rule, _ := engine.ParseRule(s.rule); rule.Misere && rule.AfterPass != "" {
		return rule.AfterPass
	}
	return engine.Plain
}

// addLossPanels adds a panel for s.rule, whose points read gives. Unless s.rule is plain, it adds a second panel with the
// same axes for the game without a pass.
//
// Where it can, it computes the second panel from the plain values of single heaps, because a partial file does not hold
// the plain losses. It calls cellFunc once with those values, indexed by heap size. The function that cellFunc returns
// is then called for each pair of heaps. It receives the total counters and the nim-sum of the pair together with the
// fixed heaps, and returns the number to show, or none.
//
// That method fails in misère play, and in a game whose boards are not sums of their heaps. The second panel then comes
// from read too. If the boards are not sums and the file is partial, the file lacks those rows, and there is no second
// panel.
func (s *source) addLossPanels(f *Figure, fixed engine.Position, x, y Range, read func(*source, putFunc) error,
	cellFunc func(heapValues []int) func(counters, nimSum int) int) error {
	f.addPanel(s.rule, x, y, func(put putFunc) error { return read(s, put) })
	if s.rule == engine.Plain || !s.IsSum() && s.Partial {
		return nil
	}
	noPass := *s
	noPass.rule = s.withoutPass()
	if !s.IsSum() || noPass.rule != engine.Plain {
		f.addPanel(noPass.rule, x, y, func(put putFunc) error { return read(&noPass, put) })
		return nil
	}
	var heapValues []int
	err := s.eachRow(`SELECT plain FROM heap_values ORDER BY size`, func(row []int) {
		heapValues = append(heapValues, row[0])
	})
	if err != nil {
		return err
	}
	if len(heapValues) != s.largestHeap()+1 ||
		slices.Min(heapValues) < 0 || slices.Max(heapValues) > 2*engine.HeapSizeLimit {
		return hint.Damaged(errors.New("heap_values does not match the bounds"))
	}
	counters, nimSum := fixed.Counters(), 0
	for _, heap := range fixed {
		nimSum ^= heapValues[heap]
	}
	show := cellFunc(heapValues)
	f.addPanel(noPass.rule, x, y, func(put putFunc) error {
		for a := x.From; a <= x.To && s.ctx.Err() == nil; a++ {
			for b := y.From; b <= y.To; b++ {
				put(a, b, show(counters+a+b, nimSum^heapValues[a]^heapValues[b]))
			}
		}
		return s.ctx.Err()
	})
	return nil
}

// firstOnly returns a putFunc that passes on only the first number for each point within the ranges.
func (s *source) firstOnly(put putFunc, x, y Range) (putFunc, error) {
	width := x.To - x.From + 1
	seen, err := memory.Make[uint64](s.ctx, width*(y.To-y.From+1)/64+1)
	return func(a, b, n int) {
		if i := (b-y.From)*width + a - x.From; x.has(a) && y.has(b) && seen[i/64]&(1<<(i%64)) == 0 {
			seen[i/64] |= 1 << (i % 64)
			put(a, b, n)
		}
	}, err
}

func lossesFigure(s *source) (*Figure, error) {
	f := &Figure{title: "Losses with three heaps", scale: "least third heap that makes a loss",
		emptyMeaning: "none within the bounds"}
	x, y, err := s.heapAxes(f, s.fixed())
	if err != nil {
		return nil, err
	}
	read := func(s *source, put putFunc) error {
		put, err := s.firstOnly(put, x, y) // The first loss that contains two heaps has the least third heap.
		if err != nil {
			return err
		}
		return s.eachBeside(s.fixed(), 3, "0", s.isLoss(), func(h []int, _ int) {
			put.pair(h[0], h[1], h[2])
			put.pair(h[0], h[2], h[1])
			put.pair(h[1], h[2], h[0])
		})
	}
	return f, s.addLossPanels(f, s.fixed(), x, y, read, func(heapValues []int) func(int, int) int {
		// A sum is a loss when its nim-sum is 0, so the third heap must have the nim-sum of the other heaps as its
		// value. first[v] is the smallest heap whose plain value is v.
		first := slices.Repeat([]int{none}, 2*slices.Max(heapValues)+1)
		for heap, value := range slices.Backward(heapValues) {
			first[value] = heap
		}
		return func(counters, nimSum int) int {
			if !s.allowsCounters(counters + first[nimSum]) {
				return none
			}
			return first[nimSum]
		}
	})
}

// lossMarks is the one category of a picture that marks the losses.
var lossMarks = []keyEntry{{swatch: markColour, meaning: "loss for the player to move"}}

func sheetFigure(s *source) (*Figure, error) {
	fixed := s.fixed((s.largestHeap() + 2) / 3)
	if s.Slots() == 2 && s.asked.Fixed == "" { // There is no room for a fixed heap.
		fixed = nil
	}
	f := &Figure{title: "Losses of two heaps", categories: lossMarks, emptyMeaning: "win"}
	x, y, err := s.heapAxes(f, fixed)
	if err != nil {
		return nil, err
	}
	if !s.allowsCounters(x.To + y.To + fixed.Counters()) {
		f.emptyMeaning = "win, or outside the bounds"
	}
	read := func(s *source, put putFunc) error {
		return s.eachBeside(fixed, 2, "0", s.isLoss(), func(h []int, _ int) { put.pair(h[0], h[1], 0) })
	}
	return f, s.addLossPanels(f, fixed, x, y, read, func([]int) func(int, int) int {
		return func(counters, nimSum int) int {
			if nimSum != 0 || !s.allowsCounters(counters) {
				return none
			}
			return 0
		}
	})
}
