package reach

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"strings"

	"nimpass/internal/words"
)

// A Rule is a state of the pass. It names the rules that follow it by their places in the list of all.
type Rule struct {
	AfterMove, AfterPass int
	MayPass              func(point int32, hasMove bool) bool
	Misere               bool // a player with no turn has won
}

// Values has the mex of each point under each rule.
type Values struct {
	cells []int32
	rules int
}

// At returns the mex of a position under a rule.
func (v Values) At(point int32, rule int) int { return int(v.cells[int(point)*v.rules+rule]) }

// A solver visits each position after all its options.
type solver struct {
	*Graph
	Values
	rules []Rule
	order []int // of the rules, each after the one that its pass leads to

	marks   []mark
	stack   []frame
	solved  []int32   // by line: every position below this height is done
	sets    []lineSet // by line
	taken   valueSet  // of the options that are on no such set
	inUse   []*lineSet
	visited [][]int32 // those options
}

type mark uint8

const (
	waiting mark = iota
	onStack
	done
)

// A frame is a position whose options are being solved: first those that are listed, and then each slide's in turn.
type frame struct{ point, listed, slide, height int32 }

// Solve finds the values of every position. The progress is told how many are done, and may be nil.
func (g *Graph) Solve(ctx context.Context, rules []Rule, progress func(done, all int)) (Values, error) {
	s := solver{Graph: g, Values: Values{make([]int32, g.Points()*len(rules)), len(rules)}, rules: rules,
		marks: make([]mark, g.Points()), solved: make([]int32, len(g.lines)), sets: make([]lineSet, len(g.lines))}
	for len(s.order) < len(rules) {
		for i, rule := range rules {
			if !slices.Contains(s.order, i) && (rule.AfterPass < 0 || slices.Contains(s.order, rule.AfterPass)) {
				s.order = append(s.order, i)
			}
		}
	}
	count := 0
	for root := range g.Positions() {
		for s.push(root); len(s.stack) > 0; {
			top := &s.stack[len(s.stack)-1]
			if next := s.unsolvedOption(top); next != none && s.marks[next] == onStack {
				return Values{}, s.cycle(next)
			} else if next != none {
				s.push(next)
				continue
			}
			s.evaluate(top.point)
			s.marks[top.point], s.stack, count = done, s.stack[:len(s.stack)-1], count+1
			if count%4096 == 0 && ctx.Err() != nil {
				return Values{}, ctx.Err()
			} else if count%4096 == 0 && progress != nil {
				progress(count, g.Points())
			}
		}
	}
	return s.Values, nil
}

func (s *solver) push(point int32) {
	if s.marks[point] == waiting {
		s.marks[point], s.stack = onStack, append(s.stack, frame{point: point})
	}
}

// unsolvedOption moves a frame on to its next option that is not done, if it has one.
func (s *solver) unsolvedOption(f *frame) int32 {
	for listed := s.Listed(f.point); int(f.listed) < len(listed); f.listed++ {
		if s.marks[listed[f.listed]] != done {
			return listed[f.listed]
		}
	}
	for slides := s.slidesOf(f.point); int(f.slide) < len(slides); f.slide, f.height = f.slide+1, 0 {
		slide := slides[f.slide]
		points, solved := s.lines[slide.line].points, &s.solved[slide.line]
		for f.height = max(f.height, slide.from, *solved); f.height < slide.to; f.height++ {
			if to := points[f.height]; to != none && s.marks[to] != done {
				return to
			}
			if *solved == f.height {
				*solved++
			}
		}
	}
	return none
}

// cycle shows how play comes back to a position on the stack.
func (s *solver) cycle(point int32) error {
	const shown = 12
	loop := s.stack[slices.IndexFunc(s.stack, func(f frame) bool { return f.point == point }):]
	var states []string
	for _, f := range loop[:min(len(loop), shown)] {
		states = append(states, Spell(s.Graph.At(f.point)))
	}
	if len(loop) > shown {
		states = append(states, words.Count(len(loop)-shown, "more state"))
	}
	return mistakef("play can go round for ever: %s → %s", strings.Join(states, " → "), states[0])
}

// A lineSet has, for each rule, the values of a line's positions below some height. Play mostly solves a line from
// its end upwards. Each slide then needs the set as it stands, with one more value, and visits none of its moves.
type lineSet struct {
	height int32
	byRule []valueSet
}

// shortSlide is the most moves for which it is quicker to visit them than to keep a set.
const shortSlide = 8

// setOf returns the set of the values that a slide leaves, unless the line's set is of other heights.
func (s *solver) setOf(slide slide) *lineSet {
	set := &s.sets[slide.line]
	if slide.from > 0 || slide.to <= shortSlide || set.height > slide.to {
		return nil
	}
	if set.byRule == nil {
		set.byRule = make([]valueSet, len(s.rules))
	}
	for ; set.height < slide.to; set.height++ {
		to := s.lines[slide.line].points[set.height]
		for rule := 0; to != none && rule < len(s.rules); rule++ {
			set.byRule[rule].add(s.Values.At(to, rule))
		}
	}
	return set
}

func (s *solver) evaluate(point int32) {
	s.inUse, s.visited = s.inUse[:0], append(s.visited[:0], s.Listed(point))
	for _, slide := range s.slidesOf(point) {
		if set := s.setOf(slide); set != nil {
			s.inUse = append(s.inUse, set)
		} else {
			s.visited = append(s.visited, s.lines[slide.line].points[slide.from:slide.to])
		}
	}
	hasMove := s.CountMoves(point) > 0
	for _, i := range s.order {
		rule, low, high := s.rules[i], math.MaxInt, 0
		take := func(value int) {
			s.taken.add(value)
			low, high = min(low, value), max(high, value)
		}
		for _, options := range s.visited {
			for _, to := range options {
				if to != none {
					take(s.Values.At(to, rule.AfterMove))
				}
			}
		}
		if rule.MayPass(point, hasMove) {
			take(s.Values.At(point, rule.AfterPass))
		} else if rule.Misere && !hasMove {
			take(0) // To have won is as if one turn left a loss.
		}
		s.cells[int(point)*len(s.rules)+i] = int32(s.mex(rule.AfterMove))
		if low <= high {
			clear(s.taken.words[low>>6 : high>>6+1])
			s.taken.full = 0
		}
	}
}

// mex returns the least value that is neither taken nor in a set that is in use.
func (s *solver) mex(rule int) int {
	word := s.taken.full
	for _, set := range s.inUse {
		word = max(word, set.byRule[rule].full)
	}
	for ; ; word++ {
		present := s.taken.word(word)
		for _, set := range s.inUse {
			present |= set.byRule[rule].word(word)
		}
		if present != math.MaxUint64 {
			return word<<6 + bits.TrailingZeros64(^present)
		}
	}
}

// A valueSet has a bit for each value.
type valueSet struct {
	words []uint64
	full  int // how many leading words hold no zero. Without this, a mex would take longer as the values grow
}

func (v *valueSet) word(i int) uint64 {
	if i < len(v.words) {
		return v.words[i]
	}
	return 0
}

func (v *valueSet) add(value int) {
	for value>>6 >= len(v.words) {
		v.words = append(v.words, 0)
	}
	v.words[value>>6] |= 1 << (value & 63)
	for v.word(v.full) == math.MaxUint64 {
		v.full++
	}
}
