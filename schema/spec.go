package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Spec says which dataset is meant. A zero bound does not apply.
type Spec struct {
	Game                        string
	Rules                       []string // as asked for, in order
	Heaps, MaxHeap, MaxCounters int
	Partial                     bool // only values up to MaxValue are kept
	MaxValue                    int
}

// Slots returns the most heaps in a position: the K of the columns h1 … hK.
func (s Spec) Slots() int {
	return min(cmp.Or(s.Heaps, s.MaxCounters), cmp.Or(s.MaxCounters, s.Heaps))
}

// Holding raises the bounds that apply until they hold a board of these heaps.
func (s Spec) Holding(heaps []int) Spec {
	raise := func(bound *int, to int) {
		if *bound > 0 {
			*bound = max(*bound, to)
		}
	}
	counters := 0
	for _, heap := range heaps {
		raise(&s.MaxHeap, heap)
		counters += heap
	}
	raise(&s.Heaps, len(heaps))
	raise(&s.MaxCounters, counters)
	return s
}

// Command returns the command line that builds the dataset.
func (s Spec) Command() string {
	command := "nimpass build --game " + s.Game + " --rules " + strings.Join(s.Rules, ",")
	for _, bound := range s.bounds() {
		command += fmt.Sprintf(" --%s %d", strings.ReplaceAll(bound.key, "_", "-"), *bound.value)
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
	if s.MaxHeap > 0 {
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

func atMost(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("at most %d %s", n, noun)
}

type bound struct {
	key   string
	value *int
}

func (s *Spec) allBounds() []bound {
	return []bound{{"heaps", &s.Heaps}, {"max_heap", &s.MaxHeap}, {"max_counters", &s.MaxCounters}, {"max_value", &s.MaxValue}}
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
