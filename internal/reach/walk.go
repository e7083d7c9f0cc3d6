package reach

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"slices"

	"nimpass/internal/limit"
	"nimpass/internal/memory"
	"nimpass/internal/words"
)

// These limits apply to every walk.
const (
	// PointLimit is the largest number of points that a walk may find.
	PointLimit = 10_000_000
	// LargestCoordinate is the limit on a coordinate. It keeps the sum of a state's coordinates within 64 bits, and
	// lets a JSON number hold each coordinate exactly.
	LargestCoordinate = 1_000_000_000_000_000
	// growthLimit stops a game that seems to grow for ever, such as one with a move from (n) to (n+1). The walk fails
	// at a state that is more than growthLimit moves from the nearest seed, and has a coordinate larger than any
	// coordinate of a seed. Such a game yields only one new point for each request, so it would take minutes to reach
	// PointLimit.
	growthLimit = 100_000
)

// Exploring names the phase in which a walk finds positions, for reports of progress.
const Exploring = "exploring"

// A Job gives the seeds and the limits of a walk.
type Job struct {
	Seeds iter.Seq[[]int]
	// If Strict is set, an illegal seed is a [Mistake]. Otherwise an illegal seed is left out.
	Strict      bool
	MostPoints  int // the limit on the number of points, which must not exceed PointLimit
	MostOptions int // the limit on the total number of options that the game gives, or 0 for no limit
	// Progress, unless it is nil, is called with the number of points found so far.
	Progress func(found int)
}

// A walker holds the state of a walk. It asks about the points in the order in which they were found.
type walker struct {
	*Graph
	Job
	ctx         context.Context
	coordinates int
	options     int // how many options the game has given so far
	// listedBy holds, for each point, the first position that listed the point as a single option, or else the constant
	// none or seed. A slide may pass over illegal states, but a listed point must be legal. If it turns out not to be,
	// the error names the position that listed it.
	listedBy []int32

	highestSeed int // the largest coordinate of any seed
	depth       int // the number of moves from the nearest seed to the current point
	firstDeeper int // the first point that is more than depth moves from the nearest seed

	// These buffers are reused from one position to the next, to avoid allocations.
	newListed    []int32
	newSlides    []slide
	scratch, key []int
}

// seed stands in listedBy for a seed that must be legal.
const seed = -2

// mostPerBatch is the most points that the game is asked about at once.
const mostPerBatch = 4096

// Walk finds every position that play can reach from the seeds. If the walk exceeds a limit or the memory budget of
// ctx, the error is a [limit.Error].
func Walk[O ~Option](ctx context.Context, game Game[O], job Job) (*Graph, error) {
	ctx, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	w := &walker{Job: job, ctx: ctx, coordinates: game.Coordinates}
	w.Graph = &Graph{points: newNumbering(), lineKeys: newNumbering(), mayHaveIllegal: game.Legal != nil}
	err := w.addSeeds()
	if err == nil {
		err = explore(w, game)
	}
	if err != nil {
		return nil, w.explainMemory(ctx, err)
	}
	w.dropIllegal()
	return w.Graph, nil
}

// addSeeds adds a point for each seed.
func (w *walker) addSeeds() error {
	for numbers := range w.Seeds {
		point, err := w.reach(numbers)
		if err != nil {
			return err
		}
		if w.Strict {
			w.listedBy[point] = seed
		}
		for _, n := range numbers {
			w.highestSeed = max(w.highestSeed, n)
		}
	}
	w.firstDeeper = w.Points()
	return nil
}

// explore asks the game about each point, in batches and on every core. It reads the replies in the order of the
// points, so the graph is the same on any number of cores.
func explore[O ~Option](w *walker, game Game[O]) error {
	var batches []<-chan reply[O]
	cores, asked, batchSize := runtime.GOMAXPROCS(0), 0, 16
	for len(w.legal) < w.Points() {
		for asked < w.Points() && len(batches) < 2*cores {
			points := w.copyPoints(asked, min(batchSize, (w.Points()-asked-1)/cores+1))
			batches, asked = append(batches, game.ask(w.ctx, points)), asked+len(points)
		}
		pointsBefore, optionsBefore := len(w.legal), w.options
		if err := takeBatch(w, batches[0]); err != nil {
			return err
		}
		batches = batches[1:]
		points, options := len(w.legal)-pointsBefore, w.options-optionsBefore
		batchSize = max(1, min(2*batchSize, mostPerBatch, OptionsPerReply*points/(points+options)))
	}
	return nil
}

// copyPoints returns copies of the coordinates of count points, starting at the point first. The game may keep or
// change the copies.
func (w *walker) copyPoints(first, count int) [][]int {
	points, cells := make([][]int, count), make([]int, 0, count*w.coordinates)
	for i := range points {
		start := len(cells)
		cells = append(cells, w.At(int32(first+i))...)
		points[i] = slices.Clip(cells[start:])
	}
	return points
}

// takeBatch records what the game says about the next batch of points.
func takeBatch[O ~Option](w *walker, replies <-chan reply[O]) error {
	first, err := receive(w.ctx, replies)
	if err != nil {
		return err
	}
	var waiting [][]O // the options of the next legal points
	for _, legal := range first.legal {
		if legal && len(waiting) == 0 {
			next, err := receive(w.ctx, replies)
			if err != nil {
				return err
			}
			waiting = next.options
			w.reportProgress()
		}
		var options []O
		if legal {
			options, waiting = waiting[0], waiting[1:]
		}
		w.options += len(options)
		if err := w.accept(legal); err != nil {
			return err
		}
		if err := link(w, int32(len(w.legal)-1), options); err != nil {
			return err
		}
	}
	return memory.Check(w.ctx, 0)
}

func (w *walker) reportProgress() {
	if w.Progress != nil {
		w.Progress(w.Points())
	}
}

// accept records whether the next point is legal. It returns an error if the point had to be legal and is not, if the
// walk has exceeded a limit, or if the context has ended.
func (w *walker) accept(legal bool) error {
	point := int32(len(w.legal))
	w.legal = append(w.legal, legal)
	if int(point) == w.firstDeeper {
		w.depth, w.firstDeeper = w.depth+1, w.Points()
	}
	switch listedBy := w.listedBy[point]; {
	case !legal && listedBy == seed:
		return &Mistake{Text: fmt.Sprintf("the start %s is not legal", FormatState(w.At(point))), InSeeds: true}
	case !legal && listedBy != none:
		return w.notLegal(listedBy, point)
	case w.MostOptions > 0 && w.options > w.MostOptions:
		return w.tooLarge("the positions that play reaches have more than %s moves in all, which is the limit",
			words.Number(float64(w.MostOptions)))
	case legal && w.depth > growthLimit && w.coordinates > 0 && slices.Max(w.At(point)) > w.highestSeed:
		err := w.tooLarge("play is still growing after %s moves in a row, which is the limit",
			words.Number(growthLimit))
		err.Last, err.Kind = slices.Clone(w.At(point)), limit.OnGrowth
		return err
	}
	return w.ctx.Err()
}

// pointsPerCheck is how many new points a walk may add before it checks whether its context has ended. A check for each
// position would not be enough, because one slide may add millions of points.
const pointsPerCheck = 1 << 12

// reach returns the point with the given coordinates or heaps, and adds that point to the graph if it is new.
func (w *walker) reach(numbers []int) (int32, error) {
	point, isNew, err := w.points.number(w.ctx, numbers)
	if err != nil || !isNew {
		return point, err
	}
	w.listedBy = append(w.listedBy, none)
	switch {
	case w.Points() > w.MostPoints:
		return 0, w.tooManyPoints()
	case point%pointsPerCheck == 0:
		return point, w.ctx.Err()
	}
	return point, nil
}

func (w *walker) notLegal(from, to int32) error {
	return mistakef("the options of %s include %s, which is not legal", FormatState(w.At(from)), FormatState(w.At(to)))
}

func (w *walker) tooManyPoints() error {
	return w.tooLarge("play reaches more than the limit of %s", w.countOfPoints(w.MostPoints))
}

// countOfPoints puts a number of points into words. They are called positions only if all of them must be legal.
func (g *Graph) countOfPoints(n int) string {
	if g.mayHaveIllegal {
		return words.Count(n, "state") + ", counting any that are not legal"
	}
	return words.Count(n, "position")
}

func (g *Graph) tooLarge(format string, args ...any) *limit.Error {
	err := &limit.Error{Reason: fmt.Sprintf(format, args...), Points: g.Points()}
	if g.Points() > 0 {
		err.Last = slices.Clone(g.At(int32(g.Points() - 1)))
	}
	return err
}

// explainMemory returns a [limit.Error] that says how many positions were found, if the memory budget of ctx was the
// cause of err. Otherwise it returns err.
func (g *Graph) explainMemory(ctx context.Context, err error) error {
	exceeded := memory.Exceeded(ctx, err)
	if exceeded == nil {
		return err
	}
	large := g.tooLarge("play reaches at least %s, and %s", g.countOfPoints(g.Points()), exceeded)
	large.Kind = limit.OnMemory
	return large
}
