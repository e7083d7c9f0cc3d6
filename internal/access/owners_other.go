//go:build !unix

package access

import "os"

// copyOwners has nothing to do on a system whose files have no group.
func copyOwners(string, os.FileInfo) bool { return true }
