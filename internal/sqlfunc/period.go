package sqlfunc

import (
	"database/sql/driver"
	"fmt"
	"maps"
	"slices"

	"modernc.org/sqlite"

	"nimpass/internal/hint"
	"nimpass/internal/sqltext"
)

// This file has the SQL aggregates period, preperiod and saltus. They look for the least p such that
//
//	value(n + p) = value(n) + saltus
//
// holds from some n, the preperiod, to the end of the rows. For example, 5 0 2 1 3 2 4 3 5, counted from n = 0, has the
// period 2, the preperiod 1 and the saltus 1. So that a few terms at the end cannot pass for a pattern, the rows from
// the preperiod on must be at least half of all the rows, and at least three periods.

// A pattern is a period, preperiod and saltus that have been observed in a finite sequence.
type pattern struct{ period, preperiod, saltus int64 }

// patternParts maps the name of each SQL aggregate to the field of a pattern that it returns.
var patternParts = map[string]func(pattern) int64{
	"period":    func(p pattern) int64 { return p.period },
	"preperiod": func(p pattern) int64 { return p.preperiod },
	"saltus":    func(p pattern) int64 { return p.saltus },
}

// Notes warns that the three aggregates of periods prove nothing, if the statement calls any of them. If the result
// had a NULL, it also explains when the aggregates give NULL.
func Notes(statement sqltext.Statement, hadNull bool) []hint.Note {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(patternParts)), statement.Calls) {
		return nil
	}
	notes := []hint.Note{hint.Notef("Note: period, preperiod and saltus describe only the rows that they were given. " +
		"They do not prove that the pattern goes on.")}
	if hadNull {
		notes = append(notes, hint.Notef("These aggregates give NULL unless a pattern occurs at least three times "+
			"and covers at least the last half of the rows. More rows might show such a pattern."))
	}
	return notes
}

// A sequence is the state of one call of an aggregate. It collects the rows in the order in which they arrive.
type sequence struct {
	function string
	terms    []term
}

type term struct{ n, value int64 }

// largestTerm limits the size of n and of each value, so that the difference of any two fits in 64 bits.
const largestTerm = 1<<62 - 1

func (s *sequence) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	if args[0] == nil {
		return fmt.Errorf("%s needs a whole number n in every row, and one row has NULL", s.function)
	}
	n, err := toInteger(s.function, args[0])
	if err != nil {
		return err
	}
	if args[1] == nil {
		return fmt.Errorf("%s needs a value for every n, and the value for n = %d is NULL. "+
			"If the values end there, leave the later rows out with WHERE", s.function, n)
	}
	value, err := toInteger(s.function, args[1])
	if err != nil {
		return err
	}
	if max(n, value) > largestTerm || min(n, value) < -largestTerm {
		return fmt.Errorf("%s needs numbers between -2^62 and 2^62, and one row has %d and %d", s.function, n, value)
	}
	s.terms = append(s.terms, term{n, value})
	return nil
}

// WindowInverse drops a row that has left a window. That is always the oldest row.
func (s *sequence) WindowInverse(*sqlite.FunctionContext, []driver.Value) error {
	s.terms = s.terms[1:]
	return nil
}

func (s *sequence) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	if len(s.terms) == 0 {
		return nil, nil
	}
	first, values, err := s.inOrder()
	if err != nil {
		return nil, err
	}
	found, ok := findPattern(values)
	if !ok {
		return nil, nil
	}
	found.preperiod += first
	return patternParts[s.function](found), nil
}

func (*sequence) Final(*sqlite.FunctionContext) {}

// inOrder returns the least n, and the values in order of n. It needs no sort, because the value for n goes at the
// index n - first. It returns an error if some n is repeated or missing.
func (s *sequence) inOrder() (first int64, values []int64, err error) {
	first = s.terms[0].n
	for _, t := range s.terms {
		first = min(first, t.n)
	}
	values, present := make([]int64, len(s.terms)), make([]bool, len(s.terms))
	for _, t := range s.terms {
		index := t.n - first
		if index >= int64(len(values)) { // A smaller n must then be missing, which is reported below.
			continue
		}
		if present[index] {
			return 0, nil, fmt.Errorf("%s needs one row for each n, and there are several for n = %d. "+
				"Choose one sequence with WHERE, or separate the sequences with GROUP BY", s.function, t.n)
		}
		values[index], present[index] = t.value, true
	}
	if gap := slices.Index(present, false); gap >= 0 {
		return 0, nil, fmt.Errorf("%s needs consecutive n, and there is no row for n = %d",
			s.function, first+int64(gap))
	}
	return first, values, nil
}

// findPattern finds the pattern with the least period in the values, and counts its preperiod from index 0. It takes
// linear time.
//
// The values rise by the same saltus over every p steps exactly where their differences have the period p. So
// findPattern lists the differences, from the last to the first, and compares that list with itself shifted by p. The
// number of terms that agree shows how far back the period p holds.
//
// For example, 5 0 2 1 3 2 4 3 5 has the differences 2 -1 2 -1 2 -1 2 -5, from last to first. Shifted by 2, that list
// agrees with itself for 5 terms. So the period 2 holds for the last 5 + 2 + 1 = 8 values, and the preperiod is 1.
func findPattern(values []int64) (_ pattern, found bool) {
	last := len(values) - 1
	differences := make([]int64, last)
	for i := range differences {
		differences[i] = values[last-i] - values[last-i-1]
	}
	for p, agreeing := range agreementsWithShifts(differences) {
		rows := agreeing + p + 1 // the number of values from the preperiod to the end
		if p > 0 && 2*rows >= len(values) && rows >= 3*p {
			return pattern{int64(p), int64(len(values) - rows), values[last] - values[last-p]}, true
		}
	}
	return pattern{}, false
}

// agreementsWithShifts returns, for each shift from 1, the length of the longest common prefix of list[shift:] and
// list.
//
// This is the Z algorithm. Suppose that list[from:to] is known to be a copy of the start of the list. For a shift
// between from and to, list[shift:to] is then a copy of the terms at shift - from, whose result is already known. So
// only the terms from index to onward have to be compared.
func agreementsWithShifts(list []int64) []int {
	agreeing, from, to := make([]int, len(list)), 0, 0
	for shift := 1; shift < len(list); shift++ {
		length := 0
		if shift < to {
			length = min(to-shift, agreeing[shift-from])
		}
		for shift+length < len(list) && list[length] == list[shift+length] {
			length++
		}
		agreeing[shift] = length
		if shift+length > to {
			from, to = shift, shift+length
		}
	}
	return agreeing
}
