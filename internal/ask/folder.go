package ask

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/words"
	"nimpass/queries"
	"nimpass/schema"
)

// This file finds the files of a folder, puts them in order, and chooses the columns that tell their rows apart.

// A folder is a set of files that a question runs on, one after another. The question opens each file anew.
type folder struct {
	members []member
	listing []listed // what the folder held when the members were read
	// differing names the constants whose values tell the files apart, in lower case. It is nil if no constants do.
	differing []string
	// unlike is a note on how the files differ besides those constants, if they do.
	unlike []hint.Note
	setup  []setupStatement
}

// A member is what is remembered of one file of a folder.
type member struct {
	path, defaultRule string
	key               []int // the values of the differing constants
}

// A listed is one state of a file in a folder.
type listed struct {
	path           string
	size, modified int64
}

// listFolder lists the .db files in a folder, by name. It leaves out hidden files, such as those that macOS adds.
func listFolder(path string) (files []listed, err error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the folder: %w", err)
	}
	for _, entry := range entries {
		if strings.EqualFold(filepath.Ext(entry.Name()), ".db") && !strings.HasPrefix(entry.Name(), ".") {
			file := listed{path: filepath.Join(path, entry.Name())}
			if info, err := os.Stat(file.path); err == nil { // Opening the file reports an error.
				file.size, file.modified = info.Size(), info.ModTime().UnixNano()
			}
			files = append(files, file)
		}
	}
	if files == nil {
		return nil, hint.With(fmt.Errorf("%s is a folder with no .db file in it", path),
			hint.Advice("a file or another folder after -d"))
	}
	return files, nil
}

// IsFolder reports whether a path names a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// RefuseFolder returns an error if the file is a folder, for a command that works on one file. The error suggests the
// command, which has no -d flag yet, on one of the folder's files.
func (f *File) RefuseFolder(name string, command hint.Command) error {
	if !IsFolder(f.Path) {
		return nil
	}
	files, err := listFolder(f.Path)
	if err != nil {
		return err
	}
	return hint.With(hint.Usagef("%s is a folder, and %s works on one file", f.Path, name),
		hint.Run(command.With("-d", files[0].path)))
}

// readFolder opens each file of a folder in turn, to learn its constants.
func readFolder(ctx context.Context, path string) (*folder, error) {
	listing, err := listFolder(path)
	if err != nil {
		return nil, err
	}
	d := &folder{listing: listing}
	var constants []constants
	var first schema.Description
	for _, file := range listing {
		open, err := schema.OpenFile(ctx, file.path)
		if err != nil {
			return nil, hint.With(err, append(hint.Of(err), hint.Advice("move %s out of the folder", file.path))...)
		}
		d.members = append(d.members, member{path: file.path, defaultRule: open.About.DefaultRule()})
		constants = append(constants, constantsOf(open.About))
		if first == nil {
			first = open.About
		}
		if d.unlike == nil && withoutConstants(open.About) != withoutConstants(first) {
			d.unlike = []hint.Note{hint.Notef("Note: the files differ in more than their constants.\n%s: %s.\n%s: %s.",
				listing[0].path, first.Summary(), file.path, open.About.Summary())}
		}
		_ = open.Close() // The file was only read, so nothing can be lost.
	}
	d.sortByConstants(constants)
	if d.differing == nil { // Each row names its file.
		d.unlike = nil
	}
	return d, nil
}

// sortByConstants puts the members in the numerical order of the constants that differ between them. It does nothing
// unless all members have the same constants, and no two have the same values. all has the constants of each member.
func (d *folder) sortByConstants(all []constants) {
	var differing []string
	for _, c := range all[0] {
		name := strings.ToLower(c.Name)
		differs := slices.ContainsFunc(all, func(other constants) bool { return !slices.Contains(other, c) })
		if differs && !slices.Contains(differing, name) {
			differing = append(differing, name)
		}
	}
	members := slices.Clone(d.members)
	for i := range members {
		key, hasAll := all[i].valuesOf(differing)
		if !hasAll || len(all[i]) != len(all[0]) {
			return
		}
		members[i].key = key
	}
	slices.SortFunc(members, func(a, b member) int { return slices.Compare(a.key, b.key) })
	distinct := slices.CompactFunc(slices.Clone(members), func(a, b member) bool { return slices.Equal(a.key, b.key) })
	if len(distinct) == len(members) {
		d.members, d.differing = members, differing
	}
}

// leading returns the names of the columns that say which file a row comes from, and their cells for one open file.
func (d *folder) leading(file *File) (names []string, cells []output.Cell) {
	if d.differing == nil {
		return []string{"file"}, []output.Cell{output.Text(filepath.Base(file.Path))}
	}
	values, _ := constantsOf(file.open.About).valuesOf(d.differing)
	for _, value := range values {
		cells = append(cells, output.Number(value))
	}
	return d.differing, cells
}

// openFolder reads the folder that f.Path names. The first of its files stands for all of them wherever one file will
// do, as for the names of the tables.
func (f *File) openFolder(ctx context.Context) error {
	d, err := readFolder(ctx, f.Path)
	if err != nil {
		return err
	}
	first, err := schema.OpenFile(ctx, d.members[0].path)
	if err != nil {
		return err
	}
	if f.folder != nil {
		d.setup = f.folder.setup
		_ = f.open.Close() // The file was only read, so nothing can be lost.
	}
	f.folder, f.open, f.coverage, f.games = d, first, queries.CoverageOf(first), nil
	return nil
}

// refreshFolder reads the folder again if a file has been added, removed or changed, or if the first one was busy.
func (f *File) refreshFolder(ctx context.Context) error {
	listing, err := listFolder(f.Path)
	if err != nil || slices.Equal(listing, f.folder.listing) && f.open.Disturbance() == nil {
		return err
	}
	return f.openFolder(ctx)
}

// Members returns the paths of the files in a folder, in the order of their rows. If one of them does not open, they are
// in the order of their names. For a file, Members returns nil.
func (f *File) Members(ctx context.Context) (paths []string, err error) {
	if !f.TakesFolder || !IsFolder(f.Path) {
		return nil, nil
	}
	if _, err := f.Open(ctx); err == nil {
		for _, m := range f.folder.members {
			paths = append(paths, m.path)
		}
		return paths, nil
	}
	listing, err := listFolder(f.Path)
	for _, file := range listing {
		paths = append(paths, file.path)
	}
	return paths, err
}

// Summary describes the file, or the folder, in one line.
func (f *File) Summary(ctx context.Context) string {
	about := f.about(ctx)
	if f.folder != nil {
		return words.Count(len(f.folder.members), "file") + " in " + filepath.Base(f.Path)
	}
	return about.Summary()
}
