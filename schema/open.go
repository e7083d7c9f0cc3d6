package schema

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"

	"nimpass/internal/hint"
	"nimpass/internal/machine"
)

// A File is an open file of any format. Every statement is answered from the state of the file that was checked when it
// was opened, or else fails. See [File.Refresh] for going on after another program has written.
type File struct {
	About Description
	// Additions are the objects in the file that nimpass did not put there, such as a user's own tables, sorted by name.
	// Their names and SQL come from the file unchecked, so they may be any text.
	Additions []Object
	// Extras holds the objects in the file that are named like the format's optional objects (see [Description]). Their
	// SQL has not been checked, so compare it with the expected SQL before you use them.
	Extras []Object

	own      []Object         // the objects of the format, and the extras
	state    state            // the state of the file that the fields above describe
	attached map[string]state // the attached files, by their names in SQL
	db       *sqlx.DB
	session  *connection      // the connection that Query and Attach share
	idle     chan *connection // holds at most one unused connection

	isWriting   bool // a call of Write is running
	disturbance atomic.Pointer[error]
}

// A Dataset is an open dataset.
type Dataset struct {
	*File
	Meta
}

// Open is like [OpenFile], but returns an error unless the file is a dataset.
func Open(ctx context.Context, path string) (*Dataset, error) {
	f, err := OpenFile(ctx, path)
	if err != nil {
		return nil, err
	}
	m, ok := f.About.(Meta)
	if !ok {
		return nil, errors.Join(fmt.Errorf("%s is %s, not a dataset", path, f.About.Kind().One), f.Close())
	}
	return &Dataset{f, m}, nil
}

// OpenFile opens a nimpass file for reading. It checks the header, the description and the schema, and returns an error
// that says what is wrong if a check fails. It does not check the rows. It creates no file, and changes the file only to
// undo a write that a killed program has left half done.
func OpenFile(ctx context.Context, path string) (*File, error) { return openFile(ctx, path, false) }

func openFile(ctx context.Context, path string, writable bool) (*File, error) {
	deadline := time.Now().Add(busyWait)
	for {
		s, err := readState(ctx, path)
		if err != nil {
			return nil, err
		}
		// If a writer holds the file's lock, openAt waits for the writer, and then finds that the state has changed.
		f, err := openAt(ctx, s, writable)
		if !isBusy(err) || time.Now().After(deadline) {
			return f, err
		}
	}
}

// openAt opens and checks a file that is in the given state.
func openAt(ctx context.Context, s state, writable bool) (*File, error) {
	path, h := s.path, s.header
	uri, err := s.uri()
	if writable {
		uri, err = s.uriForWriting()
	}
	if err != nil {
		return nil, err
	}
	f := &File{state: s, attached: make(map[string]state), idle: make(chan *connection, 1)}
	// Without _dqs=0, SQLite would read a misspelt column name in double quotes as a string.
	const options = "&_defensive=1&_dqs=0&_pragma=trusted_schema(0)&_pragma=threads(2)&_pragma=busy_timeout(%d)"
	f.db, err = sqlx.Open("sqlite", uri+fmt.Sprintf(options, busyWait.Milliseconds()))
	if err != nil {
		return nil, err
	}
	f.db.SetMaxIdleConns(0)
	f.session, err = f.connect(ctx)
	if err == nil {
		err = f.hold(ctx, func(c *connection) error { return f.loadDescription(ctx, c) })
	}
	if err == nil {
		return f, nil
	}
	_ = f.Close() // nothing was written, and err is what matters
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case hint.Of(err) != nil:
		return nil, err
	case machine.Failed(err):
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	case !h.isOurs():
		return nil, fmt.Errorf("%s is not a nimpass file: "+
			"its application_id shows that it is another program's SQLite database", path)
	case IsIntact(err):
		return nil, hint.With(fmt.Errorf("%s was changed after nimpass made it: %w", path, err),
			hint.Advice("undo the change in sqlite3, or get the file again; "+
				"columns of your own can go in a table of your own"))
	}
	return nil, fmt.Errorf("%s is damaged: %w", path, err)
}

// URI returns the SQLite URI of an existing file. Unlike a plain file name, a URI can represent any character of the
// path, and can be followed by parameters.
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
	for len(f.idle) > 0 {
		errs = append(errs, (<-f.idle).conn.Close())
	}
	return errors.Join(append(errs, f.db.Close())...)
}

// loadDescription fills in f.About, f.Extras and f.Additions. It checks that the file has the schema which its description
// implies. No SQL from the file, such as a view's definition, runs before it has been checked.
func (f *File) loadDescription(ctx context.Context, c *connection) error {
	h := f.state.header
	stored, err := f.readCatalogue(ctx, c)
	if err != nil {
		return err
	}
	entries, err := readEntries(ctx, c, stored)
	if err != nil {
		return err
	}
	if !h.isOurs() || h.version() < 1 {
		return f.explainWrongHeader(h, entries["format_version"])
	}
	format := formats[h.version()]
	f.About, err = format.kind.read(ctx, source{c, stored, entries, format.hasScripts(entries)})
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
	if err := stored.require(want...); err != nil {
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
	f.own = slices.Concat(want, f.Extras)
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		f.Additions = append(f.Additions, stored[name])
	}
	slices.SortStableFunc(f.Additions, func(a, b Object) int { return strings.Compare(a.Name, b.Name) })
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
		// Triggers stay out of the catalogue, because a trigger may have the same name as a table. They are harmless,
		// because the authorizer also judges what a trigger does.
		if object.Type == "trigger" {
			f.Additions = append(f.Additions, object)
		} else {
			stored[catalogueKey(object.Name)] = object
		}
	}
	return stored, nil
}

// readEntries returns the keys and values of the dataset table, which every kind of file has.
func readEntries(ctx context.Context, c *connection, stored catalogue) (map[string]string, error) {
	if err := stored.requireCommon("dataset"); err != nil {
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

// explainWrongHeader returns the error for a file that has nimpass's dataset table, but lacks the application_id or
// user_version of a nimpass file. A SQL dump does not include the header, so a file restored from a dump has zeros in
// both fields. In that case the error comes with a command that restores them.
func (f *File) explainWrongHeader(h header, format string) error {
	version, err := strconv.Atoi(format)
	if err != nil || version < 1 || !h.isOurs() && h.applicationID() != 0 {
		return changedf("its header gives format %d", h.version())
	}
	path := f.state.path
	cause := fmt.Errorf("%s lacks the application_id and user_version in its header, which .dump leaves out", path)
	return hint.With(intactError{cause},
		hint.Run(hint.Command{"sqlite3", path,
			fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", ApplicationID, version)}))
}
