package build

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"nimpass/engine"
	"nimpass/internal/machine"
	"nimpass/internal/reach"
	"nimpass/internal/states"
)

// This file estimates what a dataset of states needs. The size of such a dataset is unknown until the game has been
// explored. A build therefore explores and solves the game first, and then has exact counts. A dry run must be quick,
// so it runs a trial instead: it tries to solve the game, or a smaller version of the game, for a short time.

// stateCounts are the numbers on which the cost of a dataset of states depends.
type stateCounts struct {
	points       float64 // states in the graph, including those that are not legal
	rows         float64 // rows of positions
	runs         float64 // rows of move_runs
	setChanges   float64 // rows of move_sets
	smallRows    float64 // rows of id_weights and run_places
	groups       float64 // rows of value_groups
	idBytes      float64 // bytes that SQLite takes for the largest id
	textBytes    float64 // bytes in the text of the middle row, such as "(3, 2)"
	solveSeconds float64 // seconds of exploring and solving that are still to come
}

// count returns the counts of a solved game.
func (l *stateLayout) count() stateCounts {
	c := stateCounts{points: float64(l.Points()), rows: float64(len(l.kept)), groups: float64(l.groups)}
	c.idBytes = math.Log2(float64(l.largest)+2) / 7
	if len(l.kept) > 0 {
		c.textBytes = float64(len(reach.FormatState(l.At(l.kept[len(l.kept)/2]))))
	}
	for _, sizes := range l.sizes {
		c.smallRows += float64(len(sizes))
	}
	if l.runs == nil { // A partial dataset or a Parquet file stores no moves.
		return c
	}
	c.runs, c.setChanges = float64(l.runs.rowCount), float64(len(l.runs.changes))
	c.smallRows += float64(l.runs.longest)
	return c
}

// countGroups sets l.groups, by making one pass over the positions.
func (l *stateLayout) countGroups(ctx context.Context) error {
	groups := newGroups(l.Rules, false)
	err := l.rows(ctx, orSilent(nil), func(r *row) error {
		groups.add(r)
		return nil
	})
	l.groups = groups.count()
	return err
}

// scaledBy returns the counts of a game that is larger by the given factor.
func (c stateCounts) scaledBy(factor float64) stateCounts {
	for _, count := range []*float64{&c.points, &c.rows, &c.runs, &c.setChanges, &c.smallRows, &c.groups} {
		*count *= factor
	}
	return c
}

// pointBytes is the peak memory, garbage included, for each point of a game that has a few slides. To refit this number
// and the sizes of rows in cost, run make bench: BenchmarkStates reports the estimates as ratios to what it measured.
const pointBytes = 250

// cost reads only l.counts, so it also works on the counts of a trial.
func (l *stateLayout) cost(d datasetContents, as fileType) Cost {
	c, slots, rules := l.counts, float64(d.meta.Slots()), float64(len(d.rules))
	cost := Cost{
		Spec: d.meta.Spec, Positions: c.rows, Memory: 60e6 + c.points*pointBytes + c.groups*100 + c.runs*10,
		Disk: 5e3 + c.rows*(slots+rules), Seconds: c.solveSeconds + c.rows*parquetRowTime,
	}
	if as == asParquet {
		return cost
	}
	indexes := float64(len(d.meta.Rules))
	positionBytes := 14 + c.idBytes + 1.3*c.textBytes + slots + 3*rules + indexes*(8+c.idBytes)
	cost.Disk = 130e3 + c.rows*positionBytes + c.runs*(12+slots+2*c.idBytes) + c.groups*(28+3*c.idBytes) +
		(c.setChanges+c.smallRows)*(9+c.idBytes)
	cost.Seconds = c.solveSeconds + c.rows*(rowTime+(6+slots+rules)*cellTime+indexes*indexEntryTime) +
		(c.runs+c.groups)*(rowTime+9*cellTime) + (c.setChanges+c.smallRows)*(rowTime+3*cellTime)
	cost.sorting = c.rows * 24
	return cost
}

// plan explores and solves the whole game, within the memory budget of ctx. The time in the returned cost is only for
// the work that remains, which is writing the file.
func (*stateLayout) plan(ctx context.Context, p engine.Problem, r room, as fileType,
	progress engine.Progress) (datasetContents, Cost, error) {
	d, _, err := stateContents(ctx, p, as, reach.PointLimit, progress)
	if err != nil {
		return d, Cost{}, err
	}
	cost := d.cost(as)
	return d, cost, r.checkFitsOnDisk(cost)
}

// These are the limits of a trial. The limits on size keep a trial to a fraction of a second for most games, and give
// the same estimate on every machine. The limit on time is for slow scripts. The small box is tried first, so that even
// a slow script gets an estimate.
const (
	smallTrialBox = 1_000           // states in the box of the first trial
	largeTrialBox = 40_000          // states in the box of the second trial
	trialPoints   = 100_000         // states that one trial may explore
	trialTime     = 2 * time.Second // for both trials together
)

// A trial is the result of a brief attempt to solve a game of states.
type trial struct {
	box      []int // the smaller box that the trial used, or nil if it used the problem's own seeds
	counts   stateCounts
	finished bool
	// timedOutIn names the phase in which the time ran out, if it did.
	timedOutIn string
}

// dryRun estimates the cost from a trial. A small game is solved completely. For a large box, the trial solves a
// smaller box, and the counts are scaled up by the ratio of the volumes of the two boxes.
func (*stateLayout) dryRun(p engine.Problem, r room, as fileType) (Cost, error) {
	if err := states.Check(p); err != nil {
		return Cost{}, err
	}
	d, err := stateOutline(p)
	if err != nil {
		return Cost{}, err
	}
	ctx, stop := context.WithTimeout(context.Background(), trialTime)
	defer stop()
	found, err := runTrial(ctx, p, smallTrialBox, as)
	if err == nil && found.box != nil && found.timedOutIn == "" {
		var larger trial
		larger, err = runTrial(ctx, p, largeTrialBox, as)
		found = found.improvedBy(larger)
	}
	if err != nil {
		return Cost{}, err
	}
	d.layout = &stateLayout{counts: found.counts}
	cost := d.cost(as)
	cost.trial = &found
	return cost, r.checkFitsOnDisk(cost)
}

// improvedBy combines t with a trial on a larger box. The result is the larger trial, unless only t has finished. In
// that case the result has the counts of t, but the longer of the two times, because the larger trial still shows how
// slow the game can be.
func (t trial) improvedBy(larger trial) trial {
	if larger.finished || !t.finished {
		return larger
	}
	t.timedOutIn, t.counts.solveSeconds = larger.timedOutIn, max(t.counts.solveSeconds, larger.counts.solveSeconds)
	return t
}

// shrunk returns a copy of box with at most mostStates states. It shortens the longest side again and again, so short
// sides keep their length for as long as possible.
func shrunk(box []int, mostStates float64) []int {
	box = slices.Clone(box)
	for states.Volume(box) > mostStates {
		longest := slices.Index(box, slices.Max(box))
		box[longest] = box[longest] * 9 / 10
	}
	return box
}

// runTrial tries to solve a problem before ctx ends, with the box shrunk to at most mostSeeds states. If the trial
// finishes, its counts are scaled up to the whole box. Otherwise they count only the states that were found.
func runTrial(ctx context.Context, p engine.Problem, mostSeeds float64, as fileType) (t trial, err error) {
	scale := 1.0
	if box := states.Box(p); states.Volume(box) > mostSeeds {
		t.box = shrunk(box, mostSeeds)
		p.Bounds.MaxHeap, p.Box, scale = 0, t.box, states.Volume(box)/states.Volume(t.box)
	}
	start, phase, found := time.Now(), reach.Exploring, 0.0
	err = machine.WithinMemory(ctx, func(ctx context.Context) error {
		_, solved, err := stateContents(ctx, p, as, trialPoints, func(now string, done, total int64) {
			phase, found = now, float64(max(done, total))
		})
		if err == nil {
			t.counts = solved.counts
		}
		return err
	})
	_, noneIsLegal := errors.AsType[*states.IllegalError](err)
	switch {
	case err == nil:
		t.finished, t.counts = true, t.counts.scaledBy(scale)
	case errors.Is(err, context.DeadlineExceeded):
		t.timedOutIn = phase
	case !errors.Is(err, engine.ErrTooLarge) && (!noneIsLegal || t.box == nil):
		// Two errors only leave the trial unfinished: reaching a limit, and finding no legal state in a shrunk box,
		// since the whole box may still have some. Any other error would stop a build too.
		return trial{}, err
	}
	if !t.finished {
		t.counts = stateCounts{points: found, rows: found}
	}
	t.counts.solveSeconds = time.Since(start).Seconds() * scale
	return t, nil
}

// caveat explains, in whole sentences, what the trial could not find out. It returns "" if t is nil or solved the whole
// problem.
func (t *trial) caveat() string {
	switch seconds := trialTime.Seconds(); {
	case t == nil:
		return ""
	case !t.finished && t.timedOutIn != "":
		return fmt.Sprintf("The size is unknown, because a trial was still %s when its %.0f seconds ran out.",
			t.timedOutIn, seconds)
	case !t.finished:
		return "The size is unknown until the game has been explored, because play may reach any number of " +
			"positions. A brief trial did not get to the end."
	case t.timedOutIn != "":
		return fmt.Sprintf("These figures are scaled up from a trial on the smaller box %s. "+
			"A larger trial was still %s when its %.0f seconds ran out, so the work may take far longer.",
			reach.FormatState(t.box), t.timedOutIn, seconds)
	case t.box != nil:
		return "These figures are scaled up from a trial on the smaller box " + reach.FormatState(t.box) + ". " +
			"The trial cannot find out whether larger states have more moves, or take longer, " +
			"so the work may need more."
	}
	return ""
}

// checkFitsOnDisk is like checkFits, but ignores memory. The memory of a game of states is limited by a budget while
// the game is solved, and not by an estimate.
func (r room) checkFitsOnDisk(cost Cost) error {
	if err := (room{r.disk, math.Inf(1)}).checkFits(cost); err != nil {
		return &TooLargeError{Reason: fmt.Sprintf("these starting states need %s, but %s", cost, err)}
	}
	return nil
}
