package script

import (
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/starlark"

	"nimpass/internal/reach"
	"nimpass/internal/script/python"
	"nimpass/internal/words"
)

// A slide is the Starlark value that the built-in function slide returns. A script puts it in a list of options, where
// it stands for all the moves that repeat one step.
type slide struct {
	step  []int
	most  int   // how many times the step may be added, or noLimit
	start []int // nil if the slide starts from the position
	// storage backs step and start, so that a slide of up to three coordinates needs only one allocation.
	storage [6]int
}

const noLimit = -1

func (s *slide) String() string {
	text := "slide" + strings.TrimSuffix(reach.FormatState(s.step), ")")
	if s.most != noLimit {
		text += fmt.Sprint(", most=", s.most)
	}
	if s.start != nil {
		text += ", start=" + reach.FormatState(s.start)
	}
	return text + ")"
}

func (*slide) Type() string          { return "slide" }
func (*slide) Freeze()               {}
func (*slide) Truth() starlark.Bool  { return true }
func (*slide) Hash() (uint32, error) { return 0, errors.New("unhashable type: slide") }

// newSlide implements the built-in function slide, as in slide(-1, 0, most=3, start=(x, y)).
func newSlide(
	_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	s := &slide{most: noLimit}
	s.step = s.storage[:0]
	lowers, moves := false, false
	for _, arg := range args {
		by, ok := asInt(arg)
		if !ok {
			return nil, fmt.Errorf("slide takes a whole number for each coordinate, and not %s", excerpt(arg))
		}
		s.step, lowers, moves = append(s.step, by), lowers || by < 0, moves || by != 0
	}
	// A script may call slide millions of times, and starlark.UnpackArgs would take most of the time of each call.
	for _, keywordAndValue := range named {
		if err := s.set(string(keywordAndValue[0].(starlark.String)), keywordAndValue[1]); err != nil {
			return nil, fmt.Errorf("slide: %w", err)
		}
	}
	switch {
	case !moves:
		return nil, fmt.Errorf("%s has no step: it must change at least one coordinate", s)
	case !lowers && s.most == noLimit:
		return nil, fmt.Errorf("%s lowers no coordinate, and so has no end: give it most=N", s)
	}
	return s, nil
}

// set applies one keyword argument of slide.
func (s *slide) set(keyword string, value starlark.Value) error {
	switch {
	case keyword != "most" && keyword != "start":
		return fmt.Errorf("unexpected keyword argument %q: slide has only most and start", keyword)
	case value == starlark.None:
		return nil
	case keyword == "start":
		return s.setStart(value)
	}
	most, ok := asInt(value)
	if !ok || most < 0 {
		return fmt.Errorf("most is %s, but must be a whole number from 0", excerpt(value))
	}
	s.most = most
	return nil
}

// setStart reads the argument start, which is written like any other state: as a tuple or a list, or as a bare number
// if the game has one coordinate.
func (s *slide) setStart(value starlark.Value) error {
	value, err := python.Listed(value)
	if err != nil {
		return err
	}
	coordinates, isList := value.(starlark.Indexable)
	if !isList {
		coordinates = starlark.Tuple{value}
	}
	if coordinates.Len() != len(s.step) {
		return fmt.Errorf("start is %s, but the step has %s", excerpt(value), words.Count(len(s.step), "coordinate"))
	}
	s.start = s.step[len(s.step):]
	for i := range s.step {
		n, ok := asInt(coordinates.Index(i))
		if !ok || n < 0 || n > reach.LargestCoordinate {
			return fmt.Errorf("start is %s, but each coordinate must be a whole number from 0 to 10^15", excerpt(value))
		}
		s.start = append(s.start, n)
	}
	return nil
}

// asInt converts a Starlark integer to an int. It reports false if the value is not an integer, or does not fit in 64
// bits.
func asInt(value starlark.Value) (int, bool) {
	number, isInt := value.(starlark.Int)
	if !isInt {
		return 0, false
	}
	n, fits := number.Int64()
	return int(n), fits
}
