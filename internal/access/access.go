// Package access deals with who may read a file, so that nimpass never shows a file to someone who could not read it.
package access

import (
	"os"
	"path/filepath"
	"runtime"
)

// Copy gives the file at path the owner, the group and the permissions of the file at model. Where the system does not
// allow that, the file gets narrower permissions, so that nobody may read it who could not read model. Errors are
// ignored, because some file systems have no permissions.
func Copy(path, model string) {
	info, err := os.Stat(model)
	if err != nil {
		return
	}
	mode, hasGroup := info.Mode().Perm(), copyOwners(path, info)
	switch list := listOf(model); {
	case list != nil && !hasGroup, !setList(path, list):
		mode &= 0o700
	case !hasGroup:
		mode = underAnotherGroup(mode)
	}
	_ = os.Chmod(path, mode)
}

// underAnotherGroup narrows the mode of a file whose group changes. A user may have had the rights of the old group, or
// those of everyone else, so only the rights that are common to both remain.
func underAnotherGroup(mode os.FileMode) os.FileMode {
	common := mode >> 3 & mode & 0o7
	return mode&0o700 | common<<3 | common
}

// IsPublic reports whether every user of the machine can read the file at path. That also takes the right to enter each
// folder above the file. It reports false where it cannot tell, as on Windows or for a file with an access control list.
func IsPublic(path string) bool {
	path, err := realPath(path)
	if err != nil || runtime.GOOS == "windows" || !allowsEveryone(path, everyoneReads) {
		return false
	}
	for path != filepath.Dir(path) {
		path = filepath.Dir(path)
		if !allowsEveryone(path, everyoneEnters) {
			return false
		}
	}
	return true
}

// ShowsNoMore reports whether everyone who could read a new file at path can read the file at model. That is so if
// model is public, or if it lies in the same folder and its own permissions let everyone read it.
func ShowsNoMore(path, model string) bool {
	model, errModel := realPath(model)
	folder, errFolder := realPath(filepath.Dir(path))
	isBeside := errModel == nil && errFolder == nil && filepath.Dir(model) == folder
	return IsPublic(model) || isBeside && allowsEveryone(model, everyoneReads)
}

// These are the rights of the group and of everyone else.
const everyoneReads, everyoneEnters = 0o044, 0o011

func allowsEveryone(path string, rights os.FileMode) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Perm()&rights == rights && listOf(path) == nil
}

// realPath returns the absolute path of a file, with no symbolic link in it.
func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		folder, err := os.Getwd()
		if err != nil {
			return "", err
		}
		// filepath.Abs would cancel a ".." against the name before it, which is wrong if that name is a link.
		path = folder + string(filepath.Separator) + path
	}
	return filepath.EvalSymlinks(path)
}
