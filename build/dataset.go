package build

import (
	"context"
	"slices"

	"nimpass/engine"
	"nimpass/queries"
	"nimpass/schema"
)

// datasetContents are the [contents] of a dataset. For a game of heaps they follow from the problem alone, and the game
// is solved while the rows are produced. For a game of states, the game has already been solved (see [layout]).
type datasetContents struct {
	problem  engine.Problem
	rules    []engine.Rule
	estimate engine.Estimate
	meta     schema.Meta // without the digest and the other results of solving, which produce fills in
	solver   solver[*row]
	layout   layout

	// passesWithoutMove counts the positions that have no move, but in which the rule own allows a pass. The count is
	// final only once the solver has finished. It is a pointer so that all copies of the contents share it.
	passesWithoutMove *int64
}

// A solver yields a row for each position, smallest first. The row is valid only until the yield function returns.
type solver[R engine.Row | *row] func(context.Context, engine.Progress, func(R) error) error

// A row is one row of the table positions.
type row struct {
	id                          int64
	text                        string
	heapCount, counters, nimSum int
	slots                       []int // the heaps, largest first and padded with zeros; or the coordinates
	values                      []int // one for each rule
	mayPass                     bool  // whether the rule own allows a pass here
	// hasMove is set only for states. A state of all zeros may have a move, and then it does not count as empty.
	hasMove bool
}

// describe fills in the fields of a row that follow from the row's slots. The scratch slice is reused from row to row.
func (d *datasetContents) describe(r *row, scratch *engine.Position) {
	*scratch, r.counters = (*scratch)[:0], 0
	for _, n := range slices.Backward(r.slots) {
		if n > 0 {
			*scratch, r.counters = append(*scratch, n), r.counters+n
		}
	}
	r.heapCount = len(*scratch)
	d.layout.identify(r, *scratch)
}

// A summary is what is known once all the rows have been seen: their number and their digest.
type summary struct {
	positions int64
	digest    string
}

// outlineOf returns contents that have only the problem, its rules and its description. The caller adds the layout, the
// estimate and the solver.
func outlineOf(p engine.Problem) (d datasetContents, err error) {
	d = datasetContents{problem: p, passesWithoutMove: new(int64)}
	d.meta = schema.Meta{ToolVersion: Version, Scripts: schema.ScriptsOf(p.Game)}
	d.rules, err = engine.Rules(p.Rules...)
	if err != nil {
		return datasetContents{}, err
	}
	d.meta.Spec, err = schema.SpecOf(p)
	if err != nil {
		return datasetContents{}, err
	}
	for _, r := range d.rules {
		d.meta.Columns = append(d.meta.Columns, schema.Rule{
			Name: r.Name, AfterMove: r.AfterMove, AfterPass: r.AfterPass, PassLegal: string(r.PassLegal),
			HasValues: r.HasValues,
		})
	}
	return d, nil
}

func (d datasetContents) cost(as fileType) Cost { return d.layout.cost(d, as) }

func (d datasetContents) outline() schema.Description { return d.meta }

func (d datasetContents) rowCount() float64 {
	if d.meta.MovesDerived || d.problem.Partial {
		return d.estimate.Kept
	}
	return max(d.estimate.Kept, d.estimate.Moves)
}

func (d datasetContents) produce(_ context.Context, progress engine.Progress,
	store func(tableRows) error) (schema.Description, error) {
	var solved summary
	meta, groups := d.meta, newGroups(d.rules, d.problem.Partial)
	tables := []tableRows{
		{name: "rules", key: 1, setup: true, textColumns: []string{"description"}, rows: d.ruleRows},
		{name: "rule_steps", key: 2, setup: true, rows: d.stepRows},
		{name: "heap_slots", key: 1, setup: true, rowid: true, rows: d.slotRows},
		{name: "id_weights", key: 2, setup: true, rows: d.weightRows},
		queriesTable(d.queries()),
		{name: "heap_values", key: 1, rowid: true, rows: func(ctx context.Context, emit emitter) error {
			return d.layout.heapRows(ctx, progress, emit)
		}},
		{name: "positions", key: 1, rowid: true, rows: func(ctx context.Context, emit emitter) (err error) {
			solved, err = d.positionRows(ctx, progress, groups, emit)
			return err
		}},
		{name: "value_groups", key: 3, rows: func(ctx context.Context, emit emitter) error {
			return groups.rows(ctx, progress, d.rules, emit)
		}},
	}
	if d.problem.Partial { // A partial dataset has the table moves, but leaves it empty.
		empty := func(context.Context, emitter) error { return nil }
		tables = append(tables, tableRows{name: "moves", key: 2, rows: empty})
	} else {
		tables = append(tables, d.layout.moveTables(d, progress, &meta.Moves)...)
	}
	if err := storeAll(store, append(scriptTables(meta.Scripts), tables...)...); err != nil {
		return nil, err
	}
	meta.Positions, meta.Digest, meta.PassesWithoutMove = solved.positions, solved.digest, *d.passesWithoutMove
	return meta, storeAll(store, entriesTable(meta), d.readme(meta).table())
}

// queries returns the shipped queries that are stored in the file.
func (d datasetContents) queries() []queries.Query {
	return slices.DeleteFunc(queries.For(d.meta), func(q queries.Query) bool { return !d.layout.carries(q) })
}

// solve runs the solver. It completes each row, checks the row, adds it to the digest, and then passes it to visit.
func (d datasetContents) solve(ctx context.Context, progress engine.Progress, visit func(*row) error) (summary, error) {
	checker, digest := d.newChecker(), newDigest(d.meta.Game, d.rules)
	var scratch engine.Position
	err := d.solver(ctx, progress, func(r *row) error {
		d.describe(r, &scratch)
		if err := checker.row(r); err != nil {
			return err
		}
		digest.add(r.text, r.values)
		return visit(r)
	})
	if err != nil {
		return summary{}, err
	}
	return summary{checker.rows, digest.sum()}, checker.count()
}

// expectedDataset returns what a dataset that describes itself as m should hold. If no correct dataset could have that
// description, the error is a [fileFaults].
func expectedDataset(ctx context.Context, f checkedFile, m schema.Meta) (contents, error) {
	game, err := f.loadGame(ctx, m.Game)
	if err != nil {
		return nil, err
	}
	d, err := layoutFor(m.Coordinates).contentsToVerify(ctx, f, m, m.ProblemOf(game))
	if err != nil {
		return nil, err
	}
	d.meta.ToolVersion = m.ToolVersion // The file may have been written by another release.
	return d, nil
}

func (d datasetContents) readme(meta schema.Meta) readme {
	r := readme{File: meta, Move: engine.Describe(d.problem.Game), Rules: d.rules, Rule: meta.DefaultRule()}
	rule, _ := meta.Rule(r.Rule)
	r.Recipes = []recipe{{Query: "groups"}}
	if meta.Partial || !rule.HasValues {
		r.Recipes[0].Query = "losses"
	}
	if rule.HasValues {
		r.Recipes = append(r.Recipes, backwardRecipe)
	}
	return r
}
