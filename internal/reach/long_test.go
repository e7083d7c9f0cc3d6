package reach_test

import (
	"math/rand/v2"
	"testing"

	kit "nimpass/internal/testkit"
)

// A longGame is played on the states (x, y), where y is 0 or 1. Each slide lowers x.
type longGame struct {
	length int
	slides []func(x, y int) option
	legal  func(state []int) bool
}

// check solves the game from the top of each row and from some other states, and checks that the value of every
// position under every rule is the mex of the values that the definition of each slide gives.
func (g longGame) check(t *testing.T, r *rand.Rand, every int) {
	t.Helper()
	options := func(state []int) (options []option) {
		for _, slide := range g.slides {
			options = append(options, slide(state[0], state[1]))
		}
		return options
	}
	seeds := [][]int{{r.IntN(g.length), r.IntN(2)}, {g.length, 1}, {g.length, 0}}
	graph, err := game{options: options, legal: g.legal, seeds: seeds}.walk(t.Context(), 5000)
	kit.Must(t, err)
	values, err := graph.Solve(t.Context(), rules, nil, nil)
	kit.Must(t, err)
	points := make([][2]int32, g.length+1)
	for point := range graph.Positions() {
		points[graph.At(point)[0]][graph.At(point)[1]] = point
	}
	for point := range graph.Positions() {
		if r.IntN(every) > 0 {
			continue
		}
		state, hasMove, seen := graph.At(point), false, make([][3]bool, graph.Points()+2)
		for _, o := range options(state) {
			to := []int{o.Start[0] + o.Step[0], o.Start[1]}
			for steps := 1; to[0] >= 0 && (o.Most == 0 || steps <= o.Most); steps, to[0] = steps+1, to[0]+o.Step[0] {
				if g.legal == nil || g.legal(to) {
					hasMove = true
					for rule := range rules {
						seen[values.At(points[to[0]][to[1]], rule)][rule] = true
					}
				}
			}
		}
		if hasMove {
			seen[values.At(point, 0)][1] = true
		} else {
			seen[0][2] = true
		}
		for rule := range rules {
			mex := 0
			for seen[mex][rule] {
				mex++
			}
			if got := values.At(point, rule); got != mex {
				t.Fatalf("%v has the value %d under %s, and should have %d", state, got, rules[rule].Name, mex)
			}
		}
	}
}

// randomLongSlide returns a slide whose start and limit advance steadily, alternate or jump about.
func randomLongSlide(r *rand.Rand) func(x, y int) option {
	part := func() func(x int) int { // Each of these functions returns a number from 0 to x.
		k := 2 + r.IntN(6)
		return []func(int) int{
			func(x int) int { return x },
			func(x int) int { return x / k },
			func(x int) int { return x - x/k },
			func(x int) int { return x / (1 + x%k) },
			func(x int) int { return x % (100 * k) },
			func(x int) int { return x * x * 7919 % 1000003 % (x + 1) },
		}[r.IntN(6)]
	}
	step, start, most, hasMost, ownRow := -1-r.IntN(3)*r.IntN(2), part(), part(), r.IntN(2) == 0, r.IntN(2)
	return func(x, y int) option {
		o := option{Step: []int{step, 0}, Start: []int{start(x), y * ownRow}}
		if hasMost {
			o.Most = 1 + most(x)
		}
		return o
	}
}

// slideFrom returns a slide that lowers x by the step, starting the given distance below the state.
func slideFrom(below, step int) func(x, y int) option {
	return func(x, y int) option { return option{Step: []int{-step, 0}, Start: []int{max(0, x-below), y}} }
}

// previous is the move that lowers x by 1.
func previous(x, y int) option { return option{Step: []int{-1, 0}, Start: []int{x, y}, Most: 1} }

func TestSlidesThatShareALongLineAgreeWithTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(37, 2))
	for range kit.Rounds(100) {
		g := longGame{length: 300 + r.IntN(2200)}
		if r.IntN(2) == 0 {
			g.slides = append(g.slides, slideFrom(0, 1))
		}
		for range []int{1, 2, 3, 20}[r.IntN(4)] {
			g.slides = append(g.slides, randomLongSlide(r))
		}
		if r.IntN(3) == 0 {
			g.legal = func(state []int) bool { return state[0]%37 != 5 && state[0]/100 != 2 }
		}
		g.check(t, r, len(g.slides))
	}
}

// The even and the odd states are two lines, whose values fill the words of a bitset only together. In the second game
// the slide down one of the lines is sometimes cut short, so that what filled the words before no longer does.
func TestLinesWhoseValuesInterleaveAgreeWithTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(37, 3))
	sometimesShort := func(x, y int) option {
		o := slideFrom(1, 2)(x, y)
		if x > 5000 && x%7 == 0 {
			o.Most = x/2 - 10
		}
		return o
	}
	for _, second := range []func(x, y int) option{slideFrom(1, 2), sometimesShort} {
		longGame{length: 9000, slides: []func(x, y int) option{slideFrom(0, 2), second, previous}}.check(t, r, 20)
	}
}

// Row 0 is a heap of Nim, and row 1 takes its values from all over that row. So the values of row 1 lie too far apart
// for a window that counts, and for the smallest tiles.
func TestJumpingSlidesOverScatteredValuesAgreeWithTheDefinition(t *testing.T) {
	scatter := func(x, y int) option {
		return option{Step: []int{-1, 0}, Start: []int{[]int{x, x * 7919 % 9000}[y], 0}}
	}
	jump := func(x, y int) option { return option{Step: []int{-1, 0}, Start: []int{min(x, 900) / (1 + x%3), y}} }
	g := longGame{length: 9000, slides: []func(x, y int) option{scatter, jump, previous}}
	g.check(t, rand.New(rand.NewPCG(37, 4)), 10)
}
