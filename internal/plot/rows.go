package plot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/script"
	"nimpass/internal/words"
)

// This file reads the rows of any SELECT for a picture. The first two columns of a row are its x and y. An optional
// third column selects its colour, or the line or the series of bars that it belongs to.

// Rows collects the rows of a statement for a picture. Close releases them.
type Rows struct {
	RowsRequest
	columns []string
	spool   spool

	hasNumbers bool     // the third column holds numbers, which are the z of the points
	texts      []string // the different texts of the third column, in order of first appearance; z is an index here
	names      []string // the texts of the first column, which only bars may have; x is then an index here
	// beyond holds, for the name of each line, its nearest row to the left and to the right of the range of x.
	beyond   map[string][2][]point
	drawn    int // how many rows have been kept for the picture
	withNull int // how many rows were left out because they have a NULL
	outside  int // how many rows were left out because they lie outside the requested spans
}

// Read reads all the rows of a result.
func (r *Rows) Read(rows output.Rows) error {
	if len(rows.Columns) == 0 {
		return ErrNoResult
	}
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
	if r.drawn == 0 {
		return nil, nil, r.nothingToDraw()
	}
	f := &Figure{x: r.columns[0], y: r.columns[1], panels: []*panel{{}}}
	f.title, f.subtitle = f.y+" against "+f.x, label(subtitle, longestSubtitle)
	r.apply(f)
	var err error
	switch r.As {
	case Line:
		err = r.asLines(ctx, f)
	case Bars:
		err = r.asBars(ctx, f)
	default:
		err = r.asPoints(ctx, f)
	}
	if err != nil {
		return nil, nil, err
	}
	if r.withNull > 0 {
		note := hint.Notef("Note: the picture leaves out %s with a NULL.", words.Count(r.withNull, "row"))
		return f, []hint.Note{note}, nil
	}
	return f, nil, nil
}

func (r *Rows) add(row []output.Cell) error {
	// A line must not bridge a row whose y is missing. So such a row is kept, with a y of NaN, as a gap in its line.
	var null output.Cell
	isGap := r.As == Line && row[1] == null
	if slices.Contains(row, null) {
		r.withNull++
		if !isGap || row[0] == null || slices.Contains(row[2:], null) {
			return nil
		}
		row = slices.Concat(row[:1], []output.Cell{output.Number(1)}, row[2:])
	}
	x, errX := r.place(row)
	y, errY := r.number(row, 1)
	if err := cmp.Or(errX, errY); err != nil {
		return err
	}
	if isGap {
		y = math.NaN()
	}
	switch {
	case !r.X.has(x) && r.As == Line:
		r.keepIfNearest(r.seriesName(row), point{x, y, 0})
		fallthrough
	case !r.X.has(x), !r.Y.has(y) && !r.hasSeries(): // A line that leaves the range of y is cut off there.
		r.outside++
		return nil
	case !r.Y.has(y) && r.As == Bars:
		err := fmt.Errorf("a bar ends at %s = %s, outside the range of the y axis, and would look as if it ended elsewhere",
			r.columns[1], row[1].Text)
		return hint.With(err, hint.Advice("a wider range, or a logarithmic axis, which shows short bars beside tall ones"))
	}
	for column, v := range []float64{x, y} {
		if v <= 0 && r.isLog(column) {
			return r.notPositive(row, column)
		}
	}
	z, err := r.colour(row)
	if err != nil {
		return err
	}
	switch {
	case isGap:
	case r.As == Line && !r.Y.has(y):
		r.outside++
	default:
		r.drawn++
	}
	if r.As == Bars && r.drawn > maxCells {
		return tooManyBars("there are more than " + words.Count(maxCells, "bar"))
	}
	return r.spool.add(point{x, y, z})
}

func (r *Rows) notPositive(row []output.Cell, column int) error {
	err := fmt.Errorf("a logarithmic axis has only positive numbers, and a row has %s = %s",
		r.columns[column], row[column].Text)
	return hint.With(err, hint.Advice("a linear axis, or a condition that leaves out such rows, as in WHERE … > 0"))
}

// place returns the x of a row. Bars may have a text there, which stands for its index in r.names.
func (r *Rows) place(row []output.Cell) (float64, error) {
	if r.As != Bars || row[0].IsNumber() && r.names == nil {
		return r.number(row, 0)
	}
	if row[0].IsNumber() || r.names == nil && r.drawn+r.outside > 0 {
		return 0, hint.With(fmt.Errorf("the column %s mixes numbers and texts", r.columns[0]),
			hint.Advice("CAST(… AS TEXT) on that column"))
	}
	if r.LogX || r.X != nil {
		return 0, fmt.Errorf("the column %s holds texts, so its axis cannot be logarithmic or have a range", r.columns[0])
	}
	return float64(indexIn(&r.names, row[0].Text)), nil
}

// indexIn returns the index of a text in a list, to which it first appends the text if it is new.
func indexIn(texts *[]string, text string) int {
	if i := slices.Index(*texts, text); i >= 0 {
		return i
	}
	*texts = append(*texts, text)
	return len(*texts) - 1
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
	return hint.Advice("numbers in the first two columns. Text can stand in a third column, where it chooses the " +
		"colour, or in the first column of bars")
}

func (r *Rows) number(row []output.Cell, column int) (float64, error) {
	cell := row[column]
	if !cell.IsNumber() {
		err := fmt.Errorf("an axis needs numbers, and the column %s has the text %.40q", r.columns[column], cell.Text)
		return 0, hint.With(err, adviceOnText(cell.Text))
	}
	v, _ := strconv.ParseFloat(cell.Text, 64) // A number that overflows becomes ±Inf, which is refused below.
	if err := r.checkMagnitude(v, column); err != nil {
		return 0, fmt.Errorf("the column %s has %s, but %w", r.columns[column], cell.Text, err)
	}
	if v == 0 {
		return 0, nil // A -0 would be another key than 0 when the points are grouped.
	}
	return v, nil
}

// colour returns the z of a row's point: 0 if there is no third column, the column's number, or the index of its text.
func (r *Rows) colour(row []output.Cell) (float64, error) {
	if len(row) == 2 {
		return 0, nil
	}
	cell := row[2]
	if r.hasSeries() {
		return r.series(r.seriesName(row))
	}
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
	z := indexIn(&r.texts, cell.Text)
	if len(r.texts) > maxTexts {
		err := fmt.Errorf("the column %s has more than %d different texts, and there are only %[2]d colours",
			r.columns[2], maxTexts)
		return 0, hint.With(err,
			hint.Advice("fewer texts, as CASE … ELSE 'other' END would give, or a number in that column"))
	}
	return float64(z), nil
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
