package build

import (
	"cmp"
	"context"
	"database/sql/driver"
	"encoding/binary"
	"slices"

	"nimpass/internal/reach"
)

// A run is some moves of a position whose ids are in arithmetic progression, counted from the position's own.
type run struct {
	start, step int64
	length      int
	// toTheEnd is the step by coordinates, if the run goes on until one would be negative. Its length is then left
	// out, so that all the positions along a line can share it.
	toTheEnd []int
}

// moveSets gathers the distinct sets of runs as the positions stream by. They are numbered from 1.
type moveSets struct {
	*stateLayout
	coordinates int
	numbers     map[string]int // by the cells of a set's rows, packed
	sets        []string
	rowCount    int        // of move_runs
	longest     int        // run
	changes     [][2]int64 // the rows of move_sets

	// These are kept from one position to the next for their storage.
	runs    []run
	targets []target
	order   []uint64 // the nearness of each target
	points  []int32
	packed  []byte
}

// A target is a move that is listed, with what it adds to the id.
type target struct {
	offset int64
	point  int32
	inRun  bool
}

func newMoveSets(l *stateLayout, coordinates int) *moveSets {
	return &moveSets{stateLayout: l, coordinates: coordinates, numbers: make(map[string]int)}
}

// add takes the positions smallest first.
func (m *moveSets) add(point int32) {
	if set := int64(m.of(point)); m.changes == nil || m.changes[len(m.changes)-1][1] != set {
		m.changes = append(m.changes, [2]int64{m.ids[point], set})
	}
}

// of returns the number of the set that has the moves of a position.
func (m *moveSets) of(point int32) int {
	m.runs, m.targets, m.points = m.runs[:0], m.targets[:0], m.points[:0]
	if m.weights == nil { // Counted ids know nothing of steps.
		m.points = m.AppendMoves(m.points, point)
	} else {
		m.points = append(m.points, m.Listed(point)...)
		for step, length := range m.Slides(point) {
			m.addRay(point, step, length)
		}
	}
	for _, to := range m.points {
		m.targets = append(m.targets, target{offset: m.ids[to] - m.ids[point], point: to})
	}
	if m.weights != nil {
		m.findRays(point)
	}
	m.findProgressions()

	m.packed = m.packed[:0]
	for _, r := range m.runs {
		m.longest = max(m.longest, r.length)
		if r.toTheEnd != nil {
			r.length = 0
		}
		m.packed = binary.AppendVarint(binary.AppendVarint(binary.AppendVarint(m.packed, r.start), r.step), int64(r.length))
		for _, by := range r.toTheEnd {
			m.packed = binary.AppendVarint(m.packed, int64(max(0, -by)))
		}
	}
	number, known := m.numbers[string(m.packed)]
	if !known {
		m.sets, m.rowCount = append(m.sets, string(m.packed)), m.rowCount+len(m.runs)
		number = len(m.sets)
		m.numbers[m.sets[number-1]] = number
	}
	return number
}

// addRay adds the run that takes a step so many times from a position.
func (m *moveSets) addRay(point int32, step []int, length int) {
	r := run{start: m.weightOf(step), step: m.weightOf(step), length: length}
	if length == reach.Height(m.At(point), step) {
		r.toTheEnd = step
	}
	m.runs = append(m.runs, r)
}

// nearness orders offsets as 0, −1, 1, −2, 2 and so on.
func nearness(offset int64) uint64 { return uint64(offset<<1 ^ offset>>63) }

// findRays makes a run of each three or more targets that a slide could have given, in whatever order they were listed.
func (m *moveSets) findRays(point int32) {
	slices.SortFunc(m.targets, func(a, b target) int { return cmp.Compare(nearness(a.offset), nearness(b.offset)) })
	m.order = m.order[:0]
	for _, t := range m.targets {
		m.order = append(m.order, nearness(t.offset))
	}
	var ray []int // places in targets
	for first, t := range m.targets {
		ray = ray[:0]
		for i, found := first, true; found && !m.targets[i].inRun; {
			ray = append(ray, i)
			i, found = slices.BinarySearch(m.order, nearness(m.targets[i].offset+t.offset))
		}
		if len(ray) < 3 {
			continue
		}
		step := slices.Clone(m.At(t.point))
		for i, n := range m.At(point) {
			step[i] -= n
		}
		m.addRay(point, step, len(ray))
		for _, i := range ray {
			m.targets[i].inRun = true
		}
	}
}

// findProgressions puts the other targets in runs. In the order of their coordinates, a row of them stands together.
func (m *moveSets) findProgressions() {
	rest := slices.DeleteFunc(m.targets, func(t target) bool { return t.inRun })
	slices.SortFunc(rest, func(a, b target) int { return slices.Compare(m.At(a.point), m.At(b.point)) })
	for len(rest) > 0 {
		r := run{start: rest[0].offset, length: 1}
		if len(rest) > 1 {
			r.step = rest[1].offset - rest[0].offset
		}
		for r.length < len(rest) && rest[r.length].offset-rest[r.length-1].offset == r.step {
			r.length++
		}
		m.runs, rest = append(m.runs, r), rest[r.length:]
	}
}

// tables returns those that hold the sets. Their rows must be run after those of the positions.
func (m *moveSets) tables() []tableRows {
	places := func(_ context.Context, emit emitter) error {
		for place := range m.longest {
			emit(int64(place))
		}
		return nil
	}
	changes := func(_ context.Context, emit emitter) error {
		for _, change := range m.changes {
			emit(change[0], change[1])
		}
		return nil
	}
	return []tableRows{
		{name: "move_sets", key: 1, rowid: true, rows: changes}, {name: "move_runs", key: 2, rows: m.rows},
		{name: "run_places", key: 1, rowid: true, rows: places},
	}
}

func (m *moveSets) rows(ctx context.Context, emit emitter) error {
	var cells []driver.Value
	for i := 0; i < len(m.sets) && ctx.Err() == nil; i++ {
		packed := []byte(m.sets[i])
		next := func() int64 {
			n, size := binary.Varint(packed)
			packed = packed[size:]
			return n
		}
		for number := 1; len(packed) > 0; number++ {
			cells = append(cells[:0], integer(i+1), integer(number), next(), next(), orNull(next()))
			for range m.coordinates {
				if cells[4] == nil {
					cells = append(cells, next())
				} else {
					cells = append(cells, nil)
				}
			}
			emit(cells...)
		}
	}
	return ctx.Err()
}
