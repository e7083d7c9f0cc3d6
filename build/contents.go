package build

import (
	"context"
	"database/sql/driver"
	"slices"

	"nimpass/engine"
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
