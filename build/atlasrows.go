package build

import (
	"context"
	"database/sql/driver"

	"nimpass/engine"
	"nimpass/queries"
	"nimpass/schema"
)

func (s survey) outline() schema.Description { return s.atlas }

func (s survey) rows() (total float64) {
	for _, sh := range s.sheets {
		total += sh.rows()
	}
	return total
}

func (s sheet) rows() float64 { return float64(len(s.Plain) + len(s.Sums)*len(s.Sums)) }

// produce also takes the digest, which is that of every row of the four tables.
func (s survey) produce(_ context.Context, progress engine.Progress, store func(table) error) (schema.Description, error) {
	atlas, digest := s.atlas, newHasher()
	tables := []table{queriesTable(queries.For(atlas))}
	for _, t := range []struct {
		name string
		key  int
		rows func(sheet, emitter)
	}{
		{"games", 2, sheet.gameRow}, {"sequences", 3, sheet.sequenceRows}, {"classes", 3, sheet.classRows}, {"class_sums", 4, sheet.sumRows},
	} {
		tables = append(tables, table{name: t.name, key: t.key, rows: func(ctx context.Context, emit emitter) error {
			var row []driver.Value
			for i := 0; i < len(s.sheets) && ctx.Err() == nil; i++ {
				progress(t.name, int64(i), int64(len(s.sheets)))
				row = append(row[:0], s.sheets[i].name, s.sheets[i].Rule)
				t.rows(s.sheets[i], func(cells ...driver.Value) {
					row = append(row[:2], cells...)
					digest.addCells(row)
					emit(row...)
				})
			}
			return ctx.Err()
		}})
	}
	if err := storeAll(store, tables...); err != nil {
		return nil, err
	}
	atlas.Digest, atlas.Charts, atlas.Solved = digest.sum(), int64(len(s.sheets)), 0
	for _, sh := range s.sheets {
		atlas.Solved += flag(sh.Stopped == "")
	}
	return atlas, storeAll(store, entriesTable(atlas), atlasReadme(atlas).table())
}

// These give the cells after game and rule.

func (s sheet) gameRow(emit emitter) {
	cells := []driver.Value{flag(s.Stopped == ""), orNull(string(s.Stopped)), int64(len(s.Classes)), nil}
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

func (s sheet) sequenceRows(emit emitter) {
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

func (s sheet) classRows(emit emitter) {
	for i, c := range s.Classes {
		emit(int64(i), c.Smallest.String(), int64(c.Value), int64(c.Plain), int64(len(c.Smallest)), int64(c.Smallest.Counters()))
	}
}

func (s sheet) sumRows(emit emitter) {
	cells := make([]driver.Value, 3)
	for a, row := range s.Sums {
		for b, sum := range row {
			cells[0], cells[1], cells[2] = int64(a), int64(b), int64(sum)
			emit(cells...)
		}
	}
}
