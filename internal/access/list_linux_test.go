package access

import (
	"bytes"
	"testing"
)

// readableByUser1234 is the list that setfacl -m u:1234:r gives a file of the mode 0600. It is a version number, and
// then a tag, the rights and an id for each entry. See posix_acl_xattr.h in the Linux kernel.
const readableByUser1234 = "\x02\x00\x00\x00" +
	"\x01\x00\x06\x00\xff\xff\xff\xff" + // the owner
	"\x02\x00\x04\x00\xd2\x04\x00\x00" + // the user 1234
	"\x04\x00\x00\x00\xff\xff\xff\xff" + // the group
	"\x10\x00\x04\x00\xff\xff\xff\xff" + // the limit on all of those but the owner
	"\x20\x00\x00\x00\xff\xff\xff\xff" //   everyone else

func TestCopyKeepsAnAccessControlListAndAddsNone(t *testing.T) {
	dir, list := t.TempDir(), []byte(readableByUser1234)
	listed, plain, path := newFile(t, dir, 0o600), newFile(t, dir, 0o640), newFile(t, dir, 0o600)
	if !setList(listed, list) {
		t.Skip("the file system has no access control lists")
	}
	Copy(path, listed)
	if got := listOf(path); !bytes.Equal(got, list) {
		t.Errorf("got the list %q", got)
	}
	Copy(path, plain)
	if got := listOf(path); got != nil {
		t.Errorf("got the list %q", got)
	}
}
