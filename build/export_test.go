package build

import (
	"context"

	"nimpass/engine"
)

// BuildDerived builds with moves as a view, however few they are.
func BuildDerived(ctx context.Context, path string, p engine.Problem) error {
	c, err := newContents(p, nil)
	if err != nil {
		return err
	}
	c.deriveMoves(true)
	return c.build(ctx, path, false)
}

// BuildSpoilt builds with each of the solver's rows passed through spoil.
func BuildSpoilt(ctx context.Context, path string, p engine.Problem, spoil func(engine.Row) []engine.Row) error {
	c, err := newContents(p, nil)
	if err != nil {
		return err
	}
	c.solve = func(ctx context.Context, progress engine.Progress, yield func(engine.Row) error) error {
		return p.Solve(ctx, progress, func(row engine.Row) error {
			for _, row := range spoil(row) {
				if err := yield(row); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return c.build(ctx, path, false)
}

// PlanWithin plans for a machine with that much free disk and memory.
func PlanWithin(p engine.Problem, disk, memory float64) (Cost, error) {
	return plan(p, room{disk, memory})
}
