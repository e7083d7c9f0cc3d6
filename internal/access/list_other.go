//go:build !linux

package access

// Access control lists are read only on Linux.

func listOf(string) []byte        { return nil }
func setList(string, []byte) bool { return true }
