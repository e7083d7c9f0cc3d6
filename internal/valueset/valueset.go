// Package valueset holds a changing set of whole numbers, and finds its mex without reading through the set.
package valueset

import (
	"math"
	"math/bits"
)

// A Set is a bitset of values from 0 up, in words of 64 bits. The zero Set is empty.
//
// It stores only the words from its lowest value to its highest, because a short line far out on a board has a few
// large values that lie close together. For example, the values 6400 to 6450 need only word 100.
type Set struct {
	firstWord int
	words     []uint64
	counting  bool
	counts    []uint32 // how many times the set holds each value, by bit of words; empty unless the set is counting
	// fullWords is the set of the indexes of the words that have no zero bit, or nil if there has been no such word. It
	// is 64 times smaller than this set, and has its own fullWords, so a search passes any run in a few steps.
	fullWords *Set
}

// Word returns the values from 64i to 64i + 63, as the bits of a word.
func (s *Set) Word(i int) uint64 {
	if stored := uint(i - s.firstWord); stored < uint(len(s.words)) {
		return s.words[stored]
	}
	return 0
}

// NextOpenWord returns the index of the first word, from word i on, that has a zero bit.
func (s *Set) NextOpenWord(i int) int {
	if s.fullWords == nil {
		return i
	}
	return s.fullWords.nextMissing(i)
}

// Mex returns the least value that the set does not hold.
func (s *Set) Mex() int { return s.nextMissing(0) }

func (s *Set) nextMissing(from int) int {
	if missing := ^s.Word(from>>6) >> (from & 63); missing != 0 {
		return from + bits.TrailingZeros64(missing)
	}
	word := s.NextOpenWord(from>>6 + 1)
	return word<<6 + bits.TrailingZeros64(^s.Word(word))
}

// StartCounting empties the set and keeps its storage. From then on the set counts how often each value is added, which
// [Set.Remove] needs. That takes 33 times the memory.
func (s *Set) StartCounting() { *s = Set{words: s.words[:0], counting: true, counts: s.counts[:0]} }

// Add adds a value to the set.
func (s *Set) Add(value int) { s.AddWithin(value, math.MaxInt) }

// AddWithin adds a value to the set. It adds nothing and reports false if the set would need more than mostWords words.
func (s *Set) AddWithin(value, mostWords int) bool {
	if uint(value>>6-s.firstWord) >= uint(len(s.words)) && !s.widen(value>>6, mostWords) {
		return false
	}
	bit := value - s.firstWord<<6
	if s.counting {
		s.counts[bit]++
	}
	before := s.words[bit>>6]
	after := before | 1<<(bit&63)
	s.words[bit>>6] = after
	if after == math.MaxUint64 && before != after {
		if s.fullWords == nil {
			s.fullWords = new(Set)
		}
		s.fullWords.Add(value >> 6)
	}
	return true
}

// Remove undoes one addition of a value, in a set that is counting.
func (s *Set) Remove(value int) {
	bit := value - s.firstWord<<6
	s.counts[bit]--
	if s.counts[bit] == 0 {
		s.clearBit(value)
	}
}

func (s *Set) clearBit(value int) {
	word := &s.words[value>>6-s.firstWord]
	if *word == math.MaxUint64 {
		s.fullWords.clearBit(value >> 6)
	}
	*word &^= 1 << (value & 63)
}

// widen extends the stored words to include the word with the given index. It reports false if the set would then need
// more than mostWords words.
func (s *Set) widen(word, mostWords int) bool {
	if len(s.words) == 0 {
		s.firstWord = word
	}
	below, above := max(0, s.firstWord-word), max(0, word+1-s.firstWord-len(s.words))
	if len(s.words)+below+above > mostWords {
		return false
	}
	if below > 0 {
		// Growing downwards copies all the words. Doubling the size keeps that rare, as append does at the other end.
		below = min(max(below, len(s.words)), s.firstWord)
	}
	s.firstWord, s.words = s.firstWord-below, padded(s.words, below, above)
	if s.counting {
		s.counts = padded(s.counts, below<<6, above<<6)
	}
	return true
}

// padded returns the slice with the given numbers of zeros added before and after it.
func padded[T uint64 | uint32](slice []T, before, after int) []T {
	if before > 0 {
		slice = append(make([]T, before, before+len(slice)), slice...)
	}
	return append(slice, make([]T, after)...)
}
