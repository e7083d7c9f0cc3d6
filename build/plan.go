package build

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"sort"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"

	"nimpass/engine"
	"nimpass/schema"
)

// positionLimit is the most positions that a build stores, or walks one by one.
const positionLimit = 2_000_000_000

// A Cost is what a build needs. The numbers are floating point so that they
// cannot overflow, and may be infinite.
type Cost struct {
	Spec      schema.Spec
	Positions float64 // rows; exact unless the dataset is partial
	Disk      float64 // bytes of the file, estimated
	Memory    float64 // bytes at the peak, estimated
}

// String gives the three figures in words.
func (c Cost) String() string {
	if math.IsInf(c.Positions, 1) {
		return "over 1e+30 positions"
	}
	positions := humanize.Commaf(c.Positions)
	if c.Positions >= 1<<53 {
		positions = fmt.Sprintf("about %.1e", c.Positions)
	} else if c.Spec.Partial {
		positions = "an estimated " + positions
	}
	return fmt.Sprintf("%s positions, about %s of disk and %s of memory", positions, size(c.Disk), size(c.Memory))
}

func size(bytes float64) string {
	if bytes >= 1<<62 {
		return fmt.Sprintf("%.1e bytes", bytes)
	}
	return humanize.IBytes(uint64(bytes))
}

// A TooLargeError says why a build is refused, and what would fit.
type TooLargeError struct {
	Reason string
	Fits   schema.Spec // with one bound lowered; zero if nothing fits
}

func (e *TooLargeError) Error() string { return e.Reason }

// Plan sizes a build at path without starting it. If the disk, the memory or a
// limit does not allow it, the error is a [TooLargeError].
func Plan(path string, problem engine.Problem) (Cost, error) {
	if err := problem.Check(); err != nil && !errors.Is(err, engine.ErrTooLarge) {
		return Cost{}, err
	}
	target, err := resolve(path, true)
	if err != nil {
		return Cost{}, err
	}
	return plan(problem, room{freeDisk(filepath.Dir(target)), freeMemory()})
}

// room is what the machine has free, in bytes.
type room struct{ disk, memory float64 }

func plan(problem engine.Problem, r room) (Cost, error) {
	cost, err := r.admit(problem)
	if err == nil {
		return cost, nil
	}
	lowered := problem
	bound := &lowered.Bounds.MaxHeap
	if problem.Bounds.MaxCounters > 0 {
		bound = &lowered.Bounds.MaxCounters
	}
	asked := *bound
	refused := func(n int) bool {
		*bound = n
		_, err := r.admit(lowered)
		return n >= asked || err != nil
	}
	// The search comes from below, because small bounds are quick to size.
	high := 1
	for !refused(high) {
		high *= 2
	}
	*bound = high/2 + sort.Search(high/2, func(i int) bool { return refused(high/2 + i + 1) })
	refusal := &TooLargeError{Reason: err.Error()}
	if *bound > 0 {
		refusal.Fits, err = specOf(lowered)
		if err != nil {
			return cost, err
		}
	}
	return cost, refusal
}

// admit sizes a problem, and says why it does not fit.
func (r room) admit(problem engine.Problem) (Cost, error) {
	c, err := newContents(problem, nil)
	if c == nil {
		return Cost{}, err
	}
	cost, e := c.cost(), c.estimate
	switch {
	case cost.Positions > positionLimit:
		err = fmt.Errorf("the limit is %s positions", humanize.Comma(positionLimit))
	case e.Positions > positionLimit && problem.Game != engine.Nim():
		err = fmt.Errorf("outside Nim all %.3g positions must be solved, and the limit is %s", e.Positions, humanize.Comma(positionLimit))
	case cost.Disk > r.disk:
		err = fmt.Errorf("the disk has %s free", size(r.disk))
	case cost.Memory > r.memory:
		err = fmt.Errorf("%s of memory is free", size(r.memory))
	}
	if err != nil {
		return cost, fmt.Errorf("these bounds need %s, but %w", cost, err)
	}
	return cost, nil
}

// cost follows SQLite's record format. The constants were fitted to built files.
func (c *contents) cost() Cost {
	e, b := c.estimate, c.problem.Bounds.Tight()
	cost := Cost{Spec: c.meta.Spec, Positions: e.Kept, Disk: e.Kept, Memory: e.Kept}
	if math.IsInf(e.Kept, 1) {
		return cost
	}
	// The bytes of an integer drawn evenly from 0 to n. The values 0 and 1 take none.
	integer := func(n float64) float64 {
		return max(0, 1-2/(n+1)) + max(0, 1-128/(n+1)) + max(0, 1-32768/(n+1))
	}
	idBits := 63.0
	if c.weights != nil {
		idBits = math.Log2(float64(c.weights[0][1]) * float64(b.MaxCounters+1))
	}
	largest := min(float64(b.MaxHeap), float64(b.MaxCounters)/max(1, e.MeanHeaps))
	moves := e.Moves / e.Positions
	value := integer(min(float64(b.MaxHeap), moves))
	heaps := e.MeanHeaps * (integer(largest) + 1 + max(1, math.Log10(largest)+0.2))
	row := 5 + idBits/7 + float64(c.width()) + heaps + integer(float64(b.MaxCounters)) + value*float64(1+len(c.rules))
	cost.Disk = 100e3 + e.Kept*row + float64(b.MaxHeap)*(10+14*float64(min(b.Heaps, 4)))

	var groups float64
	if !c.problem.Partial {
		objects, _ := c.meta.Objects() // a failure shows when the file is written
		indexes := 0.0
		for _, object := range objects {
			if object.Type == "index" {
				indexes++
			}
		}
		// A rule that the nim-sum fixes has one group a nim-sum, and no index.
		nimSums := min(float64(int(1)<<bits.Len(uint(b.MaxHeap))), 2*moves+2)
		groups = nimSums*float64(len(c.rules)) + (indexes-1)*min(e.Kept/3, nimSums*(moves+2))
		cost.Disk += e.Kept*indexes*(6.5+idBits/8+value) + groups*45
		if !c.meta.MovesDerived {
			cost.Disk += e.Moves * (7 + 2.3*idBits/8)
		}
	}
	// The collector lets the heap grow to about twice what is live.
	cost.Memory = 40e6 + 2*(e.Memory+groups*80+float64(b.MaxHeap)*40)
	return cost
}

// freeDisk and freeMemory are infinite where the system does not tell.
func freeDisk(dir string) float64 {
	usage, err := disk.Usage(dir)
	if err != nil || usage.Total == 0 {
		return math.Inf(1)
	}
	return float64(usage.Free)
}

func freeMemory() float64 {
	free := math.Inf(1)
	if memory, err := mem.VirtualMemory(); err == nil {
		free = float64(memory.Available)
	}
	// A Linux container may be allowed less than the machine has.
	if text, err := os.ReadFile("/sys/fs/cgroup/memory.max"); err == nil {
		if limit, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
			free = min(free, limit)
		}
	}
	return free
}
