package reach

import (
	"math"
	"math/bits"
	"slices"
)

// This file finds the mex of a position's options, which are in the bitset solver.taken and the sets solver.inSets.
//
// A set skips its own full words. But sets may also fill words only together, as when one line has the even values and
// another has the odd ones, and such words are read one at a time. So after a long search the solver remembers how far
// the words were full. A later position whose slides include those slides starts its search there.

// A fullStart records that the values on some slides fill the first words of a bitset.
type fullStart struct {
	slides []slide
	words  []int // how many words are full, by rule
}

const (
	// longSearch is how many words a search must read for a fullStart to be worth its storage.
	longSearch = 128
	// mostFullStarts limits the memory of a game in which each position has its own combination of lines.
	mostFullStarts = 4096
)

// keyOfLines returns a hash of the lines that the long slides lie on, whatever their order.
func keyOfLines(slides []slide) (key uint64) {
	for _, s := range slides {
		if s.heights.length() > tilingCost {
			spread := uint64(s.line+1) * 0x9e3779b97f4a7c15 // This is Fibonacci hashing.
			key += spread ^ spread>>32
		}
	}
	return key
}

// recallFullWords sets s.fullWords to what is known about a position with the given slides. It reports whether that
// knowledge came from a fullStart.
func (s *solver) recallFullWords(slides []slide) bool {
	clear(s.fullWords)
	s.wordsRead = 0
	if len(s.fullStarts) == 0 {
		return false
	}
	known, found := s.fullStarts[keyOfLines(slides)]
	for _, earlier := range known.slides {
		found = found && slices.ContainsFunc(slides, func(now slide) bool {
			return now.line == earlier.line && now.heights.contains(earlier.heights)
		})
	}
	if found {
		copy(s.fullWords, known.words)
	}
	return found
}

// rememberFullWords stores s.fullWords as the fullStart of a position with the given slides.
func (s *solver) rememberFullWords(slides []slide) {
	if len(s.fullStarts) == mostFullStarts {
		clear(s.fullStarts)
	}
	key := keyOfLines(slides)
	known := s.fullStarts[key]
	// A short slide is in no set, so it has filled no word.
	known.slides = slices.DeleteFunc(append(known.slides[:0], slides...), func(s slide) bool {
		return s.heights.length() <= shortSlide
	})
	known.words = append(known.words[:0], s.fullWords...)
	s.fullStarts[key] = known
}

func (s *solver) take(value int) {
	word := value >> 6
	if s.taken[word] == 0 {
		s.takenList = append(s.takenList, word)
	}
	s.taken[word] |= 1 << (value & 63)
}

// takeMex returns the least value that is neither in s.taken nor, under the given rule, in s.inSets. It then clears
// s.taken for the next mex.
func (s *solver) takeMex(rule int) int {
	word, present := s.nextOpenWord(rule, s.fullWords[rule])
	s.fullWords[rule] = word
	for present|s.taken[word] == math.MaxUint64 {
		word, present = s.nextOpenWord(rule, word+1)
	}
	present |= s.taken[word]
	for _, word := range s.takenList {
		s.taken[word] = 0
	}
	s.takenList = s.takenList[:0]
	return word<<6 + bits.TrailingZeros64(^present)
}

// nextOpenWord returns the first word, from the given index on, that the sets of s.inSets together do not fill.
func (s *solver) nextOpenWord(rule, from int) (index int, present uint64) {
	for index = from; ; s.wordsRead++ {
		next := index + 1
		present = 0
		for _, byRule := range s.inSets {
			word := byRule[rule].Word(index)
			present |= word
			if word == math.MaxUint64 {
				next = byRule[rule].NextOpenWord(next)
				break
			}
		}
		if present != math.MaxUint64 {
			return index, present
		}
		index = next
	}
}
