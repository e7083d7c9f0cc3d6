package script

import (
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/starlark"

	"nimpass/internal/reach"
)

// A slide is what the function of that name returns, to stand in a list of options.
type slide struct {
	step []int
	most int // or noLimit
}

const noLimit = -1

func (s *slide) String() string {
	text := "slide" + reach.Spell(s.step)
	if s.most == noLimit {
		return text
	}
	return fmt.Sprintf("%s, most=%d)", strings.TrimSuffix(text, ")"), s.most)
}

func (*slide) Type() string          { return "slide" }
func (*slide) Freeze()               {}
func (*slide) Truth() starlark.Bool  { return true }
func (*slide) Hash() (uint32, error) { return 0, errors.New("unhashable type: slide") }

func newSlide(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	s := &slide{make([]int, len(args)), noLimit}
	lowers, moves := false, false
	for i, arg := range args {
		if starlark.AsInt(arg, &s.step[i]) != nil {
			return nil, fmt.Errorf("slide takes a whole number for each coordinate, and not %s", quoted(arg))
		}
		lowers, moves = lowers || s.step[i] < 0, moves || s.step[i] != 0
	}
	if len(named) > 0 { // Most calls have none, and there are millions of them.
		var most starlark.Value
		if err := starlark.UnpackArgs(b.Name(), nil, named, "most", &most); err != nil {
			return nil, err
		}
		if most != starlark.None && (starlark.AsInt(most, &s.most) != nil || s.most < 0) {
			return nil, fmt.Errorf("slide: most is %s, but must be a whole number from 0", quoted(most))
		}
	}
	switch {
	case !moves:
		return nil, fmt.Errorf("%s has no step", s)
	case !lowers && s.most == noLimit:
		return nil, fmt.Errorf("%s lowers no coordinate, and so has no end: give it most=N", s)
	}
	return s, nil
}
