package engine

import "slices"

// This file searches for the classes of a game. A class is a set of boards that can replace each other within any
// larger board without changing its value (see [Chart]). The reach is the largest heap that the classes cover.

// A monoid holds the classes of all boards whose heaps are no larger than some reach, and how the classes add.
// Class 0 is the class of the empty board.
type monoid struct {
	classes []Class
	sums    [][]int // sums[a][b] is the class of the sum of a board of class a and a board of class b
	heaps   []int   // the class of each heap, from 0 to the reach
}

// findClasses finds the classes of a game (see Chart) by allowing heaps of 1, then heaps of 2, and so on. It stops
// when the classes of the single heaps have a proved period, or when the budget runs out.
//
// Most heaps belong to a class that is already known, which pairs can determine quickly. A heap that does not may
// create new classes and split old ones, so layers then computes all the classes again. For example, the game 0.26
// under nonempty has five classes, one for each of the heaps 0 to 4. A heap of 5 is in the class of 1, a heap of 6
// is in the class of 2, and so on with period 4.
func (c *Chart) findClasses(a *allowance, h *singleHeaps, b Budget) {
	laws, all := c.Game.laws(), newLayers(a, h, b.MaxClasses)
	known := newPairs(a, h, monoid{[]Class{{}}, [][]int{{0}}, []int{0}})
	period := func() Period {
		if !laws.Bounded {
			return Period{}
		}
		a.spend(len(known.heaps))
		return provedPeriod(known.heaps, guySmith(laws.mostTaken))
	}
	// Looking for a period costs more than classifying most heaps does, so it is done only at every 16th heap.
	for heap := 1; heap <= b.MaxHeap && !a.spent() && (heap%16 != 0 || period().Length == 0); heap++ {
		h.growTo(a, heap)
		if a.spent() || known.classify(heap) || a.spent() {
			continue
		}
		larger := all.monoid(heap)
		if a.spent() {
			continue
		}
		if next := newPairs(a, h, larger); !a.spent() {
			known = next
		}
	}
	a.stop(AtMaxHeap)
	c.ClassPeriod, c.Stopped = period(), a.stopped
	if c.ClassPeriod.Length > 0 {
		known.heaps, c.Stopped = known.heaps[:guySmith(laws.mostTaken)(c.ClassPeriod)], ""
	}
	m := known.smallestFirst()
	c.Classes, c.Sums, c.HeapClasses = m.classes, m.sums, m.heaps
}

// smallestFirst finds the smallest board of each class, and renumbers the classes in the order of those boards.
//
// Removing a heap from the smallest board of a class leaves the smallest board of another class, just as a part of
// a shortest path is a shortest path. So Dijkstra's algorithm finds them, with the classes as nodes and adding a
// heap as an edge.
func (m monoid) smallestFirst() monoid {
	var firsts []int // the smallest heap of each class that has one
	for heap, class := range m.heaps {
		if heap > 0 && slices.Index(m.heaps, class) == heap {
			firsts = append(firsts, heap)
		}
	}
	var order []int
	number, boards := make([]int, len(m.classes)), map[int]Position{0: nil}
	for len(boards) > len(order) {
		next := -1
		for class, board := range boards {
			if number[class] == 0 && (class > 0 || order == nil) && (next < 0 || board.Compare(boards[next]) < 0) {
				next = class
			}
		}
		number[next], order = len(order), append(order, next)
		for _, heap := range firsts {
			sum, board := m.sums[next][m.heaps[heap]], slices.Clone(boards[next]).with(heap)
			if best, ok := boards[sum]; !ok || board.Compare(best) < 0 {
				boards[sum] = board
			}
		}
	}
	var sorted monoid
	for _, class := range order {
		sorted.classes = append(sorted.classes, Class{boards[class], m.classes[class].Value, m.classes[class].Plain})
		row := make([]int, len(order))
		for i, other := range order {
			row[i] = number[m.sums[class][other]]
		}
		sorted.sums = append(sorted.sums, row)
	}
	for _, class := range m.heaps {
		sorted.heaps = append(sorted.heaps, number[class])
	}
	return sorted
}
