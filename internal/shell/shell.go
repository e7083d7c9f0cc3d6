// Package shell runs a user's own SQL on a dataset.
package shell

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/internal/suggest"
	"nimpass/schema"
)

// A Session is a dataset and the parameters that statements may use.
type Session struct {
	Data   *schema.Dataset
	Params Params
}

// Run runs one statement and hands its rows to read.
func (s Session) Run(ctx context.Context, statement Statement, read func(*sqlx.Rows) error) error {
	named, err := s.Params.bind(statement)
	if err != nil {
		return err
	}
	if statement.is(0, "attach") {
		return s.attach(ctx, statement)
	}
	if statement.is(0, ".") {
		return errors.New("a dot command is no SQL: it works only at the prompt\ntry: nimpass sql, with nothing after it")
	}
	args := make([]any, len(named))
	for i, arg := range named {
		args[i] = arg
	}
	err = s.Data.Query(ctx, statement.SQL, read, args...)
	if errors.Is(err, schema.ErrReadOnly) && statement.is(0, "pragma") {
		return fmt.Errorf("%w, so only pragmas that are known to be harmless run", err)
	}
	return s.explain(ctx, err)
}

// attach carries out ATTACH [DATABASE] file AS name, for reading only.
func (s Session) attach(ctx context.Context, statement Statement) error {
	at := 1
	if statement.is(at, "database") {
		at++
	}
	if len(statement.words) != at+3 || !statement.is(at+1, "as") {
		return errors.New("ATTACH takes a quoted file name or a parameter here\ntry: ATTACH 'other.db' AS other")
	}
	word := statement.words[at]
	path := unquote(word)
	if strings.Contains(":@$", word[:1]) {
		path = fmt.Sprint(s.Params[word[1:]])
	}
	if uri, err := url.Parse(path); err == nil && uri.Scheme == "file" {
		if path, err = url.PathUnescape(uri.Opaque + uri.EscapedPath()); err != nil {
			return err
		}
	}
	if err := s.Data.Attach(ctx, path, unquote(statement.words[at+2])); err != nil {
		return fmt.Errorf("cannot attach (only an existing file, and read-only): %w", s.explain(ctx, err))
	}
	return nil
}

var (
	driverDress = regexp.MustCompile(`(?s)^SQL logic error: (.*) \(1\)$`)
	noSuch      = regexp.MustCompile(`^no such (column|table|function): "?(?:[^ ]*\.)?([^ ".]+)`)
)

// explain puts an error of SQLite's in the user's terms.
func (s Session) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, schema.ErrReadOnly) {
		return fmt.Errorf("%w\ntry: CREATE TEMP TABLE or CREATE TEMP VIEW, which last until nimpass ends", err)
	}
	match := driverDress.FindStringSubmatch(err.Error())
	if match == nil {
		return err
	}
	message := match[1]
	if missing := noSuch.FindStringSubmatch(message); missing != nil {
		names := s.Names(ctx, missing[1])
		for _, name := range names {
			if name == missing[2] {
				return fmt.Errorf("%s (it exists, but not in the tables used here)", message)
			}
		}
		message += suggest.Hint(missing[2], names)
	}
	return errors.New(message)
}

// Names lists the names of one kind: table, column or function. They serve only
// as suggestions, so a failure gives fewer.
func (s Session) Names(ctx context.Context, kind string) (names []string) {
	const tables = `(SELECT * FROM pragma_table_list WHERE name NOT GLOB 'sqlite_*')`
	_ = s.Data.Query(ctx, map[string]string{
		"table":    `SELECT DISTINCT name FROM ` + tables + ` ORDER BY 1`,
		"column":   `SELECT DISTINCT c.name FROM ` + tables + ` t, pragma_table_info(t.name, t.schema) c ORDER BY 1`,
		"function": `SELECT DISTINCT name FROM pragma_function_list ORDER BY 1`,
	}[kind], func(rows *sqlx.Rows) error {
		for rows.Next() {
			var name string
			if err := rows.Scan(&name); err != nil {
				return err
			}
			names = append(names, name)
		}
		return nil
	})
	return names
}
