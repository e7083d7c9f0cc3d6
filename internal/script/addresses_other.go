//go:build !linux

package script

// ReleaseAddresses does nothing, since only Linux holds a process to a limit on its addresses.
func ReleaseAddresses() {}
