package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/queries"
	"nimpass/schema"
)

// held returns the whole answer to a query, whose values are spelt as they are stored.
func (f *File) held(ctx context.Context, name string, values map[string]string) (rows output.Held, notes []hint.Note, err error) {
	q, err := NewQuestion(name)
	for _, p := range q.Params {
		err = errors.Join(err, q.Set(p, values[p.Name]))
	}
	if err != nil {
		return rows, nil, err
	}
	notes, err = f.Answer(ctx, q, rows.Take)
	return rows, notes, err
}

// Game returns the game of that name, or else that of the file.
func (f *File) Game(ctx context.Context, name string) engine.Game {
	_, _ = f.Open(ctx) // without a file it is Nim, and the question that follows is refused
	game, _ := engine.ParseGame(f.like(ctx, name).Game)
	return cmp.Or(game, engine.Nim())
}

// atlasTurnLimit is the most turns that are looked up in an atlas, each by a query of its own.
const atlasTurnLimit = 1000

// Turns gives every legal turn from a board, as the query options does. An atlas
// stores no moves, so there they come from the game, and their values from the file.
func (f *File) Turns(ctx context.Context, board engine.Position, rule engine.Rule, game string) (output.Held, []hint.Note, error) {
	values := map[string]string{"heaps": board.String(), "rule": rule.Name, "game": game}
	if _, isAtlas := f.kind(ctx).(schema.Atlas); !isAtlas {
		return f.held(ctx, "options", values)
	}
	// The board itself comes first, for its refusals.
	if _, _, err := f.held(ctx, "value", values); err != nil {
		return output.Held{}, nil, err
	}
	played := f.Game(ctx, game)
	var moves []engine.Position
	if board.Counters() <= atlasTurnLimit {
		board.Moves(played, func(next engine.Position) { moves = append(moves, slices.Clone(next)) })
	}
	if board.Counters() > atlasTurnLimit || len(moves) > atlasTurnLimit {
		return output.Held{}, nil, fmt.Errorf("an atlas lists the turns only of a board with at most %d counters and %[1]d moves", atlasTurnLimit)
	}
	turns := output.Held{Columns: turnColumns[:5]}
	value, _ := queries.FindFor(schema.Atlas{}, "value")
	add := func(kind string, to engine.Position, after string) error {
		args := map[string]string{"heaps": to.String(), "game": played.String(), "rule": rule.Name}
		if rule.Name == engine.Plain {
			delete(args, "rule")
		}
		var worth output.Held
		err := value.RunOn(ctx, f.open, args, func(rows *sqlx.Rows) error { return (&tally{}).show(rows, worth.Take) })
		for _, row := range worth.Rows {
			if row[0].Text == after {
				turns.Rows = append(turns.Rows, []output.Cell{output.Text(kind), output.Text(to.String()), row[0], row[1], row[2]})
			}
		}
		return err
	}
	slices.SortFunc(moves, engine.Position.Compare)
	for _, to := range moves {
		if err := add("move", to, rule.AfterMove); err != nil {
			return turns, nil, err
		}
	}
	if !rule.PassLegal.Allows(len(moves) > 0, len(board) > 0) {
		return turns, nil, nil
	}
	err := add("pass", board, rule.AfterPass)
	return turns, nil, err
}

// Groups counts the positions of a whole dataset by nim-sum and value. It returns
// nothing if that takes a table of more than that many cells.
func (f *File) Groups(ctx context.Context, rule string, cells int) (counts [][]int, err error) {
	open, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	var groups []struct {
		NimSum           int `db:"nim_sum"`
		Value, Positions int
	}
	err = open.Read(ctx, `SELECT nim_sum, value, positions FROM value_groups WHERE rule = ? AND min(nim_sum, value) >= 0 LIMIT ?`,
		func(rows *sqlx.Rows) error { return sqlx.StructScan(rows, &groups) }, rule, cells+1)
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
