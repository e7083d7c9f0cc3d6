package access

import "golang.org/x/sys/unix"

// listAttribute holds a file's access control list, as setfacl writes it. If a file has a list, the group's part of its
// mode is only a limit on that list. The same mode without the list would give those rights to the whole group.
const listAttribute = "system.posix_acl_access"

// listOf returns the access control list of a file, or nil if it has none.
func listOf(path string) []byte {
	size, err := unix.Getxattr(path, listAttribute, nil)
	if err != nil {
		return nil
	}
	list := make([]byte, size)
	_, _ = unix.Getxattr(path, listAttribute, list) // If this fails, the list is invalid, and setList fails too.
	return list
}

// setList replaces the access control list of a file, and reports whether it could. A nil list removes the one that
// the file has inherited from its folder.
func setList(path string, list []byte) bool {
	if list == nil {
		return listOf(path) == nil || unix.Removexattr(path, listAttribute) == nil
	}
	return unix.Setxattr(path, listAttribute, list, 0) == nil
}
