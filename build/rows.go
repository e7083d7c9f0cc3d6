package build

import (
	"cmp"
	"context"
	"database/sql/driver"
	"maps"
	"slices"

	"nimpass/engine"
	"nimpass/queries"
)

var queriesTable = table{"queries", 1, false, func(_ context.Context, emit emitter) error {
	for _, q := range queries.All() {
		emit(q.Name, q.Description, q.SQL)
	}
	return nil
}}

// byName returns the places of the rules, in the order of their names.
func byName(rules []engine.Rule) []int {
	places := make([]int, len(rules))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Compare(rules[a].Name, rules[b].Name) })
	return places
}

func (c *contents) ruleRows(_ context.Context, emit emitter) error {
	for _, i := range byName(c.rules) {
		r := c.rules[i]
		var afterPass driver.Value
		if r.AfterPass != "" {
			afterPass = r.AfterPass
		}
		var hasValues int64
		if r.HasValues {
			hasValues = 1
		}
		emit(r.Name, r.AfterMove, afterPass, string(r.PassLegal), r.Description, hasValues, int64(i+1))
	}
	return nil
}

func (c *contents) stepRows(_ context.Context, emit emitter) error {
	for _, i := range byName(c.rules) {
		r := c.rules[i]
		emit(r.Name, "move", r.AfterMove, string(engine.Always))
		if r.PassLegal != engine.Never {
			emit(r.Name, "pass", r.AfterPass, string(r.PassLegal))
		}
	}
	return nil
}

func (c *contents) slotRows(_ context.Context, emit emitter) error {
	for j := range c.weights {
		emit(int64(j + 1))
	}
	return nil
}

func (c *contents) weightRows(_ context.Context, emit emitter) error {
	for j, slot := range c.weights {
		for size, weight := range slot {
			emit(int64(j+1), int64(size), weight)
		}
	}
	return nil
}

func (c *contents) heapRows(ctx context.Context, emit emitter) error {
	values, err := c.problem.HeapValues(ctx)
	for size, value := range values {
		emit(int64(size), int64(value))
	}
	return err
}

// positionRows solves, and checks and summarises each row on its way out.
func (c *contents) positionRows(ctx context.Context, emit emitter) error {
	checker, digest := c.newChecker(), newDigest(c.meta.Game, c.rules)
	c.groups = newGroups(c.rules, c.problem.Partial)
	var cells []driver.Value
	err := c.solve(ctx, c.progress, func(row engine.Row) error {
		p := row.Position
		id, heaps := c.weights.id(p), p.String()
		if err := checker.row(id, row); err != nil {
			return err
		}
		digest.add(heaps, row.Values)
		c.groups.add(id, row)

		cells = append(cells[:0], id, heaps, int64(len(p)), int64(p.Counters()), int64(row.NimSum))
		for _, heap := range slices.Backward(p) {
			cells = append(cells, int64(heap))
		}
		for range len(c.weights) - len(p) {
			cells = append(cells, int64(0))
		}
		for i, value := range row.Values {
			if c.rules[i].HasValues {
				cells = append(cells, int64(value))
			} else {
				cells = append(cells, outcome(value))
			}
		}
		emit(cells...)
		return nil
	})
	if err != nil {
		return err
	}
	c.meta.Positions, c.meta.Digest = checker.rows, digest.sum()
	return checker.count()
}

func outcome(value int) string {
	if value == 0 {
		return "loss"
	}
	return "win"
}

func (c *contents) moveRows(ctx context.Context, emit emitter) error {
	if c.problem.Partial {
		return nil
	}
	var targets []int64
	var done int64
	for p := range c.problem.Bounds.All() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if done++; done%256 == 1 {
			c.progress("listing moves", done, c.meta.Positions)
		}
		targets = targets[:0]
		p.Moves(c.problem.Game, func(next engine.Position) { targets = append(targets, c.weights.id(next)) })
		slices.Sort(targets)
		cells := []driver.Value{c.weights.id(p), nil}
		for _, cells[1] = range targets {
			emit(cells...)
		}
		c.meta.Moves += int64(len(targets))
	}
	return nil
}

func (c *contents) datasetRows(_ context.Context, emit emitter) error {
	entries := c.meta.Entries()
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		emit(key, entries[key])
	}
	return nil
}
