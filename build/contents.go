package build

import (
	"cmp"
	"context"
	"database/sql/driver"
	"maps"
	"slices"

	"nimpass/engine"
	"nimpass/queries"
	"nimpass/schema"
)

// movesBudget is the most moves that a Nim dataset stores. Past it, moves is a view.
const movesBudget = 2_000_000

// contents produces every row of a dataset. A build inserts the rows, and verify
// compares them with those of a file.
type contents struct {
	problem  engine.Problem
	rules    []engine.Rule
	estimate engine.Estimate
	weights  weights
	meta     schema.Meta // whole once the tables have been produced
	groups   groups      // gathered while positions is produced
	progress engine.Progress
	solve    func(context.Context, engine.Progress, func(engine.Row) error) error
}

// A table produces its rows in the order of its key.
type table struct {
	name  string
	key   int  // how many leading columns form the key
	rowid bool // the key is an INTEGER PRIMARY KEY
	rows  func(ctx context.Context, emit emitter) error
}

// An emitter takes a row, and need not be given a new slice for the next.
type emitter func(cells ...driver.Value)

func newContents(p engine.Problem, progress engine.Progress) (*contents, error) {
	estimate, err := p.Estimate()
	if err != nil {
		return nil, err
	}
	c := &contents{problem: p, estimate: estimate, progress: progress, solve: p.Solve}
	if progress == nil {
		c.progress = func(string, int64, int64) {}
	}
	if c.rules, err = engine.Rules(p.Rules...); err != nil {
		return nil, err
	}
	if c.meta.Spec, err = specOf(p); err != nil {
		return nil, err
	}
	for _, r := range c.rules {
		c.meta.Columns = append(c.meta.Columns, schema.Rule{
			Name: r.Name, AfterMove: r.AfterMove, AfterPass: r.AfterPass, PassLegal: string(r.PassLegal), HasValues: r.HasValues,
		})
	}
	c.meta.ToolVersion = Version
	c.deriveMoves(estimate.Moves > movesBudget)
	c.weights, err = newWeights(p.Bounds)
	return c, err
}

// deriveMoves makes moves a view if that is wanted and possible.
func (c *contents) deriveMoves(wanted bool) {
	c.meta.MovesDerived, c.meta.Moves = wanted && c.problem.Game == engine.Nim() && !c.problem.Partial, 0
	if c.meta.MovesDerived {
		c.meta.Moves = int64(c.estimate.Moves)
	}
}

// specOf gives a problem its one stored spelling.
func specOf(p engine.Problem) (schema.Spec, error) {
	s := schema.Spec{
		Game: p.Game.String(), Heaps: p.Bounds.Heaps, MaxHeap: p.Bounds.MaxHeap, MaxCounters: p.Bounds.MaxCounters,
		Partial: p.Partial, MaxValue: p.MaxValue,
	}
	for _, name := range p.Rules {
		rule, err := engine.ParseRule(name)
		if err != nil {
			return s, err
		}
		if !slices.Contains(s.Rules, rule.Name) {
			s.Rules = append(s.Rules, rule.Name)
		}
	}
	return s, nil
}

// problemOf is the inverse of specOf.
func problemOf(s schema.Spec) (engine.Problem, error) {
	game, err := engine.ParseGame(s.Game)
	bounds := engine.Bounds{Heaps: s.Heaps, MaxHeap: s.MaxHeap, MaxCounters: s.MaxCounters}
	return engine.Problem{Game: game, Rules: s.Rules, Bounds: bounds, Partial: s.Partial, MaxValue: s.MaxValue}, err
}

// frame lists the tables that follow from the rules and bounds with no solving.
func (c *contents) frame() []table {
	return []table{
		{"rules", 1, false, c.ruleRows},
		{"rule_steps", 2, false, c.stepRows},
		{"heap_slots", 1, true, c.slotRows},
		{"id_weights", 2, false, c.weightRows},
	}
}

// results lists the other tables. They must be produced in this order, because
// each may use what those before it gathered.
func (c *contents) results() []table {
	tables := []table{
		{"heap_values", 1, true, c.heapRows},
		{"positions", 1, true, c.positionRows},
		{"value_groups", 3, false, c.groupRows},
	}
	if !c.meta.MovesDerived {
		tables = append(tables, table{"moves", 2, false, c.moveRows})
	}
	return append(tables, table{"dataset", 1, false, c.datasetRows})
}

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
