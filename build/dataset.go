package build

import (
	"context"
	"fmt"
	"math"
	"os"

	"nimpass/engine"
	"nimpass/internal/machine"
	"nimpass/queries"
	"nimpass/schema"
)

// movesBudget is the most moves that a Nim dataset stores. Past it, moves is a view.
const movesBudget = 2_000_000

// A layout is the contents of a dataset. It follows from the problem, and no
// solve changes it.
type layout struct {
	problem  engine.Problem
	rules    []engine.Rule
	estimate engine.Estimate
	weights  weights     // nil if the ids would not fit
	meta     schema.Meta // less what only a solve can tell
	solver   func(context.Context, engine.Progress, func(engine.Row) error) error
}

// A summary is what a solve tells beyond its rows.
type summary struct {
	positions int64
	digest    string
}

func newLayout(p engine.Problem) (layout, error) {
	estimate, err := p.Estimate()
	if err != nil {
		return layout{}, err
	}
	l := layout{problem: p, estimate: estimate, solver: p.Solve, meta: schema.Meta{ToolVersion: Version}}
	l.rules, err = engine.Rules(p.Rules...)
	if err != nil {
		return layout{}, err
	}
	l.meta.Spec, err = schema.SpecOf(p)
	if err != nil {
		return layout{}, err
	}
	for _, r := range l.rules {
		l.meta.Columns = append(l.meta.Columns, schema.Rule{
			Name: r.Name, AfterMove: r.AfterMove, AfterPass: r.AfterPass, PassLegal: string(r.PassLegal), HasValues: r.HasValues,
		})
	}
	l.meta.Positions = int64(min(estimate.Kept, positionLimit)) // exact where the extras depend on it
	l.weights = newWeights(p.Bounds)
	return l.withMovesDerived(estimate.Moves > movesBudget), nil
}

// withMovesDerived makes moves a view if that is wanted and possible.
func (l layout) withMovesDerived(wanted bool) layout {
	l.meta.MovesDerived, l.meta.Moves = wanted && l.problem.Game == engine.Nim() && !l.problem.Partial, 0
	if l.meta.MovesDerived {
		l.meta.Moves = int64(l.estimate.Moves)
	}
	return l
}

func (l layout) outline() schema.Description { return l.meta }

func (l layout) rows() float64 {
	if l.meta.MovesDerived || l.problem.Partial {
		return l.estimate.Kept
	}
	return max(l.estimate.Kept, l.estimate.Moves)
}

func (l layout) produce(_ context.Context, progress engine.Progress, store func(table) error) (schema.Description, error) {
	var solved summary
	meta, groups := l.meta, newGroups(l.rules, l.problem.Partial)
	tables := []table{
		{name: "rules", key: 1, frame: true, rows: l.ruleRows},
		{name: "rule_steps", key: 2, frame: true, rows: l.stepRows},
		{name: "heap_slots", key: 1, frame: true, rowid: true, rows: l.slotRows},
		{name: "id_weights", key: 2, frame: true, rows: l.weightRows},
		queriesTable(queries.All()),
		{name: "heap_values", key: 1, rowid: true, rows: func(ctx context.Context, emit emitter) error {
			return l.heapRows(ctx, progress, emit)
		}},
		{name: "positions", key: 1, rowid: true, rows: func(ctx context.Context, emit emitter) (err error) {
			solved, err = l.positionRows(ctx, progress, groups, emit)
			return err
		}},
		{name: "value_groups", key: 3, rows: func(ctx context.Context, emit emitter) error {
			return groups.rows(ctx, progress, l.rules, emit)
		}},
	}
	if !meta.MovesDerived {
		tables = append(tables, table{name: "moves", key: 2, rows: func(ctx context.Context, emit emitter) (err error) {
			meta.Moves, err = l.moveRows(ctx, progress, emit)
			return err
		}})
	}
	if err := storeAll(store, tables...); err != nil {
		return nil, err
	}
	meta.Positions, meta.Digest = solved.positions, solved.digest
	return meta, storeAll(store, entriesTable(meta), l.readme(meta).table())
}

// solve checks each position and hands it on, with its id and its text.
func (l layout) solve(ctx context.Context, progress engine.Progress, visit func(id int64, heaps string, row engine.Row) error) (summary, error) {
	checker, digest := l.newChecker(), newDigest(l.meta.Game, l.rules)
	err := l.solver(ctx, progress, func(row engine.Row) error {
		id, heaps := l.weights.id(row.Position), row.Position.String()
		if err := checker.row(id, row); err != nil {
			return err
		}
		digest.add(heaps, row.Values)
		return visit(id, heaps, row)
	})
	if err != nil {
		return summary{}, err
	}
	return summary{checker.rows, digest.sum()}, checker.count()
}

// claimedLayout returns what the dataset at path should hold, if what it claims is possible.
func claimedLayout(m schema.Meta, path string) (layout, error) {
	info, err := os.Stat(path)
	if err != nil {
		return layout{}, err
	}
	problem, err := m.Problem()
	if err != nil {
		return layout{}, impossible{"dataset: " + err.Error()}
	}
	l, err := newLayout(problem)
	if err == nil && l.weights == nil {
		err = errIDs
	}
	if err != nil {
		return layout{}, impossible{"dataset: no dataset has these bounds: " + err.Error()}
	}
	// No row is as short as a byte, so this spares solving what cannot be there.
	least := l.estimate.Positions
	if problem.Partial {
		least = float64(problem.Bounds.Tight().MaxHeap)
	}
	if least > float64(info.Size()) {
		return layout{}, impossible{fmt.Sprintf("dataset: its bounds (%s) give more rows than the file has bytes", m.Bounds())}
	}
	if _, err := l.admit(room{math.Inf(1), machine.FreeMemory()}, l.cost()); err != nil {
		return layout{}, fmt.Errorf("cannot solve %s afresh: %w", m.Bounds(), err)
	}
	// These two may differ between releases.
	l.meta.ToolVersion = m.ToolVersion
	return l.withMovesDerived(m.MovesDerived), nil
}
