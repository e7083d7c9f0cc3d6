package schema

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/script"
	"nimpass/internal/states"
	"nimpass/internal/words"
)

// A Spec says which dataset is meant. A zero bound does not apply.
type Spec struct {
	Game                        string
	Rules                       []string // as asked for, in order
	Heaps, MaxHeap, MaxCounters int
	Partial                     bool // only values up to MaxValue are kept
	MaxValue                    int

	// A dataset of states has the names of their coordinates, and its seeds as in [engine.Problem].
	Coordinates []string
	Box         []int
	Starts      [][]int
}

// SpecOf gives a problem its one stored spelling.
func SpecOf(p engine.Problem) (Spec, error) {
	s := Spec{Game: p.Game.String(), Partial: p.Partial, MaxValue: p.MaxValue}.Within(p.Bounds)
	s.Coordinates, s.Box = states.Coordinates(p.Game), p.Box
	s.Starts = slices.CompactFunc(slices.SortedFunc(slices.Values(p.Starts), states.Compare), slices.Equal)
	for _, name := range p.Rules {
		rule, err := engine.ParseRule(name)
		if err != nil {
			return s, err
		}
		if !slices.Contains(s.Rules, rule.Name) {
			s.Rules = append(s.Rules, rule.Name)
		}
	}
	return s, nil
}

// Problem is the inverse of [SpecOf]. For a script of a user's own, the error wraps [ErrScriptNotRun].
func (s Spec) Problem() (engine.Problem, error) {
	game, err := script.Known(context.Background(), s.Game)
	return s.ProblemOf(game), err
}

// ProblemOf is [Spec.Problem] with the game given.
func (s Spec) ProblemOf(game engine.Game) engine.Problem {
	return engine.Problem{Game: game, Rules: s.Rules, Bounds: s.Limits(), Partial: s.Partial, MaxValue: s.MaxValue,
		Box: s.Box, Starts: s.Starts}
}

// Limits returns the bounds as numbers.
func (s Spec) Limits() engine.Bounds {
	return engine.Bounds{Heaps: s.Heaps, MaxHeap: s.MaxHeap, MaxCounters: s.MaxCounters}
}

// Within returns the same spec with other bounds.
func (s Spec) Within(b engine.Bounds) Spec {
	s.Heaps, s.MaxHeap, s.MaxCounters = b.Heaps, b.MaxHeap, b.MaxCounters
	return s
}

// Slots returns the most heaps in a position: the K of the columns h1 … hK. Of a state, it returns the length.
func (s Spec) Slots() int {
	if s.Coordinates != nil {
		return len(s.Coordinates)
	}
	if s.Heaps == 0 && s.MaxCounters == 0 {
		return 0
	}
	return s.Limits().Tight().Heaps
}

// Holding raises the bounds that apply until they hold a board of these heaps.
func (s Spec) Holding(heaps []int) Spec { return s.Within(s.Limits().Holding(heaps)) }

// Summary puts the dataset in one line.
func (s Spec) Summary() string {
	return fmt.Sprintf("%s, %s; rules %s", s.Game, s.Bounds(), strings.Join(s.Rules, ", "))
}

// Command returns the command line that builds the dataset.
func (s Spec) Command() string {
	command := "nimpass build --game " + s.Game + " --rules " + strings.Join(s.Rules, ",")
	for _, bound := range s.bounds() {
		command += bound.flag()
	}
	if s.Box != nil {
		command += " --box " + withCommas(s.Box)
	}
	for _, start := range s.Starts {
		command += " --start " + withCommas(start)
	}
	return command
}

// Bounds puts the bounds in words, such as "at most 3 heaps of at most 7".
func (s Spec) Bounds() string {
	var parts []string
	heaps := "heaps"
	if s.Heaps > 0 {
		heaps = atMost(s.Heaps, "heap")
	}
	if s.Coordinates != nil {
		parts = append(parts, s.seeds())
	} else if s.MaxHeap > 0 {
		parts = append(parts, fmt.Sprintf("%s of at most %d", heaps, s.MaxHeap))
	} else if s.Heaps > 0 {
		parts = append(parts, heaps)
	}
	if s.MaxCounters > 0 {
		parts = append(parts, atMost(s.MaxCounters, "counter"))
	}
	if s.Partial {
		parts = append(parts, fmt.Sprintf("worth at most %d", s.MaxValue))
	}
	return strings.Join(parts, ", ")
}

func atMost(n int, noun string) string { return "at most " + words.Count(n, noun) }

type bound struct {
	key   string
	value *int
}

func (b bound) flag() string {
	return fmt.Sprintf(" --%s %d", strings.ReplaceAll(b.key, "_", "-"), *b.value)
}

func (s *Spec) allBounds() []bound {
	return []bound{{"heaps", &s.Heaps}, {"max_heap", &s.MaxHeap}, {"max_counters", &s.MaxCounters},
		{"max_value", &s.MaxValue}}
}

// bounds returns those that apply.
func (s *Spec) bounds() []bound {
	return slices.DeleteFunc(s.allBounds(), func(b bound) bool {
		if b.value == &s.MaxValue {
			return !s.Partial
		}
		return *b.value == 0
	})
}
