package reach

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strconv"

	"nimpass/internal/words"
)

// An Option is a position that a move can leave, or else a slide, as in engine.Option.
type Option = struct {
	State, Step []int
	Most        int
}

// A Game is asked about many positions at once, from several goroutines, and about each of them once.
type Game[O ~Option] struct {
	Options func(positions [][]int) ([][]O, error)
	Legal   Question // nil if all are
	// Coordinates is the length of a state. It is 0 for boards, whose options are taken on trust.
	Coordinates int
}

// The limits on any walk.
const (
	PointLimit = 10_000_000
	// LargestCoordinate keeps the sum of a state's coordinates within 64 bits, and each within a number of JSON.
	LargestCoordinate = 1_000_000_000_000_000
	// growthLimit is how many moves from every seed a state may be, if it has a coordinate above all of theirs. Such
	// play is asked about one move at a time, so it would take minutes to reach the limit on points.
	growthLimit = 100_000
)

// A Job is a walk to be made.
type Job struct {
	Seeds iter.Seq[[]int]
	// Strict makes a seed that is not legal a mistake. Otherwise it is left out.
	Strict     bool
	MostPoints int     // within PointLimit
	MostBytes  float64 // that the graph may hold
	// Progress is told how many points have been asked about, and how many have been found. It may be nil.
	Progress func(done, found int)
}

// A Mistake is something wrong in what a game has answered.
type Mistake struct {
	Text    string
	InSeeds bool // The game may well be right, and the seeds wrong.
}

func (m *Mistake) Error() string { return m.Text }

func mistakef(format string, args ...any) error {
	return &Mistake{Text: fmt.Sprintf(format, args...)}
}

var errAnswers = mistakef("it does not give one answer for each position that it is asked about")

// A TooLargeError says which limit a walk has passed, and how far it had come.
type TooLargeError struct {
	Reason string
	Points int
	Last   []int // the point that it had reached
}

func (e *TooLargeError) Error() string { return e.Reason }

// A walker holds the state of a walk. It asks about the points in the order in which they were found.
type walker struct {
	*Graph
	Job
	coordinates int
	// lister has, for each point, the first position that gave it as an option, or else none or seed. Unlike a
	// state that a slide passes, such a point must be legal.
	lister []int32

	highestSeed      int // coordinate
	depth, depthEnds int // the moves from the nearest seed to the point in hand, and the first point that takes more

	scratch, key []int
	directions   [][]int // by step
}

const seed = -2

// An answer is what the game says of some points in a row.
type answer[O ~Option] struct {
	legal   []bool
	options [][]O // of those that are legal
	err     error
}

// chunkMoves is about how many options one question should bring back: enough to be worth sending, and little memory.
const chunkMoves = 1 << 14

// Walk finds every position that play can reach from the seeds.
func Walk[O ~Option](ctx context.Context, game Game[O], job Job) (*Graph, error) {
	w := &walker{Job: job, coordinates: game.Coordinates, Graph: &Graph{points: newNumbering(), steps: newNumbering(),
		lineKeys: newNumbering(), listedFrom: []int{0}, slidesFrom: []int{0}}}
	if err := w.plant(ctx); err != nil {
		return nil, err
	}
	// The answers are taken in the order of their questions, so the graph is the same on any number of cores.
	var coming []chan answer[O]
	var options []Option
	cores, asked, chunk := runtime.GOMAXPROCS(0), 0, 16
	for len(w.legal) < w.Points() {
		for asked < w.Points() && len(coming) < 2*cores {
			end := asked + min(chunk, (w.Points()-asked-1)/cores+1)
			coming, asked = append(coming, game.ask(w.copies(asked, end))), end
		}
		a := <-coming[0]
		coming = coming[1:]
		if err := ctx.Err(); err != nil {
			return nil, err
		} else if a.err != nil {
			return nil, a.err
		}
		moves := len(a.legal)
		for _, legal := range a.legal {
			options = options[:0]
			if legal {
				for _, o := range a.options[0] {
					options = append(options, Option(o))
				}
				a.options, moves = a.options[1:], moves+len(options)
			}
			if err := w.take(legal, options); err != nil {
				return nil, err
			}
		}
		chunk = max(1, min(2*chunk, chunkMoves*len(a.legal)/moves))
		if w.Progress != nil {
			w.Progress(len(w.legal), w.Points())
		}
	}
	w.dropIllegal()
	return w.Graph, nil
}

func (w *walker) plant(ctx context.Context) error {
	for numbers := range w.Seeds {
		point, err := w.reach(numbers)
		if err != nil || point%(1<<16) == 0 && ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		if w.Strict {
			w.lister[point] = seed
		}
		for _, n := range numbers {
			w.highestSeed = max(w.highestSeed, n)
		}
	}
	w.depthEnds = w.Points()
	return nil
}

// copies returns the numbers of some points in a row, for another goroutine to keep.
func (w *walker) copies(from, to int) [][]int {
	starts := w.points.starts
	cells, lists := slices.Clone(w.points.cells[starts[from]:starts[to]]), make([][]int, to-from)
	for i := range lists {
		size := starts[from+i+1] - starts[from+i]
		lists[i], cells = cells[:size:size], cells[size:]
	}
	return lists
}

// ask starts to put its questions about some points to the game.
func (g Game[O]) ask(points [][]int) chan answer[O] {
	done := make(chan answer[O], 1)
	go func() {
		a := answer[O]{legal: slices.Repeat([]bool{true}, len(points))}
		defer func() { done <- a }()
		if g.Legal != nil {
			a.legal, a.err = g.Legal(points)
		}
		var positions [][]int
		for i := 0; i < min(len(points), len(a.legal)); i++ {
			if a.legal[i] {
				positions = append(positions, points[i])
			}
		}
		if a.err == nil && positions != nil {
			a.options, a.err = g.Options(positions)
		}
		if a.err == nil && (len(a.legal) != len(points) || len(a.options) != len(positions)) {
			a.err = errAnswers
		}
	}()
	return done
}

// reach returns the point of those numbers, which may be new.
func (w *walker) reach(numbers []int) (int32, error) {
	point, isNew := w.points.add(numbers)
	if !isNew {
		return point, nil
	}
	w.lister = append(w.lister, none)
	if w.Points() > w.MostPoints {
		return 0, w.tooLarge(point, "play reaches more than the limit of %s positions", words.Number(float64(w.MostPoints)))
	}
	return point, w.checkMemory(point)
}

func (w *walker) checkMemory(point int32) error {
	if w.Bytes() > w.MostBytes {
		return w.tooLarge(point, "play reaches %s positions and more, which need more than the %s MiB of memory that there are for them",
			words.Number(float64(w.Points())), words.Number(w.MostBytes/(1<<20)))
	}
	return nil
}

func (w *walker) tooLarge(point int32, format string, args ...any) error {
	return &TooLargeError{fmt.Sprintf(format, args...), w.Points(), slices.Clone(w.At(point))}
}

// take records what the game has said of the next point.
func (w *walker) take(legal bool, options []Option) error {
	point := int32(len(w.legal))
	w.legal = append(w.legal, legal)
	if int(point) == w.depthEnds {
		w.depth, w.depthEnds = w.depth+1, w.Points()
	}
	switch lister := w.lister[point]; {
	case !legal && lister == seed:
		return &Mistake{Text: fmt.Sprintf("the start %s is not legal", Spell(w.At(point))), InSeeds: true}
	case !legal && lister != none:
		return w.notLegal(lister, point)
	case legal && w.depth > growthLimit && w.coordinates > 0 && slices.Max(w.At(point)) > w.highestSeed:
		return w.tooLarge(point, "play is still growing after a line of %s positions, which is the limit", words.Number(growthLimit))
	}
	if err := w.link(point, options); err != nil {
		return err
	}
	w.listedFrom, w.slidesFrom = append(w.listedFrom, len(w.listed)), append(w.slidesFrom, len(w.slides))
	return w.checkMemory(point)
}

func (w *walker) notLegal(from, to int32) error {
	return mistakef("the options of %s include %s, which is not legal", Spell(w.At(from)), Spell(w.At(to)))
}

// Spell writes a state as it is stored: (4, 3, 13).
func Spell(state []int) string {
	text := append(make([]byte, 0, 32), '(')
	for i, n := range state {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = strconv.AppendInt(text, int64(n), 10)
	}
	return string(append(text, ')'))
}
