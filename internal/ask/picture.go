package ask

import (
	"context"

	"nimpass/internal/hint"
	"nimpass/internal/plot"
	"nimpass/internal/script"
)

// Figure gathers a picture. A hint repeats it with the command again.
func (f *File) Figure(ctx context.Context, picture plot.Picture, asked plot.Request, again hint.Command) (*plot.Figure, error) {
	typed := asked.Game
	asked.Game, _ = script.Name(typed) // A blank one stays blank, and the front end has checked any other.
	var figure *plot.Figure
	_, err := f.Open(ctx)
	if err == nil {
		figure, err = f.backend(ctx).figure(ctx, picture, asked)
	}
	return figure, f.suggest(ctx, request{refusal: err, again: again, named: typed, picture: picture, drawn: asked})
}

// Groups counts the positions of a whole dataset by nim-sum and value. It returns
// nothing if that takes a table of more than that many cells.
func (f *File) Groups(ctx context.Context, rule string, cells int) (counts [][]int, err error) {
	var groups []struct {
		NimSum           int `db:"nim_sum"`
		Value, Positions int
	}
	err = f.scan(ctx, &groups, `SELECT nim_sum, value, positions FROM value_groups WHERE rule = ? AND min(nim_sum, value) >= 0 LIMIT ?`,
		rule, cells+1)
	var height, width int
	for _, g := range groups {
		height, width = max(height, min(g.NimSum, cells)+1), max(width, min(g.Value, cells)+1)
	}
	if err != nil || height*width > cells {
		return nil, err
	}
	for range height {
		counts = append(counts, make([]int, width))
	}
	for _, g := range groups {
		counts[g.NimSum][g.Value] = g.Positions
	}
	return counts, nil
}
