package build

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

// This file writes and verifies a file of sheets. The sheet of a board of Nim lists the values of that board with one
// more heap of 0, 1, 2, … counters, and that board is called the fixed board (see [engine.Sheet]).

// Sheets finds the sheets of Nim within the budget, and writes them to path. As with [Build], a failure leaves path as
// it was. Nothing is written unless all the sheets pass [engine.ProveSheets].
func Sheets(ctx context.Context, path string, budget engine.SheetBudget, options Options) (schema.Sheets, error) {
	return writeSheets(ctx, path, budget, options, budget.Search)
}

// A sheetSearch finds sheets. It is [engine.SheetBudget.Search], except in tests.
type sheetSearch func(context.Context, engine.Progress, func(engine.Sheet) error) error

// sheetRowBytes is the most bytes that a row of sheet_values takes on disk, not counting the text of its fixed board.
const sheetRowBytes = 16

func writeSheets(ctx context.Context, path string, budget engine.SheetBudget, options Options,
	search sheetSearch) (schema.Sheets, error) {
	if _, err := budget.Count(); err != nil {
		return schema.Sheets{}, err
	}
	target, err := prepareTarget(path, options)
	if err := cmp.Or(err, checkSources(ctx, path, options, schema.Sheets{})); err != nil {
		return schema.Sheets{}, err
	}
	c, room := sheetContents{about: schema.Sheets{Budget: budget, ToolVersion: Version}}, roomAt(target.Path)
	// The length of a sheet is known only once the sheet is found, so the total cost is checked after each sheet.
	var cost Cost
	err = search(ctx, options.Progress, func(s engine.Sheet) error {
		values := float64(valueCount(s))
		c.sheets = append(c.sheets, s)
		cost.Disk, cost.Memory = cost.Disk+values*float64(sheetRowBytes+len(s.Fixed.String())), cost.Memory+4*values
		if err := room.checkFits(cost); err != nil {
			return hint.With(fmt.Errorf("the sheets have grown to %s values, but %w", words.Number(c.rowCount()), err),
				hint.Advice("smaller bounds, or a lower --effort"))
		}
		return nil
	})
	if err != nil {
		return schema.Sheets{}, err
	}
	if err := engine.ProveSheets(ctx, c.sheets, options.Progress); err != nil {
		return schema.Sheets{}, cmp.Or(ctx.Err(), failf("%v", err))
	}
	about, err := publish(ctx, path, target, c, options)
	sheets, _ := about.(schema.Sheets) // It is zero after an error.
	return sheets, err
}

// provedSheets reads the sheets from a file and proves them, without searching again.
func provedSheets(ctx context.Context, f checkedFile, about schema.Sheets) (contents, error) {
	sheets, err := schema.ReadSheets(ctx, f.File, about.Budget.Bounds.Holds)
	if err == nil {
		err = engine.ProveSheets(ctx, sheets, f.Progress)
	}
	return sheetContents{about, sheets}, asFault(err)
}

// sheetContents are the [contents] of a file of sheets. The sheets have been proved.
type sheetContents struct {
	about  schema.Sheets  // only the budget and the tool version are used; produce fills in the rest
	sheets []engine.Sheet // smallest first
}

// valueCount returns how many values of a sheet are stored: the values before the period starts, and one whole period.
func valueCount(s engine.Sheet) int { return s.Period.Start + s.Period.Length }

func (c sheetContents) outline() schema.Description { return c.about }

func (c sheetContents) rowCount() (total float64) {
	for _, s := range c.sheets {
		total += float64(valueCount(s))
	}
	return total
}

// produce also computes the digest, which covers every row of the tables sheets, sheet_parts and sheet_values.
func (c sheetContents) produce(_ context.Context, progress engine.Progress,
	store func(tableRows) error) (schema.Description, error) {
	about, digest := c.about, newHasher()
	values := func(ctx context.Context, emit emitter) error { return c.valueRows(ctx, progress, emit) }
	err := storeAll(store, queriesTable(queries.For(about)),
		digest.hashing(tableRows{name: "sheets", key: 1, rows: c.sheetRows}),
		digest.hashing(tableRows{name: "sheet_parts", key: 2, rows: c.partRows}),
		digest.hashing(tableRows{name: "sheet_values", key: 2, rows: values}))
	if err != nil {
		return nil, err
	}
	boards, _ := about.Budget.Count() // The budget has been checked.
	about.Stored, about.LeftOut = int64(len(c.sheets)), int64(boards-len(c.sheets))
	about.Values = int64(c.rowCount())
	about.Digest = digest.sum()
	rules, _ := engine.Rules("restrictive")
	guide := readme{
		File: about, Move: engine.Describe(engine.Nim()), Rules: rules, Rule: "restrictive",
		Recipes: []recipe{{Query: "periods"}, {"formula", "fixed", "0"}},
	}
	return about, storeAll(store, entriesTable(about), guide.table())
}

// indexesByText returns the indexes of the sheets, sorted by the text of their fixed boards, which is the key of the
// tables. In that order "10" comes before "2".
func (c sheetContents) indexesByText() []int {
	indexes, texts := make([]int, len(c.sheets)), make([]string, len(c.sheets))
	for i, s := range c.sheets {
		indexes[i], texts[i] = i, s.Fixed.String()
	}
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Compare(texts[a], texts[b]) })
	return indexes
}

func (c sheetContents) sheetRows(_ context.Context, emit emitter) error {
	for _, i := range c.indexesByText() {
		s := c.sheets[i]
		emit(s.Fixed.String(), int64(len(s.Fixed)), int64(s.Fixed.Counters()), int64(s.NimSum()),
			int64(s.Period.Start), int64(s.Period.Length), int64(i+1))
	}
	return nil
}

// partRows emits the table sheet_parts, which lists each way to write a fixed board as a rest and one more heap. For
// 1+2 these are the rest 1 with a heap of 2, the rest 2 with a heap of 1, and the rest 1+2 with a heap of 0.
func (c sheetContents) partRows(_ context.Context, emit emitter) error {
	type part struct {
		rest, fixed string
		heap        int
	}
	var parts []part
	for _, s := range c.sheets {
		fixed := s.Fixed.String()
		parts = append(parts, part{fixed, fixed, 0})
		for i, heap := range s.Fixed {
			parts = append(parts, part{slices.Delete(slices.Clone(s.Fixed), i, i+1).String(), fixed, heap})
		}
	}
	slices.SortFunc(parts, func(a, b part) int { return cmp.Or(cmp.Compare(a.rest, b.rest), a.heap-b.heap) })
	for _, p := range slices.Compact(parts) {
		emit(p.rest, int64(p.heap), p.fixed)
	}
	return nil
}

func (c sheetContents) valueRows(ctx context.Context, progress engine.Progress, emit emitter) error {
	done, total, cells := int64(0), int64(c.rowCount()), make([]driver.Value, 3)
	for _, i := range c.indexesByText() {
		s := c.sheets[i]
		cells[0] = s.Fixed.String()
		for heap := range valueCount(s) {
			if done%4096 == 0 {
				progress("values", done, total)
				if ctx.Err() != nil {
					return ctx.Err()
				}
			}
			done++
			cells[1], cells[2] = integerCell(heap), integerCell(s.Value(heap))
			emit(cells...)
		}
	}
	return nil
}
