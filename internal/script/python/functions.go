package python

import (
	"errors"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A function is the Go code of a built-in function or method.
type function = func(*starlark.Thread, *starlark.Builtin, starlark.Tuple, []starlark.Tuple) (starlark.Value, error)

// These are the built-in functions and the methods whose result is a truth value.
var (
	truthFunctions = []string{"all", "any", "bool"}
	truthMethods   = []string{
		"issubset", "issuperset", "startswith", "endswith",
		"isalnum", "isalpha", "isdigit", "islower", "isspace", "istitle", "isupper",
	}
)

// builtins returns all the functions that a script can call: Starlark's own, the added ones, and this package's
// replacements. storesTruth says whether a truth value may reach a function that is not called by its name.
func (s *Script) builtins(added starlark.StringDict, storesTruth bool) starlark.StringDict {
	all := starlark.StringDict{}
	for _, from := range []starlark.StringDict{starlark.Universe, added} {
		for name, value := range from {
			all[name] = value
		}
	}
	replacements := map[string]function{
		"range": newRange, "enumerate": s.enumerate, "zip": s.zip, "reversed": s.reversed, "sorted": sorted,
	}
	if divmod, isAdded := added["divmod"].(*starlark.Builtin); isAdded {
		replacements["divmod"] = withPythonsQuotient(divmod)
	}
	for _, name := range truthFunctions {
		replacements[name] = returningNumber(all[name].(*starlark.Builtin))
	}
	for _, name := range revealingFunctions {
		replacements[name] = doubt{storesTruth, storesTruth}.revealing(name, all)
	}
	for name, code := range replacements {
		all[name] = starlark.NewBuiltin(name, code)
	}
	return all
}

// returningNumber returns the function with 0 and 1 as its results, in place of False and True.
func returningNumber(original *starlark.Builtin) function {
	return func(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (
		starlark.Value, error,
	) {
		result, err := original.CallInternal(t, args, named)
		if result == starlark.True {
			return starlark.MakeInt(1), err
		}
		return starlark.MakeInt(0), err
	}
}

// withPythonsQuotient returns a divmod whose quotient is that of [floorDivide].
func withPythonsQuotient(divmod *starlark.Builtin) function {
	return func(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (
		starlark.Value, error,
	) {
		result, err := divmod.CallInternal(t, args, named)
		if err != nil {
			return nil, err
		}
		pair := result.(starlark.Tuple)
		if _, isFloat := pair[0].(starlark.Float); isFloat {
			pair[0], err = floorDivide(syntax.SLASHSLASH, args[0], args[1])
		}
		return pair, err
	}
}

// sorted takes a number for reverse. It refuses keys that have no single order, such as two sets of which neither holds
// the other, because the result would then depend on the algorithm.
func sorted(
	thread *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	var collection starlark.Iterable
	var key starlark.Callable
	var reverse int
	err := starlark.UnpackArgs(b.Name(), args, named, "iterable", &collection, "key??", &key, "reverse?", &reverse)
	if err != nil {
		return nil, err
	}
	values := make([]starlark.Value, 0, max(starlark.Len(collection), 0))
	values = slices.AppendSeq(values, starlark.Elements(collection))
	o := order{descending: reverse != 0}
	if key == nil {
		slices.SortStableFunc(values, o.compare)
		return starlark.NewList(values), o.err
	}
	type keyed struct{ key, value starlark.Value }
	pairs := make([]keyed, len(values))
	for i, value := range values {
		pairs[i].value = value
		pairs[i].key, err = starlark.Call(thread, key, values[i:i+1:i+1], nil)
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(pairs, func(a, b keyed) int { return o.compare(a.key, b.key) })
	for i, pair := range pairs {
		values[i] = pair.value
	}
	return starlark.NewList(values), o.err
}

// An order compares keys for sorted, and remembers a comparison that failed.
type order struct {
	descending bool
	err        error
}

func (o *order) compare(a, b starlark.Value) int {
	if o.descending {
		a, b = b, a
	}
	sign, err := threeWay(a, b, starlark.CompareLimit)
	if err != nil {
		o.err = err
	}
	return sign
}

// threeWay returns a negative number if a < b, 0 if a == b, and a positive number if a > b.
func threeWay(a, b starlark.Value, depth int) (int, error) {
	switch a := a.(type) {
	case starlark.Int:
		if _, isInt := b.(starlark.Int); isInt {
			return a.Cmp(b, depth)
		}
	case starlark.Tuple:
		if b, isTuple := b.(starlark.Tuple); isTuple && depth > 0 {
			for i := range min(len(a), len(b)) {
				if sign, err := threeWay(a[i], b[i], depth-1); sign != 0 || err != nil {
					return sign, err
				}
			}
			return len(a) - len(b), nil
		}
	}
	if equal, err := starlark.Equal(a, b); equal || err != nil {
		return 0, err
	}
	if less, err := starlark.Compare(syntax.LT, a, b); less || err != nil {
		return -1, err
	}
	if greater, err := starlark.Compare(syntax.GT, a, b); greater || err != nil {
		return 1, err
	}
	return 0, &Error{Cause: "sorted: < does not order two sets of which neither holds the other",
		Advice: "sorted(sets, key=sorted), or key=len"}
}

// method returns the replacement of the named method, or nil if Starlark's method is right. The replacement is made from
// Starlark's method, which is bound to its receiver.
func (s *Script) method(name string) func(original *starlark.Builtin) function {
	switch name {
	case "keys", "values", "items":
		return s.viewMethod
	case "popitem":
		return popitem
	case "symmetric_difference":
		return takingSet
	case "issubset":
		return func(original *starlark.Builtin) function {
			return returningNumber(starlark.NewBuiltin(name, takingSet(original)))
		}
	case "splitlines":
		return splitlines
	}
	if slices.Contains(truthMethods, name) {
		return returningNumber
	}
	return nil
}

// beforeDot returns the hook for the x of x.name, which puts a replacement in place of the method.
func beforeDot(name string, replace func(original *starlark.Builtin) function) hook {
	return func(value starlark.Value) (starlark.Value, error) {
		receiver, hasMethods := value.(starlark.HasAttrs)
		if !hasMethods {
			return value, nil
		}
		method, err := receiver.Attr(name)
		if method == nil {
			return value, err
		}
		return holder{starlark.NewBuiltin(name, replace(method.(*starlark.Builtin))).BindReceiver(value)}, nil
	}
}

// A holder stands for the x of x.name, and has the replaced method as its only attribute.
type holder struct{ *starlark.Builtin }

func (h holder) Attr(string) (starlark.Value, error) { return h.Builtin, nil }
func (h holder) AttrNames() []string                 { return []string{h.Name()} }

func (s *Script) viewMethod(*starlark.Builtin) function {
	return func(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (
		starlark.Value, error,
	) {
		return &view{s, b.Receiver().(*starlark.Dict), b.Name()}, starlark.UnpackArgs(b.Name(), args, named)
	}
}

// popitem removes the last item of a dict. Starlark's removes the first.
func popitem(*starlark.Builtin) function {
	return func(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (
		starlark.Value, error,
	) {
		if err := starlark.UnpackArgs(b.Name(), args, named); err != nil {
			return nil, err
		}
		dict := b.Receiver().(*starlark.Dict)
		var last starlark.Value
		for key := range dict.Entries() {
			last = key
		}
		if last == nil {
			return nil, errors.New("popitem: empty dict")
		}
		value, _, err := dict.Delete(last)
		return starlark.Tuple{last, value}, err
	}
}

// takingSet makes a method turn its argument into a set first. Otherwise two copies of an element would cancel in
// symmetric_difference, and issubset would use up only a part of an iterator.
func takingSet(original *starlark.Builtin) function {
	return func(t *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (
		starlark.Value, error,
	) {
		var elements starlark.Iterable
		if err := starlark.UnpackPositionalArgs(b.Name(), args, named, 1, &elements); err != nil {
			return nil, err
		}
		set, err := setOf(elements)
		if err != nil {
			return nil, err
		}
		return original.CallInternal(t, starlark.Tuple{set}, nil)
	}
}

// splitlines accepts a number for its argument, where Starlark's wants True or False.
func splitlines(original *starlark.Builtin) function {
	return func(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (
		starlark.Value, error,
	) {
		if len(args) == 1 {
			args = starlark.Tuple{args[0].Truth()}
		}
		return original.CallInternal(t, args, named)
	}
}
