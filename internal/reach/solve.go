package reach

import (
	"context"
	"slices"
	"strings"

	"nimpass/internal/memory"
	"nimpass/internal/valueset"
	"nimpass/internal/words"
)

// A solver is a depth-first search that evaluates each position after all its options.
type solver struct {
	*Graph
	values *Values
	order  []int // the indexes of the rules, ordered so that each rule comes after the rule that its pass leads to

	marks    []mark
	stack    []frame
	progress []lineProgress // one for each line
	turn     int32          // how many positions have been evaluated, counting the current one

	// These fields describe the options of the position that is being evaluated.
	inSets       [][]valueset.Set // sets that hold the values of some of the options, each by rule
	readOneByOne [][]int32        // the other options
	taken        []uint64         // a bitset of the values of those options, and of the pass
	takenList    []int            // the indexes of the words of taken that are not zero, so that clearing is quick
	fullWords    []int            // by rule, how many words from word 0 on the position's slides are known to fill
	wordsRead    int              // how many full words the searches for the position's values have read

	fullStarts map[uint64]fullStart // by keyOfLines
}

// A lineProgress is what the solver knows about one line.
type lineProgress struct {
	solved         intervalSet // heights whose positions are known to be solved; there may be others
	finishedSlides int32       // how many of the line's slides have been evaluated
	sets           *lineSets   // nil until a slide needs them
}

type mark uint8

const (
	waiting mark = iota
	onStack
	done
)

// A frame is a position on the stack of the search. It records how far the search has come through the position's
// options: first through the listed moves, and then through the heights of each slide in turn.
type frame struct{ point, listed, slide, height int32 }

// Solve finds the value of every position under each rule. The list of rules must have every rule that can follow one
// of them. mayPass is the game's function may_pass, which is called only if some rule asks the game. Unless progress is
// nil, it is called from time to time with the number of positions solved and the number of points. If solving exceeds
// the memory budget of ctx, the error is a [limit.Error].
func (g *Graph) Solve(
	ctx context.Context, rules []Rule, mayPass Predicate, progress func(done, all int),
) (*Values, error) {
	s, err := g.newSolver(ctx, rules, mayPass)
	if err == nil {
		err = s.search(ctx, progress)
	}
	if err != nil {
		return nil, g.explainMemory(ctx, err)
	}
	return s.values, nil
}

func (g *Graph) newSolver(ctx context.Context, rules []Rule, mayPass Predicate) (*solver, error) {
	values, err := g.newValues(ctx, rules, mayPass)
	if err != nil {
		return nil, err
	}
	// A mex is at most the number of turns. A position has at most one move to each other point, and one pass, so the
	// number of points bounds the size of the bitset taken.
	s := &solver{Graph: g, values: values, marks: make([]mark, g.Points()), taken: make([]uint64, (g.Points()+1)/64+2)}
	s.fullWords, s.fullStarts = make([]int, len(rules)), make(map[uint64]fullStart)
	for len(s.order) < len(rules) {
		for i, rule := range values.rules {
			if !slices.Contains(s.order, i) && (rule.afterPass < 0 || slices.Contains(s.order, rule.afterPass)) {
				s.order = append(s.order, i)
			}
		}
	}
	s.progress, err = memory.Make[lineProgress](ctx, len(g.lines))
	return s, err
}

// positionsPerReport is how many positions are solved between two reports of progress.
const positionsPerReport = 4096

func (s *solver) search(ctx context.Context, progress func(done, all int)) error {
	solved := 0
	for root := range s.Positions() {
		if err := s.push(ctx, root); err != nil {
			return err
		}
		for len(s.stack) > 0 {
			top := &s.stack[len(s.stack)-1]
			if next := s.unsolvedOption(top); next != none {
				if err := s.push(ctx, next); err != nil {
					return err
				}
				continue
			}
			s.evaluate(top.point)
			s.marks[top.point], s.stack = done, s.stack[:len(s.stack)-1]
			solved++
			if progress != nil && solved%positionsPerReport == 0 {
				progress(solved, s.Points())
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
	}
	return nil
}

// push starts to solve a position, unless it is solved already.
func (s *solver) push(ctx context.Context, point int32) (err error) {
	switch s.marks[point] {
	case done:
		return nil
	case onStack:
		return s.cycle(point)
	}
	s.stack, err = memory.Grow(ctx, s.stack, 1)
	if err != nil {
		return err
	}
	s.marks[point], s.stack = onStack, append(s.stack, frame{point: point})
	return nil
}

// unsolvedOption advances a frame to its next unsolved option, and returns that option. It returns none if all the
// options are solved.
func (s *solver) unsolvedOption(f *frame) int32 {
	for listed := s.Listed(f.point); int(f.listed) < len(listed); f.listed++ {
		if s.marks[listed[f.listed]] != done {
			return listed[f.listed]
		}
	}
	for slides := s.slides.at(f.point); int(f.slide) < len(slides); f.slide, f.height = f.slide+1, 0 {
		heights, line := slides[f.slide].heights, slides[f.slide].line
		points, solved := s.lines[line].points, &s.progress[line].solved
		f.height = solved.skip(max(f.height, heights.from))
		for f.height < heights.to && (points[f.height] == none || s.marks[points[f.height]] == done) {
			f.height = solved.skip(f.height + 1)
		}
		solved.add(interval{heights.from, f.height})
		if f.height < heights.to {
			return points[f.height]
		}
	}
	return none
}

// cycle returns the error for a move back to a point that is still on the stack. The error lists the cycle of states.
func (s *solver) cycle(point int32) error {
	const shown = 12
	loop := s.stack[slices.IndexFunc(s.stack, func(f frame) bool { return f.point == point }):]
	var states []string
	for _, f := range loop[:min(len(loop), shown)] {
		states = append(states, FormatState(s.At(f.point)))
	}
	if len(loop) > shown {
		states = append(states, words.Count(len(loop)-shown, "more state"))
	}
	return mistakef("play can go round for ever: %s → %s", strings.Join(states, " → "), states[0])
}

// evaluate finds the values of a position whose options are all solved.
func (s *solver) evaluate(point int32) {
	slides := s.slides.at(point)
	s.turn++
	s.inSets, s.readOneByOne = s.inSets[:0], append(s.readOneByOne[:0], s.Listed(point))
	for _, slide := range slides {
		s.cover(slide)
	}
	hasMove, recalled := s.HasMove(point), s.recallFullWords(slides)
	for _, i := range s.order {
		rule := &s.values.rules[i]
		for _, options := range s.readOneByOne {
			for _, to := range options {
				if to != none {
					s.take(s.values.At(to, rule.afterMove))
				}
			}
		}
		if s.values.allowsPass(point, rule, hasMove) {
			s.take(s.values.At(point, rule.afterPass))
		} else if rule.Misere && !hasMove {
			// In misère play a player with no turn has won. Adding the value 0 makes the mex 1, which is a win.
			s.take(0)
		}
		s.values.cells[int(point)*len(s.values.rules)+i] = int32(s.takeMex(rule.afterMove))
	}
	if recalled || s.wordsRead >= longSearch {
		s.rememberFullWords(slides)
	}
	for _, slide := range slides {
		progress := &s.progress[slide.line]
		progress.finishedSlides++
		if progress.finishedSlides == s.lines[slide.line].slides {
			*progress = lineProgress{} // No slide needs the line again, so free its memory.
		}
	}
}
