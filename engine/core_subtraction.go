package engine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nimpass/internal/words"
)

// In a subtraction game, a move takes one of a fixed set of amounts.
type subtraction struct {
	builtIn
	// packed holds the amounts, ascending and distinct, as four bytes each. It is a string and not a slice because
	// games must be comparable with ==.
	packed string
}

func newSubtraction(amounts []int) subtraction {
	var packed []byte
	for _, amount := range slices.Compact(slices.Sorted(slices.Values(amounts))) {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(amount))
	}
	return subtraction{packed: string(packed)}
}

func (s subtraction) amounts(yield func(int) bool) {
	for rest := s.packed; rest != ""; rest = rest[4:] {
		if !yield(int(binary.LittleEndian.Uint32([]byte(rest[:4])))) {
			return
		}
	}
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
	return newSubtraction(amounts), nil
}

// amountTexts returns the amounts in decimal, ascending.
func (s subtraction) amountTexts() (texts []string) {
	for amount := range s.amounts {
		texts = append(texts, strconv.Itoa(amount))
	}
	return texts
}

func (s subtraction) String() string { return "subtract:" + strings.Join(s.amountTexts(), ",") }

func (subtraction) Splits() bool { return false }

func (s subtraction) moveText() string {
	return "takes from one heap exactly " + words.List(s.amountTexts(), "or") + " of its counters"
}

func (s subtraction) laws() Laws {
	last := int(binary.LittleEndian.Uint32([]byte(s.packed[len(s.packed)-4:])))
	return Laws{Bounded: true, mostTaken: last, fewMoves: true, playLength: 1}
}

func (s subtraction) leaves(heap int, leave func(a, b int)) {
	for amount := range s.amounts {
		if amount > heap {
			return
		}
		leave(heap-amount, 0)
	}
}
