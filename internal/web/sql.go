package web

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/output"
	"nimpass/internal/sqltext"
)

// sqlBytes is the longest SQL that the box takes.
const sqlBytes = 16 << 10

type sqlPage struct {
	frame
	SQL      string
	Fields   []field  // its parameters
	Wanted   []string // those that have no value yet
	Table    *resultPage
	Examples []offeredQuery
	Schema   []definition
}

type definition struct{ Name, SQL string }

func ownSQL(r request) (err error) {
	v := sqlPage{frame: r.frame("SQL"), SQL: r.params.Get("q")}
	for _, example := range r.backend.Examples() {
		offered := offeredQuery{link{Text: example.Question}, example.Lacks}
		if example.Lacks == "" {
			offered.Href = r.subject.link("/sql", "q", example.SQL)
		}
		v.Examples = append(v.Examples, offered)
	}
	// This comes first, so that the page has it even if the SQL uses up its time.
	for _, name := range r.file.Names(r.ctx, "table") {
		statements, _ := r.file.Definitions(r.ctx, name) // It is only for show.
		v.Schema = append(v.Schema, definition{output.Safe(name), output.SafeLines(strings.Join(statements, "\n\n"))})
	}
	if strings.TrimSpace(v.SQL) != "" {
		v.Table, err = r.run(&v)
		if v.Table == nil && err == nil && v.Wanted == nil {
			return nil
		}
	}
	v.Fields = r.subject.hidden(append(v.Fields, r.carried()...))
	r.refuse(&v.frame, cmp.Or(err, r.mistake))
	r.send("sql.html", &v)
	return nil
}

func (r request) run(v *sqlPage) (*resultPage, error) {
	if len(v.SQL) > sqlBytes {
		return nil, hint.With(fmt.Errorf("the SQL is longer than the limit of %d KiB", sqlBytes>>10),
			hint.Advice("nimpass sql, which takes more"))
	}
	text, err := input.Text([]byte(v.SQL))
	if err != nil {
		return nil, err
	}
	statements, _ := sqltext.Split(text)
	if len(statements) != 1 || statements[0].Dot != "" {
		return nil, hint.With(errors.New("the box takes one SQL statement"), useWith)
	}
	statement, params := statements[0], sqltext.Params{}
	names := []string{"q", "page", "format"}
	for _, name := range statement.Parameters() {
		f := field{Name: ":" + name, Value: r.params.Get(":" + name)}
		v.Fields = append(v.Fields, f)
		if f.Value != "" {
			err = errors.Join(err, params.Set(name+"="+f.Value))
		} else if !slices.Contains(statement.Options(), name) {
			v.Wanted = append(v.Wanted, f.Name)
		}
	}
	for name := range r.params { // The form may still have the parameters of the statement before.
		if strings.HasPrefix(name, ":") {
			names = append(names, name)
		}
	}
	if crossSite(r.Request) {
		return nil, errCrossSite
	}
	if err := cmp.Or(err, r.only(names...)); err != nil || v.Wanted != nil {
		return nil, err
	}
	// What a row of someone's own is about is known only if it says so, or the file has no other.
	l := linker{request: r}
	if games := r.backend.Games(r.ctx); len(games) == 1 {
		l.game = games[0]
	}
	if rules := r.backend.Rules(); len(rules) == 1 {
		l.rule = rules[0]
	}
	return l.offer("rows", func(show ask.Show) ([]hint.Note, error) {
		notes, err := r.file.SQL(r.ctx, statement, params, func(rows output.Rows) error {
			if len(rows.Columns) == 0 {
				return hint.With(errors.New("that statement gives no rows, and nothing that it makes outlasts the page"), useWith)
			}
			return show(rows)
		})
		return append(r.backend.Caveats(), notes...), err
	})
}

var useWith = hint.Advice("WITH in place of a temporary table, or a script in nimpass sql")
