package reach

import (
	"cmp"
	"math"
	"slices"

	"nimpass/internal/words"
)

// link records the moves of a position, each once, and reaches the points that they leave.
func (w *walker) link(point int32, options []Option) error {
	state, firstListed, firstSlide := w.At(point), len(w.listed), len(w.slides)
	slides := options[:0] // Each option is read before its place is written.
	for _, o := range options {
		if err := w.check(state, o); err != nil {
			return err
		}
		if o.Step != nil {
			slides = append(slides, o)
			continue
		}
		to, err := w.reach(o.State)
		switch {
		case err != nil:
			return err
		case int(to) < len(w.legal) && !w.legal[to]:
			return w.notLegal(point, to)
		case int(to) >= len(w.legal) && w.lister[to] == none:
			w.lister[to] = point
		}
		w.listed = append(w.listed, to)
	}
	// Of two slides in one direction only one can be kept whole, and that should be the one with the shorter step.
	slices.SortFunc(slides, func(a, b Option) int {
		if order := cmp.Or(length(a.Step)-length(b.Step), slices.Compare(a.Step, b.Step)); order != 0 {
			return order
		}
		return times(state, b) - times(state, a)
	})
	for _, o := range slides {
		if err := w.slide(point, o, w.slides[firstSlide:]); err != nil {
			return err
		}
	}
	own := w.listed[firstListed:]
	slices.Sort(own)
	own = slices.Compact(own)
	for _, s := range w.slides[firstSlide:] {
		step := w.steps.at(w.lines[s.line].step)
		own = slices.DeleteFunc(own, func(to int32) bool { return liesOn(state, step, int(s.to-s.from), w.At(to)) })
	}
	w.listed = w.listed[:firstListed+len(own)]
	return nil
}

// check says what is wrong with an option of a state.
func (w *walker) check(state []int, o Option) error {
	wrong := func(what string, numbers []int, why string, args ...any) error {
		return mistakef("the options of %s include %s%.200s, "+why, append([]any{Spell(state), what, Spell(numbers)}, args...)...)
	}
	switch {
	case w.coordinates == 0:
	case o.Step == nil && len(o.State) == 1 && w.coordinates > 1:
		return wrong("", o.State, "but a state has %s. Even a single option stands in a list", words.Count(w.coordinates, "coordinate"))
	case o.Step == nil && len(o.State) != w.coordinates:
		return wrong("", o.State, "but a state has %s", words.Count(w.coordinates, "coordinate"))
	case o.Step == nil && slices.Min(o.State) < 0:
		return wrong("", o.State, "which has a negative coordinate")
	case o.Step == nil && slices.Max(o.State) > LargestCoordinate:
		return wrong("", o.State, "which has a coordinate above the limit of 10^15")
	case o.Step == nil:
	case len(o.Step) != w.coordinates:
		return wrong("slide", o.Step, "but a state has %s", words.Count(w.coordinates, "coordinate"))
	case slices.Min(o.Step) < -LargestCoordinate || slices.Max(o.Step) > LargestCoordinate:
		return wrong("slide", o.Step, "whose step is beyond the limit of 10^15")
	case length(o.Step) == 0:
		return wrong("slide", o.Step, "which has no step")
	case o.Most < 0 || o.Most == 0 && slices.Min(o.Step) >= 0:
		return wrong("slide", o.Step, "which lowers no coordinate and so has no end: give it most=N")
	}
	for i, by := range o.Step {
		if by > 0 && times(state, o) > (LargestCoordinate-state[i])/by {
			return wrong("slide", o.Step, "which takes a coordinate above the limit of 10^15")
		}
	}
	return nil
}

func length(step []int) (sum int) {
	for _, by := range step {
		sum += max(by, -by)
	}
	return sum
}

// Height returns how often a step can be added to a state before a coordinate would be negative.
func Height(state, step []int) int {
	height := math.MaxInt
	for i, by := range step {
		if by < 0 {
			height = min(height, state[i]/-by)
		}
	}
	return height
}

// times returns how often a slide adds its step.
func times(state []int, o Option) int { return min(Height(state, o.Step), cmp.Or(o.Most, math.MaxInt)) }

// liesOn reports whether adding the step to a state, from once to so many times, gives the other.
func liesOn(state, step []int, most int, other []int) bool {
	count := 0
	for i, by := range step {
		switch change := other[i] - state[i]; {
		case by == 0 && change == 0:
		case by == 0 || change%by != 0 || change/by < 1 || count != 0 && change/by != count:
			return false
		default:
			count = change / by
		}
	}
	return count <= most
}

// along returns the state after so many steps, which is valid until the next call.
func (w *walker) along(state, step []int, count int) []int {
	w.scratch = w.scratch[:0]
	for i, by := range step {
		w.scratch = append(w.scratch, state[i]+count*by)
	}
	return w.scratch
}

// sparsest is how many times its own length a slide may lie above the end of its line, and yet be kept as a part of it.
const sparsest = 16

// slide adds a slide to those that the state has so far. A line keeps a cell for each height from 0. So a slide that
// lies far above those is listed move by move, as is one that might share moves with an earlier one.
func (w *walker) slide(point int32, o Option, earlier []slide) error {
	state := w.At(point)
	step, isNew := w.steps.add(o.Step)
	if isNew {
		w.directions = append(w.directions, direction(o.Step))
	}
	height := Height(state, o.Step)
	count := min(height, cmp.Or(o.Most, height))
	sameWay := func(s slide) bool { return slices.Equal(w.directions[w.lines[s.line].step], w.directions[step]) }
	if count <= 1 || height/sparsest > count || count > w.MostPoints || slices.ContainsFunc(earlier, sameWay) {
		for n := 1; n <= count; n++ {
			to, err := w.reach(w.along(state, o.Step, n))
			if err != nil {
				return err
			}
			w.listed = append(w.listed, to)
		}
		return nil
	}
	w.key = append(append(w.key[:0], int(step)), w.along(state, o.Step, height)...)
	number, isNew := w.lineKeys.add(w.key)
	if isNew {
		w.lines = append(w.lines, line{step: step})
	}
	l, s := &w.lines[number], slide{number, int32(height - count), int32(height)}
	for ; len(l.points) <= height; w.linePoints++ {
		l.points = append(l.points, none)
	}
	l.points[height] = point // That spares the slide from the next height a search for it.
	for h := max(s.from, l.known); h < s.to; h++ {
		if l.points[h] != none {
			continue
		}
		to, err := w.reach(w.along(state, o.Step, height-int(h)))
		if err != nil {
			return err
		}
		l.points[h] = to
	}
	if s.from <= l.known {
		l.known = max(l.known, s.to)
	}
	w.slides = append(w.slides, s)
	return nil
}

// direction returns the shortest step that goes the same way.
func direction(step []int) []int {
	divisor := 0
	for _, by := range step {
		for rest := max(by, -by); rest > 0; {
			divisor, rest = rest, divisor%rest
		}
	}
	shortest := make([]int, len(step))
	for i, by := range step {
		shortest[i] = by / divisor
	}
	return shortest
}
