package plot

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/words"
)

// A Form is a way to draw rows.
type Form string

// The forms. The zero Form means Points.
const (
	Points Form = "points"
	Line   Form = "line"
	Bars   Form = "bars"
)

// Forms lists the names of the forms.
func Forms() []string { return []string{string(Points), string(Line), string(Bars)} }

// ParseForm reads the name of a form, in the singular or the plural and in any case.
func ParseForm(typed string) (Form, error) {
	for _, name := range Forms() {
		if strings.TrimSuffix(strings.ToLower(strings.TrimSpace(typed)), "s") == strings.TrimSuffix(name, "s") {
			return Form(name), nil
		}
	}
	return "", fmt.Errorf("rows can be drawn as %s, but not as %q", words.List(Forms(), "or"), typed)
}

// A RowsRequest holds the user's options for a picture of rows. A field with its zero value selects the default.
type RowsRequest struct {
	Look
	As         Form
	X, Y       *Span
	LogX, LogY bool
}

// hasSeries reports whether the third column names a line or a series of bars, even if it holds numbers.
func (r RowsRequest) hasSeries() bool { return r.As == Line || r.As == Bars }

// isLog reports whether the column with the given index has a logarithmic axis.
func (r RowsRequest) isLog(column int) bool { return column == 0 && r.LogX || column == 1 && r.LogY }

// tiniest is the least magnitude of a number other than 0. Much below it, a float64 has too few digits for ticks.
const tiniest = 1e-200

// checkMagnitude returns an error if a number of the column with the given index is too large or too small to draw. The
// error completes a sentence that names the number.
func (r RowsRequest) checkMagnitude(v float64, column int) error {
	// A float64 represents every whole number exactly only up to 2^53. A logarithmic axis needs no such exactness.
	limit, between := float64(1<<53), "-2^53 and 2^53"
	if r.isLog(column) {
		limit, between = 1/tiniest, "0 and 1e200"
	}
	switch size := math.Abs(v); {
	case size >= limit:
		return hint.With(fmt.Errorf("a picture needs numbers between %s", between),
			hint.Advice("the same column divided by a large number, or its logarithm"))
	case size != 0 && size < tiniest:
		return hint.With(fmt.Errorf("a picture cannot tell numbers below %g from 0", tiniest),
			hint.Advice("the same column multiplied by a large number, or its logarithm"))
	}
	return nil
}

// Check returns an error if a range cannot be drawn.
func (r RowsRequest) Check() error {
	for i, span := range []*Span{r.X, r.Y} {
		if span == nil {
			continue
		}
		if span.From <= 0 && r.isLog(i) {
			return hint.Usagef("a logarithmic %c axis has only positive numbers, so its range cannot start at %g",
				"xy"[i], span.From)
		}
		if err := cmp.Or(r.checkMagnitude(span.From, i), r.checkMagnitude(span.To, i)); err != nil {
			return hint.Usagef("the range of the %c axis is %g:%g, but %w", "xy"[i], span.From, span.To, err)
		}
	}
	return nil
}
