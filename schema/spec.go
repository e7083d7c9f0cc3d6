package schema

import (
	"fmt"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/states"
	"nimpass/internal/words"
)

// A Spec specifies a dataset: its game, rules and bounds. Heaps, MaxHeap or MaxCounters is 0 if that bound does not
// apply.
type Spec struct {
	Game                        string
	Rules                       []string // as asked for, in order
	Heaps, MaxHeap, MaxCounters int
	Partial                     bool // only values up to MaxValue are kept
	MaxValue                    int

	// These fields are set only for a game of states. Coordinates holds the names of the coordinates. Box and Starts
	// give the seeds, as in [engine.Problem].
	Coordinates []string
	Box         []int
	Starts      [][]int
}

// SpecOf returns the spec of a problem in the canonical form that a file stores. Each rule has its standard name and
// appears once, and the starts are sorted and have no repeats.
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

// ProblemOf is the inverse of [SpecOf]. The game must be the one that s.Game names.
func (s Spec) ProblemOf(game engine.Game) engine.Problem {
	return engine.Problem{Game: game, Rules: s.Rules, Bounds: s.Limits(), Partial: s.Partial, MaxValue: s.MaxValue,
		Box: s.Box, Starts: s.Starts}
}

// HasStates reports whether the positions are states, and not heaps.
func (s Spec) HasStates() bool { return s.Coordinates != nil }

// Limits returns the bounds as numbers.
func (s Spec) Limits() engine.Bounds {
	return engine.Bounds{Heaps: s.Heaps, MaxHeap: s.MaxHeap, MaxCounters: s.MaxCounters}
}

// Within returns a copy of the spec with its bounds replaced by b.
func (s Spec) Within(b engine.Bounds) Spec {
	s.Heaps, s.MaxHeap, s.MaxCounters = b.Heaps, b.MaxHeap, b.MaxCounters
	return s
}

// Slots returns the largest number of heaps that a position can have, which is the K of the columns h1 … hK. For a game
// of states, it returns the number of coordinates.
func (s Spec) Slots() int {
	if s.HasStates() {
		return len(s.Coordinates)
	}
	if s.Heaps == 0 && s.MaxCounters == 0 {
		return 0
	}
	return s.Limits().Tight().Heaps
}

// Holding returns a copy of the spec whose bounds are raised just enough to include the board with the given heaps. A
// bound that does not apply stays 0.
func (s Spec) Holding(heaps []int) Spec { return s.Within(s.Limits().Holding(heaps)) }

// DefaultRule returns the rule of a question that names none.
func (s Spec) DefaultRule() string { return DefaultAmong(s.Rules) }

// Summary describes the dataset in one line.
func (s Spec) Summary() string {
	return fmt.Sprintf("%s, %s; rules %s", s.Game, s.Bounds(), strings.Join(s.Rules, ", "))
}

// Command returns the command line that builds the dataset.
func (s Spec) Command() string {
	command := "nimpass build --game " + s.Game + " --rules " + strings.Join(s.Rules, ",")
	for _, bound := range s.activeBounds() {
		command += bound.commandText()
	}
	if s.Box != nil {
		command += " --box " + withCommas(s.Box)
	}
	for _, start := range s.Starts {
		command += " --start " + withCommas(start)
	}
	return command
}

// Bounds says in a phrase which positions the dataset holds, such as "at most 3 heaps of at most 7, only the losses".
func (s Spec) Bounds() string {
	var parts []string
	heaps := "heaps"
	if s.Heaps > 0 {
		heaps = atMost(s.Heaps, "heap")
	}
	if s.HasStates() {
		parts = append(parts, s.describeSeeds())
	} else if s.MaxHeap > 0 {
		parts = append(parts, fmt.Sprintf("%s of at most %d", heaps, s.MaxHeap))
	} else if s.Heaps > 0 {
		parts = append(parts, heaps)
	}
	if s.MaxCounters > 0 {
		parts = append(parts, atMost(s.MaxCounters, "counter"))
	}
	if s.Partial {
		parts = append(parts, "only "+s.KeptPositions())
	}
	return strings.Join(parts, ", ")
}

// KeptPositions says in a phrase which positions a partial dataset keeps, such as "the losses".
func (s Spec) KeptPositions() string {
	if s.MaxValue == 0 {
		return "the losses"
	}
	return fmt.Sprint("the positions with a value of at most ", s.MaxValue)
}

func atMost(n int, noun string) string { return "at most " + words.Count(n, noun) }

// A numericFlag is a number that is both an entry of the dataset table and a command-line flag. For example, the entry
// max_heap is the flag --max-heap.
type numericFlag struct {
	key   string
	value *int
}

// commandText formats the flag for appending to a command line, as in " --max-heap 7".
func (b numericFlag) commandText() string {
	return fmt.Sprintf(" --%s %d", strings.ReplaceAll(b.key, "_", "-"), *b.value)
}

func (s *Spec) allBounds() []numericFlag {
	return []numericFlag{{"heaps", &s.Heaps}, {"max_heap", &s.MaxHeap}, {"max_counters", &s.MaxCounters},
		{"max_value", &s.MaxValue}}
}

// activeBounds returns the bounds that apply: max_value in a partial dataset, and every other bound that is not 0.
func (s *Spec) activeBounds() []numericFlag {
	return slices.DeleteFunc(s.allBounds(), func(b numericFlag) bool {
		if b.value == &s.MaxValue {
			return !s.Partial
		}
		return *b.value == 0
	})
}
