package ask

import (
	"database/sql/driver"
	"fmt"
	"math"
	"strconv"

	"modernc.org/sqlite"
)

// The driver keeps its functions for the whole process.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("xor", -1, xor)
	sqlite.MustRegisterFunction("mex", &sqlite.FunctionImpl{
		NArgs: 1, Deterministic: true,
		MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return mex{}, nil },
	})
}

// integer refuses what SQLite's own operators would quietly turn into 0 or round.
func integer(function string, value driver.Value) (int64, error) {
	switch v := value.(type) {
	case int64:
		return v, nil
	case float64:
		if v == math.Trunc(v) && math.Abs(v) <= 1<<53 {
			return int64(v), nil
		}
	case string:
		if n, err := strconv.ParseInt(v, 10, 64); err == nil {
			return n, nil
		}
	}
	return 0, fmt.Errorf("%s needs whole numbers, not %.40q", function, fmt.Sprint(value))
}

// xor is NULL if any argument is, like SQLite's & and |.
func xor(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	var sum int64
	for _, arg := range args {
		if arg == nil {
			return nil, nil
		}
		n, err := integer("xor", arg)
		if err != nil {
			return nil, err
		}
		sum ^= n
	}
	return sum, nil
}

// mex counts how often each number occurs, so that a window can drop one again.
// Like any aggregate it skips NULL.
type mex map[int64]int

func (m mex) count(value driver.Value, change int) error {
	if value == nil {
		return nil
	}
	n, err := integer("mex", value)
	m[n] += change
	return err
}

func (m mex) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	return m.count(args[0], 1)
}

func (m mex) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	return m.count(args[0], -1)
}

func (m mex) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	var n int64
	for m[n] > 0 {
		n++
	}
	return n, nil
}

func (mex) Final(*sqlite.FunctionContext) {}
