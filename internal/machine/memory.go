package machine

import (
	"math"
	"os"
	"runtime/metrics"
	"slices"

	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"
)

// A process must stay this far below ulimit -d and ulimit -v, because Go ends it at the first request that fails.
const (
	// dataReserve is for the collector's own tables, new threads, and what a job allocates between two measurements.
	dataReserve = 32 << 20
	// AddressPiece is the size of the pieces in which Go takes address space, whether or not it fills them.
	AddressPiece   = 64 << 20
	addressReserve = 2 * AddressPiece
)

// FreeMemory returns how much more memory this process can take. That is the least of the machine's available memory,
// the room left in the process's cgroup, and the room left under ulimit -v and ulimit -d.
func FreeMemory() float64 { return freeMemory(0, 0) }

// UsableMemory returns the free memory together with all that Go's heap holds already. So it stays the same while the
// heap grows and shrinks, and does not depend on what a command has done before it asks.
func UsableMemory() float64 {
	// Pages that Go has released are free for the machine, but still count against a limit set with ulimit.
	resident := goBytes("heap/objects", "heap/unused", "heap/stacks", "heap/free")
	return freeMemory(resident, resident+goBytes("heap/released"))
}

// freeMemory returns the memory that would be free if the process gave up some of its resident and mapped bytes.
func freeMemory(resident, mapped float64) float64 {
	free := freeInCgroup(os.DirFS("/"))
	if memory, err := mem.VirtualMemory(); err == nil {
		free = min(free, float64(memory.Available))
	}
	free += resident
	self := process.Process{Pid: int32(os.Getpid())}
	limits, _ := self.RlimitUsage(true) // only Linux has any
	reserves := map[int32]float64{process.RLIMIT_DATA: dataReserve, process.RLIMIT_AS: addressReserve}
	for _, limit := range limits {
		if reserve, isOnMemory := reserves[limit.Resource]; isOnMemory {
			free = min(free, max(0, float64(limit.Soft)-float64(limit.Used)+mapped-reserve))
		}
	}
	return free
}

// LimitsAddresses reports whether ulimit -v is set. The free memory may then differ by an [AddressPiece] between two
// runs of the same command.
func LimitsAddresses() bool {
	limits, _ := (&process.Process{Pid: int32(os.Getpid())}).Rlimit() // only Linux has any
	return slices.ContainsFunc(limits, func(l process.RlimitStat) bool {
		return l.Resource == process.RLIMIT_AS && l.Soft < math.MaxInt64
	})
}

// UsedMemory returns the resident memory of this process, or 0 if the system does not report it.
func UsedMemory() float64 {
	memory, err := (&process.Process{Pid: int32(os.Getpid())}).MemoryInfo()
	if err != nil {
		return 0
	}
	return float64(memory.RSS)
}

// goBytes returns the total size of some classes of the memory that Go manages.
func goBytes(classes ...string) (bytes float64) {
	for _, class := range classes {
		sample := []metrics.Sample{{Name: "/memory/classes/" + class + ":bytes"}}
		metrics.Read(sample)
		bytes += float64(sample[0].Value.Uint64())
	}
	return bytes
}
