package build

import (
	"cmp"
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"nimpass/internal/words"
	"nimpass/schema"
)

// A Cost is an estimate of what a build or an export needs. The numbers are floating point so that they cannot
// overflow, and may be infinite.
type Cost struct {
	Spec      schema.Spec
	Positions float64 // rows; exact unless the dataset is partial or the cost comes from a trial
	Disk      float64 // bytes of the file, estimated
	Memory    float64 // bytes at the peak, estimated
	Seconds   float64 // on a small machine; rough

	sorting   float64    // bytes that SQLite needs in the temporary folder to sort an index
	rowRange  [2]float64 // the fewest and the most rows; the two differ only if Positions is a guess
	diskRange [2]float64 // the size of the file at each end of rowRange

	trial *trial // the trial behind a dry run of a game of states; nil for any other estimate
}

// String describes the number of positions, the disk space and the memory, as a phrase that can follow "needs".
func (c Cost) String() string {
	if math.IsInf(c.Positions, 1) {
		return "over 1e+30 positions"
	}
	if c.IsLeast() {
		return "an unknown amount of disk and memory"
	}
	positions, disk := words.Number(c.Positions), "about "+formatBytes(c.Disk)
	if c.rowRange[0] != c.rowRange[1] {
		positions = "from " + words.Number(c.rowRange[0]) + " to " + words.Number(c.rowRange[1])
		disk = "from " + formatBytes(c.diskRange[0]) + " to " + formatBytes(c.diskRange[1])
	} else if c.trial != nil && c.trial.box != nil || c.Spec.Partial && c.Positions < 1<<53 {
		positions = "an estimated " + positions
	}
	return fmt.Sprintf("%s positions, %s of disk and %s of memory", positions, disk, formatBytes(c.Memory))
}

// Plus returns the cost of doing one build after another. It has no Spec.
func (c Cost) Plus(next Cost) Cost {
	sum := Cost{Positions: c.Positions + next.Positions, Disk: c.Disk + next.Disk, Memory: max(c.Memory, next.Memory),
		Seconds: c.Seconds + next.Seconds, trial: cmp.Or(next.trial, c.trial)}
	if c.IsLeast() {
		sum.trial = c.trial
	}
	for end := range sum.rowRange {
		sum.rowRange[end] = c.rowRange[end] + next.rowRange[end]
		sum.diskRange[end] = c.diskRange[end] + next.diskRange[end]
	}
	return sum
}

// IsLeast reports whether the numbers are only lower bounds. That happens when the trial of a game of states did not
// finish, since play may reach any number of further positions.
func (c Cost) IsLeast() bool { return c.trial != nil && !c.trial.finished }

// Caveat explains, in whole sentences, why the estimate for a game of states may be wrong. It is empty if there is no
// such reason.
func (c Cost) Caveat() string { return c.trial.caveat() }

// Time describes c.Seconds in words, rounded to one significant digit, such as "roughly 20 minutes".
func (c Cost) Time() string {
	if c.IsLeast() {
		return "an unknown time"
	}
	if c.Seconds < 1.5 {
		return "about a second or less"
	}
	amount, unit := c.Seconds, "seconds"
	for _, larger := range []struct {
		factor float64
		unit   string
	}{{60, "minutes"}, {60, "hours"}, {24, "days"}, {365, "years"}} {
		if amount < 1.5*larger.factor {
			break
		}
		amount, unit = amount/larger.factor, larger.unit
	}
	digit := math.Pow(10, math.Floor(math.Log10(amount)))
	roughly := "roughly"
	if c.trial != nil && c.trial.timedOutIn != "" {
		roughly = "at least"
	}
	return fmt.Sprintf("%s %s %s", roughly, words.Number(math.Round(amount/digit)*digit), unit)
}

func formatBytes(bytes float64) string {
	if bytes >= 1<<62 {
		return fmt.Sprintf("%.1e bytes", bytes)
	}
	return humanize.IBytes(uint64(bytes))
}

// These are the seconds that each unit of work takes. To refit them, and the sizes in heapcost.go, run make bench: each
// benchmark of a build reports the estimates as ratios to what it measured.
const (
	stepTime       = 5e-9   // a step of the solver
	rowTime        = 500e-9 // inserting a row
	cellTime       = 90e-9  // inserting each cell of a row
	indexEntryTime = 900e-9 // adding a row to one index
	moveTime       = 900e-9 // finding and inserting a move
)
