// Package machine reports how much disk space and memory are free, and what this process has used and may use. It also
// separates failures of the machine from errors in a file or a script.
//
// Sizes are in bytes. A free amount is infinite if the operating system does not report it.
package machine

import (
	"errors"
	"math"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/process"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// FreeDisk returns the free space of the file system that holds dir.
func FreeDisk(dir string) float64 {
	usage, err := disk.Usage(dir)
	if err != nil || usage.Total == 0 {
		return math.Inf(1)
	}
	return float64(usage.Free)
}

// ProcessorTime returns the processor time that this process has used, or 0 if the system does not report it.
func ProcessorTime() time.Duration {
	times, err := (&process.Process{Pid: int32(os.Getpid())}).Times()
	if err != nil {
		return 0
	}
	return time.Duration((times.User + times.System) * float64(time.Second))
}

// ProcessorTimeLimit returns the processor time after which the system kills a process, if there is such a limit.
func ProcessorTimeLimit() (limit time.Duration, isLimited bool) {
	limits, _ := (&process.Process{Pid: int32(os.Getpid())}).Rlimit() // only Linux has any
	for _, l := range limits {
		if l.Resource == process.RLIMIT_CPU && l.Hard < math.MaxInt32 {
			return time.Duration(l.Hard) * time.Second, true
		}
	}
	return 0, false
}

// HasFewOpenFiles reports whether this process may open so few files that its jobs should take turns. A start of a
// worker, a connection to SQLite and a reading of the free memory each hold some files for a moment.
var HasFewOpenFiles = sync.OnceValue(func() bool {
	const few = 64
	limits, _ := (&process.Process{Pid: int32(os.Getpid())}).Rlimit() // only Linux has any
	return slices.ContainsFunc(limits, func(l process.RlimitStat) bool {
		return l.Resource == process.RLIMIT_NOFILE && l.Soft < few
	})
})

type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// Blame marks an error as a failure of the machine, which [Failed] then recognises. The same work might succeed on
// another machine, or on this machine at another time.
func Blame(err error) error { return failure{err} }

// Failed reports whether an error is a failure of the machine, such as a lack of memory or a process that cannot be
// started. Such an error does not show that anything is wrong with a file or a script.
func Failed(err error) bool {
	if _, blamed := errors.AsType[failure](err); blamed {
		return true
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return slices.Contains([]syscall.Errno{syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM, syscall.EIO}, errno)
	}
	e, ok := errors.AsType[*sqlite.Error](err)
	causes := []int{sqlite3.SQLITE_NOMEM, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN}
	return ok && slices.Contains(causes, e.Code()&0xff)
}
