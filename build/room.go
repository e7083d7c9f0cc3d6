package build

import (
	"fmt"
	"path/filepath"

	"nimpass/internal/limit"
	"nimpass/internal/machine"
)

// A room is the free disk space and the free memory of the machine, in bytes.
type room struct{ disk, memory float64 }

func roomAt(path string) room {
	return room{machine.FreeDisk(filepath.Dir(path)), machine.UsableMemory()}
}

// diskMargin allows for an estimate of the file size that is too low. TestPlanIsNearTheFileSize checks that real files
// stay within this factor of their estimates.
const diskMargin = 1.25

// checkFits returns a [limit.Error] if work of the given cost needs more disk space or memory than r has.
func (r room) checkFits(c Cost) error {
	// SQLite sorts in the temporary folder, which is usually on the same disk.
	need := c.Disk*diskMargin + c.sorting
	switch {
	case need > r.disk:
		const reason = "the disk has %s free, and the work needs %s, counting temporary files and a safety margin"
		return &limit.Error{Reason: fmt.Sprintf(reason, formatBytes(r.disk), formatBytes(need))}
	case c.Memory > r.memory:
		return &limit.Error{Kind: limit.OnMemory, Reason: "only " + formatBytes(r.memory) + " of memory is free"}
	}
	return nil
}
