package sqlfunc

import "slices"

// A pattern is a period, preperiod and saltus that have been observed in a finite sequence.
type pattern struct{ period, preperiod, saltus int64 }

// A run says that a period holds, with one saltus, for the last rows of a sequence and for no more of them. Any period
// holds for at least period + 1 rows.
type run struct{ period, rows int }

// deficit returns how many rows must enter or leave a sequence of the given length, at the least, before the run can
// count as a pattern. A pattern covers three periods and half of the sequence.
func (r run) deficit(length int) int { return max(0, 3*r.period-r.rows, length-2*r.rows) }

// A watchedValues is a sequence that finds its pattern again and again while values enter at its end and leave at its
// start, in a constant time for each change on average.
//
// A survey of all periods takes linear time. One change lessens the deficit of a run by at most 1. So the survey keeps
// the runs whose deficit is at most a sixteenth of the length, and for that many changes only those runs need watching.
type watchedValues struct {
	values []int64
	runs   []run // the runs that are watched, in order of period
	// freshFor is 0 if a survey is due, and otherwise how many more changes it takes for one to be due.
	freshFor int
}

// rowsPerChange is the length of a sequence divided by the number of changes for which a survey of it lasts.
const rowsPerChange = 16

func (w *watchedValues) push(value int64) {
	w.values = append(w.values, value)
	w.freshFor = max(0, w.freshFor-1)
	if w.freshFor == 0 {
		return
	}
	for i := range w.runs {
		r := &w.runs[i]
		if difference(w.values, 0) == difference(w.values, r.period) {
			r.rows++
		} else {
			r.rows = r.period + 1
		}
	}
}

func (w *watchedValues) dropFirst() {
	w.values, w.freshFor = w.values[1:], max(0, w.freshFor-1)
	for i := range w.runs {
		w.runs[i].rows = min(w.runs[i].rows, len(w.values))
	}
}

// pattern returns the pattern with the least period, and counts its preperiod from index 0.
func (w *watchedValues) pattern() (_ pattern, found bool) {
	length := len(w.values)
	if w.freshFor == 0 {
		changes := length / rowsPerChange
		w.runs, w.freshFor = survey(w.values, changes), changes+1
	}
	for _, r := range w.runs {
		if r.deficit(length) == 0 {
			saltus := w.values[length-1] - w.values[length-1-r.period]
			return pattern{int64(r.period), int64(length - r.rows), saltus}, true
		}
	}
	return pattern{}, false
}

// survey returns the runs that could be the pattern of the values within the given number of changes, in order of
// period. It takes linear time.
//
// The values rise by the same saltus over every p steps exactly where their differences have the period p. So survey
// lists the differences, from the last to the first, and compares that list with itself shifted by p. The number of
// terms that agree shows how far back the period p holds.
//
// For example, 5 0 2 1 3 2 4 3 5 has the differences 2 -1 2 -1 2 -1 2 -5, from last to first. Shifted by 2, that list
// agrees with itself for 5 terms. So the period 2 holds for the last 5 + 2 + 1 = 8 values, and the preperiod is 1.
//
// A run is left out if a divisor of its period reaches as far back. It can then become a pattern only by repeating
// differences that have the shorter period, which wins. That leaves only a few runs, because two long runs have the
// greatest common divisor of their periods as a period too (the theorem of Fine and Wilf).
func survey(values []int64, changes int) (runs []run) {
	for period, agreeing := range agreementsWithShifts(values, (len(values)+changes)/3) {
		r := run{period, agreeing + period + 1}
		if period == 0 || r.deficit(len(values)) > changes {
			continue
		}
		if !slices.ContainsFunc(runs, func(q run) bool { return r.period%q.period == 0 && q.rows >= r.rows }) {
			runs = append(runs, r)
		}
	}
	return runs
}

// difference returns term i of the list of the differences between neighbouring values, from the last to the first.
func difference(values []int64, i int) int64 {
	return values[len(values)-1-i] - values[len(values)-2-i]
}

// agreementsWithShifts returns, for each shift from 1 to mostShift, the length of the longest common prefix of
// list[shift:] and list, where list is the differences of the values.
//
// This is the Z algorithm. Suppose that list[from:to] is known to be a copy of the start of the list. For a shift
// between from and to, list[shift:to] is then a copy of the terms at shift - from, whose result is already known. So
// only the terms from index to onward have to be compared.
func agreementsWithShifts(values []int64, mostShift int) []int {
	agreeing, from, to := make([]int, mostShift+1), 0, 0
	for shift := 1; shift <= mostShift; shift++ {
		length := 0
		if shift < to {
			length = min(to-shift, agreeing[shift-from])
		}
		for shift+length < len(values)-1 && difference(values, length) == difference(values, shift+length) {
			length++
		}
		agreeing[shift] = length
		if shift+length > to {
			from, to = shift, shift+length
		}
	}
	return agreeing
}
