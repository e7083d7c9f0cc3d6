package memory

import (
	"context"
	"unsafe"
)

// smallAllocation is the size in bytes below which Make does not check the budget. The periodic measurement catches
// such allocations when they add up.
const smallAllocation = 64 << 10

// Check returns nil if ctx has no budget, or if the budget has room for the given number of further bytes. Otherwise it
// ends the job's context, and returns a [limit.Error].
func Check(ctx context.Context, bytes float64) error {
	b, limited := ctx.Value(budgetKey{}).(*budget)
	if !limited {
		return nil
	}
	return b.allocate(bytes, func() {})
}

// Make is make([]T, length) within the budget of ctx, if it has one.
func Make[T any](ctx context.Context, length int) (made []T, err error) {
	var element T
	bytes := float64(length) * float64(unsafe.Sizeof(element))
	if bytes < smallAllocation {
		return make([]T, length), nil
	}
	b, limited := ctx.Value(budgetKey{}).(*budget)
	if !limited {
		return make([]T, length), nil
	}
	err = b.allocate(bytes, func() { made = make([]T, length) })
	return made, err
}

// Grow is slices.Grow within the budget of ctx, if it has one. After an error it returns the slice as it was.
func Grow[T any](ctx context.Context, slice []T, more int) ([]T, error) {
	if len(slice)+more <= cap(slice) {
		return slice, nil
	}
	larger, err := Make[T](ctx, max(len(slice)+more, cap(slice)+cap(slice)/2, 4))
	if err != nil {
		return slice, err
	}
	return larger[:copy(larger, slice)], nil
}
