package sqlfunc

import (
	"fmt"

	"nimpass/internal/machine"
	"nimpass/internal/words"
)

// checkRoomToGrow returns an error if the values are about to move to a larger slice, and there is no memory for that
// slice and for the search of a pattern. Both are allocated at once, so a budget would notice them too late.
func (s *sequence) checkRoomToGrow() error {
	const few, growth = 1 << 16, 1.25 // append adds a quarter.
	rows := len(s.arrived.values)
	if rows < max(few, cap(s.arrived.values)) {
		return nil
	}
	bytesPerRow := 8 + 8.0/3 // Each row has its value, and the search has a number for every third row.
	if s.ns != nil {
		bytesPerRow += 8 + 8 + 1 // Each row has its n too, and sorting takes another value and a flag.
	}
	if err := machine.CheckMemory(growth * bytesPerRow * float64(rows)); err != nil {
		return fmt.Errorf("%s holds all its rows in memory, and after %s %w. Give it fewer rows, or more free memory",
			s.function, words.Count(rows, "row"), err)
	}
	return nil
}
