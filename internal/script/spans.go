package script

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file parses the values that are typed for the constants of a script, such as P=3,7,Q=2..10..2.

// A Span is the values that were typed for one constant.
type Span struct {
	Name   string
	Ranges []Range // one for each item of the list
	// IsFamily is true if the values were typed as a range or a list, even as a range of one value.
	IsFamily bool

	typed string // the values, with commas between the items
}

// A Range is the numbers from First on, Step apart, that are at most Last. A single number has First equal to Last.
type Range struct{ First, Last, Step int }

// steps returns one less than the number of values, so that it cannot overflow.
func (r Range) steps() uint { return uint(r.Last-r.First) / uint(r.Step) }

func (r Range) has(value int) bool {
	return r.First <= value && value <= r.Last && uint(value-r.First)%uint(r.Step) == 0
}

// Has reports whether value is one of the span's values.
func (s Span) Has(value int) bool {
	return slices.ContainsFunc(s.Ranges, func(r Range) bool { return r.has(value) })
}

func (s Span) count() (count float64) {
	for _, r := range s.Ranges {
		count += float64(r.steps()) + 1
	}
	return count
}

// values lists the values in the order in which they were typed. The caller must first check their count.
func (s Span) values() (values []int) {
	for _, r := range s.Ranges {
		for i := range int(r.steps()) + 1 {
			values = append(values, r.First+i*r.Step)
		}
	}
	return values
}

var (
	spacedOperator = regexp.MustCompile(`[\s\pZ]*(=|\.\.)[\s\pZ]*`)
	betweenItems   = regexp.MustCompile(`[\s\pZ]*[,;][\s\pZ]*|[\s\pZ]+`)
	settingSyntax  = regexp.MustCompile(`^([\pL_][\pL\pN_]*)=(.*)$`)
	startOfNumber  = regexp.MustCompile(`^[-+]?\d`)
	rangeSyntax    = regexp.MustCompile(`^([-+]?\d+)(?:\.\.([-+]?\d+)(?:\.\.([-+]?\d+))?)?$`)
	// likeThousands matches a list that may well be meant as one number, as 1,500 and 250,000 are. It does not match
	// 100,200 or 50,100,150, which are far more likely to be lists.
	likeThousands = regexp.MustCompile(`(^|\.\.)[-+]?\d\d?,\d{3}$|,0\d\d\b`)
)

// ParseSpans reads the settings that follow the colon after a script's path. A number with no name continues the list
// before it, so in P=3,7,Q=2 the 7 belongs to P.
func ParseSpans(settings string) (spans []Span, err error) {
	if settings == "" {
		return nil, nil
	}
	tidy := spacedOperator.ReplaceAllString(strings.ReplaceAll(settings, "−", "-"), "$1")
	for _, item := range betweenItems.Split(strings.TrimSuffix(tidy, ","), -1) {
		match := settingSyntax.FindStringSubmatch(item)
		switch {
		case match != nil:
			spans = append(spans, Span{Name: match[1], typed: match[2]})
		case spans != nil && startOfNumber.MatchString(item):
			spans[len(spans)-1].typed += "," + item
		default:
			return nil, fmt.Errorf("%q does not set a constant: write NAME=NUMBER, as in mine.star:P=4,Q=9", item)
		}
	}
	for i, s := range spans {
		spans[i], err = parseSpan(s.Name, s.typed)
		if err != nil {
			return nil, err
		}
	}
	return spans, nil
}

func parseSpan(name, typed string) (Span, error) {
	if likeThousands.MatchString(typed) {
		return Span{}, fmt.Errorf("the comma in %s=%s could separate values or thousands: "+
			"write one number as %[1]s=1500, and a list as %[1]s=1,+500", name, typed)
	}
	s := Span{Name: name, IsFamily: strings.ContainsAny(typed, ".,"), typed: typed}
	for item := range strings.SplitSeq(typed, ",") {
		r, err := parseRange(name, item)
		if err != nil {
			return Span{}, err
		}
		s.Ranges = append(s.Ranges, r)
	}
	return s, nil
}

func parseRange(name, item string) (Range, error) {
	parts := rangeSyntax.FindStringSubmatch(item)
	if parts == nil {
		return Range{}, fmt.Errorf("the constant %s must be a plain whole number, "+
			"or for a family a range such as 3..12 or 3..15..4 or a list such as 3,7,11, and not %q", name, item)
	}
	first, errFirst := strconv.Atoi(parts[1])
	last, errLast := strconv.Atoi(cmp.Or(parts[2], parts[1]))
	step, errStep := strconv.Atoi(cmp.Or(parts[3], "1"))
	r := Range{first, last, step}
	switch {
	case errors.Join(errFirst, errLast, errStep) != nil:
		return Range{}, fmt.Errorf("%s=%s has a number that is too large", name, item)
	case step < 1:
		return Range{}, fmt.Errorf("the range %s=%s has the step %d, but a step must be at least 1", name, item, step)
	case first > last:
		return Range{}, fmt.Errorf("the range %s=%s is empty, since it ends before it starts", name, item)
	case first < last && r.steps() == 0:
		return Range{}, fmt.Errorf("the range %s=%s has the step %d, which is longer than the range: "+
			"write FIRST..LAST..STEP, as in 3..15..4", name, item, step)
	}
	return r, nil
}
