package build

import (
	"context"
	"database/sql/driver"
	"slices"

	"nimpass/engine"
)

// groups gathers value_groups as the positions stream by, which spares SQLite a
// sort for each rule. It has a list for each rule that gets groups, by nim-sum.
type groups [][]groupRow

// A groupRow has the groups of one rule and nim-sum, by value from first on.
// Values that share a nim-sum lie close together, so few places stay empty.
type groupRow struct {
	first  int
	places []int32 // 1 + the place in groups, or 0
	groups []group
}

type group struct {
	positions, smallest, smallestNonempty, largest int64
	minHeaps, maxHeaps                             int32
}

const noID = -1

func newGroups(rules []engine.Rule, partial bool) groups {
	all := make(groups, len(rules))
	for i, rule := range rules {
		if rule.HasValues && !partial {
			all[i] = []groupRow{}
		}
	}
	return all
}

// of returns the group of a value, which has no positions if it is new.
func (r *groupRow) of(value int) *group {
	if r.places == nil {
		r.first = value
	}
	if value < r.first {
		// Doubling keeps the copying in proportion, as append does.
		first := max(0, min(value, r.first-len(r.places)))
		r.places, r.first = slices.Insert(r.places, 0, make([]int32, r.first-first)...), first
	}
	if missing := value - r.first + 1 - len(r.places); missing > 0 {
		r.places = append(r.places, make([]int32, missing)...)
	}
	place := &r.places[value-r.first]
	if *place == 0 {
		r.groups = append(r.groups, group{})
		*place = int32(len(r.groups))
	}
	return &r.groups[*place-1]
}

// add takes the rows smallest first.
func (all groups) add(r *row) {
	id, heaps := r.id, int32(r.heapCount)
	for i := range all {
		if all[i] == nil {
			continue
		}
		if missing := r.nimSum + 1 - len(all[i]); missing > 0 {
			all[i] = append(all[i], make([]groupRow, missing)...)
		}
		g := all[i][r.nimSum].of(r.values[i])
		if g.positions == 0 {
			g.smallest, g.smallestNonempty, g.minHeaps = id, noID, heaps
		}
		if g.smallestNonempty == noID && (r.counters > 0 || r.hasMove) {
			g.smallestNonempty = id
		}
		g.positions, g.largest = g.positions+1, id
		g.minHeaps, g.maxHeaps = min(g.minHeaps, heaps), max(g.maxHeaps, heaps)
	}
}

func (all groups) rows(ctx context.Context, progress engine.Progress, rules []engine.Rule, emit emitter) error {
	var done, total int64
	for _, rows := range all {
		total += int64(len(rows))
	}
	for _, i := range byName(rules) {
		for nimSum, row := range all[i] {
			if err := ctx.Err(); err != nil {
				return err
			}
			if done%64 == 0 {
				progress("grouping", done, total)
			}
			done++
			for offset, place := range row.places {
				if place > 0 {
					g := row.groups[place-1]
					var nonempty driver.Value
					if g.smallestNonempty != noID {
						nonempty = g.smallestNonempty
					}
					emit(rules[i].Name, int64(nimSum), int64(row.first+offset), g.positions,
						g.smallest, nonempty, g.largest, int64(g.minHeaps), int64(g.maxHeaps))
				}
			}
		}
		all[i] = nil
	}
	return nil
}
