package reach

import "slices"

// An interval is a half-open range of heights: it includes from and excludes to.
type interval struct{ from, to int32 }

func (i interval) length() int32 { return i.to - i.from }

func (i interval) contains(other interval) bool { return i.from <= other.from && other.to <= i.to }

// An intervalSet is a set of heights, as a rising list of intervals with a gap between each and the next. The list is
// short, because a line is not much longer than its slides.
type intervalSet []interval

// firstReaching returns the index of the first interval whose end is at least the given height.
func (s intervalSet) firstReaching(height int32) int {
	low, high := 0, len(s)
	for low < high { // This is slices.BinarySearchFunc without its calls, since it runs several times for each slide.
		if middle := (low + high) / 2; s[middle].to < height {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// skip returns the lowest height that is at least the given height and is not in the set.
func (s intervalSet) skip(height int32) int32 {
	if i := s.firstReaching(height); i < len(s) && s[i].from <= height {
		return s[i].to
	}
	return height
}

// add adds an interval of heights, and joins it with the intervals that it overlaps or touches.
func (s *intervalSet) add(heights interval) {
	if heights.length() == 0 {
		return
	}
	list := *s
	first := list.firstReaching(heights.from)
	end := first
	for ; end < len(list) && list[end].from <= heights.to; end++ {
		heights = interval{min(heights.from, list[end].from), max(heights.to, list[end].to)}
	}
	if end == first+1 {
		list[first] = heights
		return
	}
	*s = slices.Replace(list, first, end, heights)
}
