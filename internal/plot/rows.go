package plot

import (
	"cmp"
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

// A Span is the numbers from From to To, which may be negative or fractional.
type Span struct{ From, To float64 }

func (s *Span) has(v float64) bool { return s == nil || s.From <= v && v <= s.To }

// A RowsRequest holds the user's options for a picture of rows. A field with its zero value selects the default.
type RowsRequest struct {
	X, Y  *Span
	Title *string // nil for the default title; an empty string for no title
	Size  Size
}

// textColours is the palette of Okabe and Ito, whose colours colour-blind readers can distinguish. Grey replaces their
// black, because black marks a cell that has several different texts.
var textColours = []color.Color{
	color.NRGBA{0, 114, 178, 255}, color.NRGBA{230, 159, 0, 255}, color.NRGBA{0, 158, 115, 255},
	color.NRGBA{204, 121, 167, 255}, color.NRGBA{86, 180, 233, 255}, color.NRGBA{213, 94, 0, 255},
	color.NRGBA{240, 228, 66, 255}, color.NRGBA{153, 153, 153, 255},
}

// A rowReader collects rows into a pointCloud. If the third column holds numbers, each point carries its number. If
// that column holds texts, each point carries a bit set in which bit i stands for texts[i], so that a cell can record
// all of its texts.
type rowReader struct {
	RowsRequest
	columns []string
	cloud   *pointCloud

	hasNumbers bool     // the third column holds numbers
	texts      []string // the different texts of the third column, in order of first appearance
	withNull   int      // how many rows were left out because they have a NULL
	outside    int      // how many rows were left out because they lie outside the requested spans
}

// OfRows reads the rows into a figure with one point for each row. The subtitle says what the rows are about. If any
// rows were left out because they have a NULL, a note says how many.
func OfRows(rows output.Rows, subtitle string, request RowsRequest) (*Figure, []hint.Note, error) {
	if len(rows.Columns) != 2 && len(rows.Columns) != 3 {
		err := fmt.Errorf("a picture needs two or three columns, and the result has %d", len(rows.Columns))
		return nil, nil, hint.With(err,
			hint.Advice("SELECT x, y for points, and a third column of numbers or texts to colour them"))
	}
	r := &rowReader{RowsRequest: request}
	for _, name := range rows.Columns {
		r.columns = append(r.columns, label(name, longestLabel))
	}
	r.cloud = newPointCloud(r.merge)
	for {
		row, err := rows.Next()
		if err == nil && row != nil {
			err = r.add(row)
		}
		if err != nil {
			return nil, nil, err
		}
		if row == nil {
			break
		}
	}
	if r.cloud.x.isEmpty() {
		return nil, nil, r.nothingToDraw()
	}
	f := r.figure()
	f.title, f.subtitle = r.columns[1]+" against "+r.columns[0], label(subtitle, longestSubtitle)
	f.adjust(request.Title, request.Size)
	if r.withNull > 0 {
		note := hint.Notef("Note: the picture leaves out %s with a NULL.", words.Count(r.withNull, "row"))
		return f, []hint.Note{note}, nil
	}
	return f, nil, nil
}

// longestLabel is the most characters that are drawn of a column's name or of a text in the key. longestSubtitle is the
// same limit for the subtitle.
const longestLabel, longestSubtitle = 60, 110

// label prepares a user's text for drawing. It escapes control characters, shortens the text to at most longest
// characters, and shows an empty text as a pair of quotes.
func label(text string, longest int) string {
	chars := []rune(output.EscapeControls(text))
	if len(chars) > longest {
		return string(chars[:longest-1]) + "…"
	}
	return cmp.Or(string(chars), "''")
}

func (r *rowReader) add(row []output.Cell) error {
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
	number, err := r.colour(row)
	if err == nil {
		r.cloud.add(x, y, number)
	}
	return err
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

func (r *rowReader) number(row []output.Cell, column int) (float64, error) {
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
	return v, nil
}

// colour returns the number that a row's point carries: 0 if there is no third column, the column's number, or the bit
// that stands for the column's text.
func (r *rowReader) colour(row []output.Cell) (float64, error) {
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
	if len(r.texts) > len(textColours) {
		err := fmt.Errorf("the column %s has more than %d different texts, and there are only %[2]d colours",
			r.columns[2], len(textColours))
		return 0, hint.With(err,
			hint.Advice("fewer texts, as CASE … ELSE 'other' END would give, or a number in that column"))
	}
	return float64(int(1) << slices.Index(r.texts, cell.Text)), nil
}

// merge combines two points that fall into the same cell. It keeps the smaller of two numbers, or the union of two sets
// of texts.
func (r *rowReader) merge(old, added float64) float64 {
	if r.texts != nil {
		return float64(int(old) | int(added))
	}
	return min(old, added)
}

func (r *rowReader) nothingToDraw() error {
	switch {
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

func (r *rowReader) figure() *Figure {
	r.cloud.finish(r.X, r.Y)
	f := &Figure{x: r.columns[0], y: r.columns[1], scattered: true}
	shown, shows := func(float64) int { return 0 }, "whether any row lies in it"
	switch {
	case r.texts != nil:
		shown, shows = r.colourByText(f), "the texts of all its rows"
	case r.hasNumbers:
		shown, shows = r.colourByNumber(f), "the least number of its rows"
	}
	f.panels = []*grid{r.cloud.grid(shown)}
	x, y := r.cloud.x, r.cloud.y
	if x.fractional || y.fractional || x.exponent > 0 || y.exponent > 0 {
		f.remark = fmt.Sprintf("A cell is %s wide and %s high, and shows %s.",
			x.formatWidth(), y.formatWidth(), shows)
	} else if r.hasNumbers && r.cloud.mixed {
		f.remark = "A point that has several numbers shows the least."
	}
	return f
}

// colourByText adds a category to the figure for each text, and a last category for cells with several texts. It
// returns a function from a cell's bit set to the index of the cell's category. Colours are assigned to the texts in
// alphabetical order, so that the order of the rows does not matter.
func (r *rowReader) colourByText(f *Figure) func(float64) int {
	sorted := slices.Sorted(slices.Values(r.texts))
	for i, text := range sorted {
		f.categories = append(f.categories, keyEntry{textColours[i], label(text, longestLabel)})
	}
	several := "several of these"
	if len(sorted) == 2 {
		several = "both"
	}
	f.categories = append(f.categories, keyEntry{color.Black, several})
	return func(number float64) int {
		if bits.OnesCount(uint(number)) > 1 {
			return len(sorted)
		}
		return slices.Index(sorted, r.texts[bits.TrailingZeros(uint(number))])
	}
}

// colourByNumber sets up the figure's colour scale. It returns a function from a cell's number to the offset of that
// number from the start of the scale.
func (r *rowReader) colourByNumber(f *Figure) func(float64) int {
	numbers := newBinning(shadeCount)
	eachCell(r.cloud.cells, r.cloud.x, r.cloud.y, func(_, _ int64, number float64) { numbers.include(number) })
	f.scale = r.columns[2]
	if numbers.fractional {
		numbers.finish()
		lowest, _ := numbers.bins()
		f.scaleFrom, f.scaleUnit = int(lowest), numbers.width()
		return func(number float64) int { return int(numbers.bin(number) - lowest) }
	}
	// The scale starts at 0, like a scale of Grundy values, unless some number is negative or the numbers would use
	// only the upper half of the scale.
	if numbers.low < 0 || numbers.low > numbers.high/2 {
		f.scaleFrom = int(numbers.low)
	}
	return func(number float64) int { return int(number) - f.scaleFrom }
}
