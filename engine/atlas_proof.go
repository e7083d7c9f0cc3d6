package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// This file proves a [Chart], which is everything that is known about one game under one rule. A class is a set of
// boards that can replace each other within any larger board without changing its value. The reach is the largest heap
// that the classes cover.

// Prove checks every claim of the chart, and returns an error for the first claim that is false. It does no search,
// and relies on nothing but the game's moves and laws.
//
// A chart describes infinitely many boards, but finitely many checks prove it. In the order of the proof in
// docs/atlas.md, they show that:
//   - adding classes is commutative and associative, so that every board has one well-defined class;
//   - the value of each board's class is the mex of the values of its options, so by induction it is the true
//     value;
//   - no two classes behave alike;
//   - the board listed for each class is its smallest;
//   - each period holds for enough heaps that a theorem extends it to all heaps.
func (c Chart) Prove(ctx context.Context) (err error) {
	defer catch(&err)
	if err := cmp.Or((Budget{1, 0, 1}).Check(c.Rule), CheckSum(c.Game, "an atlas")); err != nil {
		return err
	}
	rule, _ := ParseRule(c.Rule)
	p := proof{Chart: c, ctx: ctx, legal: rule.PassLegal}
	steps := []func() error{p.shape, p.singleHeaps, p.periods}
	if len(c.Classes) > 0 {
		steps = []func() error{p.shape, p.singleHeaps, p.monoid, p.smallestBoards, p.mexRule, p.noMerge, p.periods}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

type proof struct {
	Chart
	ctx   context.Context
	legal Legality
}

func (p proof) value(class int) int { return p.Classes[class].Value }

// shape checks the lengths of the chart's slices and the ranges of its numbers, so that the later steps can index
// with them safely.
func (p proof) shape() error {
	n := len(p.Classes)
	outside := func(classes []int) bool {
		return slices.ContainsFunc(classes, func(class int) bool { return class < 0 || class >= n })
	}
	impossible := func(c Class) bool { return c.Value < 0 || c.Value > n || c.Plain < 0 || c.Plain >= n }
	values := len(p.Plain)
	if splitsUpTo(p.Game, len(p.Plain)-1) {
		values = max(1, len(p.HeapClasses))
	}
	switch {
	case len(p.Plain) == 0 || len(p.HeapClasses) > len(p.Plain) || (n == 0) != (len(p.HeapClasses) == 0):
		return errors.New("the values of single heaps end before the largest heap that has a class")
	case len(p.Values) != values:
		return fmt.Errorf("%d single heaps have a value, and %d should", len(p.Values), values)
	case len(p.Sums) != n || slices.ContainsFunc(p.Sums, func(row []int) bool { return len(row) != n }):
		return errors.New("not every two classes have a sum")
	case outside(p.HeapClasses) || slices.ContainsFunc(p.Sums, outside):
		return errors.New("a heap or a sum is in a class that does not exist")
	case slices.ContainsFunc(p.Classes, impossible):
		return errors.New("a class has a value that is negative, or too large for the number of classes")
	case (p.Stopped == Solved) != (p.ClassPeriod != Period{}):
		return errors.New("a game must be marked as solved if the classes of its heaps have a period, and only then")
	}
	return nil
}

// singleHeaps checks that the plain value of each heap is the mex of its options' plain values, and likewise its
// value with the pass if no heap splits. It also checks that each heap has the same two values as its class.
func (p proof) singleHeaps() error {
	var plains, values valueSet
	splits := splitsUpTo(p.Game, len(p.Plain)-1)
	for heap := 0; heap < len(p.Plain) && p.ctx.Err() == nil; heap++ {
		hasMove := false
		if heap > 0 {
			p.Game.leaves(heap, func(a, b int) {
				hasMove = true
				plains.add(p.Plain[a] ^ p.Plain[b])
				if !splits {
					values.add(p.Values[a])
				}
			})
		}
		if want := plains.takeMex(); p.Plain[heap] != want {
			return fmt.Errorf("heap %d has the plain value %d, but the mex rule gives %d", heap, p.Plain[heap], want)
		}
		if p.legal.Allows(hasMove, heap > 0) {
			values.add(p.Plain[heap])
		}
		if want := values.takeMex(); (!splits || heap == 0) && p.Values[heap] != want {
			return fmt.Errorf("heap %d has the value %d, but the mex rule gives %d", heap, p.Values[heap], want)
		}
	}
	for heap, class := range p.HeapClasses {
		if p.value(class) != p.Values[heap] || p.Classes[class].Plain != p.Plain[heap] || heap == 0 && class != 0 {
			return fmt.Errorf("heap %d does not have the values of its class %d", heap, class)
		}
	}
	return p.ctx.Err()
}

// monoid checks that the addition of classes is commutative and associative, has class 0 as its identity, and XORs
// the plain values. Every class is a sum of classes of single heaps (see smallestBoards), so it is enough to check
// (a + b) + h = a + (b + h) where h is the class of a single heap.
func (p proof) monoid() error {
	heaps := slices.Compact(slices.Sorted(slices.Values(p.HeapClasses)))
	for a, row := range p.Sums {
		if row[0] != a {
			return fmt.Errorf("class 0 is not the identity: %d + 0 is %d", a, row[0])
		}
		for b, sum := range row {
			if sum != p.Sums[b][a] {
				return fmt.Errorf("the sum of the classes %d and %d depends on their order", a, b)
			}
			if p.Classes[sum].Plain != p.Classes[a].Plain^p.Classes[b].Plain {
				return fmt.Errorf("the plain values of the classes %d and %d do not XOR to the plain value of their sum",
					a, b)
			}
			for _, h := range heaps {
				if p.Sums[sum][h] != row[p.Sums[b][h]] {
					return fmt.Errorf("the sum of the classes %d, %d and %d is not associative", a, b, h)
				}
			}
		}
	}
	return nil
}

// smallestBoards checks that the board listed for each class is the smallest board of that class.
//
// It checks that each listed board is in its class. It then adds each heap to each listed board, and checks that
// the result is no smaller than the board listed for the result's class. Adding a heap to two boards keeps their
// order, so by induction on the number of heaps, no board at all is smaller than the board listed for its class.
func (p proof) smallestBoards() error {
	for class, c := range p.Classes {
		sum := 0
		for _, heap := range c.Smallest {
			if heap < 1 || heap >= len(p.HeapClasses) {
				return fmt.Errorf("the board %s of class %d has a heap that is larger than the classes cover",
					c.Smallest, class)
			}
			sum = p.Sums[sum][p.HeapClasses[heap]]
		}
		if sum != class || !slices.IsSorted(c.Smallest) {
			return fmt.Errorf("the board %s is not in class %d", c.Smallest, class)
		}
		if class == 0 && len(c.Smallest) > 0 || class > 0 && p.Classes[class-1].Smallest.Compare(c.Smallest) >= 0 {
			return fmt.Errorf("class %d is not numbered smallest first", class)
		}
	}
	tried := newSet(len(p.Classes)) // a later heap of the same class gives only larger boards
	for heap, h := range p.HeapClasses {
		for class := 0; class < len(p.Classes) && !tried.has(h); class++ {
			board, sum := slices.Clone(p.Classes[class].Smallest).with(heap), p.Sums[class][h]
			if board.Compare(p.Classes[sum].Smallest) < 0 {
				return fmt.Errorf("%s is in class %d, and is smaller than %s", board, sum, p.Classes[sum].Smallest)
			}
		}
		tried.add(h)
	}
	return nil
}

// mexRule checks that the value of every non-empty board is the mex of its options' values. For this purpose a
// board is represented by its pair: its class, and the set of classes of its options.
//
// The check has two parts. First, no move in a heap leaves the value unchanged, whatever class is added to the heap.
// So no board has an option with the board's own value.
//
// Second, every smaller value must occur among the options and the pass. If that holds for a pair, it holds for any
// pair of the same class with more options, provided that both have a move or neither has, so that they agree about
// the pass. We say that the first pair vouches for the second. So boards are built up one heap at a time, and a
// board is dropped as soon as another vouches for it.
func (p proof) mexRule() error {
	n := len(p.Classes)
	kept, compared := make([][]set, n), newSet(n*n)
	vouched := func(b pair) bool {
		return slices.ContainsFunc(kept[b.class], func(fewer set) bool { return vouches(fewer, b.options) })
	}
	for size := 1; size < len(p.HeapClasses) && p.ctx.Err() == nil; size++ {
		heap := pair{p.HeapClasses[size], newSet(n)}
		p.Game.leaves(size, func(a, b int) { heap.options.add(p.Sums[p.HeapClasses[a]][p.HeapClasses[b]]) })
		for option := range heap.options.members {
			for company := 0; company < n && !compared.has(heap.class*n+option); company++ {
				if p.value(p.Sums[heap.class][company]) == p.value(p.Sums[option][company]) {
					return fmt.Errorf("when a board of class %d is added to heap %d, a move in that heap leaves the "+
						"value unchanged, which the mex rule forbids", company, size)
				}
			}
			compared.add(heap.class*n + option)
		}
		if vouched(heap) {
			continue
		}
		boards := []pair{heap}
		for class, sets := range kept {
			for _, options := range sets {
				boards = append(boards, p.beside(pair{class, options}, heap))
			}
		}
		for ; len(boards) > 0 && p.ctx.Err() == nil; boards = boards[1:] {
			b := boards[0]
			if vouched(b) {
				continue
			}
			if want := p.mex(b); p.value(b.class) != want {
				return fmt.Errorf("a board of class %d with a heap of %d has the value %d, but the mex rule gives %d",
					b.class, size, p.value(b.class), want)
			}
			redundant := func(more set) bool { return vouches(b.options, more) }
			kept[b.class] = append(slices.DeleteFunc(kept[b.class], redundant), b.options)
			boards = append(boards, p.beside(b, heap))
		}
	}
	return p.ctx.Err()
}

// vouches reports whether a board with the options fewer vouches for a board of the same class with the options
// more (see mexRule).
func vouches(fewer, more set) bool {
	return fewer.subsetOf(more) && (fewer.count() > 0 || more.count() == 0)
}

// beside returns the pair of two boards side by side. Let the boards have the classes x and y, and the sets of
// options E and F. A move is made in one board and leaves the other as it is, so
//
//	(x, E) + (y, F) = (x + y, (x + F) ∪ (y + E)).
func (p proof) beside(x, y pair) pair {
	sum := pair{p.Sums[x.class][y.class], newSet(len(p.Classes))}
	for _, sides := range [][2]pair{{x, y}, {y, x}} {
		for option := range sides[0].options.members {
			sum.options.add(p.Sums[sides[1].class][option])
		}
	}
	return sum
}

// mex returns the value that the mex rule gives to a non-empty board with the pair b. A pass leads to the plain
// game, so it is worth the plain value of the board.
func (p proof) mex(b pair) int {
	var seen valueSet
	for option := range b.options.members {
		seen.add(p.value(option))
	}
	if p.legal.Allows(b.options.count() > 0, true) {
		seen.add(p.Classes[b.class].Plain)
	}
	return seen.takeMex()
}

// noMerge checks that no two classes could be merged: any two differ in plain value, or differ in value when some
// third class is added to both.
func (p proof) noMerge() error {
	sameValue := func(x, y int) bool { return p.value(x) == p.value(y) }
	for a := range p.Classes {
		for b := range a {
			if p.Classes[a].Plain == p.Classes[b].Plain && slices.EqualFunc(p.Sums[a], p.Sums[b], sameValue) {
				return fmt.Errorf("the classes %d and %d should be one, since no added heaps make their values "+
					"differ", b, a)
			}
		}
	}
	return nil
}

// periods checks that each period holds for as many terms as its theorem requires, and that both its length and its
// start are the least possible.
func (p proof) periods() error {
	laws := p.Game.laws()
	k := laws.mostTaken
	splitting := func(q Period) int { return 2*max(q.Start, 1) + 2*q.Length + k } // Guy and Smith's theorem
	single := func(q Period) int { return max(q.Start, 1) + q.Length + k }        // k terms determine the next
	// No theorem applies to the values with the pass alone, so their period must follow from another period, the
	// cause. If heaps can split, the cause is the period of the classes. Otherwise it is the joint period of the
	// values and the plain values.
	plainTerms, cause, causeTerms := splitting(p.PlainPeriod), p.ClassPeriod, splitting(p.ClassPeriod)
	if !p.Game.Splits() {
		cause = p.PlainPeriod.joint(p.ValuePeriod)
		plainTerms, causeTerms = single(p.PlainPeriod), single(cause)
	}
	for _, claim := range []struct {
		of     string
		period Period
		terms  []int
		needed int
		caused bool
	}{
		{"plain values", p.PlainPeriod, p.Plain, plainTerms, true},
		{"classes", p.ClassPeriod, p.HeapClasses, splitting(p.ClassPeriod), true},
		{"values", p.ValuePeriod, p.Values, causeTerms, cause.Length > 0 && p.ValuePeriod.joint(cause) == cause},
	} {
		q, terms := claim.period, claim.terms
		holds := func(start, length int) bool {
			return slices.Equal(terms[start:len(terms)-length], terms[start+length:])
		}
		switch {
		case q == Period{}:
			continue
		case q.Start < 0 || q.Length < 1 || q.Start > len(terms) || q.Length > len(terms)-q.Start ||
			!holds(q.Start, q.Length):
			return fmt.Errorf("the %s do not have period %d from heap %d", claim.of, q.Length, q.Start)
		case !laws.Bounded || claim.needed > len(terms) || !claim.caused:
			return fmt.Errorf("%d heaps do not prove that the %s have period %d", len(terms), claim.of, q.Length)
		case q.Start > 0 && holds(q.Start-1, q.Length):
			return fmt.Errorf("the %s have period %d before heap %d", claim.of, q.Length, q.Start)
		}
		// The least period divides any other.
		for length := 1; length < q.Length; length++ {
			if q.Length%length == 0 && holds(q.Start, length) {
				return fmt.Errorf("the %s have period %d, which is less than %d", claim.of, length, q.Length)
			}
		}
	}
	return nil
}
