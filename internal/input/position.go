// Package input reads numbers, positions and SQL as people type and save them. It also reads positions in the form that
// nimpass stores.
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
	"nimpass/internal/words"
)

var (
	digits   = regexp.MustCompile(`^\d+$`)
	negative = regexp.MustCompile(`^[-−]\d`)
	// grouped matches a number with thousands separators, such as 1,200, which could also be a list of numbers.
	grouped   = regexp.MustCompile(`^[1-9]\d{0,2}([,.'_\pZ]\d{3})+$`)
	separator = regexp.MustCompile(`[\s\pZ]*[+,;][\s\pZ]*|[\s\pZ]+`)
	brackets  = regexp.MustCompile(`(?s)^(?:\((.*)\)|\[(.*)\]|\{(.*)\})$`)
)

// The limits on a typed position. Within them, the total number of counters fits in 64 bits, and each heap is small
// enough to be exact as a JSON number.
const (
	LargestHeap = 1_000_000_000_000_000
	maxHeaps    = 1000
)

// trim drops the spaces and invisible marks that come along with pasted text.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

// Number reads a whole number that is 0 or more. It is always decimal, so 010 is ten.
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

var decimal = regexp.MustCompile(`^[-+]?(\d{1,15}(\.\d*)?|\.\d+)$`)

// Decimal reads a number that may be negative, and may have a decimal point.
func Decimal(text string) (float64, error) {
	text = strings.ReplaceAll(trim(text), "−", "-")
	if !decimal.MatchString(text) {
		return 0, fmt.Errorf("%q is not a number such as 12 or -0.5, with at most 15 digits before its point", text)
	}
	return strconv.ParseFloat(text, 64)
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

// readList reads numbers separated by +, commas, semicolons or spaces, with or without brackets around the list.
// Besides the numbers, it returns the text of each number (fields), the text between each number and the next (gaps),
// and whether there were brackets. Error messages call the list listNoun and a number itemNoun, as in "position" and
// "heap".
func readList(text, listNoun, itemNoun string) (numbers []int, fields, gaps []string, bracketed bool, err error) {
	inner := trim(text)
	if match := brackets.FindStringSubmatch(inner); match != nil {
		// A trailing comma is allowed, as in the Python tuple (3,).
		inner, bracketed = strings.TrimSuffix(trim(match[1]+match[2]+match[3]), ","), true
		if trim(match[1]+match[2]+match[3]) == "" {
			return nil, nil, nil, true, nil
		}
	}
	fields, gaps = separator.Split(inner, -1), separator.FindAllString(inner, -1)
	if len(fields) > maxHeaps {
		return nil, nil, nil, false, fmt.Errorf("the %s has %d %ss, and the limit is %d",
			listNoun, len(fields), itemNoun, maxHeaps)
	}
	for _, field := range fields {
		n, err := Number(field)
		switch {
		case field == "":
			err = fmt.Errorf("the %s %q lacks a %s beside a separator", listNoun, text, itemNoun)
		case err != nil:
			err = fmt.Errorf("in the %s %q, %w", listNoun, text, err)
		case n > LargestHeap:
			err = fmt.Errorf("the %s %d is too large: the limit is %d", itemNoun, n, LargestHeap)
		}
		if err != nil {
			return nil, nil, nil, false, err
		}
		numbers = append(numbers, n)
	}
	return numbers, fields, gaps, bracketed, nil
}

// namedCoordinate matches one coordinate of a state such as x=4, y=3, together with the separator that follows it.
var namedCoordinate = regexp.MustCompile(`([\pL_][\pL\pN_]*)[\s\pZ]*=[\s\pZ]*([^\s\pZ,;=]+)[\s\pZ]*[,;]?[\s\pZ]*`)

// inOrderOfNames turns a state with named coordinates into a plain list of numbers, in the order of coordinates. For
// the coordinates x and y, "y=3, x=4" becomes "4, 3".
func inOrderOfNames(text string, coordinates []string) (string, error) {
	inner, numbers := strings.Trim(trim(text), "()[]{} "), make([]string, len(coordinates))
	matches := namedCoordinate.FindAllStringSubmatch(inner, -1)
	for _, match := range matches {
		if i := slices.Index(coordinates, match[1]); i >= 0 {
			numbers[i] = match[2]
		}
	}
	hasOtherText := namedCoordinate.ReplaceAllString(inner, "") != ""
	if len(matches) != len(coordinates) || slices.Contains(numbers, "") || hasOtherText {
		return "", fmt.Errorf("%q is not a state of this game: name each of (%s) once, "+
			"or give just their numbers in that order",
			text, strings.Join(coordinates, ", "))
	}
	return strings.Join(numbers, ", "), nil
}

// State reads a state, which has one number for each of the coordinates. The numbers come either in the order of the
// coordinates, or by name, as in x=4, y=3.
//
// The number of coordinates is known, so in a game with two coordinates 1,200 can only be two numbers. A three-digit
// number with a leading zero, as in 1,000, is still refused as ambiguous unless it comes first.
func State(text string, coordinates []string) (state []int, err error) {
	if strings.Contains(text, "=") {
		text, err = inOrderOfNames(text, coordinates)
		if err != nil {
			return nil, err
		}
	}
	state, fields, gaps, _, err := readList(text, "state", "coordinate")
	if i := slices.IndexFunc(fields, func(f string) bool { return len(f) == 3 && f[0] == '0' }); i > 0 && err == nil {
		return nil, groupedError(fields, gaps, i-1, "number", ", ")
	}
	if err == nil && len(state) != len(coordinates) || trim(text) == "" {
		return nil, fmt.Errorf("%q is not a state of this game, which has a number for each of (%s)",
			text, strings.Join(coordinates, ", "))
	}
	return state, err
}

// groupedError returns the error for a list in which the gap after fields[i] may be a thousands separator. The error
// quotes the whole number around that gap. It also shows how to write those fields as a list with the given joint,
// unless one of them starts with 0, as no one would write a heap or a coordinate.
func groupedError(fields, gaps []string, i int, noun, joint string) error {
	joins := func(at int) bool { return gaps[at] == gaps[i] && len(fields[at]) <= 3 && len(fields[at+1]) == 3 }
	first, last := i, i+1
	for first > 0 && joins(first-1) {
		first--
	}
	for last < len(gaps) && joins(last) {
		last++
	}
	parts := fields[first : last+1]
	text := fmt.Sprintf("%q is ambiguous: write %s for one %s", strings.Join(parts, gaps[i]), strings.Join(parts, ""), noun)
	if slices.ContainsFunc(parts[1:], func(part string) bool { return part[0] == '0' }) {
		return errors.New(text + ", without separators")
	}
	return fmt.Errorf("%s, or %s for %s", text, strings.Join(parts, joint), words.Count(len(parts), noun))
}

// Position reads a board. The heaps may come in any order, separated by +, commas, semicolons or spaces, with or
// without brackets. The result is sorted and has no empty heaps. Text that could be either one heap or two, such as
// 1,200, is refused.
func Position(text string) (engine.Position, error) {
	if trim(text) == "" {
		return nil, errors.New("no position was given: for the empty board, write 0")
	}
	heaps, fields, gaps, bracketed, err := readList(text, "position", "heap")
	if err != nil {
		return nil, err
	}
	p := engine.Position(slices.DeleteFunc(heaps, func(heap int) bool { return heap == 0 }))
	// The text is clearly a list if all its separators are the same, and it has brackets or at least three heaps.
	// So [1,200] and 100,200,255 are lists, but 1,200 and 3+1,200 are ambiguous.
	plainlyList := (bracketed || len(fields) > 2) && len(slices.Compact(slices.Clone(gaps))) == 1
	for i, gap := range gaps {
		if grouped.MatchString(fields[i]+gap+fields[i+1]) && (fields[i+1][0] == '0' || gap != " " && !plainlyList) {
			return nil, groupedError(fields, gaps, i, "heap", "+")
		}
	}
	slices.Sort(p)
	return p, nil
}

// LosesOrder reports whether the text looks like an ordered list, such as (3,1,2), whose heaps [Position] would
// reorder.
func LosesOrder(text string) bool {
	var heaps []int
	for _, field := range regexp.MustCompile(`\d+`).FindAllString(text, -1) {
		heap, _ := strconv.Atoi(field) // Position refuses a heap that is too large.
		heaps = append(heaps, heap)
	}
	return strings.ContainsAny(text, ",;([") && !slices.IsSorted(heaps)
}
