package ask

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"nimpass/internal/hint"
	"nimpass/internal/plot"
	"nimpass/internal/sqltext"
	"nimpass/internal/words"
	"nimpass/schema"
)

// Figure reads the data for a picture. If the file cannot supply the data, the error's hints suggest a file that can,
// followed by the command again, which draws the same picture.
func (f *File) Figure(
	ctx context.Context, picture plot.Picture, asked plot.Request, again hint.Command,
) (*plot.Figure, error) {
	typed := asked.Game
	if typed != "" {
		name, err := f.GameName(ctx, typed)
		if err := cmp.Or(err, f.checkScriptIsStored(ctx, typed, again)); err != nil {
			return nil, err
		}
		asked.Game = name
	}
	var figure *plot.Figure
	_, err := f.Open(ctx)
	if about, _ := f.about(ctx).(schema.Meta); !about.HasStates() {
		_, mistake := asked.FixedHeaps()
		err = cmp.Or(mistake, err)
	}
	if err == nil {
		figure, err = f.backend(ctx).figure(ctx, picture, asked)
	}
	r := request{refusal: err, again: again, typedGame: typed, picture: picture, plotRequest: asked}
	return figure, f.suggest(ctx, r)
}

// FigureOfSQL runs one of the user's own SQL statements, and makes a figure from its rows. It returns the notes from
// [File.SQL], followed by the notes on the picture. The former come even if there turns out to be nothing to draw,
// because they may say why.
func (f *File) FigureOfSQL(
	ctx context.Context, statement sqltext.Statement, params sqltext.Params, request plot.RowsRequest,
) (*plot.Figure, []hint.Note, error) {
	if statement.Dot != "" || statement.IsAttach() {
		return nil, nil, plot.ErrNoResult
	}
	subtitle := f.Summary(ctx)
	if f.attached != nil { // The rows may come from any of the files, so the summary of one file would mislead.
		names := []string{filepath.Base(f.Path)}
		for _, name := range slices.Sorted(maps.Keys(f.attached)) {
			names = append(names, filepath.Base(f.attached[name].Path))
		}
		subtitle = "from " + words.List(names, "and")
	}
	rows := plot.Rows{RowsRequest: request}
	defer rows.Close()
	var notes []hint.Note
	var err error
	if f.folder != nil { // The order of the columns chooses the axes, so no column is added.
		notes, err = f.folder.sql(ctx, statement, params, false, rows.Read)
	} else {
		notes, err = f.SQL(ctx, statement, params, rows.Read)
	}
	if err != nil {
		return nil, notes, err
	}
	figure, ofPicture, err := rows.Figure(ctx, subtitle)
	return figure, append(notes, ofPicture...), err
}

// SomeStates returns a few states to use as examples for a dataset of states. It picks states that are small but not
// trivial.
func (f *File) SomeStates(ctx context.Context) (states []string) {
	var rows []struct{ Heaps string }
	// The states are only examples, so an error is not worth reporting.
	_ = f.scan(ctx, &rows, `
		SELECT heaps FROM (SELECT * FROM positions ORDER BY id LIMIT 200)
		ORDER BY heap_count DESC, nim_sum DESC, id LIMIT 2`)
	for _, row := range rows {
		states = append(states, row.Heaps)
	}
	return states
}

// Groups counts the positions of a whole dataset under the rule, as counts[nimSum][value]. It returns nil if that table
// would have more than maxCells cells.
func (f *File) Groups(ctx context.Context, rule string, maxCells int) (counts [][]int, err error) {
	var groups []struct {
		NimSum           int `db:"nim_sum"`
		Value, Positions int
	}
	err = f.scan(ctx, &groups, `
		SELECT nim_sum, value, positions FROM value_groups
		WHERE rule = ? AND min(nim_sum, value) >= 0 LIMIT ?`,
		rule, maxCells+1)
	var height, width int
	for _, g := range groups {
		height, width = max(height, min(g.NimSum, maxCells)+1), max(width, min(g.Value, maxCells)+1)
	}
	if err != nil || height*width > maxCells {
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
