package sqlfunc

import (
	"database/sql/driver"

	"modernc.org/sqlite"

	"nimpass/internal/valueset"
)

// mex is the SQL aggregate that returns the least whole number missing from its rows: the mex of 0, 1 and 3 is 2. It
// counts how often each number occurs, so that a row can be removed again when it leaves a window. Like any aggregate,
// it skips NULL.
//
// The mex is at most the number of rows. So a number matters only below a bound that doubles as the rows grow, and a
// number such as 10^15 needs no bitset of that size.
type mex struct {
	rows, bound int64
	small       valueset.Set  // the numbers from 0 that are below the bound
	large       map[int64]int // how often each number from the bound up occurs
}

func newMex() *mex {
	m := &mex{bound: 64, large: make(map[int64]int)}
	m.small.StartCounting()
	return m
}

func (m *mex) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	if args[0] == nil {
		return nil
	}
	n, err := toInteger("mex", args[0])
	if err != nil || n < 0 {
		return err
	}
	if n < m.bound {
		m.small.Add(int(n))
	} else {
		m.large[n]++
	}
	m.rows++
	if m.rows == m.bound {
		m.doubleBound()
	}
	return nil
}

func (m *mex) doubleBound() {
	m.bound *= 2
	for n, count := range m.large {
		if n >= m.bound {
			continue
		}
		for range count {
			m.small.Add(int(n))
		}
		delete(m.large, n)
	}
}

// WindowInverse drops a row that has left a window.
func (m *mex) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	if args[0] == nil {
		return nil
	}
	n, err := toInteger("mex", args[0])
	if err != nil || n < 0 {
		return err
	}
	m.rows--
	switch {
	case n < m.bound:
		m.small.Remove(int(n))
	case m.large[n] > 1:
		m.large[n]--
	default:
		delete(m.large, n)
	}
	return nil
}

func (m *mex) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	return int64(m.small.Mex()), nil
}

func (*mex) Final(*sqlite.FunctionContext) {}
