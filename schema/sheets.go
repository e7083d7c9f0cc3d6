package schema

import (
	"context"
	"database/sql"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/input"
)

// This file describes and reads a file of sheets. The sheet of a board of Nim lists the values of that board with one
// more heap of 0, 1, 2, … counters, and that board is called the fixed board (see [engine.Sheet]).

// DefaultSheets returns the budget that the command nimpass sheets uses when it is given no flags.
func DefaultSheets() engine.SheetBudget {
	return engine.SheetBudget{Bounds: engine.Bounds{Heaps: 2, MaxHeap: 15}, Effort: 1}
}

// Sheets is the [Description] of a file of sheets: the budget that it was made with, and a record of the result.
type Sheets struct {
	Budget      engine.SheetBudget
	Stored      int64 // the number of rows in the sheets table
	LeftOut     int64 // how many fixed boards within the bounds have no sheet, because the effort ran out
	Values      int64 // the number of rows in the sheet_values table
	Digest      string
	ToolVersion string
}

// Format returns the format number of sheets.
func (Sheets) Format() int { return sheetsFormat }

// Carried returns nil, because sheets are always of Nim, which is built in and has no script.
func (Sheets) Carried() []Script { return nil }

// AskedRules returns the rules that the file was made for.
func (Sheets) AskedRules() []string { return []string{"restrictive"} }

// DefaultRule returns the rule of a question that names none.
func (s Sheets) DefaultRule() string { return DefaultAmong(s.AskedRules()) }

// StoredDigest returns the field Digest.
func (s Sheets) StoredDigest() string { return s.Digest }

// Kind returns the names for this kind of file.
func (Sheets) Kind() Kind { return Kind{"sheets", "a file of sheets", "sheets", "sheets"} }

// Objects returns the tables of the file.
func (s Sheets) Objects() ([]Object, error) { return renderDDL(s, nil, "tables.sql") }

// Extras returns the readme table.
func (s Sheets) Extras(func(string) string) ([]Object, error) {
	return renderDDL(s, nil, "readme")
}

// fixedBoardSpec returns a Spec that has only the bounds of the fixed boards, so that sheets can format and store their
// bounds as a dataset does.
func (s Sheets) fixedBoardSpec() *Spec {
	spec := Spec{}.Within(s.Budget.Bounds)
	return &spec
}

// Bounds describes which boards the file was asked to hold a sheet for, as in "at most 2 heaps of at most 15".
func (s Sheets) Bounds() string { return s.fixedBoardSpec().Bounds() }

// Summary describes the file in one line.
func (s Sheets) Summary() string {
	return "the sheets of nim under restrictive, for fixed boards with " + s.Bounds()
}

// Command returns the command line that makes the file.
func (s Sheets) Command() string {
	command := "nimpass sheets"
	for _, bound := range append(s.fixedBoardSpec().activeBounds(), numericFlag{"effort", &s.Budget.Effort}) {
		command += bound.commandText()
	}
	return command
}

// CheckRule returns nil if sheets apply to the rule, and otherwise an error that explains why they do not.
func (Sheets) CheckRule(rule string) error {
	if rule == "restrictive" || rule == "nonempty" {
		return nil
	}
	const text = "sheets cover the rules restrictive and nonempty, which are the same in Nim, but not %s: " +
		"their proof holds only for normal play under those two rules"
	return fmt.Errorf(text, rule)
}

// Entries returns the rows of the dataset table.
func (s Sheets) Entries() map[string]string {
	entries := map[string]string{
		"format_version": strconv.Itoa(sheetsFormat),
		"tool_version":   s.ToolVersion,
		"game":           "nim",
		"rules":          "restrictive",
		"effort":         strconv.Itoa(s.Budget.Effort),
		"sheets":         strconv.FormatInt(s.Stored, 10),
		"left_out":       strconv.FormatInt(s.LeftOut, 10),
		"values":         strconv.FormatInt(s.Values, 10),
		"digest":         s.Digest,
	}
	for _, bound := range s.fixedBoardSpec().activeBounds() {
		entries[bound.key] = strconv.Itoa(*bound.value)
	}
	return entries
}

// Details yields the keys and values that nimpass info shows.
func (s Sheets) Details() iter.Seq2[string, string] {
	entries := s.Entries()
	entries["bounds"] = s.Bounds()
	return details(s, entries, "game rules bounds heaps max_heap max_counters effort sheets left_out values")
}

func (Sheets) read(_ context.Context, from source) (Description, error) {
	s, r := Sheets{}, entryReader{entries: from.entries}
	var fixed Spec
	r.readBounds(&fixed)
	s.Budget = engine.SheetBudget{Bounds: fixed.Limits(), Effort: int(r.number("effort"))}
	s.Stored, s.LeftOut, s.Values = r.number("sheets"), r.number("left_out"), r.number("values")
	s.Digest, s.ToolVersion = r.provenance()
	if err := r.checkRoundTrip(s); err != nil {
		return nil, err
	}
	if _, err := s.Budget.Count(); err != nil {
		return nil, changedf("its budget is not valid for a file of sheets: %v", err)
	}
	return s, nil
}

// ReadSheets reads from a file the sheets whose fixed boards satisfy wanted, and returns them with the smallest fixed
// board first. Do not trust the sheets until [engine.ProveSheets] has accepted them.
func ReadSheets(ctx context.Context, f *File, wanted func(fixed engine.Position) bool) ([]engine.Sheet, error) {
	var stored []struct {
		Fixed             string
		Preperiod, Period int
	}
	scan := func(rows *sqlx.Rows) error { return sqlx.StructScan(rows, &stored) }
	if err := f.Read(ctx, `SELECT fixed, preperiod, period FROM sheets`, scan); err != nil {
		return nil, fmt.Errorf("sheets: %w", err)
	}
	var sheets []engine.Sheet
	for _, row := range stored {
		fixed := input.StoredBoard(row.Fixed)
		if !wanted(fixed) {
			continue
		}
		// Fetching the values as one joined text is several times quicker than fetching a row for each.
		const joined = `SELECT group_concat(value ORDER BY heap) FROM sheet_values WHERE fixed = ?`
		var values sql.NullString
		if err := f.Read(ctx, joined, func(rows *sqlx.Rows) error {
			if !rows.Next() {
				return nil
			}
			return rows.Scan(&values)
		}, row.Fixed); err != nil {
			return nil, fmt.Errorf("sheet_values: %w", err)
		}
		sheet, err := engine.NewSheet(fixed, engine.Period{Start: row.Preperiod, Length: row.Period},
			commaList(values.String))
		if err != nil {
			return nil, fmt.Errorf("the sheet of %.70s: %w", row.Fixed, err)
		}
		sheets = append(sheets, sheet)
	}
	slices.SortFunc(sheets, func(a, b engine.Sheet) int { return a.Fixed.Compare(b.Fixed) })
	return sheets, nil
}
