package ask

import (
	"context"

	"nimpass/internal/hint"
	"nimpass/internal/plot"
	"nimpass/schema"
)

// Figure gathers a picture. A hint repeats it with the command again.
func (f *File) Figure(ctx context.Context, kind plot.Kind, request plot.Request, again hint.Command) (*plot.Figure, error) {
	var figure *plot.Figure
	d, err := f.dataset(ctx, "the "+kind.Name+" plot")
	if err == nil {
		figure, err = kind.Figure(ctx, d, request)
	}
	if err != nil {
		return nil, f.remedy(ctx, err, wish{datasetAgain: again, datasets: func(like schema.Spec) ([]schema.Spec, error) {
			return kind.Datasets(like, request)
		}})
	}
	return figure, nil
}
