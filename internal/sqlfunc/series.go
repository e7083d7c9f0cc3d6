package sqlfunc

import (
	"cmp"
	"errors"
	"math"

	"modernc.org/sqlite/vtab"
)

// Series is the name of a table of evenly spaced numbers, as in the sqlite3 shell: generate_series(1, 7, 3) has the
// rows 1, 4 and 7 in its column value.
const Series = "generate_series"

// CreateSeries is the statement that a connection must run before it can use [Series]. The driver has no tables that
// exist without being created.
const CreateSeries = "CREATE VIRTUAL TABLE IF NOT EXISTS temp." + Series + " USING " + Series

// series implements the module and the table of package vtab.
type series struct{}

func (s series) Create(ctx vtab.Context, _ []string) (vtab.Table, error) {
	return s, ctx.Declare("CREATE TABLE x (value, start HIDDEN, stop HIDDEN, step HIDDEN)")
}

func (s series) Connect(ctx vtab.Context, args []string) (vtab.Table, error) {
	return s.Create(ctx, args)
}
func (series) Open() (vtab.Cursor, error) { return &seriesCursor{}, nil }
func (series) Disconnect() error          { return nil }
func (series) Destroy() error             { return nil }

// The arguments of the series. They are also its hidden columns, which follow the column value. SQLite passes each
// argument as a condition that its column equals the argument.
const (
	start = iota
	stop
	step
	arguments
)

// BestIndex asks SQLite for the arguments in order. Bit i of the plan's number says that argument i is given.
func (series) BestIndex(info *vtab.IndexInfo) error {
	given, isComplete := 0, true
	for argument := range arguments {
		for i, c := range info.Constraints {
			if c.Column != 1+argument || c.Op != vtab.OpEQ || info.IdxNum&(1<<argument) != 0 {
				continue
			}
			isComplete = isComplete && c.Usable
			if c.Usable {
				info.Constraints[i].ArgIndex, info.Constraints[i].Omit = given, true
				info.IdxNum, given = info.IdxNum|1<<argument, given+1
			}
		}
	}
	info.EstimatedCost, info.EstimatedRows = 1, 1000
	if !isComplete { // An argument comes from a table that this plan reads later, so SQLite must take another plan.
		info.IdxNum, info.EstimatedCost = 0, math.MaxFloat32
	}
	return nil
}

type seriesCursor struct {
	given      [arguments]int64
	value, row int64
	ended      bool
}

func (c *seriesCursor) Filter(plan int, _ string, values []vtab.Value) (err error) {
	// These defaults, and the step 1 in place of 0, are those of the sqlite3 shell.
	*c = seriesCursor{given: [arguments]int64{stop: math.MaxUint32, step: 1}, row: 1}
	if plan&(1<<start) == 0 {
		return errors.New(Series + " needs its first number, as in " + Series + "(1, 10)")
	}
	for i := range c.given {
		if plan&(1<<i) == 0 {
			continue
		}
		if values[0] == nil {
			c.ended = true
			return nil
		}
		c.given[i], err = toInteger(Series, values[0])
		if err != nil {
			return err
		}
		values = values[1:]
	}
	c.value, c.given[step] = c.given[start], cmp.Or(c.given[step], 1)
	return nil
}

func (c *seriesCursor) Next() error {
	next := c.value + c.given[step]
	overflows := (next < c.value) != (c.given[step] < 0)
	c.value, c.row, c.ended = next, c.row+1, overflows
	return nil
}

func (c *seriesCursor) Eof() bool {
	return c.ended || c.given[step] > 0 && c.value > c.given[stop] || c.given[step] < 0 && c.value < c.given[stop]
}

func (c *seriesCursor) Column(i int) (vtab.Value, error) {
	if i == 0 {
		return c.value, nil
	}
	return c.given[i-1], nil
}

func (c *seriesCursor) Rowid() (int64, error) { return c.row, nil }
func (*seriesCursor) Close() error            { return nil }
