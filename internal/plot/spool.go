package plot

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"

	"nimpass/internal/draft"
	"nimpass/internal/machine"
)

// A spool keeps any number of points, so that they can be read several times although the user's statement runs only
// once. It holds the first million or so in memory, and the rest in a temporary file. The zero spool is empty.
type spool struct {
	held    [][]byte // full blocks
	file    *draft.Scratch
	written int    // the number of blocks in the file
	last    []byte // the block that is being filled
	count   int
}

const (
	pointBytes = 3 * 8
	blockBytes = pointBytes << 14
	heldBlocks = 64
)

func (s *spool) add(p point) error {
	for _, v := range [3]float64{p.x, p.y, p.z} {
		s.last = binary.NativeEndian.AppendUint64(s.last, math.Float64bits(v))
	}
	s.count++
	switch {
	case len(s.last) < blockBytes:
		return nil
	case len(s.held) < heldBlocks:
		s.held, s.last = append(s.held, s.last), make([]byte, 0, blockBytes)
		return nil
	}
	if err := s.writeBlock(); err != nil {
		return machine.Blame(fmt.Errorf("a picture of more than a million rows needs room in the temporary folder: %w", err))
	}
	return nil
}

func (s *spool) writeBlock() (err error) {
	if s.file == nil {
		s.file, err = draft.NewScratch("nimpass-rows-")
		if err != nil {
			return err
		}
	}
	_, err = s.file.Write(s.last)
	s.written, s.last = s.written+1, s.last[:0]
	return err
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Discard()
	}
	*s = spool{}
}

// points returns the points in the order in which they were added.
func (s *spool) points(ctx context.Context) pointSource {
	return func(visit func(point)) error {
		visitBlock := func(block []byte) {
			number := func(at int) float64 { return math.Float64frombits(binary.NativeEndian.Uint64(block[at:])) }
			for at := 0; at < len(block); at += pointBytes {
				visit(point{number(at), number(at + 8), number(at + 16)})
			}
		}
		for _, block := range s.held {
			visitBlock(block)
		}
		block := make([]byte, blockBytes*min(1, s.written))
		for i := 0; i < s.written && ctx.Err() == nil; i++ {
			if _, err := s.file.ReadAt(block, int64(i)*blockBytes); err != nil {
				return machine.Blame(err)
			}
			visitBlock(block)
		}
		visitBlock(s.last)
		return ctx.Err()
	}
}

// A textSet is a set of texts: bit i stands for the text whose index is i.
type textSet uint8

// group finds the points that have the same key, and calls visit once for each key, with the texts of those points. If
// the same text occurs twice with one key, group also calls repeated with the second point. To bound its memory, group
// deals the keys into parts by their hash, and reads the spool once for each part.
func (s *spool) group(ctx context.Context, key func(point) spot, repeated func(point), visit func(spot, textSet)) error {
	const keysPerPart = 800_000 // So many keys fit in a map of 2^20 slots, which takes 25 MB.
	parts := uint64(s.count/keysPerPart + 1)
	texts := make(map[spot]textSet)
	for part := range parts {
		clear(texts)
		err := s.points(ctx)(func(p point) {
			k := key(p)
			if k.hash()*parts>>32 != part {
				return
			}
			old := texts[k]
			if old&(1<<int(p.z)) != 0 {
				repeated(p)
			}
			texts[k] = old | 1<<int(p.z)
		})
		if err != nil {
			return err
		}
		for k, set := range texts {
			visit(k, set)
		}
	}
	return nil
}
