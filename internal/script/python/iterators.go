package python

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A source puts its next element into the value that it is given, or reports that there is none.
type source func(into *starlark.Value) bool

// An iterator is what enumerate, zip and reversed return. As in Python, it gives each element once, and reads an element
// only when it is asked for it. Starlark's functions of these names return lists.
type iterator struct {
	script *Script
	next   source // nil after the last element
	global bool   // set if a global refers to the iterator, and the top level has ended
}

func (*iterator) String() string                { return "<iterator>" }
func (*iterator) Type() string                  { return "iterator" }
func (it *iterator) Freeze()                    { it.global = true }
func (*iterator) Truth() starlark.Bool          { return true }
func (*iterator) Hash() (uint32, error)         { return 0, errors.New("unhashable type: iterator") }
func (it *iterator) Iterate() starlark.Iterator { return it }
func (*iterator) Done()                         {}

func (it *iterator) Next(into *starlark.Value) bool {
	if it.global {
		it.script.abort("a call may not use up a global iterator, since the next call would find it empty")
		return false
	}
	if it.next != nil && !it.next(into) {
		it.next = nil
	}
	return it.next != nil
}

func (it *iterator) Has(wanted starlark.Value) (bool, error) {
	var element starlark.Value
	for it.Next(&element) {
		if equal, err := starlark.Equal(element, wanted); equal || err != nil {
			return equal, err
		}
	}
	return false, nil
}

// sourceOf returns the elements of a collection. Unlike Starlark's own iteration, it leaves the collection free to
// change, as in: for i, x in enumerate(xs): xs[i] = 0.
func (s *Script) sourceOf(collection starlark.Iterable) source {
	switch collection := collection.(type) {
	case *iterator:
		return collection.Next
	case *view:
		return collection.source(collection.dict.Keys())
	case starlark.Indexable:
		i := -1
		return func(into *starlark.Value) bool {
			i++
			if i >= collection.Len() {
				return false
			}
			*into = collection.Index(i)
			return true
		}
	case *starlark.Dict:
		return s.sourceOf(&view{s, collection, "keys"})
	case *starlark.Set:
		return s.unchanging(collection, slices.Collect(collection.Elements()), func(e starlark.Value) starlark.Value {
			if found, _ := collection.Has(e); !found {
				return nil
			}
			return e
		})
	}
	return collection.Iterate().Next
}

// unchanging returns a source of one element for each key of a set or a dict. It aborts the script if the keys change
// meanwhile. The function elementOf returns nil for a key that has gone.
func (s *Script) unchanging(
	collection starlark.Sequence, keys []starlark.Value, elementOf func(key starlark.Value) starlark.Value,
) source {
	size := len(keys)
	return func(into *starlark.Value) bool {
		if collection.Len() == size {
			if len(keys) == 0 {
				return false
			}
			*into, keys = elementOf(keys[0]), keys[1:]
			if *into != nil {
				return true
			}
		}
		s.abort(fmt.Sprintf("the keys of a %s changed while a loop was going through it", collection.Type()))
		return false
	}
}

func (s *Script) enumerate(
	_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	var collection starlark.Iterable
	one, number := starlark.MakeInt(1), starlark.MakeInt(0)
	if err := starlark.UnpackArgs(b.Name(), args, named, "iterable", &collection, "start?", &number); err != nil {
		return nil, err
	}
	next, pairs := s.sourceOf(collection), newTuples(2, collection)
	return &iterator{script: s, next: func(into *starlark.Value) bool {
		if !next(into) {
			return false
		}
		pair := pairs.take()
		pair[0], pair[1] = number, *into
		*into, number = pair, number.Add(one)
		return true
	}}, nil
}

func (s *Script) zip(
	_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	if len(named) > 0 {
		return nil, errors.New("zip does not accept keyword arguments")
	}
	if len(args) == 0 {
		return &iterator{script: s}, nil
	}
	columns := make([]source, len(args))
	for i, arg := range args {
		collection, ok := arg.(starlark.Iterable)
		if !ok {
			return nil, fmt.Errorf("%s: got %s, want iterable", b.Name(), arg.Type())
		}
		columns[i] = s.sourceOf(collection)
	}
	rows := newTuples(len(args), args[0])
	return &iterator{script: s, next: func(into *starlark.Value) bool {
		if !columns[0](into) {
			return false
		}
		row := rows.take()
		row[0] = *into
		for i := 1; i < len(row); i++ {
			if !columns[i](&row[i]) {
				return false
			}
		}
		*into = row
		return true
	}}, nil
}

// tuples hands out tuples of one length, and allocates several of them at a time.
type tuples struct {
	length, atOnce int
	spare          starlark.Tuple
}

// newTuples expects that a tuple is needed for each element of the collection.
func newTuples(length int, collection starlark.Value) tuples {
	return tuples{length: length, atOnce: min(max(starlark.Len(collection), 1), 64)}
}

func (t *tuples) take() (tuple starlark.Tuple) {
	if len(t.spare) == 0 {
		t.spare = make(starlark.Tuple, t.length*t.atOnce)
	}
	tuple, t.spare = t.spare[:t.length:t.length], t.spare[t.length:]
	return tuple
}

func (s *Script) reversed(
	_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	var collection starlark.Iterable
	if err := starlark.UnpackPositionalArgs(b.Name(), args, named, 1, &collection); err != nil {
		return nil, err
	}
	if dict, isDict := collection.(*starlark.Dict); isDict {
		collection = &view{s, dict, "keys"}
	}
	var sequence starlark.Indexable
	switch collection := collection.(type) {
	case *iterator, *starlark.Set:
		return nil, &Error{Cause: "reversed: a value of type " + collection.Type() + " has no last element",
			Advice: "reversed(list(…))"}
	case *view:
		keys := collection.dict.Keys()
		slices.Reverse(keys)
		return &iterator{script: s, next: collection.source(keys)}, nil
	case starlark.Indexable:
		sequence = collection
	default:
		sequence = starlark.Tuple(slices.Collect(starlark.Elements(collection)))
	}
	i := sequence.Len()
	return &iterator{script: s, next: func(into *starlark.Value) bool {
		i--
		if i < 0 || i >= sequence.Len() {
			return false
		}
		*into = sequence.Index(i)
		return true
	}}, nil
}

// A view is what a dict's methods keys, values and items return. As in Python, it shows later changes to the dict.
type view struct {
	script *Script
	dict   *starlark.Dict
	method string
}

func (v *view) String() string {
	return fmt.Sprintf("dict_%s(%s)", v.method, starlark.NewList(slices.Collect(starlark.Elements(v))))
}

func (*view) Type() string           { return "dict view" }
func (*view) Freeze()                {}
func (v *view) Truth() starlark.Bool { return v.dict.Truth() }
func (*view) Hash() (uint32, error)  { return 0, errors.New("unhashable type: dict view") }
func (v *view) Len() int             { return v.dict.Len() }

func (v *view) Iterate() starlark.Iterator { return v.iterator() }

func (v *view) iterator() *iterator {
	return &iterator{script: v.script, next: v.source(v.dict.Keys())}
}

// source returns the view's elements for the keys, which are all the keys of the dict in some order.
func (v *view) source(keys []starlark.Value) source {
	pairs := newTuples(2, v.dict)
	return v.script.unchanging(v.dict, keys, func(key starlark.Value) starlark.Value {
		value, found, _ := v.dict.Get(key)
		switch {
		case !found:
			return nil
		case v.method == "keys":
			return key
		case v.method == "values":
			return value
		}
		pair := pairs.take()
		pair[0], pair[1] = key, value
		return pair
	})
}

func (v *view) Has(wanted starlark.Value) (bool, error) {
	switch v.method {
	case "keys":
		return dictKeys{v.dict}.Has(wanted)
	case "values":
		return v.iterator().Has(wanted)
	}
	pair, _ := wanted.(starlark.Tuple)
	if len(pair) != 2 {
		return false, nil
	}
	value, found, err := v.dict.Get(pair[0])
	if !found {
		return false, err
	}
	return starlark.Equal(value, pair[1])
}

// CompareSameType compares keys and items as sets. A view of values equals only itself.
func (v *view) CompareSameType(op syntax.Token, value starlark.Value, _ int) (bool, error) {
	other := value.(*view)
	if (op == syntax.EQL || op == syntax.NEQ) && (v.method == "values" || other.method == "values") {
		return (v == other) == (op == syntax.EQL), nil
	}
	left, err := viewAsSet(v)
	if err != nil {
		return false, err
	}
	right, err := viewAsSet(other)
	if err != nil {
		return false, err
	}
	if v.method == "values" || other.method == "values" {
		return false, fmt.Errorf("%s is not defined for the values of a dict", op)
	}
	return starlark.Compare(op, left, right)
}

// viewAsSet returns a set of the elements of a view of keys or items. It returns any other value unchanged.
func viewAsSet(value starlark.Value) (starlark.Value, error) {
	v, isView := value.(*view)
	if !isView || v.method == "values" {
		return value, nil
	}
	return setOf(v)
}

func setOf(elements starlark.Iterable) (*starlark.Set, error) {
	set, loop := new(starlark.Set), elements.Iterate()
	defer loop.Done()
	return set, set.InsertAll(loop)
}
