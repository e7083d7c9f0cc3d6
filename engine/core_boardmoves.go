package engine

import (
	"context"
	"encoding/binary"
	"iter"
	"runtime"
	"slices"
	"time"

	"nimpass/internal/work"
)

// This file calls Definition.Moves, which lists the moves of a whole board, and caches its answers.

// packedLimit is the most bytes that a game uses to cache the answers of Moves. While the cache has room, Moves
// need be called only once for each board.
const packedLimit = 512 << 20

func (d *defined) boardMoves(from Position, again bool) ([]Position, bool) {
	if err := checkNoStates(d); err != nil {
		panic(&DefinitionError{err})
	}
	if d.givenAs != MovesForm {
		return nil, false
	}
	return d.movesOf(from, again), true
}

// movesOf returns the boards that one move can leave of a board. It caches the answer if keep is set and the cache
// has room.
func (d *defined) movesOf(from Position, keep bool) []Position {
	key := from.String()
	d.mu.RLock()
	packed, known := d.byBoard[key]
	d.mu.RUnlock()
	if known || len(from) == 0 {
		return unpack(packed)
	}
	start := time.Now()
	boards, err := d.Moves(slices.Clone(from))
	boards = d.checkAnswer(from, boards, err)
	if keep {
		packed = pack(boards)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.spent, d.results = d.spent+time.Since(start), d.results+1+len(boards)
	if keep && d.packed < packedLimit {
		const entry = 80 // the map's overhead for one entry, in bytes
		d.byBoard[key], d.packed = packed, d.packed+entry+len(packed)
	}
	return boards
}

// pack encodes boards as varints: the heaps of each board, followed by a 0.
func pack(boards []Position) (packed []byte) {
	for _, board := range boards {
		for _, heap := range board {
			packed = binary.AppendUvarint(packed, uint64(heap))
		}
		packed = append(packed, 0)
	}
	return slices.Clone(packed) // The copy drops the unused capacity that append left.
}

func unpack(packed []byte) (boards []Position) {
	heaps := make(Position, 0, len(packed))
	for len(packed) > 0 {
		heap, size := binary.Uvarint(packed)
		packed = packed[size:]
		if heap > 0 {
			heaps = append(heaps, int(heap))
		} else {
			boards, heaps = append(boards, slices.Clip(heaps)), heaps[len(heaps):]
		}
	}
	return boards
}

// prefetchMoves calls Moves for the boards on every core and caches the answers, unless the cache is already full.
func (d *defined) prefetchMoves(ctx context.Context, boards iter.Seq[Position]) error {
	d.mu.RLock()
	hasRoom := d.packed < packedLimit
	d.mu.RUnlock()
	if d.givenAs != MovesForm || !hasRoom {
		return nil
	}
	all := cloneAll(boards)
	return work.Each(ctx, len(all), runtime.GOMAXPROCS(0), func(int) {}, func(_ context.Context, i int) (err error) {
		defer catch(&err)
		d.movesOf(all[i], true)
		return nil
	})
}
