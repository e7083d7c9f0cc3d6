package reach

import "nimpass/internal/valueset"

// A window holds the set of values of the positions in an interval of a line, under each rule. With a window, the
// solver need not read the moves of a slide one by one.
//
// For example, a slide with most=100 covers the heights 50 to 149 from one position, and 51 to 150 from the next. The
// window moves along with the slide: one value leaves, and one comes in. Most slides go to the bottom of their line, so
// their windows only grow.
type window struct {
	heights interval
	byRule  []valueset.Set
	// counts is set if the sets count how many positions have each value, so that a value is removed only when the last
	// of those positions leaves. A window that does not count takes far less memory, but cannot shrink.
	counts bool
	usedBy int32 // the turn (see solver.turn) of the last position that used the window
}

func newWindow(rules int) *window { return &window{byRule: make([]valueset.Set, rules)} }

// distanceTo returns how many values must enter or leave the window for it to hold the given heights. It reports false
// if the window cannot move there.
func (w *window) distanceTo(heights interval) (distance int32, canMove bool) {
	distance = abs(heights.from-w.heights.from) + abs(heights.to-w.heights.to)
	return distance, distance < heights.length() && (w.counts || heights.contains(w.heights))
}

func abs(n int32) int32 { return max(n, -n) }

// restartAt empties the window, places it at a height, and makes it count.
func (w *window) restartAt(height int32) {
	for rule := range w.byRule {
		w.byRule[rule].StartCounting()
	}
	w.heights, w.counts = interval{height, height}, true
}

// moveTo makes the window hold the values at the given heights of its line. It reports false if the values are so far
// apart that bitsets of them would take far more memory than the line itself. The window is then of no more use.
func (w *window) moveTo(heights interval, points []int32, values *Values) bool {
	// Limit the window to about 8 bytes for each state of the line and each rule, or 32 bytes if the window counts.
	mostWords := len(points)
	if w.counts {
		mostWords = 4 + len(points)/8
	}
	for rule := range w.byRule {
		set := &w.byRule[rule]
		for _, entering := range [2]interval{{heights.from, w.heights.from}, {w.heights.to, heights.to}} {
			for h := entering.from; h < entering.to; h++ {
				if points[h] != none && !set.AddWithin(values.At(points[h], rule), mostWords) {
					return false
				}
			}
		}
		for _, leaving := range [2]interval{{w.heights.from, heights.from}, {heights.to, w.heights.to}} {
			for h := leaving.from; h < leaving.to; h++ {
				if points[h] != none {
					set.Remove(values.At(points[h], rule))
				}
			}
		}
	}
	w.heights = heights
	return true
}
