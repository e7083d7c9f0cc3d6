package engine

import (
	"context"
	"fmt"
	"slices"
)

// This file solves a board of Nim from sheets, so that its largest heap can have any size.
//
// Call the board without its largest heap the fixed board. The sheet of the fixed board lists its value with an added
// heap of every size (see Sheet), so the value of the whole board is one lookup. Take 2+1000 under restrictive. The
// sheet of 2 has f(n + 4) = f(n) + 4 from n = 9 on, and f(12) = 9. Since 1000 = 12 + 988, and 988 is a multiple of
// 4, the board is worth 9 + 988 = 997. The options of the board are looked up in the same way, in the sheets of the
// boards below the fixed board, here 1 and 0.
//
// The rest of the file uses the law that a value is one more heap: a board X is worth v exactly when X+v, which is
// X with one more heap of v, is a loss. The law has two consequences.
//   - A sheet also gives the outcome of its fixed board together with two heaps. The board 2+1000 is worth 997, so
//     2+997+1000 is a loss, and 2+1000+n is a win for every other n. The sheet does not give the value of such a
//     win.
//   - A move to a given value can be computed, with no need to try every move. Let R be the heaps that the move
//     leaves alone. Then R+x is worth v exactly when R+x+v is a loss, which is exactly when R+v is worth x. So the
//     heap must be lowered to x, the value of R+v, and that is a move if x is smaller than the heap. To win from
//     2+1000 by a move in the 1000, take v = 0 and R = 2. The heap of 2 alone is worth 1, so the move is to 1+2.

// A sheetSolution solves a board of Nim without visiting the positions below it. Under each rule, either the
// nim-sum determines the value, or the value is the same as under restrictive and is read from a sheet.
type sheetSolution struct {
	laws   []RuleLaws // by rule
	sheets sheetSet   // the sheets of a fixed board and of every board below it
}

// solveSteps limits the steps of search that solving one board may take, over all the sheets that the board needs. The
// number was chosen, and not derived from measurements. It allows several seconds, which includes the time to prove the
// periods that the search finds.
const solveSteps = 1 << 32

// solvedSheetCounters is the most counters in a fixed board whose sheet bySheets will search for. With more
// counters, the periods are so long that the search would only waste its steps.
const solvedSheetCounters = 64

// bySheets finds and proves the sheets that the position needs, within the given number of steps. It returns nil if
// that fails, or if sheets do not give the values under one of the rules. It searches for no sheet if the nim-sum
// determines the value under every rule.
func bySheets(ctx context.Context, p Position, rules []Rule, steps int64, progress Progress) solution {
	laws, obeyed := oneMoreHeapLaws(rules)
	if !obeyed {
		return nil
	}
	s := sheetSolution{laws, make(sheetSet)}
	if !slices.ContainsFunc(s.laws, func(l RuleLaws) bool { return l.OfNimSum == nil }) {
		return s
	}
	fixed := p.withoutLargest()
	if fixed.largest() > solvedSheetCounters || fixed.Counters() > solvedSheetCounters {
		return nil
	}
	a, total := &allowance{ctx: ctx, steps: steps}, int(Part{Nim(), fixed}.countBelow())
	var found []Sheet
	var search func(Position)
	search = func(q Position) {
		if _, known := s.sheets[q.String()]; known || a.spent() {
			return
		}
		q.eachMove(Nim(), search)
		progress.report("searching sheets", len(found), total)
		if sheet, reached := s.sheets.search(a, q); reached {
			found = append(found, sheet)
		} else {
			a.stop(AtEffort)
		}
	}
	search(fixed)
	if a.spent() || ProveSheets(ctx, found, progress) != nil {
		return nil
	}
	return s
}

// withoutLargest returns p without its largest heap. The result shares p's storage.
func (p Position) withoutLargest() Position { return p[:max(0, len(p)-1)] }

// AnalyseSheets solves a position of Nim by looking it up in sheets, under restrictive, nonempty or plain. It needs
// the sheet of the position without its two largest heaps, and the sheets of all boards below that. Unless it also
// has the sheet of the position without only its largest heap, the value of a win may be [UnknownWin]. It does not
// prove the sheets, so wrong sheets give wrong answers.
func AnalyseSheets(sheets []Sheet, p Position, rule string) (*Analysis, error) {
	a, err := Board{{Nim(), p}}.newAnalysis([]string{rule})
	if err != nil {
		return nil, err
	}
	laws, obeyed := oneMoreHeapLaws(a.rules)
	if !obeyed {
		return nil, fmt.Errorf("sheets do not give the values under the rule %s", rule)
	}
	s := sheetSolution{laws, make(sheetSet)}
	for _, sheet := range sheets {
		s.sheets[sheet.Fixed.String()] = sheet
	}
	require := func(fixed Position) {
		if s.sheets[fixed.String()].shifts == nil {
			err = fmt.Errorf("the sheet of %s is missing", fixed)
		}
	}
	require(a.start.withoutLargest().withoutLargest())
	for _, sheet := range sheets {
		require(sheet.Fixed)
		sheet.Fixed.eachMove(Nim(), require)
	}
	if err != nil {
		return nil, err
	}
	a.known = s
	return a, nil
}

// value returns the exact value if the nim-sum determines it, or if s has the sheet of p without its largest heap.
// Otherwise it uses the sheet of p without its two largest heaps, which gives only the outcome: 0 or UnknownWin.
func (s sheetSolution) value(p Position, rule int) int {
	if ofNimSum := s.laws[rule].OfNimSum; ofNimSum != nil {
		return ofNimSum(p.xor())
	}
	rest := p.withoutLargest()
	if sheet, ok := s.sheets[rest.String()]; ok {
		return sheet.Value(p.largest())
	}
	if s.sheets[rest.withoutLargest().String()].Value(rest.largest()) == p.largest() {
		return 0
	}
	return UnknownWin
}

func (sheetSolution) hasMove(p Position) bool { return len(p) > 0 }

// smallestMoveTo computes, for each heap, the size that it must be lowered to, as the top of this file explains. If
// s gives only the outcome of p, the sheet for that computation may be missing, but only for a heap other than the
// two largest. Such a heap is small, so each of its moves is tried instead.
func (s sheetSolution) smallestMoveTo(p Position, rule, value int, order func(p, q Position) int) (Position, bool) {
	var found []Position
	for i, heap := range p {
		left := s.value(p.without(i).with(value), rule)
		if left == UnknownWin {
			left = 0
			for left < heap && s.value(p.without(i).with(left), rule) != value {
				left++
			}
		}
		if left < heap {
			found = append(found, p.without(i).with(left))
		}
	}
	return smallest(found, order)
}

func smallest(positions []Position, order func(p, q Position) int) (Position, bool) {
	if len(positions) == 0 {
		return nil, false
	}
	return slices.MinFunc(positions, order), true
}
