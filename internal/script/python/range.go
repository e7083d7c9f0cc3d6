package python

import (
	"errors"
	"fmt"
	"math"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A span is the value that range returns: the numbers start + i*step for i from 0 to count-1. It replaces Starlark's
// range, which takes 2.5 to be in range(5), and holds no number from 2^31 on.
type span struct{ start, step, count int }

func newRange(
	_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	start, stop, step := 0, 0, 1
	if err := starlark.UnpackPositionalArgs(b.Name(), args, named, 1, &start, &stop, &step); err != nil {
		return nil, err
	}
	if len(args) == 1 {
		start, stop = 0, start
	}
	switch overflows := (stop-start < 0) != (stop < start) || stop-start == math.MinInt; {
	case step == 0:
		return nil, errors.New("range: step argument must not be zero")
	case overflows:
		return nil, &Error{Cause: "range: its ends are 2^63 or more apart", Advice: "a while loop, or a test with <"}
	}
	return &span{start, step, countOf(start, stop, step)}, nil
}

// countOf returns the length of range(start, stop, step).
func countOf(start, stop, step int) int {
	switch {
	case step > 0 && start < stop:
		return (stop-start-1)/step + 1
	case step < 0 && start > stop:
		return (stop-start+1)/step + 1
	}
	return 0
}

func (r *span) String() string {
	if r.step == 1 {
		return fmt.Sprintf("range(%d, %d)", r.start, r.start+r.count)
	}
	return fmt.Sprintf("range(%d, %d, %d)", r.start, r.start+r.count*r.step, r.step)
}

func (*span) Type() string                 { return "range" }
func (*span) Freeze()                      {}
func (r *span) Truth() starlark.Bool       { return r.count > 0 }
func (r *span) Hash() (uint32, error)      { return uint32(r.count), nil }
func (r *span) Len() int                   { return r.count }
func (r *span) Index(i int) starlark.Value { return starlark.MakeInt(r.start + i*r.step) }
func (r *span) Iterate() starlark.Iterator { return &spanIterator{*r} }

func (r *span) Slice(start, end, step int) starlark.Value {
	count := countOf(start, end, step)
	if count < 2 { // Only then can the product of the steps overflow.
		return &span{r.start + start*r.step, 1, count}
	}
	return &span{r.start + start*r.step, r.step * step, count}
}

func (r *span) Has(value starlark.Value) (bool, error) {
	if f, isFloat := value.(starlark.Float); isFloat && float64(f) == math.Floor(float64(f)) {
		whole, err := starlark.NumberToInt(f)
		if err == nil { // It fails for an infinity.
			value = whole
		}
	}
	number, isInt := value.(starlark.Int)
	if !isInt || r.count == 0 {
		return false, nil
	}
	n64, fits := number.Int64()
	n, last := int(n64), r.start+(r.count-1)*r.step
	return fits && min(r.start, last) <= n && n <= max(r.start, last) && (n-r.start)%r.step == 0, nil
}

func (r *span) CompareSameType(op syntax.Token, value starlark.Value, _ int) (bool, error) {
	if op != syntax.EQL && op != syntax.NEQ {
		return false, fmt.Errorf("range %s range not implemented", op)
	}
	other := value.(*span)
	equal := r.count == other.count && (r.count < 1 || r.start == other.start) && (r.count < 2 || r.step == other.step)
	return equal == (op == syntax.EQL), nil
}

// A spanIterator holds the numbers that are still to come.
type spanIterator struct{ rest span }

func (it *spanIterator) Next(into *starlark.Value) bool {
	if it.rest.count == 0 {
		return false
	}
	*into = starlark.MakeInt(it.rest.start)
	it.rest.start += it.rest.step
	it.rest.count--
	return true
}

func (*spanIterator) Done() {}
