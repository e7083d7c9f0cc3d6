package sqlfunc

import (
	"database/sql/driver"
	"fmt"
	"maps"
	"slices"

	"modernc.org/sqlite"

	"nimpass/internal/hint"
	"nimpass/internal/sqltext"
	"nimpass/internal/words"
)

// This file has the SQL aggregates period, preperiod and saltus. They look for the least p such that
//
//	value(n + p) = value(n) + saltus
//
// holds from some n, the preperiod, to the end of the rows. For example, 5 0 2 1 3 2 4 3 5, counted from n = 0, has the
// period 2, the preperiod 1 and the saltus 1. So that a few terms at the end cannot pass for a pattern, the rows from
// the preperiod on must be at least half of all the rows, and at least three periods.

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
	arrived  watchedValues // the value of each row
	// Usually each n is one more than the n before it, and then first, the n of the oldest row, says what they all are.
	// Otherwise ns has the n of each row.
	first int64
	ns    []int64

	sorted    *sortedRows // if ns is in use, the rows as they were last put in order; nil if they have changed since
	wasSorted bool        // the rows have been put in order before, so the aggregate is a window function
}

// sortedRows are the rows of a sequence in order of n, starting with the n first.
type sortedRows struct {
	first int64
	watchedValues
}

// largestUnsortedFrame is the most rows that a window's frame may have if it changes and its rows are not in order of
// n. Each such frame is searched afresh, so a frame that keeps growing takes quadratic time.
const largestUnsortedFrame = 5000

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
	if err := s.checkRoomToGrow(); err != nil {
		return err
	}
	s.add(n, value)
	return nil
}

func (s *sequence) add(n, value int64) {
	rows := int64(len(s.arrived.values))
	switch {
	case rows == 0:
		s.first, s.ns = n, nil
	case s.ns != nil:
		s.ns = append(s.ns, n)
	case n != s.first+rows:
		for i := range rows {
			s.ns = append(s.ns, s.first+i)
		}
		s.ns = append(s.ns, n)
	}
	s.arrived.push(value)
	s.sorted = nil
}

// WindowInverse drops a row that has left a window. That is always the oldest row.
func (s *sequence) WindowInverse(*sqlite.FunctionContext, []driver.Value) error {
	s.arrived.dropFirst()
	s.first, s.sorted = s.first+1, nil
	if s.ns != nil {
		s.ns = s.ns[1:]
	}
	return nil
}

func (s *sequence) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	if len(s.arrived.values) == 0 {
		return nil, nil
	}
	first, values := s.first, &s.arrived
	if s.ns != nil {
		if err := s.sort(); err != nil {
			return nil, err
		}
		first, values = s.sorted.first, &s.sorted.watchedValues
	}
	found, ok := values.pattern()
	if !ok {
		return nil, nil
	}
	found.preperiod += first
	return patternParts[s.function](found), nil
}

func (*sequence) Final(*sqlite.FunctionContext) {}

// sort sets s.sorted. It compares no rows, because the value for n goes at the index n - first. It returns an error if
// some n is repeated or missing.
func (s *sequence) sort() error {
	if s.sorted != nil {
		return nil
	}
	first := slices.Min(s.ns)
	values, present := make([]int64, len(s.ns)), make([]bool, len(s.ns))
	for row, n := range s.ns {
		index := n - first
		if index >= int64(len(values)) { // A smaller n must then be missing, which is reported below.
			continue
		}
		if present[index] {
			return fmt.Errorf("%s needs one row for each n, and there are several for n = %d. "+
				"Choose one sequence with WHERE, or separate the sequences with GROUP BY", s.function, n)
		}
		values[index], present[index] = s.arrived.values[row], true
	}
	if gap := slices.Index(present, false); gap >= 0 {
		return fmt.Errorf("%s needs consecutive n, and there is no row for n = %d", s.function, first+int64(gap))
	}
	if s.wasSorted && len(values) > largestUnsortedFrame {
		return fmt.Errorf("%s(n, value) OVER (…) needs its rows in rising order of n "+
			"once a frame has more than %s rows. Write OVER (ORDER BY n) for the rows up to each n, or "+
			"OVER (ORDER BY n ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) for the rows from each n on",
			s.function, words.Number(largestUnsortedFrame))
	}
	s.sorted, s.wasSorted = &sortedRows{first, watchedValues{values: values}}, true
	return nil
}
