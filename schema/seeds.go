package schema

import (
	"slices"

	"nimpass/internal/script"
)

// This file says which states are the seeds of a dataset, which are the states that play starts from.

// IsStart reports whether a state is one of the starts that were named.
func (s Spec) IsStart(state []int) bool {
	return slices.ContainsFunc(s.Starts, func(start []int) bool { return slices.Equal(start, state) })
}

// InBox reports whether a state lies in the dataset's box, in which every legal state is a seed. For example, the box
// (20, 12) contains (20, 3) but not (3, 20). A dataset that was built from starts has no box.
func (s Spec) InBox(state []int) bool {
	box := s.Box
	if s.MaxHeap > 0 {
		box = slices.Repeat([]int{s.MaxHeap}, len(s.Coordinates))
	}
	return slices.EqualFunc(state, box, func(n, most int) bool { return n <= most })
}

// MayHaveIllegalStates reports whether some states may be illegal in the game. That is so if the game's script defines
// the function legal, or if the file has no source text to inspect.
func (m Meta) MayHaveIllegalStates() bool {
	return !slices.ContainsFunc(m.Scripts, func(s Script) bool {
		return s.HasSource() && !script.Defines(s.Source, "legal")
	})
}
