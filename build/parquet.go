package build

import (
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"nimpass/engine"
	"nimpass/schema"
)

const (
	batchRows = 4096
	// groupRows is about two of DuckDB's own row groups, so that even a modest table splits among cores.
	groupRows = 64 * batchRows
	// deltaBits is the widest difference that fastparquet reads right. It holds two and a byte in 64 bits.
	deltaBits = 28
)

// A batch is some rows of positions, by column.
type batch struct {
	numbers [][]int64 // every column but heaps; an outcome is 0 for a loss
	heaps   []string
}

// A parquetWriter encodes on another goroutine, so that solving overlaps with it.
type parquetWriter struct {
	datasetContents
	hasMayPass bool
	file       *parquet.GenericWriter[struct{}] // written by column, so it needs no type of row
	batch      *batch
	full, free chan *batch
	done       chan struct{} // closed once err may be read
	err        error
}

// widestDelta bounds the range of the differences between ids in a block of the file. The library ends the last block
// of a page with a fall to 0, so that range is the largest id and the largest rise. Each number of counters has as
// many ids to itself as a heap of 1 is given, and only a partial file can skip one.
func (d datasetContents) widestDelta() float64 {
	if d.states != nil { // A coordinate may rise and fall by all its size.
		return 2 * float64(d.states.largest)
	}
	levels, rise := d.meta.Limits().Tight().MaxCounters+1, 2
	if d.meta.Partial {
		rise = levels
	}
	return float64(levels+rise) * float64(d.weights.id(engine.Position{1}))
}

func newParquetWriter(out io.Writer, d datasetContents) *parquetWriter {
	names := append([]string{"id", "heaps", "heap_count", "counters", "nim_sum"}, d.meta.SlotColumns()...)
	if d.meta.HasMayPass() {
		names = append(names, "may_pass")
	}
	// The library keeps the order of columns only for the fields of a struct.
	var fields []reflect.StructField
	for i, name := range append(names, d.meta.RuleNames()...) {
		// Differences make numbers small. But fastparquet cannot read text so encoded, and misreads wide differences.
		kind, encoding := reflect.TypeFor[int64](), "delta"
		if rule := i - len(names); name == "heaps" || rule >= 0 && !d.rules[rule].HasValues {
			kind, encoding = reflect.TypeFor[string](), "plain"
		} else if (name == "id" || d.states != nil) && d.widestDelta() >= 1<<deltaBits {
			encoding = "plain"
		}
		tag := reflect.StructTag(`parquet:"` + name + "," + encoding + `"`)
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", i), Type: kind, Tag: tag})
	}
	columns := parquet.NewSchema("positions", parquet.SchemaOf(reflect.New(reflect.StructOf(fields)).Interface()))
	w := &parquetWriter{
		datasetContents: d, full: make(chan *batch, queuedBatches), free: make(chan *batch, queuedBatches),
		done: make(chan struct{}), hasMayPass: d.meta.HasMayPass(),
		file: parquet.NewGenericWriter[struct{}](out, columns, parquet.Compression(&zstd.Codec{}),
			parquet.CreatedBy("nimpass", Version, "")),
	}
	for range queuedBatches {
		w.free <- &batch{numbers: make([][]int64, len(fields)-1)}
	}
	w.batch = <-w.free
	go func() {
		defer close(w.done)
		w.err = w.encode()
	}()
	return w
}

func (w *parquetWriter) add(r *row) error {
	b, column := w.batch, 0
	b.heaps = append(b.heaps, r.text)
	var mayPass []int
	if w.hasMayPass {
		mayPass = []int{int(flag(r.mayPass))}
	}
	for _, numbers := range [][]int{{int(r.id), r.heapCount, r.counters, r.nimSum}, r.slots, mayPass, r.values} {
		for _, n := range numbers {
			b.numbers[column] = append(b.numbers[column], int64(n))
			column++
		}
	}
	if len(b.heaps) < batchRows {
		return nil
	}
	w.full <- b
	select {
	case w.batch = <-w.free:
		return nil
	case <-w.done:
		w.batch = &batch{}
		return w.err
	}
}

func (w *parquetWriter) encode() error {
	values, rows := make([]parquet.Value, batchRows), 0
	for b := range w.full {
		values = values[:len(b.heaps)]
		writers := w.file.ColumnWriters()
		for column, writer := range writers {
			numbers := b.numbers[max(column-1, 0)]
			rule := column - (len(writers) - len(w.rules))
			for i := range values {
				switch {
				case column == 1:
					values[i] = parquet.ValueOf(b.heaps[i])
				case rule >= 0 && !w.rules[rule].HasValues:
					values[i] = parquet.ValueOf(outcome(int(numbers[i])))
				default:
					values[i] = parquet.Int64Value(numbers[i])
				}
			}
			if _, err := writer.WriteRowValues(values); err != nil {
				return err
			}
		}
		rows += len(values)
		if rows%groupRows == 0 {
			if err := w.file.Flush(); err != nil {
				return err
			}
		}
		b.heaps = b.heaps[:0]
		for i := range b.numbers {
			b.numbers[i] = b.numbers[i][:0]
		}
		w.free <- b
	}
	return nil
}

// close writes the last rows, and the description as the file's metadata.
func (w *parquetWriter) close(meta schema.Meta) error {
	if len(w.batch.heaps) > 0 {
		w.full <- w.batch
	}
	close(w.full)
	<-w.done
	if w.err != nil {
		return w.err
	}
	entries := maps.Collect(meta.Details())
	for _, s := range meta.Scripts {
		entries["script"] = s.Source
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if !slices.Contains([]string{"format_version", "moves", "moves_as"}, key) { // they speak of a SQLite file
			w.file.SetKeyValueMetadata(key, entries[key])
		}
	}
	return w.file.Close()
}
