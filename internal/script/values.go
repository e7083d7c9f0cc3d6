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

// appendMoves reads an answer. Its error goes on from the words "leaves(5)".
func appendMoves(all numbers, answer starlark.Value) (numbers, error) {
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
	for left := range starlark.Elements(list) {
		var heaps starlark.Indexable = starlark.Tuple{left}
		switch left := left.(type) {
		case *starlark.List:
			heaps = left
		case starlark.Tuple:
			heaps = left
		}
		all, count = append(all, heaps.Len()), count+heaps.Len()
		if count > heapLimit {
			return nil, fmt.Errorf("returns more than the limit of %s heaps", words.Number(heapLimit))
		}
		for i := range heaps.Len() {
			heap, err := heapOf(heaps.Index(i))
			if err != nil {
				return nil, fmt.Errorf("lists %s, %w", quoted(left), err)
			}
			all = append(all, heap)
		}
	}
	return all, nil
}

func heapOf(value starlark.Value) (int, error) {
	switch value := value.(type) {
	case starlark.Float:
		return 0, errors.New("but a heap is a whole number: divide with //, and not with /")
	case starlark.Int:
		if heap, err := starlark.AsInt32(value); err == nil {
			return heap, nil
		}
		return 0, errors.New("which is far outside the size of any heap")
	}
	return 0, errors.New("which is neither a whole number nor a list or tuple of them")
}

func quoted(value starlark.Value) string { return fmt.Sprintf("%.60s", value.String()) }
