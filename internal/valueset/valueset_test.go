package valueset_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"nimpass/internal/valueset"
)

// The sets are filled in a random order, and the largest is full enough to need three levels of fullWords.
func TestTheMexAgreesWithAListOfCounts(t *testing.T) {
	r := rand.New(rand.NewPCG(37, 1))
	for _, size := range []int{1, 64, 200, 64 * 64, 9000, 64*64*64 + 70} {
		var set valueset.Set
		set.Add(size + 500)
		set.StartCounting()
		counts := make([]int, size+1)
		for _, value := range r.Perm(size) {
			set.Add(value)
			counts[value]++
		}
		var removed []int
		for range 400 {
			if got, want := set.Mex(), slices.Index(counts, 0); got != want {
				t.Fatalf("the mex of a set below %d is %d, and not %d", size, want, got)
			}
			from := r.IntN(size) / 64
			if got, want := set.NextOpenWord(from), from+slices.Index(counts[from*64:], 0)/64; got != want {
				t.Fatalf("the first open word from %d is %d, and not %d", from, want, got)
			}
			value := r.IntN(size)
			if counts[value] > 0 && r.IntN(3) == 0 {
				set.Remove(value)
				counts[value]--
				removed = append(removed, value)
				continue
			}
			if len(removed) > 0 {
				value, removed = removed[0], removed[1:]
			}
			set.Add(value)
			counts[value]++
		}
	}
}

func TestASetKeepsWithinItsWords(t *testing.T) {
	var set valueset.Set
	if !set.AddWithin(6400, 2) || !set.AddWithin(6527, 2) || set.AddWithin(6528, 2) || set.AddWithin(6399, 2) {
		t.Error("two words should hold the values from 6400 to 6527, and no others")
	}
	if set.Word(99) != 0 || set.Word(100) != 1 || set.Word(101) != 1<<63 || set.Word(102) != 0 {
		t.Errorf("the set is %+v", set)
	}
}
