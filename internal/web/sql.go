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
	"nimpass/internal/plot"
	"nimpass/internal/sqltext"
)

// maxSQLBytes is the length of the longest statement that the SQL page accepts.
const maxSQLBytes = 16 << 10

type sqlPage struct {
	frame
	SQL           string
	Fields        []field // the form's fields: one for each parameter of the statement, and the hidden ones
	PictureFields []field
	Draws         bool     // the user has asked for a picture, so the Enter key draws again
	Unfilled      []string // the required parameters that have no value yet
	Table         *resultPage
	DrawAt        string      // the address that draws the rows as a picture, if they look like points
	Picture       *sqlPicture // shown instead of Table, if the user asked for a picture
	Examples      []offeredQuery
	Schema        []definition
}

type definition struct{ Name, SQL string }

func ownSQL(r request) (err error) {
	v := sqlPage{frame: r.frame("SQL"), SQL: r.params.Get("q"), PictureFields: r.pictureFields()}
	v.Draws = r.params.Get("view") == "picture" || slices.Contains(plot.Formats(), r.params.Get("format"))
	for _, example := range r.backend.Examples(r.subject.Rule.Name) {
		offered := offeredQuery{link{Text: example.Question}, example.WhyUnanswerable}
		if example.WhyUnanswerable == "" {
			offered.Href = r.subject.link("/sql", "q", example.SQL)
		}
		v.Examples = append(v.Examples, offered)
	}
	// The schema is read before the user's SQL runs, so that the page still shows it if that SQL reaches the time
	// limit.
	for _, name := range r.file.Names(r.ctx, "table") {
		statements, _ := r.file.Definitions(r.ctx, name) // The page is still useful without a definition.
		v.Schema = append(v.Schema, definition{
			output.EscapeControls(name), output.EscapeLines(strings.Join(statements, "\n\n"))})
	}
	if strings.TrimSpace(v.SQL) != "" {
		err = r.runSQL(&v)
		if v.Table == nil && v.Picture == nil && err == nil && v.Unfilled == nil {
			return nil // A download has been sent.
		}
	}
	v.Fields = r.subject.withHiddenFields(append(v.Fields, r.limitField()...))
	r.refuse(&v.frame, cmp.Or(err, r.subjectErr))
	r.send("sql.html", &v)
	return nil
}

// runSQL runs the user's statement, and puts its rows or their picture on the page. If the request is for a download,
// it sends the download instead.
func (r request) runSQL(v *sqlPage) error {
	if len(v.SQL) > maxSQLBytes {
		return hint.With(fmt.Errorf("the SQL is longer than the limit of %d KiB", maxSQLBytes>>10),
			hint.Advice("nimpass sql, which accepts longer statements"))
	}
	text, err := input.Text([]byte(v.SQL))
	if err != nil {
		return err
	}
	statements, _ := sqltext.Split(text)
	if len(statements) != 1 || statements[0].Dot != "" {
		return hint.With(errors.New("this page runs exactly one SQL statement"), useWith)
	}
	statement, params := statements[0], sqltext.Params{}
	names := append([]string{"q", "page", "format", "view"}, pictureParams...)
	for _, name := range statement.Parameters() {
		f := field{Name: ":" + name, Value: r.params.Get(":" + name)}
		if constant, ok := r.file.Constants(r.ctx)[name]; ok && f.Value == "" {
			f.Value = fmt.Sprint(constant)
		}
		v.Fields = append(v.Fields, f)
		if f.Value != "" {
			err = errors.Join(err, params.Set(name+"="+f.Value))
		} else if !slices.Contains(statement.Options(), name) {
			v.Unfilled = append(v.Unfilled, f.Name)
		}
	}
	// Accept any :name, because the form may still have the fields of the previous statement.
	for name := range r.params {
		if strings.HasPrefix(name, ":") {
			names = append(names, name)
		}
	}
	if crossSite(r.Request) {
		return errCrossSite
	}
	if view := r.params.Get("view"); !slices.Contains([]string{"", "rows", "picture"}, view) {
		return fmt.Errorf("the parameter view must be rows or picture, not %q", view)
	}
	if err := cmp.Or(err, r.checkParams(names...)); err != nil || v.Unfilled != nil {
		return err
	}
	if v.Draws {
		v.Picture, err = r.pictureOfSQL(statement, params)
		return err
	}
	v.Table, err = r.rowsOfSQL(statement, params)
	if t := v.Table; t != nil && (len(t.Columns) == 2 || len(t.Columns) == 3) &&
		t.Columns[0].Number && t.Columns[1].Number {
		v.DrawAt = r.addressWith("view", "picture")
	}
	return err
}

func (r request) rowsOfSQL(statement sqltext.Statement, params sqltext.Params) (*resultPage, error) {
	// The user's own rows need not be about the subject. A row's game and rule are known only if the row has columns
	// that name them, or if the file has just one game or one rule.
	l := linker{request: r}
	if games := r.backend.Games(r.ctx); len(games) == 1 {
		l.game = games[0]
	}
	if rules := r.backend.Rules(); len(rules) == 1 {
		l.rule = rules[0]
	}
	return l.pagedOrDownload("rows", func(show ask.Show) ([]hint.Note, error) {
		notes, err := r.file.SQL(r.ctx, statement, params, func(rows output.Rows) error {
			if len(rows.Columns) == 0 {
				err := errors.New("that statement returns no rows, " +
					"and anything that it creates is discarded once the page has loaded")
				return hint.With(err, useWith)
			}
			return show(rows)
		})
		return append(r.backend.Caveats(), notes...), err
	})
}

var useWith = hint.Advice("WITH in place of a temporary table, or a script in nimpass sql")
