package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nimpass/internal/input"
	"nimpass/internal/reach"
	"nimpass/internal/words"
)

// withCommas formats a state as the flags --box and --start take it, and as the dataset table stores it: 4,3,13.
func withCommas(state []int) string {
	return strings.NewReplacer("(", "", " ", "", ")", "").Replace(reach.FormatState(state))
}

// describeSeeds describes the seeds of a dataset, which are the states that play starts from, for [Spec.Bounds].
func (s Spec) describeSeeds() string {
	switch {
	case len(s.Starts) == 1:
		return "the states that play reaches from " + reach.FormatState(s.Starts[0])
	case s.Starts != nil:
		return "the states that play reaches from " + words.Count(len(s.Starts), "start")
	}
	box := s.Box
	if box == nil {
		box = slices.Repeat([]int{s.MaxHeap}, len(s.Coordinates))
	}
	return "the states up to " + reach.FormatState(box) + " and all that play reaches from them"
}

// addStateEntries adds the entries that only a dataset of states has: its coordinates, its kind of ids and its seeds.
func (m Meta) addStateEntries(entries map[string]string) {
	entries["coordinates"], entries["ids"] = strings.Join(m.Coordinates, ","), "weighted"
	if m.IDsCounted {
		entries["ids"] = "counted"
	}
	if m.Box != nil {
		entries["box"] = withCommas(m.Box)
	}
	for _, start := range m.Starts {
		entries["starts"] = strings.TrimSpace(entries["starts"] + " " + withCommas(start))
	}
}

const (
	namePattern  = `[\pL_][\pL\pN_]{0,39}`
	statePattern = `\d{1,16}(?:,\d{1,16}){0,15}`
)

var (
	coordinatesEntry = wholeEntry(namePattern + `(?:,` + namePattern + `){0,15}`)
	stateEntry       = wholeEntry(statePattern)
	statesEntry      = wholeEntry(statePattern + `(?: ` + statePattern + `)*`)
)

// readStateEntries is the inverse of addStateEntries.
func (m *Meta) readStateEntries(r *entryReader) {
	m.Coordinates = strings.Split(r.text("coordinates", coordinatesEntry), ",")
	m.IDsCounted = r.entries["ids"] == "counted"
	if _, ok := r.entries["box"]; ok {
		m.Box = input.StoredState(r.text("box", stateEntry))
	}
	if _, ok := r.entries["starts"]; ok {
		for start := range strings.FieldsSeq(r.text("starts", statesEntry)) {
			m.Starts = append(m.Starts, input.StoredState(start))
		}
	}
}

var coordinateName = wholeEntry(namePattern)

// checkCoordinates returns an error if a coordinate's name cannot be a column of the positions table, because it is
// malformed or another column has the name. The comparison ignores letter case, as SQL does.
func (m Meta) checkCoordinates() error {
	taken := append([]string{"id", "heaps", "heap_count", "counters", "nim_sum", "may_pass"}, m.RuleNames()...)
	for _, name := range m.Coordinates {
		i := slices.IndexFunc(taken, func(other string) bool { return strings.EqualFold(name, other) })
		switch {
		case !coordinateName().MatchString(name):
			return fmt.Errorf("the coordinate %.70q cannot be a column: a name has at most 40 letters, digits and _",
				name)
		case i >= 0:
			return fmt.Errorf("the coordinate %s would clash with the column %s of positions: rename it",
				name, taken[i])
		}
		taken = append(taken, name)
	}
	return nil
}

// SlotColumns returns the columns of the positions table that hold one heap each: h1, h2 and so on. For a game of
// states, it returns the names of the coordinates.
func (s Spec) SlotColumns() []string {
	names := slices.Clone(s.Coordinates)
	for slot := len(names) + 1; slot <= s.Slots(); slot++ {
		names = append(names, "h"+strconv.Itoa(slot))
	}
	return names
}
