package engine

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// In a subtraction game, a move takes one of a fixed set of amounts.
type subtraction struct {
	amounts []int // ascending and distinct
}

var subtractionSyntax = regexp.MustCompile(`^subtract(?:ion)?\b ?:? ?[{(\[]?(.*?)[})\]]?$`)

func parseSubtraction(text string) (Game, error) {
	match := subtractionSyntax.FindStringSubmatch(text)
	if match == nil {
		return nil, nil
	}
	var amounts []int
	for _, field := range strings.FieldsFunc(match[1], func(r rune) bool { return strings.ContainsRune(",; ", r) }) {
		amount, err := strconv.Atoi(field)
		switch {
		case err != nil || amount < 0 || amount > HeapSizeLimit:
			return nil, fmt.Errorf("%q is not a whole number from 1 to %d", field, HeapSizeLimit)
		case amount == 0:
			return nil, errors.New("subtracting zero changes nothing, so play could go on for ever")
		}
		amounts = append(amounts, amount)
	}
	if len(amounts) == 0 {
		return nil, errors.New("the subtraction set is empty")
	}
	slices.Sort(amounts)
	return subtraction{slices.Compact(amounts)}, nil
}

func (s subtraction) String() string {
	fields := make([]string, len(s.amounts))
	for i, amount := range s.amounts {
		fields[i] = strconv.Itoa(amount)
	}
	return "subtract:" + strings.Join(fields, ",")
}

func (subtraction) Splits() bool { return false }

func (s subtraction) leaves(heap int, leave func(a, b int)) {
	for _, amount := range s.amounts {
		if amount > heap {
			return
		}
		leave(heap-amount, 0)
	}
}
