// Package carry copies the additions of one file, which are the tables, views, indexes and triggers that nimpass did not
// put there, into a file that is being built. The old file may come from a stranger, so its names are always quoted, and
// each of its definitions runs as one CREATE statement and nothing more.
package carry

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/internal/output"
	"nimpass/internal/sqltext"
	"nimpass/schema"
)

// A Report says what became of the additions of one file. Its names may be any text.
type Report struct {
	From    string // the path of the file
	Carried []Item
	Dropped []schema.Object // indexes that do not apply to the new file
	Left    []schema.Object // additions that stay in the old file, because the new file is of another game
	WhyLeft string          // continues "the new file", as in "is of another game"
}

// An Item is an addition that was carried over.
type Item struct {
	schema.Object
	Rewritten []string // the columns whose position ids were rewritten
}

// A Source is a file whose additions a new file is to get.
type Source struct {
	*schema.File
	Path       string
	IsReplaced bool // the new file takes its place, so an addition that is not carried over would be lost
}

// A copier carries the additions of one source. Its connection has the new file as main, and the source as old.
type copier struct {
	Source
	conn   *sqlx.Conn
	into   schema.Description
	report Report
}

// CopyTo adds the source's additions to the file at path, which has the given description and which no other program
// knows of yet. After an error, that file must be thrown away.
func (s Source) CopyTo(ctx context.Context, path string, into schema.Description) (Report, error) {
	c := copier{Source: s, into: into, report: Report{From: s.Path}}
	if err := s.CheckGame(into); err != nil || len(s.Additions) == 0 {
		return c.report, err
	}
	if !isSameGame(s.About, into) && s.IsReplaced {
		return Report{From: s.Path, Dropped: s.Additions}, nil // CheckGame has found only indexes.
	} else if !isSameGame(s.About, into) {
		return Report{From: s.Path, Left: s.Additions, WhyLeft: howOther(s.About, into)}, nil
	}
	uri, err := schema.URI(path)
	if err != nil {
		return Report{}, err
	}
	const options = "?mode=rw&nolock=1&_defensive=1&_dqs=0&_pragma=trusted_schema(0)&_pragma=synchronous(0)"
	db, err := sqlx.Open("sqlite", uri+options)
	if err != nil {
		return Report{}, err
	}
	c.conn, err = db.Connx(ctx)
	if err == nil {
		err = errors.Join(s.Hold(ctx, func(old string) error { return c.copyAll(ctx, old) }), c.conn.Close())
	}
	return c.report, errors.Join(err, db.Close())
}

func (c *copier) copyAll(ctx context.Context, oldURI string) error {
	// A journal in memory leaves no file behind, and still lets SQLite undo an index that it cannot finish.
	if _, err := c.conn.ExecContext(ctx, `PRAGMA journal_mode = MEMORY; ATTACH ? AS old; BEGIN`, oldURI); err != nil {
		return err
	}
	ids, err := c.findIDColumns(ctx)
	if err != nil {
		return err
	}
	// The triggers come last, so that none of them fires.
	for _, kind := range []string{"table", "view", "index", "trigger"} {
		for _, addition := range c.ofType(kind) {
			if err := c.copy(ctx, addition, ids[addition.Name]); err != nil {
				return c.cannotCarry(ctx, addition, err)
			}
		}
	}
	for _, view := range c.ofType("view") { // One view may use another, so all of them exist by now.
		if err := c.checkView(ctx, view); err != nil {
			return c.cannotCarry(ctx, view, err)
		}
	}
	_, err = c.conn.ExecContext(ctx, `COMMIT`)
	return err
}

func (s Source) ofType(kind string) []schema.Object {
	return slices.DeleteFunc(slices.Clone(s.Additions), func(o schema.Object) bool { return o.Type != kind })
}

// copy carries one addition over, or drops it if it is an index that does not apply. For a table, idColumns lists the
// columns that hold position ids.
func (c *copier) copy(ctx context.Context, addition schema.Object, idColumns []string) error {
	isThere, err := c.create(ctx, addition)
	switch {
	case err != nil && addition.Type == "index" && !machine.Failed(err) && ctx.Err() == nil:
		c.report.Dropped = append(c.report.Dropped, addition)
		return nil
	case err != nil:
		return err
	case addition.Type == "table":
		if err := c.copyRows(ctx, addition.Name, idColumns, isThere); err != nil {
			return err
		}
	}
	c.report.Carried = append(c.report.Carried, Item{addition, idColumns})
	return nil
}

// create runs the definition of an addition. It reports that the addition is there instead, if an earlier source has
// brought one of the same definition.
func (c *copier) create(ctx context.Context, addition schema.Object) (isThere bool, err error) {
	statements, _ := sqltext.Split(addition.SQL)
	if len(statements) == 1 && statements[0].Creates("virtual") {
		return false, errors.New("it is a virtual table, whose rows nimpass cannot copy")
	}
	if len(statements) != 1 || !statements[0].Creates(addition.Type) {
		return false, fmt.Errorf("its definition is not one plain CREATE %s", strings.ToUpper(addition.Type))
	}
	if err := c.checkConstants(statements[0], addition); err != nil {
		return false, err
	}
	var taken []schema.Object
	if err := c.conn.SelectContext(ctx, &taken, `
		SELECT type, name, coalesce(sql, '') AS sql FROM main.sqlite_master
		WHERE name = ? COLLATE NOCASE AND (type = 'trigger') = ?`, addition.Name, addition.Type == "trigger"); err != nil {
		return false, err
	}
	switch {
	case len(taken) == 0:
		_, err = c.conn.ExecContext(ctx, statements[0].SQL)
		return false, err
	case c.isReserved(addition.Name):
		return false, fmt.Errorf("nimpass needs that name for a %s of its own", taken[0].Type)
	case !taken[0].Same(addition):
		return false, fmt.Errorf("the file of --from has another %s", taken[0])
	}
	return true, nil
}

// isReserved reports whether nimpass has put an object of that name in the new file.
func (c *copier) isReserved(name string) bool {
	objects, _ := c.into.Objects() // The new file was made from these, so they have no error.
	extras, _ := c.into.Extras(func(string) string { return "SELECT 1" })
	return slices.ContainsFunc(append(objects, extras...), func(o schema.Object) bool {
		return strings.EqualFold(o.Name, name)
	})
}

// cannotCarry returns the error for an addition that cannot be carried over because of err.
func (s Source) cannotCarry(ctx context.Context, addition schema.Object, err error) error {
	if ctx.Err() != nil || machine.Failed(err) {
		return err
	}
	text := fmt.Sprintf("the %s of %s cannot be carried over: %s", addition, s.Path, sqltext.Message(err))
	drop := fmt.Sprintf("DROP %s %s", strings.ToUpper(addition.Type), sqltext.QuoteName(addition.Name))
	hints := hint.Of(err)
	if !s.IsReplaced {
		hints = append(hints, hint.Advice("--no-additions, which leaves all the additions in %s", hint.Command{s.Path}))
	}
	return hint.With(errors.New(output.EscapeControls(text)), append(hints,
		hint.Advice("nimpass sql --write -d %s, to change that %s or to enter %s",
			hint.Command{s.Path}, addition.Type, output.EscapeControls(drop)))...)
}
