package build

import (
	"context"
	"maps"
	"slices"

	"nimpass/engine"
)

// groups gathers value_groups as the positions stream by, which spares SQLite a
// sort for each rule. It has a map for each rule that gets groups, keyed by the
// nim-sum and the value.
type groups []map[uint64]*group

type group struct {
	positions, smallest, smallestNonempty, largest int64
	minHeaps, maxHeaps                             int32
}

func newGroups(rules []engine.Rule, partial bool) groups {
	all := make(groups, len(rules))
	for i, rule := range rules {
		if rule.HasValues && !partial {
			all[i] = make(map[uint64]*group)
		}
	}
	return all
}

// add takes the rows smallest first. The empty board has id 0.
func (all groups) add(id int64, row engine.Row) {
	heaps := int32(len(row.Position))
	for i, byKey := range all {
		if byKey == nil {
			continue
		}
		key := uint64(row.NimSum)<<32 | uint64(row.Values[i])
		g := byKey[key]
		if g == nil {
			g = &group{smallest: id, minHeaps: heaps}
			byKey[key] = g
		}
		if g.smallestNonempty == 0 {
			g.smallestNonempty = id
		}
		g.positions, g.largest = g.positions+1, id
		g.minHeaps, g.maxHeaps = min(g.minHeaps, heaps), max(g.maxHeaps, heaps)
	}
}

func (all groups) rows(ctx context.Context, progress engine.Progress, rules []engine.Rule, emit emitter) error {
	var done, total int64
	for _, byKey := range all {
		total += int64(len(byKey))
	}
	for _, i := range byName(rules) {
		for _, key := range slices.Sorted(maps.Keys(all[i])) {
			if err := ctx.Err(); err != nil {
				return err
			}
			done++
			if done%1024 == 1 {
				progress("grouping", done, total)
			}
			g := all[i][key]
			emit(rules[i].Name, int64(key>>32), int64(uint32(key)), g.positions,
				g.smallest, orNull(g.smallestNonempty), g.largest, int64(g.minHeaps), int64(g.maxHeaps))
		}
		all[i] = nil
	}
	return nil
}
