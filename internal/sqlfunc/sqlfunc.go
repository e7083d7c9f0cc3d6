// Package sqlfunc adds xor, mex, period, preperiod, saltus and generate_series to the SQL of users.
package sqlfunc

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"strconv"

	"modernc.org/sqlite"
	"modernc.org/sqlite/vtab"
)

// init registers the functions with the driver, which gives them to every connection of the process. The driver does
// not let that happen while connections are being opened, so it cannot wait until a function is needed.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("xor", -1, xor)
	// SQLite prefers the function with the exact number of arguments. The driver refuses to register a name twice, but
	// unlike SQLite it tells upper case from lower.
	registerAggregate("XOR", 1, func() sqlite.AggregateFunction { return new(xorOfRows) })
	if err := vtab.RegisterModule(nil, Series, series{}); err != nil {
		panic(err) // Only a second module of this name could cause an error.
	}
	registerAggregate("mex", 1, func() sqlite.AggregateFunction { return newMex() })
	for name := range patternParts {
		registerAggregate(name, 2, func() sqlite.AggregateFunction { return &sequence{function: name} })
	}
}

func registerAggregate(name string, arguments int32, start func() sqlite.AggregateFunction) {
	sqlite.MustRegisterFunction(name, &sqlite.FunctionImpl{
		NArgs: arguments, Deterministic: true,
		MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return start(), nil },
	})
}

// toInteger converts an argument of the named SQL function to an integer. It returns an error for a value such as 'abc'
// or 1.5, which SQLite's own bit operators would silently turn into 0 or 1.
func toInteger(function string, value driver.Value) (int64, error) {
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

// xor is the SQL function that returns the bitwise XOR of its arguments. Like SQLite's & and |, it returns NULL if any
// argument is NULL.
func xor(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	if len(args) == 0 {
		return nil, errors.New("xor needs an argument")
	}
	var sum int64
	for _, arg := range args {
		if arg == nil {
			return nil, nil
		}
		n, err := toInteger("xor", arg)
		if err != nil {
			return nil, err
		}
		sum ^= n
	}
	return sum, nil
}

// xorOfRows is the SQL aggregate xor, which has one argument, as the aggregate max does. It skips NULL, and gives 0 for
// no rows, which is the nim-sum of no heaps.
type xorOfRows int64

func (x *xorOfRows) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	if args[0] == nil {
		return nil
	}
	n, err := toInteger("xor", args[0])
	*x ^= xorOfRows(n)
	return err
}

// WindowInverse drops a row that has left a window. XOR is its own inverse.
func (x *xorOfRows) WindowInverse(ctx *sqlite.FunctionContext, args []driver.Value) error {
	return x.Step(ctx, args)
}

func (x *xorOfRows) WindowValue(*sqlite.FunctionContext) (driver.Value, error) { return int64(*x), nil }

func (*xorOfRows) Final(*sqlite.FunctionContext) {}
