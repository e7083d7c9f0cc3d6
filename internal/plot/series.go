package plot

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/output"
)

// This file has what lines and bars have in common. A series is one line, or the bars of one colour.

// seriesName returns the name of the line or the series of bars that a row belongs to, or "" if there is only one.
func (r *Rows) seriesName(row []output.Cell) string {
	switch {
	case len(row) == 2:
		return ""
	case row[2].IsNumber():
		return strings.TrimPrefix(r.columns[2], ":") + " = " + strings.TrimSuffix(row[2].Text, ".0")
	}
	return row[2].Text
}

// series returns the index of the named line or series of bars.
func (r *Rows) series(name string) (float64, error) {
	z := indexIn(&r.texts, name)
	if len(r.texts) > maxTexts {
		what := map[Form]string{Line: "lines", Bars: "series of bars"}[r.As]
		err := fmt.Errorf("the column %s gives more than %d %s, which is too many to tell apart",
			r.columns[2], maxTexts, what)
		return 0, hint.With(err, hint.Advice("a condition that keeps fewer of them, or points, which a number can colour"))
	}
	return float64(z), nil
}

// seriesKey returns the entries of the key for lines or bars. Without a third column, the one entry has no meaning.
func (r *Rows) seriesKey() (entries []keyEntry) {
	if r.texts == nil {
		return []keyEntry{{swatch: textColours[0]}}
	}
	for i, name := range distinctLabels(r.texts, longestLabel) {
		entries = append(entries, keyEntry{swatch: textColours[i], meaning: name, isText: true})
	}
	return entries
}

// checkNoRepeats returns an error if two rows of one line or series of bars have the same x.
func (r *Rows) checkNoRepeats(ctx context.Context) error {
	var repeat *point
	err := r.spool.group(ctx, func(p point) spot { return spot{x: p.x} }, func(p point) { repeat = cmp.Or(repeat, &p) },
		func(spot, textSet) {})
	if err != nil || repeat == nil {
		return err
	}
	x, series := strconv.FormatFloat(repeat.x, 'f', -1, 64), ""
	if r.names != nil {
		x = strconv.Quote(label(r.names[int(repeat.x)], longestLabel))
	}
	if r.texts != nil {
		series = fmt.Sprintf(" of %q", label(r.texts[int(repeat.z)], longestLabel))
	}
	why := map[Form]string{Line: "a line has one y for each x", Bars: "one bar would hide the other"}[r.As]
	return hint.With(fmt.Errorf("two rows%s have %s = %s, and %s", series, r.columns[0], x, why),
		hint.Advice("GROUP BY with an aggregate, a third column that tells such rows apart, or points"))
}
