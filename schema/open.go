package schema

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
)

// A Dataset is an open file, for reading only. It runs one query at a time.
type Dataset struct {
	Meta
	// Added lists what the file holds beyond its format, such as a user's own
	// tables. The names are as found in the file, so they may be any text.
	Added []string

	db        *sqlx.DB
	conn      *sqlx.Conn
	handle    uintptr // SQLite's own connection, for interrupt
	attaching string  // the one URI that may be attached just now
}

// Open opens a dataset without creating or changing any file. It checks the
// header, the description and the schema, and otherwise says what is wrong. It
// does not check the rows.
func Open(ctx context.Context, path string) (*Dataset, error) {
	h, err := readHeader(path)
	if err != nil {
		return nil, err
	}
	if !h.isDataset() {
		return nil, fmt.Errorf("%s is not a nimpass dataset: its application_id is that of another program's SQLite database, or was lost in a dump", path)
	}
	uri, err := URI(path)
	if err != nil {
		return nil, err
	}
	// Without _dqs=0, a misspelt "column" would be read as a string.
	db, err := sqlx.Open("sqlite", uri+readOnly+"&_defensive=1&_dqs=0&_pragma=trusted_schema(0)")
	if err != nil {
		return nil, err
	}
	d := &Dataset{db: db}
	if err = d.connect(ctx); err == nil {
		err = d.describe(ctx, h)
	}
	if err == nil {
		return d, nil
	}
	_ = d.Close() // nothing was written, and err is what matters
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("%s is damaged: %w", path, err)
}

// An immutable file is read with no lock and no side file. A dataset is one:
// it is replaced whole, never written in place.
const readOnly = "?mode=ro&immutable=1"

// URI returns the SQLite URI of an existing file. Unlike a plain name, it may
// hold any character and be followed by parameters.
func URI(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String(), nil
}

// Close releases the file.
func (d *Dataset) Close() error {
	var err error
	if d.conn != nil {
		err = d.conn.Close()
	}
	return errors.Join(err, d.db.Close())
}

// describe reads the description of the file, and holds its schema against the
// one that this gives. No SQL from the file runs before it has been compared.
func (d *Dataset) describe(ctx context.Context, h header) error {
	if h.version() < 1 {
		return fmt.Errorf("its header gives format %d", h.version())
	}
	var stored []Object
	if err := d.conn.SelectContext(ctx, &stored, `SELECT type, name, sql FROM sqlite_master WHERE sql NOTNULL AND name NOT IN ('sqlite_stat1', 'sqlite_stat4', 'sqlite_sequence')`); err != nil {
		return err
	}
	found := make(map[string]Object)
	for _, object := range stored {
		// A trigger may share its name with a table. None runs, as nothing is written.
		if object.Type == "trigger" {
			d.Added = append(d.Added, "trigger "+object.Name)
		} else {
			found[object.Name] = object
		}
	}
	// The first two tables are the same in every dataset.
	want, err := Meta{}.Objects()
	if err != nil {
		return err
	}
	if err := compare(want[:2], found); err != nil {
		return err
	}

	var pairs []struct{ Key, Value string }
	if err := d.conn.SelectContext(ctx, &pairs, `SELECT key, coalesce(value, '') AS value FROM dataset LIMIT 1000`); err != nil {
		return err
	}
	entries := make(map[string]string)
	for _, pair := range pairs {
		entries[pair.Key] = pair.Value
	}
	var rules []Rule
	if err := d.conn.SelectContext(ctx, &rules, `
		SELECT name, after_move, coalesce(after_pass, '') AS after_pass, pass_legal, has_values
		FROM rules ORDER BY ordinal LIMIT ?`, mostRules); err != nil {
		return err
	}
	if d.Meta, err = parseMeta(entries, rules); err != nil {
		return err
	}

	if want, err = d.Objects(); err != nil {
		return err
	}
	if err := compare(want, found); err != nil {
		return err
	}
	for _, object := range want {
		delete(found, object.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		d.Added = append(d.Added, found[name].Type+" "+name)
	}
	return nil
}

func compare(want []Object, found map[string]Object) error {
	var faults []string
	for _, object := range want {
		if stored, ok := found[object.Name]; !ok {
			faults = append(faults, fmt.Sprintf("the %s %s is missing", object.Type, object.Name))
		} else if !object.same(stored) {
			faults = append(faults, fmt.Sprintf("the %s %s is redefined", object.Type, object.Name))
		}
	}
	if len(faults) > 0 {
		return fmt.Errorf("its schema is not that of format %d: %s", Version, strings.Join(faults, ", "))
	}
	return nil
}
