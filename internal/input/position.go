// Package input reads numbers, positions and SQL as people type and save them.
package input

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nimpass/engine"
)

var (
	digits    = regexp.MustCompile(`^\d+$`)
	negative  = regexp.MustCompile(`^[-−]\d`)
	grouped   = regexp.MustCompile(`^[1-9]\d{0,2}([,.'_\pZ]\d{3})+$`)
	separator = regexp.MustCompile(`[\s\pZ]*[+,;][\s\pZ]*|[\s\pZ]+`)
	brackets  = regexp.MustCompile(`(?s)^(?:\((.*)\)|\[(.*)\]|\{(.*)\})$`)
)

// The limits on a typed position. Its counters then fit in 64 bits, and each heap
// in a number of JSON.
const (
	LargestHeap = 1_000_000_000_000_000
	mostHeaps   = 1000
)

// trim drops the spaces and invisible marks that come along with pasted text.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

// Number reads a whole number from 0, always in decimal.
func Number(text string) (int, error) {
	text = trim(text)
	switch {
	case negative.MatchString(text):
		return 0, fmt.Errorf("%q is negative", text)
	case grouped.MatchString(text):
		return 0, fmt.Errorf("%q is ambiguous: write one whole number, in digits alone", text)
	case !digits.MatchString(text):
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0, fmt.Errorf("%s is too large", text)
	}
	return n, nil
}

// Value reads a Grundy value: 4, *4 or ∗4. A star alone is *1.
func Value(text string) (int, error) {
	for _, star := range []string{"*", "∗", "⁎", "＊"} {
		if rest, ok := strings.CutPrefix(trim(text), star); ok && rest == "" {
			return 1, nil
		} else if ok {
			return Number(rest)
		}
	}
	return Number(text)
}

// Position reads heaps in any order, parted by +, commas, semicolons or spaces,
// with or without brackets. It drops empty heaps.
func Position(text string) (engine.Position, error) {
	list := trim(text)
	if list == "" {
		return nil, errors.New("the position is blank: the empty board is 0")
	}
	match := brackets.FindStringSubmatch(list)
	if match != nil {
		list = trim(match[1] + match[2] + match[3])
		if list == "" {
			return engine.Position{}, nil
		}
		list = strings.TrimSuffix(list, ",") // as in the tuple (3,)
	}
	fields, gaps := separator.Split(list, -1), separator.FindAllString(list, -1)
	if len(fields) > mostHeaps {
		return nil, fmt.Errorf("the position has %d heaps, and the limit is %d", len(fields), mostHeaps)
	}
	var p engine.Position
	for _, field := range fields {
		if field == "" {
			return nil, fmt.Errorf("the position %q lacks a heap beside a separator", text)
		}
		heap, err := Number(field)
		if err != nil {
			return nil, fmt.Errorf("in the position %q, %w", text, err)
		}
		if heap > LargestHeap {
			return nil, fmt.Errorf("the heap %d is too large: the limit is %d", heap, LargestHeap)
		}
		if heap > 0 {
			p = append(p, heap)
		}
	}
	// With one kind of separator, brackets or a third heap show that it is a list.
	plainlyList := (match != nil || len(fields) > 2) && len(slices.Compact(slices.Clone(gaps))) == 1
	for i, gap := range gaps {
		pair := fields[i] + gap + fields[i+1]
		if grouped.MatchString(pair) && (fields[i+1][0] == '0' || gap != " " && !plainlyList) {
			return nil, fmt.Errorf("%q is ambiguous: write %s%s for one heap, or %[2]s+%[3]s for two",
				pair, fields[i], fields[i+1])
		}
	}
	slices.Sort(p)
	return p, nil
}

// LosesOrder reports whether the text is a list, such as (3,1,2), whose heaps [Position] puts in another order.
func LosesOrder(text string) bool {
	var heaps []int
	for _, field := range regexp.MustCompile(`\d+`).FindAllString(text, -1) {
		heap, _ := strconv.Atoi(field) // Position refuses one that is too large.
		heaps = append(heaps, heap)
	}
	return strings.ContainsAny(text, ",;([") && !slices.IsSorted(heaps)
}
