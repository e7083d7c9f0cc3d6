package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nimpass/internal/words"
)

// An octal game is stored as its code, without the point or trailing zeros: Kayles, 0.77, is "077". Digit k says
// what may be left after taking k counters from a heap, as a sum of the three bits below. For example, 6 = 2 + 4
// allows leaving one heap or two, but not taking the whole heap.
type octal struct {
	builtIn
	code string
}

func newOctal(code string) octal { return octal{code: code} }

const (
	leavesNothing = 1 << iota
	leavesOneHeap
	leavesTwoHeaps
)

var (
	namedOctals = map[string]octal{
		"kayles": newOctal("077"), "dawsons-kayles": newOctal("007"), "dawsons-chess": newOctal("0137"),
	}
	octalSyntax = regexp.MustCompile(`^(?:octal ?:? ?)?(\d?)[.·](\d*)$`)
)

func octalNames() []string { return slices.Sorted(maps.Keys(namedOctals)) }

func parseOctal(text string) (Game, error) {
	if game, ok := namedOctals[strings.NewReplacer("'", "", "’", "", " ", "-", "_", "-").Replace(text)]; ok {
		return game, nil
	}
	match := octalSyntax.FindStringSubmatch(text)
	if match == nil {
		if strings.HasPrefix(text, "octal") {
			return nil, errors.New("an octal code is 0 or 4, a point and digits, as in 0.77")
		}
		return nil, nil
	}
	code := cmp.Or(match[1], "0") + strings.TrimRight(match[2], "0")
	if i := strings.IndexAny(code, "89"); i >= 0 {
		return nil, fmt.Errorf("the digit %c is not octal: digits run from 0 to 7", code[i])
	}
	if code[0] != '0' && code[0] != '4' {
		return nil, fmt.Errorf(
			"a %c before the point allows a move that changes nothing, so play could go on for ever", code[0])
	}
	if code == "0" {
		return nil, errors.New("the code allows no move")
	}
	return newOctal(code), nil
}

func (o octal) String() string {
	for name, game := range namedOctals {
		if game == o {
			return name
		}
	}
	return "octal:" + OctalCode(o)
}

// OctalCode returns the code of an octal game, such as 0.77 for Kayles, or "" for any other game.
func OctalCode(game Game) string {
	if o, ok := game.(octal); ok {
		return o.code[:1] + "." + cmp.Or(o.code[1:], "0")
	}
	return ""
}

func (o octal) Splits() bool { return strings.ContainsAny(o.code, "4567") }

// moveText describes all the amounts that share a digit in one clause, such as "takes 1 or 2 counters from a heap".
func (o octal) moveText() string {
	conditions := []string{
		1: " if that is the whole heap", 2: " if some are left", 3: "", 4: " and splits the rest in two",
		5: " if that is the whole heap, or else splits the rest in two",
		6: " if some are left, and may split those in two",
		7: ", and may split the rest in two",
	}
	var moves []string
	if o.code[0] == '4' {
		moves = append(moves, "splits a heap in two")
	}
	for take := 1; take < len(o.code); take++ {
		var amounts []string
		for same := take; same < len(o.code); same++ {
			if o.code[same] == o.code[take] {
				amounts = append(amounts, strconv.Itoa(same))
			}
		}
		if o.code[take] == '0' || strings.IndexByte(o.code[1:], o.code[take])+1 < take {
			continue
		}
		counters := words.List(amounts, "or") + " counters"
		if take == 1 && len(amounts) == 1 {
			counters = "1 counter"
		}
		moves = append(moves, "takes "+counters+" from a heap"+conditions[o.code[take]-'0'])
	}
	return strings.Join(moves, "; or ")
}

func (o octal) laws() Laws {
	laws := Laws{Bounded: true, mostTaken: len(o.code) - 1, fewMoves: !o.Splits(), playLength: 1}
	// A 4 before the point allows a split that takes no counter. There are never more heaps than counters, so a play
	// has at most one such split for each counter, besides the moves that take counters.
	if o.code[0] == '4' {
		laws.playLength = 2
	}
	return laws
}

func (o octal) leaves(heap int, leave func(a, b int)) {
	for take := range min(len(o.code), heap+1) {
		digit, rest := o.code[take]-'0', heap-take
		if (rest == 0 && digit&leavesNothing != 0) || (rest > 0 && digit&leavesOneHeap != 0) {
			leave(rest, 0)
		}
		for part := 1; digit&leavesTwoHeaps != 0 && part <= rest/2; part++ {
			leave(rest-part, part)
		}
	}
}
