package engine

import "slices"

// A valueSet collects the values of one position's options.
type valueSet []bool

func (s *valueSet) add(value int) {
	if value >= len(*s) {
		*s = append(*s, make([]bool, value+1-len(*s))...)
	}
	(*s)[value] = true
}

// takeMex returns the least value that is not in the set, and empties the set.
func (s *valueSet) takeMex() int {
	mex := slices.Index(*s, false)
	if mex < 0 {
		mex = len(*s)
	}
	*s = (*s)[:0]
	return mex
}
