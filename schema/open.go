package schema

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/internal/hint"
	"nimpass/internal/machine"
)

// A File is an open file of any format, for reading only.
type File struct {
	About Description
	// Added lists what the file holds beyond its format, such as a user's own
	// tables. The names are as found in the file, so they may be any text.
	Added []string
	// Extras holds the objects that have the name of an extra of the format. Nothing
	// has checked them, so compare them before you use them.
	Extras []Object

	db      *sqlx.DB
	path    string
	info    os.FileInfo
	session *connection      // of Query and Attach
	spare   chan *connection // for Read
}

// A Dataset is an open dataset.
type Dataset struct {
	*File
	Meta
	// Added is that of the File.
	Added []string
}

// Open is [OpenFile] for a dataset.
func Open(ctx context.Context, path string) (*Dataset, error) {
	f, err := OpenFile(ctx, path)
	if err != nil {
		return nil, err
	}
	m, ok := f.About.(Meta)
	if !ok {
		return nil, errors.Join(fmt.Errorf("%s is %s, not a dataset", path, f.About.Kind().One), f.Close())
	}
	return &Dataset{f, m, f.Added}, nil
}

// OpenFile opens a file without creating or changing any. It checks the header,
// the description and the schema, and otherwise says what is wrong. It does not
// check the rows.
func OpenFile(ctx context.Context, path string) (*File, error) {
	h, err := readHeader(path)
	if err != nil {
		return nil, err
	}
	uri, err := URI(path)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, spare: make(chan *connection, 1)}
	f.info, err = os.Stat(path)
	if err != nil {
		return nil, err
	}
	// Without _dqs=0, a misspelt "column" would be read as a string.
	f.db, err = sqlx.Open("sqlite", uri+readOnly+"&_defensive=1&_dqs=0&_pragma=trusted_schema(0)&_pragma=threads(2)")
	if err != nil {
		return nil, err
	}
	f.db.SetMaxIdleConns(0)
	err = f.describe(ctx, h)
	if err == nil {
		return f, nil
	}
	_ = f.Close() // nothing was written, and err is what matters
	_, wasChanged := errors.AsType[changed](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case hint.Of(err) != nil:
		return nil, err
	case machine.Failed(err):
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	case !h.isOurs():
		return nil, fmt.Errorf("%s is not a file of nimpass: its application_id is that of another program's SQLite database", path)
	case wasChanged:
		return nil, hint.With(fmt.Errorf("%s was changed after nimpass made it: %w", path, err),
			hint.Advice("undo the change in sqlite3, or get the file again; columns of your own can go in a table of your own"))
	}
	return nil, fmt.Errorf("%s is damaged: %w", path, err)
}

// An immutable file is read with no lock and no side file. Ours are: they are
// replaced whole, never written in place.
const readOnly = "?mode=ro&immutable=1"

// URI returns the SQLite URI of an existing file. Unlike a plain name, it may
// hold any character and be followed by parameters.
func URI(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String(), nil
}

// Close releases the file.
func (f *File) Close() error {
	var errs []error
	if f.session != nil {
		errs = append(errs, f.session.conn.Close())
	}
	for len(f.spare) > 0 {
		errs = append(errs, (<-f.spare).conn.Close())
	}
	return errors.Join(append(errs, f.db.Close())...)
}

// describe reads the description of the file, and holds its schema against the
// one that this gives. No SQL from the file runs before it has been compared.
func (f *File) describe(ctx context.Context, h header) (err error) {
	// Both connections are made now, so they keep this file even if it is replaced.
	f.session, err = f.connect(ctx)
	if err != nil {
		return err
	}
	c, err := f.connect(ctx)
	if err != nil {
		return err
	}
	f.spare <- c

	stored, err := f.readCatalogue(ctx, c)
	if err != nil {
		return err
	}
	entries, err := readEntries(ctx, c, stored)
	if err != nil {
		return err
	}
	if !h.isOurs() || h.version() < 1 {
		return f.lostMarks(h, entries["format_version"])
	}
	f.About, err = formats[h.version()-1].read(ctx, c, stored, entries)
	if err != nil {
		return err
	}
	if f.About.Format() != int(h.version()) {
		return changedf("its user_version is %d, but it has the format %d", h.version(), f.About.Format())
	}
	want, err := f.About.Objects()
	if err != nil {
		return err
	}
	if err := stored.has(want...); err != nil {
		return err
	}
	for _, object := range want {
		delete(stored, object.Name)
	}
	extras, err := f.About.Extras(func(string) string { return "SELECT 1" }) // only their names matter here
	if err != nil {
		return err
	}
	for _, extra := range extras {
		if object, ok := stored[extra.Name]; ok {
			f.Extras = append(f.Extras, object)
			delete(stored, extra.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		f.Added = append(f.Added, stored[name].Type+" "+name)
	}
	return nil
}

func (f *File) readCatalogue(ctx context.Context, c *connection) (catalogue, error) {
	var objects []Object
	if err := c.conn.SelectContext(ctx, &objects, `SELECT type, name, sql FROM sqlite_master
		WHERE sql NOTNULL AND name NOT IN ('sqlite_stat1', 'sqlite_stat4', 'sqlite_sequence')`); err != nil {
		return nil, err
	}
	stored := make(catalogue)
	for _, object := range objects {
		// A trigger may share its name with a table. None runs, as nothing is written.
		if object.Type == "trigger" {
			f.Added = append(f.Added, "trigger "+object.Name)
		} else {
			stored[object.Name] = object
		}
	}
	return stored, nil
}

func readEntries(ctx context.Context, c *connection, stored catalogue) (map[string]string, error) {
	want, err := expand("", nil, nil, "dataset")
	if err != nil {
		return nil, err
	}
	if err := stored.has(want...); err != nil {
		return nil, err
	}
	var pairs []struct{ Key, Value string }
	const query = `SELECT key, coalesce(value, '') AS value FROM dataset LIMIT 1000`
	if err := c.conn.SelectContext(ctx, &pairs, query); err != nil {
		return nil, err
	}
	entries := make(map[string]string)
	for _, pair := range pairs {
		entries[pair.Key] = pair.Value
	}
	return entries, nil
}

// lostMarks explains a file that has our tables under a header that is not ours.
// A dump holds no header, so a file restored from one has zeros there.
func (f *File) lostMarks(h header, format string) error {
	version, err := strconv.Atoi(format)
	if err != nil || version < 1 || !h.isOurs() && h.applicationID() != 0 {
		return changedf("its header gives format %d", h.version())
	}
	return hint.With(fmt.Errorf("%s lacks the application_id and user_version in its header, which .dump leaves out", f.path),
		hint.Run(hint.Command{"sqlite3", f.path,
			fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", ApplicationID, version)}))
}
