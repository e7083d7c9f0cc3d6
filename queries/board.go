package queries

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/schema"
)

// A board is a position that a query asks about.
type board struct {
	text  string
	heaps []int // ascending; the empty board is one heap of 0
}

func parseBoard(text string) (board, error) {
	b := board{text: text}
	for field := range strings.SplitSeq(text, "+") {
		heap, err := strconv.Atoi(field)
		if err != nil {
			return board{}, err
		}
		b.heaps = append(b.heaps, heap)
	}
	if !slices.IsSorted(b.heaps) {
		return board{}, fmt.Errorf("the heaps of %s are not ascending", text)
	}
	return b, nil
}

// widen raises the bounds until they hold the boards.
func widen(s schema.Spec, boards ...board) schema.Spec {
	for _, b := range boards {
		s = s.Holding(b.heaps)
	}
	return s
}

// wholeFor returns a dataset like s that is not partial. The bounds of a partial
// one are often out of reach for that, so they shrink to fit any boards.
func wholeFor(s schema.Spec, boards []board) schema.Spec {
	s.Partial, s.MaxValue = false, 0
	if len(boards) > 0 {
		s.Heaps, s.MaxHeap, s.MaxCounters = min(s.Heaps, 1), min(s.MaxHeap, 1), min(s.MaxCounters, 1)
	}
	return widen(s, boards...)
}

// stored reports whether a board within the bounds has a row.
func (b board) stored(ctx context.Context, d *schema.Dataset) (found bool, err error) {
	slots := make([]string, len(b.heaps))
	for i, heap := range b.heaps {
		slots[i] = fmt.Sprintf("(%d, %d)", len(b.heaps)-i, heap)
	}
	err = d.Query(ctx, `WITH heap(slot, size) AS (VALUES `+strings.Join(slots, ", ")+`)
		SELECT 1 FROM positions WHERE id = (SELECT sum(weight) FROM heap CROSS JOIN id_weights USING (slot, size))`,
		func(rows *sqlx.Rows) error {
			found = rows.Next()
			return nil
		})
	return found, err
}
