package build

import (
	"context"

	"nimpass/engine"
	"nimpass/internal/draft"
)

func buildLayout(ctx context.Context, path string, p engine.Problem, adjust func(layout) layout) error {
	l, err := newLayout(p)
	if err == nil {
		_, err = publish(ctx, draft.Target{Path: path}, adjust(l), nil)
	}
	return err
}

// BuildDerived builds with moves as a view, however few they are.
func BuildDerived(ctx context.Context, path string, p engine.Problem) error {
	return buildLayout(ctx, path, p, func(l layout) layout { return l.withMovesDerived(true) })
}

// BuildSpoilt builds with each of the solver's rows passed through spoil.
func BuildSpoilt(ctx context.Context, path string, p engine.Problem, spoil func(engine.Row) []engine.Row) error {
	return buildLayout(ctx, path, p, func(l layout) layout {
		l.solver = func(ctx context.Context, progress engine.Progress, yield func(engine.Row) error) error {
			return p.Solve(ctx, progress, func(row engine.Row) error {
				for _, row := range spoil(row) {
					if err := yield(row); err != nil {
						return err
					}
				}
				return nil
			})
		}
		return l
	})
}

// PlanWithin plans for a machine with that much free disk and memory.
func PlanWithin(p engine.Problem, disk, memory float64) (Cost, error) {
	return plan(p, room{disk, memory}, layout.cost)
}

// Spare is the room that a suggested build may take.
func Spare(disk, memory float64) (float64, float64) {
	r := room{disk, memory}.spare()
	return r.disk, r.memory
}
