package python

import "go.starlark.net/starlark"

// lock makes every list, dict and set that is reachable from the globals immutable, so that one call of the script
// cannot change the answer of a later call.
//
// Starlark's own Freeze is meant for this. But Freeze recurses for ever on a function that refers to itself, and it
// walks a shared tuple once for each path to the tuple. So lock relies on another rule of Starlark: a collection cannot
// be changed while a loop iterates over it. lock starts an iteration over each collection and never finishes the
// iteration. It visits each value once.
func lock(globals starlark.StringDict) {
	var waiting []starlark.Value
	for _, value := range globals {
		waiting = append(waiting, value)
	}
	seen, seenTuples := make(map[starlark.Value]bool), make(map[*starlark.Value]int)
	for len(waiting) > 0 {
		value := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		switch value := value.(type) {
		case starlark.Tuple:
			// A tuple cannot be a map key, so it is identified by the address of its first element. A slice such as
			// t[:2] may have the same address as t, so the map records the greatest length that has been seen.
			if len(value) > 0 && seenTuples[&value[0]] < len(value) {
				seenTuples[&value[0]], waiting = len(value), append(waiting, value...)
			}
		case *iterator:
			value.Freeze()
		case *view:
			waiting = append(waiting, value.dict)
		case *starlark.List, *starlark.Dict, *starlark.Set, *starlark.Function, *starlark.Builtin:
			if !seen[value] {
				seen[value], waiting = true, append(waiting, lockOne(value)...)
			}
		}
	}
}

// lockOne locks the value if it is a collection, and returns the values that it refers to. Some of them may be nil.
func lockOne(value starlark.Value) (held []starlark.Value) {
	switch value := value.(type) {
	case starlark.Iterable:
		var element starlark.Value
		for loop := value.Iterate(); loop.Next(&element); {
			held = append(held, element)
		}
		if dict, ok := value.(*starlark.Dict); ok {
			for _, entry := range dict.Entries() {
				held = append(held, entry)
			}
		}
	case *starlark.Builtin:
		held = append(held, value.Receiver())
	case *starlark.Function:
		for i := range value.NumParams() {
			held = append(held, value.ParamDefault(i))
		}
		for i := range value.NumFreeVars() {
			_, free := value.FreeVar(i)
			held = append(held, free)
		}
	}
	return held
}
