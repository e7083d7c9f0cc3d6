package ask

import (
	"context"
	"fmt"

	"nimpass/internal/hint"
	"nimpass/internal/plot"
	"nimpass/queries"
	"nimpass/schema"
)

// Figure gathers a picture. A hint repeats it with the command again.
func (f *File) Figure(ctx context.Context, kind plot.Kind, request plot.Request, again hint.Command) (*plot.Figure, error) {
	figure, err := f.figure(ctx, kind, request)
	if err != nil {
		return nil, f.remedy(ctx, err, wish{game: request.Game, again: again, datasets: func(like schema.Spec) ([]schema.Spec, error) {
			return kind.Datasets(like, request)
		}})
	}
	return figure, nil
}

func (f *File) figure(ctx context.Context, kind plot.Kind, request plot.Request) (*plot.Figure, error) {
	open, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	if q, ok := kind.Query(open.About); !ok {
		return nil, wrongKind{q.Name, open.About}
	}
	if m, ok := open.About.(schema.Meta); ok && request.Game != "" && request.Game != m.Game {
		return nil, &queries.UnanswerableError{Reason: fmt.Sprintf("this dataset is of %s, not of %s", m.Game, request.Game)}
	}
	return kind.Figure(ctx, open, request)
}
