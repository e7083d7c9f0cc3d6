package build

import (
	"context"
	"database/sql/driver"

	"nimpass/engine"
	"nimpass/queries"
	"nimpass/schema"
)

func (s atlasContents) outline() schema.Description { return s.atlas }

func (s atlasContents) rowCount() (total float64) {
	for _, chart := range s.charts {
		total += chart.rowCount()
	}
	return total
}

func (s namedChart) rowCount() float64 { return float64(len(s.Plain) + len(s.Sums)*len(s.Sums)) }

// produce also computes the digest, which covers every row of the tables games, sequences, classes and class_sums.
func (s atlasContents) produce(_ context.Context, progress engine.Progress,
	store func(tableRows) error) (schema.Description, error) {
	atlas, digest := s.atlas, newHasher()
	tables := append(scriptTables(atlas.Scripts), queriesTable(queries.For(atlas)))
	tables = append(tables, memberTables(atlas.Members())...)
	for _, t := range []struct {
		name string
		key  int
		rows func(namedChart, emitter)
	}{
		{"games", 2, namedChart.gameRow}, {"sequences", 3, namedChart.sequenceRows},
		{"classes", 3, namedChart.classRows}, {"class_sums", 4, namedChart.sumRows},
	} {
		rows := func(ctx context.Context, emit emitter) error {
			var row []driver.Value
			for i := 0; i < len(s.charts) && ctx.Err() == nil; i++ {
				progress(t.name, int64(i), int64(len(s.charts)))
				row = append(row[:0], s.charts[i].name, s.charts[i].Rule)
				t.rows(s.charts[i], func(cells ...driver.Value) {
					row = append(row[:2], cells...)
					emit(row...)
				})
			}
			return ctx.Err()
		}
		tables = append(tables, digest.hashing(tableRows{name: t.name, key: t.key, rows: rows}))
	}
	if err := storeAll(store, tables...); err != nil {
		return nil, err
	}
	atlas.Digest, atlas.Charts, atlas.Solved = digest.sum(), int64(len(s.charts)), 0
	for _, chart := range s.charts {
		atlas.Solved += boolCell(chart.Stopped == engine.Solved)
	}
	return atlas, storeAll(store, entriesTable(atlas), atlasReadme(atlas).table())
}

// memberTables returns the table members, or no table if the atlas has no members.
func memberTables(members schema.Members) []tableRows {
	if members.Rows == nil {
		return nil
	}
	rows := func(_ context.Context, emit emitter) error {
		for _, member := range members.Rows {
			cells := make([]driver.Value, 1+len(members.Columns))
			cells[0] = member.Game
			for i, column := range members.Columns {
				if value, ok := member.Values[column.Name]; ok {
					cells[1+i] = int64(value)
				}
			}
			emit(cells...)
		}
		return nil
	}
	return []tableRows{{name: "members", key: 1, rows: rows}}
}

// The next four methods each emit the rows that one chart has in one table. They leave out the first two cells, the
// game and the rule, which produce adds.

func (s namedChart) gameRow(emit emitter) {
	cells := []driver.Value{boolCell(s.Stopped == engine.Solved), orNull(string(s.Stopped)), int64(len(s.Classes)), nil}
	if len(s.HeapClasses) > 0 {
		cells[3] = int64(len(s.HeapClasses) - 1)
	}
	for _, period := range []engine.Period{s.ClassPeriod, s.ValuePeriod, s.PlainPeriod} {
		if period.Length == 0 {
			cells = append(cells, nil, nil)
		} else {
			cells = append(cells, int64(period.Length), int64(period.Start))
		}
	}
	emit(append(cells, int64(s.ordinal))...)
}

func (s namedChart) sequenceRows(emit emitter) {
	cells := make([]driver.Value, 4)
	for heap := range s.Plain {
		cells[0] = int64(heap)
		for i, terms := range [][]int{s.Plain, s.Values, s.HeapClasses} {
			cells[1+i] = nil
			if heap < len(terms) {
				cells[1+i] = int64(terms[heap])
			}
		}
		emit(cells...)
	}
}

func (s namedChart) classRows(emit emitter) {
	for i, c := range s.Classes {
		emit(int64(i), c.Smallest.String(), int64(c.Value), int64(c.Plain), int64(len(c.Smallest)),
			int64(c.Smallest.Counters()))
	}
}

func (s namedChart) sumRows(emit emitter) {
	cells := make([]driver.Value, 3)
	for a, row := range s.Sums {
		for b, sum := range row {
			cells[0], cells[1], cells[2] = int64(a), int64(b), int64(sum)
			emit(cells...)
		}
	}
}

func atlasReadme(atlas schema.Atlas) readme {
	r := readme{File: atlas, Rule: atlas.DefaultRule(), Recipes: []recipe{{Query: "periods"}}}
	r.Rules, _ = engine.Rules(atlas.Rules...) // This cannot fail, because the atlas was made with these rules.
	if atlas.Budget.MaxClasses > 0 {
		r.Recipes = []recipe{{Query: "groups"}, backwardRecipe}
	}
	return r
}
