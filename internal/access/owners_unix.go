//go:build unix

package access

import (
	"os"
	"syscall"
)

// copyOwners gives the file at path the owner and the group of model, as far as it may. It reports whether the file now
// has that group. Only the administrator may give a file to another owner.
func copyOwners(path string, model os.FileInfo) bool {
	const unchanged = -1
	ids, ok := model.Sys().(*syscall.Stat_t)
	return ok && (os.Chown(path, int(ids.Uid), int(ids.Gid)) == nil || os.Chown(path, unchanged, int(ids.Gid)) == nil)
}
