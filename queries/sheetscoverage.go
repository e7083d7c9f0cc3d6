package queries

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/schema"
)

// This file decides which questions a file of sheets can answer in full. The sheet of a board of Nim lists the values
// of that board with one more heap of 0, 1, 2, … counters, and that board is called the fixed board (see
// [engine.Sheet]).

// sheets is the answerer for a file of sheets.
type sheets struct {
	schema.Sheets
	stored map[string]bool // the fixed boards that have a sheet; nil until hasSheet reads them
}

func (sheets) folder() string      { return "sheets" }
func (sheets) defaultRule() string { return "restrictive" }
func (sheets) answers(Query) bool  { return true }

// Sheet returns the fixed board whose sheet is needed to answer a query on a file of sheets. It returns an error if no
// file of sheets can answer.
func (q Query) Sheet(args map[string]string) (engine.Position, error) {
	n, err := q.parseArgs(sheets{}.defaultRule(), args)
	if err != nil {
		return nil, err
	}
	return n.fixedBoard()
}

// fixedBoard implements [Query.Sheet].
//
// It relies on one fact: a board has the value v exactly when the board with one more heap of size v is a loss. For
// example, 3 has the value 4 under restrictive, and 3+4 is a loss. A question about a value is therefore a question
// about losses with one more heap.
func (n need) fixedBoard() (engine.Position, error) {
	if rule := n.args["rule"]; rule != engine.Plain || !n.Header.acceptsPlain {
		if err := (schema.Sheets{}).CheckRule(rule); err != nil {
			return nil, hint.Blame(hint.Lacking, err)
		}
	}
	if n.Header.Gives == GivesMissingHeap && len(n.boards) > 0 {
		// The heap that gives a board the value v is the value of the board together with a heap of v. That value is on
		// the sheet of all those heaps but the largest.
		if n.value >= 1e18 {
			return nil, fmt.Errorf("a value of %d is too large: it must be below 10^18", n.value)
		}
		board := sortedBoard(fmt.Sprint(n.boards[0], "+", n.value))
		return board[:max(0, len(board)-1)], nil
	}
	if len(n.boards) > 0 {
		// The values of a board together with one heap also show who wins that board together with any two heaps. So to
		// find the winner, the file needs only the sheet of the board without its two largest heaps.
		return n.boards[0][:max(0, len(n.boards[0])-2)], nil
	}
	var fixed engine.Position
	if n.states == nil { // A state cannot be read as a board. Prepare refuses it.
		fixed = sortedBoard(n.args["fixed"])
	}
	if value, _ := strconv.Atoi(cmp.Or(n.args["value"], "0")); value > 0 { // The value becomes one more heap.
		fixed = append(fixed, value)
	}
	slices.Sort(fixed)
	return fixed, nil
}

func (s *sheets) check(ctx context.Context, p *Prepared) error {
	fixed, err := p.need.fixedBoard()
	if err != nil {
		return err
	}
	switch stored, err := s.hasSheet(ctx, p.file, fixed); {
	case stored || err != nil:
		return err
	case s.Budget.Bounds.Holds(fixed):
		return hint.Lackingf("this question needs the sheet of %s (its values with one more heap), but the search "+
			"that made this file used up its --effort before it found that sheet", fixed)
	}
	return hint.Lackingf("this question needs the sheet of %s (its values with one more heap), but this file has "+
		"sheets only for boards with %s", fixed, s.Bounds())
}

func (s *sheets) decides(ctx context.Context, f *schema.File, game, rule, position string) bool {
	board := sortedBoard(position)
	stored, _ := s.hasSheet(ctx, f, board[:max(0, len(board)-2)]) // A later query reports any read error.
	return stored && game == "nim" && (rule == engine.Plain || s.CheckRule(rule) == nil)
}

// hasSheet reports whether the file has the values of the board fixed with one more heap of any size.
func (s *sheets) hasSheet(ctx context.Context, f *schema.File, fixed engine.Position) (bool, error) {
	if s.stored == nil {
		var rows []struct{ Fixed string }
		scan := func(result *sqlx.Rows) error { return sqlx.StructScan(result, &rows) }
		if err := f.Read(ctx, `SELECT fixed FROM sheets`, scan); err != nil {
			return false, err
		}
		s.stored = make(map[string]bool)
		for _, row := range rows {
			s.stored[row.Fixed] = true
		}
	}
	return s.stored[fixed.String()], nil
}
