package reach

import (
	"cmp"
	"slices"

	"nimpass/internal/valueset"
)

// This file chooses how the solver learns the values on a slide. There are three ways:
//
//   - A short slide is read one move at a time.
//   - A slide that lies close to an earlier slide takes over that slide's window. A line has several windows, because
//     slides may advance along it at different places. For example, if each state x slides down from x and from x/2,
//     one window follows each of the two slides.
//   - Any other slide is put together from tiles, which are fixed intervals of the line whose sets never change.

const (
	// shortSlide is the length up to which reading a slide's moves one by one is quicker than moving a window.
	shortSlide = 16
	// smallestTile is the length of the smallest tiles, and tileRatio is the ratio of each length to the one before it.
	// A tile starts at a multiple of its length.
	smallestTile, tileRatio = 64, 4
	// tilingCost is about the most work that tiling a slide takes, counted in moves read: less than a smallest tile is
	// left over at each end, and finding the tiles takes about as long again.
	tilingCost = 4 * smallestTile
	// mostWindows limits the memory of a line, and the time to choose among its windows.
	mostWindows = 16
)

// A lineSets holds the sets of values that the solver keeps for one line.
type lineSets struct {
	windows []*window
	tooWide bool  // a window has refused the line's values, so the line has no windows
	missed  int32 // the work on slides that had no window close by, since a window was last started
	// tiles has the sets of each tile that has been needed, by rule. They are nil if the values are too far apart.
	tiles map[interval][]valueset.Set
}

// cover adds the values on a slide to the options of the position that is being evaluated.
func (s *solver) cover(slide slide) {
	heights, points, progress := slide.heights, s.lines[slide.line].points, &s.progress[slide.line]
	if heights.length() <= shortSlide {
		s.readOneByOne = append(s.readOneByOne, points[heights.from:heights.to])
		return
	}
	if progress.sets == nil {
		// Most lines need only one window, which only grows.
		first := newWindow(len(s.values.rules))
		first.heights = interval{heights.from, heights.from}
		progress.sets = &lineSets{windows: []*window{first}}
	}
	sets := progress.sets
	if w := s.chooseWindow(sets, heights, len(points)); w != nil {
		if w.moveTo(heights, points, s.values) {
			w.usedBy, s.inSets = s.turn, append(s.inSets, w.byRule)
			return
		}
		sets.windows, sets.tooWide = nil, true
	}
	if heights.length() <= tilingCost {
		s.readOneByOne = append(s.readOneByOne, points[heights.from:heights.to])
		return
	}
	length := int32(smallestTile)
	for length*tileRatio <= heights.length() {
		length *= tileRatio
	}
	s.coverWithTiles(sets, heights, points, length)
}

// chooseWindow returns the window that should move to the given heights, or nil if none should.
//
// Starting a window takes as long as reading its slide, and pays only if later slides lie close by. So a window is
// started only after as much work has gone into slides that had none. That at most doubles the work on slides that jump
// about, and a slide that advances steadily soon has its own window.
func (s *solver) chooseWindow(sets *lineSets, heights interval, lineLength int) *window {
	if sets.tooWide {
		return nil
	}
	var nearest *window
	least := int32(tilingCost)
	for _, w := range sets.windows {
		if w.heights.length() == 0 { // This is the line's first window, and its first slide.
			return w
		}
		if distance, canMove := w.distanceTo(heights); canMove && distance < least && w.usedBy != s.turn {
			nearest, least = w, distance
		}
	}
	if nearest != nil {
		return nearest
	}
	sets.missed = min(sets.missed+tilingCost, int32(lineLength))
	if sets.missed < heights.length() {
		return nil
	}
	// The slides of a short line are cheap without a window, so it gets fewer windows.
	if len(sets.windows) < min(mostWindows, 1+lineLength/tilingCost) {
		sets.windows = append(sets.windows, newWindow(len(s.values.rules)))
	}
	oldest := slices.MinFunc(sets.windows, func(a, b *window) int { return cmp.Compare(a.usedBy, b.usedBy) })
	if oldest.usedBy == s.turn {
		return nil
	}
	sets.missed = 0
	oldest.restartAt(heights.from)
	return oldest
}

// coverWithTiles covers an interval with the tiles of the given length that fit in it, and covers the rest with smaller
// tiles. For example, the heights from 60 to 600 are the tiles that start at 64, 128, 192, 256 and 512, and 28 moves.
func (s *solver) coverWithTiles(sets *lineSets, heights interval, points []int32, length int32) {
	if length < smallestTile {
		s.readOneByOne = append(s.readOneByOne, points[heights.from:heights.to])
		return
	}
	for from := heights.from; from < heights.to; {
		part := interval{from, min(heights.to, from&-length+length)}
		var byRule []valueset.Set
		if part.length() == length {
			byRule = sets.tile(part, points, s.values)
		}
		if byRule != nil {
			s.inSets = append(s.inSets, byRule)
		} else {
			s.coverWithTiles(sets, part, points, length/tileRatio)
		}
		from = part.to
	}
}

// tile returns the sets of values of a tile whose positions are all solved, by rule. It returns nil if a set would have
// more words than the tile has states, since reading the states is then quicker.
func (l *lineSets) tile(heights interval, points []int32, values *Values) []valueset.Set {
	if byRule, known := l.tiles[heights]; known {
		return byRule
	}
	if l.tiles == nil {
		l.tiles = make(map[interval][]valueset.Set)
	}
	w := newWindow(len(values.rules))
	if !w.moveTo(interval{0, heights.length()}, points[heights.from:heights.to], values) {
		w.byRule = nil
	}
	l.tiles[heights] = w.byRule
	return w.byRule
}
