package script

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"

	"nimpass/internal/words"
)

// The limits on one answer.
const (
	resultLimit = 2_000_000 // moves
	heapLimit   = 10 * resultLimit
)

// slideMark stands in place of a list's length, before the most and the step of a slide.
const slideMark = -1

// appendTruth reads the answer of legal or may_pass, as 0 or 1. Its error goes on from the words "legal(5)".
func appendTruth(all numbers, answer starlark.Value) (numbers, error) {
	if answer == starlark.None { // That is what a function gives if its return was forgotten.
		return nil, errors.New("returns None, and not True or False")
	}
	if answer.Truth() {
		return append(all, 1), nil
	}
	return append(all, 0), nil
}

// appendMoves reads a list of heaps, boards or states. Its error goes on from the words "leaves(5)".
func appendMoves(all numbers, answer starlark.Value, ofStates bool) (numbers, error) {
	list, ok := answer.(starlark.Sequence)
	if _, isDict := answer.(*starlark.Dict); !ok || isDict {
		return nil, fmt.Errorf("returns %s, and not a list of what a move can leave", quoted(answer))
	}
	if list.Len() > resultLimit {
		return nil, fmt.Errorf("returns %s moves, and the limit is %s",
			words.Number(float64(list.Len())), words.Number(resultLimit))
	}
	all = append(all, list.Len())
	count := 0
	var scratch []starlark.Value
	for left := range starlark.Elements(list) {
		scratch = append(scratch[:0], left)
		heaps := scratch
		switch left := left.(type) {
		case *starlark.List:
			scratch = scratch[:0]
			for i := range left.Len() {
				scratch = append(scratch, left.Index(i))
			}
			heaps = scratch
		case starlark.Tuple:
			heaps = left
		case *slide:
			if ofStates {
				all = append(append(all, slideMark, left.most, len(left.step)), left.step...)
				continue
			}
		}
		all, count = append(all, len(heaps)), count+len(heaps)
		if count > heapLimit {
			return nil, fmt.Errorf("returns more than the limit of %s heaps", words.Number(heapLimit))
		}
		for _, value := range heaps {
			heap, err := numberOf(value, ofStates)
			if err != nil {
				return nil, fmt.Errorf("lists %s, %w", quoted(left), err)
			}
			all = append(all, heap)
		}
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

func quoted(value starlark.Value) string { return fmt.Sprintf("%.60s", value.String()) }
