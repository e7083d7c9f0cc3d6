package build

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"
)

// room is what the machine has free, in bytes. It is infinite where the system does not tell.
type room struct{ disk, memory float64 }

func roomAt(path string) room { return room{freeDisk(filepath.Dir(path)), freeMemory()} }

// diskMargin allows for an estimate that is too low. TestPlanIsNearTheFileSize holds it to this.
const diskMargin = 1.25

// holds says why work of that cost does not fit, or nothing.
func (r room) holds(c Cost) error {
	// SQLite sorts in the temporary folder, which is mostly on the same disk.
	need := c.Disk*diskMargin + c.sorting
	switch {
	case need > r.disk:
		return fmt.Errorf("the disk has %s free, and with sorting and a margin it takes %s", size(r.disk), size(need))
	case c.Memory > r.memory:
		return errors.New(size(r.memory) + " of memory is free")
	}
	return nil
}

func freeDisk(dir string) float64 {
	usage, err := disk.Usage(dir)
	if err != nil || usage.Total == 0 {
		return math.Inf(1)
	}
	return float64(usage.Free)
}

// freeMemory is the least of what the machine, the cgroup and ulimit leave.
func freeMemory() float64 {
	free := math.Inf(1)
	if memory, err := mem.VirtualMemory(); err == nil {
		free = float64(memory.Available)
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		free = min(free, float64(limit))
	}
	self := process.Process{Pid: int32(os.Getpid())}
	limits, _ := self.RlimitUsage(true) // only Linux has any
	for _, limit := range limits {
		if limit.Resource == process.RLIMIT_AS || limit.Resource == process.RLIMIT_DATA {
			// Go and SQLite take address space in large pieces, and each new thread takes some.
			const piece = 128 << 20
			free = min(free, max(0, float64(limit.Soft)-float64(limit.Used)-piece))
		}
	}
	return free
}
