package script

import "go.starlark.net/starlark"

// lock makes every list, dict and set that the globals can reach unchangeable, so that no call can change what a
// later one answers.
//
// Starlark's own Freeze would do that, but it never ends on a function that refers to itself, and it walks a shared
// tuple once for each path to it. Starlark also refuses to change what a loop is going through. So this starts a
// loop over each of them and never ends it, and visits each value once.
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
		case starlark.Tuple: // It is known by its storage, which a slice of it may share.
			if len(value) > 0 && seenTuples[&value[0]] < len(value) {
				seenTuples[&value[0]], waiting = len(value), append(waiting, value...)
			}
		case *starlark.List, *starlark.Dict, *starlark.Set, *starlark.Function, *starlark.Builtin:
			if !seen[value] {
				seen[value], waiting = true, append(waiting, lockOne(value)...)
			}
		}
	}
}

// lockOne returns the values that this one holds. Some may be nil.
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
