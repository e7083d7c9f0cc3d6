package reach

import (
	"slices"

	"nimpass/internal/memory"
	"nimpass/internal/words"
)

// link records the moves of a position, and adds any new points that those moves lead to.
func link[O ~Option](w *walker, point int32, options []O) error {
	state := w.At(point)
	w.newListed, w.newSlides = w.newListed[:0], w.newSlides[:0]
	for i := range options {
		option := Option(options[i])
		var err error
		if option.Step == nil {
			err = w.linkState(point, state, option.State)
		} else {
			err = w.linkSlide(point, state, &option)
		}
		if err != nil {
			return err
		}
	}
	if err := w.listed.add(w.ctx, Distinct(w.newListed)); err != nil {
		return err
	}
	return w.slides.add(w.ctx, w.newSlides)
}

// linkState adds a move that the game has listed as a single state, and not as a slide. That state must be legal.
func (w *walker) linkState(point int32, state, option []int) error {
	if problem := w.checkState(option); problem != "" {
		if len(option) == 1 && w.coordinates > 1 {
			problem += ". Return a list even if there is only one option, as in [(x, y)]"
		}
		return mistakef("the options of %s include %.200s, %s", FormatState(state), FormatState(option), problem)
	}
	to, err := w.reach(option)
	switch {
	case err != nil:
		return err
	case int(to) < len(w.legal) && !w.legal[to]:
		return w.notLegal(point, to)
	case int(to) >= len(w.legal) && w.listedBy[to] == none:
		w.listedBy[to] = point
	}
	w.newListed = append(w.newListed, to)
	return nil
}

// checkState returns "" for a valid state. Otherwise it describes the problem in a clause that can follow the state in
// an error, such as "which has a negative coordinate". It does not check boards.
func (w *walker) checkState(state []int) string {
	switch {
	case w.coordinates == 0:
	case len(state) != w.coordinates:
		return "but a state has " + words.Count(w.coordinates, "coordinate")
	case slices.Min(state) < 0:
		return "which has a negative coordinate"
	case slices.Max(state) > LargestCoordinate:
		return "which has a coordinate above the limit of 10^15"
	}
	return ""
}

// checkStep returns "" if a slide has a valid step and a valid limit on its steps. Otherwise it describes the problem
// in a clause that can follow the slide in an error.
func (w *walker) checkStep(o *Option) string {
	if len(o.Step) != w.coordinates {
		return "but a state has " + words.Count(w.coordinates, "coordinate")
	}
	switch lowest, highest := slices.Min(o.Step), slices.Max(o.Step); {
	case lowest < -LargestCoordinate || highest > LargestCoordinate:
		return "whose step is beyond the limit of 10^15"
	case lowest == 0 && highest == 0:
		return "which has no step"
	case o.Most < 0 || o.Most == 0 && lowest >= 0:
		return "which lowers no coordinate and so has no end: give it most=N"
	}
	return ""
}

// linkSlide adds the moves of a slide.
func (w *walker) linkSlide(point int32, state []int, o *Option) error {
	wrong := func(problem string) error {
		return mistakef("the options of %s include slide%.200s, %s", FormatState(state), FormatState(o.Step), problem)
	}
	if problem := w.checkStep(o); problem != "" {
		return wrong(problem)
	}
	start, startPoint := state, point
	if o.Start != nil {
		start, startPoint = o.Start, none
		if problem := w.checkState(start); problem != "" {
			return wrong("from the start " + FormatState(start) + ", " + problem)
		}
	}
	toEdge := StepsToEdge(start, o.Step)
	moves := toEdge
	if o.Most > 0 {
		moves = min(moves, o.Most)
	}
	for i, by := range o.Step {
		if by > 0 { // The limit on a coordinate is an edge too, so that rising slides can share a line.
			toEdge = min(toEdge, (LargestCoordinate-start[i])/by)
		}
	}
	switch {
	case moves > toEdge:
		return wrong("which takes a coordinate above the limit of 10^15")
	case moves == 0:
		return nil
	case moves == 1:
		to, err := w.reach(w.stateAfter(start, o.Step, 1))
		w.newListed = append(w.newListed, to)
		return err
	case moves > w.MostPoints:
		return w.tooManyPoints()
	}
	return w.addToLine(start, startPoint, o.Step, moves, stepsToBottom(toEdge, moves))
}

// addToLine records a slide that has the given number of moves, and whose start is at the given height of its line. It
// creates the line if necessary, and adds the slide's states to the graph. startPoint is the point of the start, or
// none if the caller does not know that point.
func (w *walker) addToLine(start []int, startPoint int32, step []int, moves, height int) error {
	w.key = append(append(w.key[:0], step...), w.stateAfter(start, step, height)...)
	number, isNew, err := w.lineKeys.number(w.ctx, w.key)
	if err == nil && isNew {
		w.lines, err = memory.Grow(w.ctx, w.lines, 1)
	}
	if err != nil {
		return err
	}
	if isNew {
		w.lines = append(w.lines, line{})
	}
	l, heights := &w.lines[number], interval{int32(height - moves), int32(height)}
	l.points, err = memory.Grow(w.ctx, l.points, height+1-len(l.points))
	if err != nil {
		return err
	}
	for len(l.points) <= height {
		l.points = append(l.points, none)
	}
	if startPoint != none {
		// A slide that starts higher on this line will pass this state, and then need not look up its point.
		l.points[height] = startPoint
	}
	for h := l.reached.skip(heights.from); h < heights.to; h = l.reached.skip(h + 1) {
		if l.points[h] != none {
			continue
		}
		l.points[h], err = w.reach(w.stateAfter(start, step, height-int(h)))
		if err != nil {
			return err
		}
	}
	l.reached.add(heights)
	l.slides++
	w.newSlides = append(w.newSlides, slide{number, heights})
	return nil
}

// stateAfter returns state + count × step. The slice is valid only until the next call.
func (w *walker) stateAfter(state, step []int, count int) []int {
	w.scratch = w.scratch[:0]
	for i, by := range step {
		w.scratch = append(w.scratch, state[i]+count*by)
	}
	return w.scratch
}
