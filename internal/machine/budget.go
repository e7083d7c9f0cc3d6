package machine

import (
	"context"
	"fmt"
	"math"
	"os"

	"nimpass/internal/memory"
)

// WithinMemory runs a job under a budget of the memory that is free now. If ctx has a budget already, the job runs
// under that one.
func WithinMemory(ctx context.Context, job func(context.Context) error) error {
	if memory.HasBudget(ctx) {
		return job(ctx)
	}
	return MemoryLimits().Run(ctx, job)
}

// CheckMemory is [memory.Check] for code that has no context.
func CheckMemory(bytes float64) error {
	return WithinMemory(context.Background(), func(ctx context.Context) error { return memory.Check(ctx, bytes) })
}

// MemoryLimits returns the limits that keep a job within the memory that is free now.
func MemoryLimits() memory.Limits {
	limits := memory.Limits{Growth: math.Inf(1), Usable: UsableMemory()}
	if !HasFewOpenFiles() { // Each measurement opens a file, which the job may need.
		limits.Outside = outsideGo
	}
	return limits
}

// outsideGo returns the memory of this process that Go does not manage. What changes in it is SQLite's, and it is
// measured in this way because this build of SQLite does not count its own memory.
func outsideGo() float64 {
	statm, _ := os.ReadFile("/proc/self/statm") // Only Linux has this file.
	var other, dataPages float64
	if _, err := fmt.Sscan(string(statm), &other, &other, &other, &other, &other, &dataPages); err == nil {
		return dataPages*float64(os.Getpagesize()) - goBytes("total")
	}
	return UsedMemory() - goBytes("total") + goBytes("heap/released")
}
