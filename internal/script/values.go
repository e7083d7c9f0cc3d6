package script

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"nimpass/internal/script/python"
	"nimpass/internal/words"
)

// These are the limits on the answer of one call.
const (
	resultLimit = 2_000_000        // moves
	heapLimit   = 10 * resultLimit // heaps or coordinates, in all those moves together
)

// appendBool appends the answer of legal or may_pass, as 0 or 1. The text of its error is written to follow the call,
// as in "legal(5) returns None, …".
func appendBool(all numbers, answer starlark.Value) (numbers, error) {
	if answer == starlark.None { // That is what a function gives if its return was forgotten.
		return nil, errors.New("returns None, and not True or False")
	}
	if answer.Truth() {
		return append(all, 1), nil
	}
	return append(all, 0), nil
}

// appendMoves appends the answer of leaves, moves or options, which is a list of heaps, boards or states. The text of
// its error is written to follow the call, as in "leaves(5) returns None, …".
func appendMoves(all numbers, answer starlark.Value, ofStates bool) (numbers, error) {
	list, ok := answer.(starlark.Sequence)
	if _, isDict := answer.(*starlark.Dict); !ok || isDict {
		return nil, fmt.Errorf("returns %s, and not a list of what a move can leave", excerpt(answer))
	}
	if list.Len() > resultLimit {
		return nil, fmt.Errorf("returns %s moves, and the limit is %s",
			words.Number(float64(list.Len())), words.Number(resultLimit))
	}
	moves, isIndexable := list.(starlark.Indexable)
	if !isIndexable { // It is a set.
		moves = starlark.Tuple(slices.Collect(starlark.Elements(list)))
	}
	all = append(all, moves.Len())
	count := 0
	for i := range moves.Len() {
		left := moves.Index(i)
		if s, isSlide := left.(*slide); isSlide && ofStates {
			all = all.withSlide(s)
			continue
		}
		before := len(all)
		var err error
		all, err = appendPosition(all, left, ofStates)
		if err != nil {
			return nil, fmt.Errorf("lists %s, %w", excerpt(left), err)
		}
		count += len(all) - before - 1
		if count > heapLimit {
			return nil, fmt.Errorf("returns more than the limit of %s heaps", words.Number(heapLimit))
		}
	}
	return all, nil
}

// appendPosition appends the position that one move leaves: a list or a tuple of numbers, or else a single number.
func appendPosition(all numbers, left starlark.Value, ofState bool) (numbers, error) {
	switch left.(type) {
	case *starlark.List, starlark.Tuple:
	case starlark.Int:
		number, err := numberOf(left, ofState)
		return append(all, 1, number), err
	default:
		listed, err := python.Listed(left)
		if err != nil {
			return nil, fmt.Errorf("but %w", err)
		}
		if _, isList := listed.(*starlark.List); !isList {
			_, err = numberOf(left, ofState)
			return nil, err
		}
		left = listed
	}
	list := left.(starlark.Indexable)
	all = append(all, list.Len())
	for i := range list.Len() {
		number, err := numberOf(list.Index(i), ofState)
		if err != nil {
			return nil, err
		}
		all = append(all, number)
	}
	return all, nil
}

func numberOf(value starlark.Value, ofState bool) (int, error) {
	noun := "heap"
	if ofState {
		noun = "coordinate"
	}
	switch value := value.(type) {
	case starlark.Float:
		return 0, fmt.Errorf("but a %s is a whole number: divide with //, and not with /", noun)
	case starlark.Int:
		if n, fits := value.Int64(); fits && (ofState || n == int64(int32(n))) {
			return int(n), nil
		}
		return 0, fmt.Errorf("which is far outside the size of any %s", noun)
	}
	return 0, errors.New("which is neither a whole number nor a list or tuple of them")
}

// excerpt returns the first 60 characters of a value as Starlark prints it, for use in an error.
func excerpt(value starlark.Value) string { return fmt.Sprintf("%.60s", value.String()) }
