package plot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/color"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/script"
	"nimpass/internal/words"
)

// This file draws the rows of any SELECT. Each row is a point: the first two columns are its x and y, and an optional
// third column selects its colour.

// A RowsRequest holds the user's options for a picture of rows. A field with its zero value selects the default.
type RowsRequest struct {
	Look
	X, Y *Span
}

// Rows collects the rows of a statement for a picture. Close releases them.
type Rows struct {
	RowsRequest
	columns []string
	spool   spool

	hasNumbers bool     // the third column holds numbers, which are the z of the points
	texts      []string // the different texts of the third column, in order of first appearance; z is an index here
	withNull   int      // how many rows were left out because they have a NULL
	outside    int      // how many rows were left out because they lie outside the requested spans
}

// Read reads all the rows of a result.
func (r *Rows) Read(rows output.Rows) error {
	if len(rows.Columns) != 2 && len(rows.Columns) != 3 {
		err := fmt.Errorf("a picture needs two or three columns, and the result has %d", len(rows.Columns))
		return hint.With(err, hint.Advice("SELECT x, y for points, and a third column of numbers or texts to colour them"))
	}
	for _, name := range rows.Columns {
		r.columns = append(r.columns, label(name, longestLabel))
	}
	for {
		row, err := rows.Next()
		if err == nil && row != nil {
			err = r.add(row)
		}
		if err != nil || row == nil {
			return err
		}
	}
}

// Close releases the rows.
func (r *Rows) Close() { r.spool.close() }

// ErrNoResult is the error for a statement that gives no result to draw, not even an empty one.
var ErrNoResult = errors.New("a picture needs a statement that gives rows, such as a SELECT")

// Figure returns the figure of the rows that have been read. The subtitle says what the rows are about. If any rows
// were left out because they have a NULL, a note says how many.
func (r *Rows) Figure(ctx context.Context, subtitle string) (*Figure, []hint.Note, error) {
	if r.spool.count == 0 {
		return nil, nil, r.nothingToDraw()
	}
	f := &Figure{x: r.columns[0], y: r.columns[1], panels: []*panel{{}}}
	f.title, f.subtitle = f.y+" against "+f.x, label(subtitle, longestSubtitle)
	r.apply(f)
	if err := r.asPoints(ctx, f); err != nil {
		return nil, nil, err
	}
	if r.withNull > 0 {
		note := hint.Notef("Note: the picture leaves out %s with a NULL.", words.Count(r.withNull, "row"))
		return f, []hint.Note{note}, nil
	}
	return f, nil, nil
}

func (r *Rows) add(row []output.Cell) error {
	if slices.Contains(row, output.Cell{}) {
		r.withNull++
		return nil
	}
	x, errX := r.number(row, 0)
	y, errY := r.number(row, 1)
	if err := cmp.Or(errX, errY); err != nil {
		return err
	}
	if !r.X.has(x) || !r.Y.has(y) {
		r.outside++
		return nil
	}
	z, err := r.colour(row)
	if err != nil {
		return err
	}
	return r.spool.add(point{x, y, z})
}

// adviceOnText says what to draw in place of a text on an axis. It suggests CAST only for a text that is a number,
// because CAST silently turns any other text into 0 or into its first digits.
func adviceOnText(text string) hint.Hint {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return hint.Advice("CAST(… AS NUMERIC) on that column, since its text is a number")
	}
	if script.IsUserScript(text) {
		return hint.Advice("a constant in place of the game; in an atlas of a family, " +
			"JOIN members USING (game) gives a column for each constant")
	}
	return hint.Advice("numbers in the first two columns. Text can stand in a third column, where it colours the points")
}

const (
	// exactFloatLimit is the magnitude up to which a float64 represents every whole number exactly.
	exactFloatLimit = 1 << 53
	// tiniest is the least magnitude of a number other than 0. Much below it, a float64 has too few digits for ticks.
	tiniest = 1e-200
)

func (r *Rows) number(row []output.Cell, column int) (float64, error) {
	cell := row[column]
	if !cell.IsNumber() {
		err := fmt.Errorf("an axis needs numbers, and the column %s has the text %.40q", r.columns[column], cell.Text)
		return 0, hint.With(err, adviceOnText(cell.Text))
	}
	v, _ := strconv.ParseFloat(cell.Text, 64) // A number that overflows becomes ±Inf, which is refused below.
	if math.Abs(v) >= exactFloatLimit {
		err := fmt.Errorf("the column %s has %s, but a picture needs numbers between -2^53 and 2^53",
			r.columns[column], cell.Text)
		return 0, hint.With(err,
			hint.Advice("the same column divided by a large number, or its logarithm"))
	}
	if v == 0 {
		return 0, nil // A -0 would be another key than 0 when the points are grouped.
	}
	if math.Abs(v) < tiniest {
		err := fmt.Errorf("the column %s has %s, but a picture cannot tell numbers below %g from 0",
			r.columns[column], cell.Text, tiniest)
		return 0, hint.With(err, hint.Advice("the same column multiplied by a large number, or its logarithm"))
	}
	return v, nil
}

// colour returns the z of a row's point: 0 if there is no third column, the column's number, or the index of its text.
func (r *Rows) colour(row []output.Cell) (float64, error) {
	if len(row) == 2 {
		return 0, nil
	}
	cell := row[2]
	if cell.IsNumber() && r.texts != nil || !cell.IsNumber() && r.hasNumbers {
		err := fmt.Errorf("the column %s mixes numbers and texts, so it cannot be used to colour the points",
			r.columns[2])
		return 0, hint.With(err,
			hint.Advice("CAST(… AS TEXT) on that column, to give each of its values its own colour"))
	}
	if cell.IsNumber() {
		r.hasNumbers = true
		return r.number(row, 2)
	}
	if !slices.Contains(r.texts, cell.Text) {
		r.texts = append(r.texts, cell.Text)
	}
	if len(r.texts) > maxTexts {
		err := fmt.Errorf("the column %s has more than %d different texts, and there are only %[2]d colours",
			r.columns[2], maxTexts)
		return 0, hint.With(err,
			hint.Advice("fewer texts, as CASE … ELSE 'other' END would give, or a number in that column"))
	}
	return float64(slices.Index(r.texts, cell.Text)), nil
}

func (r *Rows) nothingToDraw() error {
	switch {
	case r.columns == nil:
		return ErrNoResult
	case r.outside > 0:
		return hint.With(errors.New("there is nothing to draw: every row lies outside the ranges that were asked for"),
			hint.Advice("the same without --x-range and --y-range, to see where the rows lie"))
	case r.withNull > 0:
		return hint.With(errors.New("there is nothing to draw: every row has a NULL"),
			hint.Advice("the same statement without drawing it, to see which column is NULL"))
	}
	return hint.With(errors.New("there is nothing to draw: the statement gives no rows"),
		hint.Advice("a condition that some rows meet"))
}

// asPoints gives the figure a cell or a mark for each row.
func (r *Rows) asPoints(ctx context.Context, f *Figure) error {
	f.shape, f.panels[0].points = largeSquare, r.spool.points(ctx)
	switch {
	case r.hasNumbers:
		f.scale = r.columns[2]
	case r.texts == nil:
		f.categories = plainMarks
	default:
		several := "several of these"
		if len(r.texts) == 2 {
			several = "both"
		}
		labels := distinctLabels(append(slices.Clone(r.texts), several), longestLabel)
		for i, colour := range append(slices.Clone(textColours[:len(r.texts)]), color.Black) {
			f.categories = append(f.categories, keyEntry{swatch: colour, meaning: labels[i], isText: i < len(r.texts)})
		}
		var united spool
		defer united.close()
		if err := r.uniteTexts(ctx, &united); err != nil {
			return err
		}
		r.Close() // This frees memory for the cells.
		f.panels[0].points = united.points(ctx)
	}
	return f.gather(ctx, func(s *survey) (x, y axis) { return s.axes([2]*Span{r.X, r.Y}, [2]bool{}) })
}

// plainMarks is the one category of a picture whose points have no colour of their own.
var plainMarks = []keyEntry{{swatch: markColour}}

// uniteTexts adds one point to united for each spot that has rows. If those rows have different texts, the z of the
// point is the index after that of the last text.
func (r *Rows) uniteTexts(ctx context.Context, united *spool) (err error) {
	errOfGroup := r.spool.group(ctx, func(p point) spot { return spot{p.x, p.y} }, func(point) {},
		func(at spot, texts textSet) {
			z := bits.TrailingZeros8(uint8(texts))
			if texts != 1<<z {
				z = len(r.texts)
			}
			if err == nil {
				err = united.add(point{at.x, at.y, float64(z)})
			}
		})
	return cmp.Or(errOfGroup, err)
}
