package plot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/queries"
	"nimpass/schema"
)

// This file draws the picture of a sheet. The sheet of a board of Nim lists the values of that board with one more heap
// of 0, 1, 2, … counters, and that board is called the fixed board (see [engine.Sheet]).

// SequenceArgs returns the arguments with which the shipped query sequence reads the same sheet as this request.
func (r Request) SequenceArgs() map[string]string {
	args := map[string]string{"rule": r.Rule}
	if heaps, _ := r.FixedHeaps(); heaps != nil { // A parse error is reported when the picture is drawn.
		args["fixed"] = heaps.String()
	}
	return args
}

// widestSheet limits how many heap sizes the x axis may span in a picture of a sheet.
const widestSheet = 100_000_000

// OfSheets reads the only picture that a file of sheets can give: one sheet, with its period marked.
//
// Let f(n) be the value of the fixed board together with a heap of n. The picture shows f(n) − n, because f rises by
// its period in each period, and so the difference simply repeats. For example, the sheet of 2 begins 1, 0, 2, 5, which
// is drawn as 1, −1, 0, 2.
func OfSheets(ctx context.Context, file *schema.File, request Request) (*Figure, error) {
	q, _ := queries.FindFor(file.About, "sequence")
	prepared, err := q.Prepare(ctx, file, request.SequenceArgs())
	if err != nil {
		return nil, err
	}
	fixed, _ := q.Sheet(request.SequenceArgs()) // Prepare has already accepted these arguments.
	stored, err := schema.ReadSheets(ctx, file, func(p engine.Position) bool { return slices.Equal(p, fixed) })
	if err != nil || len(stored) == 0 {
		return nil, hint.Damaged(cmp.Or(err, errors.New("the sheet is missing")))
	}
	sheet, rule := stored[0], prepared.Args()["rule"]
	value, period := sheet.Value, sheet.Period
	if rule == engine.Plain {
		value, period = func(heap int) int { return sheet.NimSum() ^ heap }, engine.Period{}
	}
	// By default, show three periods, so that the repetition is visible.
	x := Range{0, max(sheet.Period.Start+3*sheet.Period.Length, 16)}
	if request.X != nil {
		x = *request.X
	}
	if x.To-x.From > widestSheet || x.To > 1<<52 {
		return nil, fmt.Errorf("the x range of a sheet may span at most %d heap sizes, and may not go beyond %d",
			widestSheet, 1<<52)
	}
	furthest := 1
	for heap := x.From; heap <= min(x.To, x.From+sheet.Period.Start+2*sheet.Period.Length+256); heap++ {
		furthest = max(furthest, value(heap)-heap, heap-value(heap))
	}
	y, err := narrowed(Range{-furthest, furthest}, request.Y, "y")
	if err != nil {
		return nil, err
	}
	f := &Figure{
		title:    "The sheet of " + fixed.String(),
		subtitle: "nim; f(n) is the value of the fixed board beside a heap of n",
		x:        "heap n", y: "f(n) – n", categories: plainMarks, shape: strips, ofHeaps: true,
	}
	f.addPanel(rule, x, y, func(put putFunc) error {
		for heap := x.From; heap <= x.To && (heap%(1<<20) != 0 || ctx.Err() == nil); heap++ {
			put(heap, value(heap)-heap, 0)
		}
		return ctx.Err()
	}).period = period
	return f.finished(ctx, request)
}
