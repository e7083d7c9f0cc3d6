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

// SequenceArgs returns the arguments of the query sequence that needs the same sheet as the picture.
func (r Request) SequenceArgs() map[string]string {
	args := map[string]string{"rule": r.Rule}
	if heaps, _ := r.FixedHeaps(); heaps != nil { // The picture itself tells of a mistake.
		args["fixed"] = heaps.String()
	}
	return args
}

// widestSheet is the most heaps in a picture of a sheet.
const widestSheet = 100_000_000

// OfSheets gathers the one picture of a file of sheets: a sheet as f(n) − n, with its period.
func OfSheets(ctx context.Context, file *schema.File, request Request) (*Figure, error) {
	q, _ := queries.FindFor(file.About, "sequence")
	prepared, err := q.Prepare(ctx, file, request.SequenceArgs())
	if err != nil {
		return nil, err
	}
	fixed, _ := q.Sheet(request.SequenceArgs()) // The query has been accepted.
	stored, err := schema.ReadSheets(ctx, file, func(p engine.Position) bool { return slices.Equal(p, fixed) })
	if err != nil || len(stored) == 0 {
		return nil, hint.Damaged(cmp.Or(err, errors.New("the sheet is missing")))
	}
	sheet, rule := stored[0], prepared.Args()["rule"]
	value, period := sheet.Value, sheet.Period
	if rule == engine.Plain {
		value, period = func(heap int) int { return sheet.NimSum() ^ heap }, engine.Period{}
	}
	x := Range{0, max(sheet.Period.Start+3*sheet.Period.Length, 16)} // A period shows only if it repeats.
	if request.X != nil {
		x = *request.X
	}
	if x.To-x.From > widestSheet || x.To > 1<<52 {
		return nil, fmt.Errorf("a picture of a sheet spans at most %d heaps, and ends by a heap of %d", widestSheet, 1<<52)
	}
	furthest := 1
	for heap := x.From; heap <= min(x.To, x.From+sheet.Period.Start+2*sheet.Period.Length+256); heap++ {
		furthest = max(furthest, value(heap)-heap, heap-value(heap))
	}
	y := Range{-furthest, furthest}
	if request.Y != nil && request.Y.From > furthest {
		return nil, fmt.Errorf("the range %s lies outside the picture, whose y axis ends at %d", request.Y, furthest)
	} else if request.Y != nil {
		y = Range{request.Y.From, min(request.Y.To, furthest)}
	}
	g := newGrid(rule, x, y, fineSide, least)
	for heap := x.From; heap <= x.To && (heap%(1<<20) != 0 || ctx.Err() == nil); heap++ {
		g.put(heap, value(heap)-heap, 0)
	}
	g.period = period
	f := &Figure{
		title: "The sheet of " + fixed.String(), subtitle: "nim; f(n) is the value of the fixed board beside a heap of n",
		x: "heap n", y: "f(n) – n", merged: "whether any is a value", stacked: true, panels: []*grid{g},
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return f.adjusted(request)
}
