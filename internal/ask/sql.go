package ask

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/sqlfunc"
	"nimpass/internal/sqltext"
	"nimpass/queries"
	"nimpass/schema"
)

// SQLNotes returns what anyone should know before they run their own SQL on the file.
func (f *File) SQLNotes(ctx context.Context) ([]hint.Note, error) {
	_, err := f.Open(ctx)
	if f.folder != nil { // The notes of its files come with each statement.
		return f.folder.unlike, err
	}
	return f.backend(ctx).Caveats(), err
}

// SQL runs one of the user's own statements, passes its rows to show, and returns the notes on them. Temporary tables
// and attached files last until Close. Besides the given parameters, the statement has those of [File.Constants].
func (f *File) SQL(
	ctx context.Context, statement sqltext.Statement, given sqltext.Params, show Show,
) ([]hint.Note, error) {
	if err := statement.Check(); err != nil {
		return nil, err
	}
	open, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	if f.folder != nil {
		return f.folder.sql(ctx, statement, given, true, show)
	}
	params := f.withConstants(ctx, statement, given)
	query, named, err := params.Bind(statement)
	if err != nil {
		return nil, err
	}
	if statement.IsAttach() {
		return f.attach(ctx, statement, params)
	}
	if step := statement.TransactionStep(); f.write != nil && step != 0 && step != sqltext.Savepoint {
		return nil, f.takeStep(ctx, step)
	}
	if name, isShipped := queries.NameOf(open.About, statement.SQL); isShipped {
		return f.answerShipped(ctx, name, given, show)
	}
	if f.needsSeries(ctx, statement) {
		if _, err := f.queryStrings(ctx, sqlfunc.CreateSeries); err != nil {
			return nil, err
		}
	}
	if err := f.checkSQL(ctx, statement, params); err != nil {
		return nil, err
	}
	args := make([]any, len(named))
	for i, arg := range named {
		args[i] = arg
	}
	var shown rowCounter
	run := func(ctx context.Context, read func(*sqlx.Rows) error) error {
		return f.withShortValues(ctx, statement, func() error { return open.Query(ctx, query, read, args...) })
	}
	err = showInterruptibly(ctx, run, func(rows output.Rows) error {
		for i, heading := range rows.Columns {
			rows.Columns[i] = sqltext.AsTyped(heading)
		}
		return show(shown.count(rows))
	})
	if errors.Is(err, schema.ErrReadOnly) && statement.IsPragma() {
		if f.Writable {
			err = errors.New("not allowed: only additions may change")
		}
		return nil, fmt.Errorf("%w, so only pragmas that are known to be harmless run", err)
	}
	if err != nil {
		return nil, f.rewordSQLiteError(ctx, err)
	}
	return f.periodNotes(ctx, statement, params, shown.hasNull), nil
}

// needsSeries reports whether the statement uses generate_series. Its arguments may also be given as conditions, as in
// WHERE start = 1 AND stop = 9, but a name without brackets may mean a table of the user's.
func (f *File) needsSeries(ctx context.Context, statement sqltext.Statement) bool {
	const name = sqlfunc.Series
	return statement.Calls(name) ||
		statement.CountOf(name) > 0 && !statement.MayDefineTable(name) && !slices.Contains(f.Names(ctx, "table"), name)
}

// answerShipped answers a statement that is the SQL of a shipped query, as nimpass query would. The SQL itself cannot
// refuse a question that the file cannot answer, and would give no rows.
func (f *File) answerShipped(ctx context.Context, name string, params sqltext.Params, show Show) ([]hint.Note, error) {
	query, _ := queries.FindFor(f.open.About, name)
	values := make(Values)
	for _, p := range query.Params {
		if value := params[p.Name]; value != nil {
			values[p.Name] = fmt.Sprint(value)
		}
	}
	q, err := Ask(name, values)
	if err != nil {
		return nil, err
	}
	return f.Answer(ctx, q, show)
}

// attach carries out an ATTACH, for reading only. It returns the caveats of the attached file.
func (f *File) attach(ctx context.Context, statement sqltext.Statement, params sqltext.Params) ([]hint.Note, error) {
	if f.InBrowser {
		return nil, hint.With(errors.New("ATTACH is not allowed here"), hint.Advice("nimpass sql, which allows it"))
	}
	path, name, err := statement.Attachment(params)
	if err != nil {
		return nil, err
	}
	if err := f.open.Attach(ctx, path, name); err != nil {
		return nil, fmt.Errorf("cannot attach (only an existing file, and read-only): %w", f.rewordSQLiteError(ctx, err))
	}
	if f.attached == nil {
		f.attached = make(map[string]*File)
	}
	if detached := f.attached[name]; detached != nil {
		_ = detached.Close() // The file was only read, so nothing can be lost.
	}
	f.attached[name] = &File{Path: path}
	caveats, _ := f.attached[name].SQLNotes(ctx) // Any other SQLite file has no caveats, and no columns to check.
	return caveats, nil
}

// hasTemporary reports whether the user's SQL has made a temporary table or view of the given name.
func (f *File) hasTemporary(ctx context.Context, name string) bool {
	found, _ := f.queryStrings(ctx, `SELECT name FROM sqlite_temp_master WHERE name = ? COLLATE NOCASE`, name)
	return found != nil
}

var noSuch = regexp.MustCompile(`^no such (column|table|function): "?(?:[^ ]*\.)?([^ ".]+)`)

// rewordSQLiteError makes an error from SQLite easier to read. It removes the text that the driver wraps around the
// message, and suggests the nearest name for an unknown table, column or function.
func (f *File) rewordSQLiteError(ctx context.Context, err error) error {
	if errors.Is(err, schema.ErrReadOnly) {
		return f.explainReadOnly(err)
	}
	message := sqltext.Message(err)
	if message == err.Error() {
		return err
	}
	if strings.Contains(message, "parameters are not allowed in views") {
		return hint.With(errors.New(message), hint.Advice("the number itself in place of the parameter"))
	}
	if missing := noSuch.FindStringSubmatch(message); missing != nil {
		names := f.Names(ctx, missing[1])
		if slices.Contains(names, missing[2]) {
			return fmt.Errorf("%s (it exists, but not in the tables used here)", message)
		}
		message += hint.Nearest(missing[2], names)
	}
	return errors.New(message)
}

// Names lists the names that SQL can use on this file. kind is "table", "column" or "function". The names serve only as
// suggestions, so an error is ignored and just makes the list shorter.
func (f *File) Names(ctx context.Context, kind string) []string {
	const tables = `(SELECT * FROM pragma_table_list WHERE name NOT GLOB 'sqlite_*')`
	names, _ := f.queryStrings(ctx, map[string]string{
		"table":    `SELECT DISTINCT name FROM ` + tables + ` ORDER BY 1`,
		"column":   `SELECT DISTINCT c.name FROM ` + tables + ` t, pragma_table_info(t.name, t.schema) c ORDER BY 1`,
		"function": `SELECT DISTINCT name FROM pragma_function_list ORDER BY 1`,
	}[kind])
	return names
}

// Definitions returns the CREATE statements of a table and its indexes. If table is empty, it returns all the CREATE
// statements of the file.
func (f *File) Definitions(ctx context.Context, table string) ([]string, error) {
	definitions, err := f.queryStrings(ctx, `
		SELECT sql || ';' FROM (SELECT * FROM sqlite_master UNION ALL SELECT * FROM sqlite_temp_master)
		WHERE name NOT GLOB 'sqlite_*' AND (?1 = '' OR tbl_name = ?1 COLLATE NOCASE)`, table)
	if err == nil && len(definitions) == 0 {
		err = fmt.Errorf("no such table: %s%s", table, hint.Nearest(table, f.Names(ctx, "table")))
	}
	return definitions, err
}

// queryStrings runs a query that has one column, and returns the values as strings. It uses the connection of the
// user's own SQL, so the query sees the user's temporary tables and attached files.
func (f *File) queryStrings(ctx context.Context, query string, args ...any) (texts []string, err error) {
	open, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	err = open.Query(ctx, query, func(rows *sqlx.Rows) error {
		for rows.Next() {
			var text string
			if err := rows.Scan(&text); err != nil {
				return err
			}
			texts = append(texts, text)
		}
		return nil
	}, args...)
	return texts, err
}
