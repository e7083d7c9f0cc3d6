package build

import (
	"context"

	"nimpass/engine"
	"nimpass/internal/draft"
	budget "nimpass/internal/memory"
	"nimpass/internal/states"
	"nimpass/schema"
)

func buildAdjusted(ctx context.Context, path string, p engine.Problem, adjust func(datasetContents, *heapLayout) datasetContents) error {
	d, l, err := heapContents(p)
	if err == nil {
		_, err = publish(ctx, path, draft.Target{Path: path}, adjust(d, l), Options{})
	}
	return err
}

// BuildDerived builds a dataset in which moves is a view, however few moves there are.
func BuildDerived(ctx context.Context, path string, p engine.Problem) error {
	return buildAdjusted(ctx, path, p, func(d datasetContents, _ *heapLayout) datasetContents {
		return d.withMovesDerived(true)
	})
}

// BuildListed builds a dataset in which moves is a table, however many moves there are.
func BuildListed(ctx context.Context, path string, p engine.Problem) error {
	return buildAdjusted(ctx, path, p, func(d datasetContents, _ *heapLayout) datasetContents {
		return d.withMovesDerived(false)
	})
}

// BuildSpoilt builds with each of the solver's rows passed through spoil.
func BuildSpoilt(ctx context.Context, path string, p engine.Problem, spoil func(engine.Row) []engine.Row) error {
	return buildAdjusted(ctx, path, p, func(d datasetContents, l *heapLayout) datasetContents {
		d.solver = l.rowSolver(func(ctx context.Context, progress engine.Progress, yield func(engine.Row) error) error {
			return p.Solve(ctx, progress, func(row engine.Row) error {
				for _, row := range spoil(row) {
					if err := yield(row); err != nil {
						return err
					}
				}
				return nil
			})
		})
		return d
	})
}

// PlanWithin plans a build for a machine with the given bytes of free disk space and memory.
func PlanWithin(p engine.Problem, disk, memory float64) (cost Cost, err error) {
	if err := checkSolvable(p); err != nil {
		return Cost{}, err
	}
	r, l := room{disk, memory}, layoutFor(states.Coordinates(p.Game))
	err = budget.Within(context.Background(), memory/2, func(ctx context.Context) (err error) {
		_, cost, err = l.plan(ctx, p, r, asSQLite, nil)
		return err
	})
	return cost, err
}

// RoomWithMargin returns how much of the given disk space and memory a suggested build may take.
func RoomWithMargin(disk, memory float64) (float64, float64) {
	r := room{disk, memory}.withMargin()
	return r.disk, r.memory
}

// AtlasSpoilt makes an atlas with each chart passed through spoil, as if the search had a fault.
func AtlasSpoilt(ctx context.Context, path string, spec schema.AtlasSpec, spoil func(*engine.Chart)) error {
	s, err := newAtlasContents(spec)
	if err != nil {
		return err
	}
	s.find = func(ctx context.Context, game engine.Game, rule string) (engine.Chart, error) {
		chart, err := spec.Budget.Chart(ctx, game, rule)
		spoil(&chart)
		return chart, err
	}
	_, err = s.write(ctx, path, Options{})
	return err
}

// SheetsWithout makes a file of sheets as if the search had not found the sheet of the given fixed board.
func SheetsWithout(ctx context.Context, path string, bounds engine.Bounds, fixed string) (schema.Sheets, error) {
	budget := engine.SheetBudget{Bounds: bounds, Effort: 1}
	return writeSheets(ctx, path, budget, Options{}, func(ctx context.Context, _ engine.Progress, found func(engine.Sheet) error) error {
		return budget.Search(ctx, nil, func(s engine.Sheet) error {
			if s.Fixed.String() == fixed {
				return nil
			}
			return found(s)
		})
	})
}

// FingerprintsOfCode returns the place of each piece of code in a file, by the fingerprint of that piece.
func FingerprintsOfCode(ctx context.Context, f *schema.File) (map[string]string, error) {
	var pieces []storedCode
	tables := []string{"queries"}
	if f.About.Carried() != nil {
		tables = append(tables, "scripts")
	}
	for _, extra := range f.Extras {
		if extra.Type == "table" {
			tables = append(tables, extra.Name)
		}
		if extra.Type != "index" {
			pieces = append(pieces, codeOfExtra(f.About, extra))
		}
	}
	for _, table := range tables {
		more, err := codeInTable(ctx, f, table)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, more...)
	}
	places := make(map[string]string)
	for _, piece := range pieces {
		places[piece.fingerprint(f.About.Kind())] = f.About.Kind().Name + ": " + piece.place
	}
	return places, nil
}
