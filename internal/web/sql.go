package web

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/output"
	"nimpass/internal/sqltext"
	"nimpass/schema"
)

// sqlBytes is the longest SQL that the box takes.
const sqlBytes = 16 << 10

type sqlView struct {
	frame
	SQL      string
	Fields   []field // its parameters
	Table    *table
	Examples []link
	Schema   []definition
}

type definition struct{ Name, SQL string }

func ownSQL(r request) {
	v := sqlView{frame: r.frame("SQL"), SQL: r.URL.Query().Get("q")}
	open, err := r.file.Open(r.ctx)
	if err == nil {
		v.Examples = examples(open.About, r.defaultRule())
		// This comes first, so that the page has it even if the SQL uses up its time.
		for _, name := range r.file.Names(r.ctx, "table") {
			statements, _ := r.file.Definitions(r.ctx, name) // it is only for show
			v.Schema = append(v.Schema, definition{output.Safe(name), output.SafeLines(strings.Join(statements, "\n\n"))})
		}
	}
	if err == nil && strings.TrimSpace(v.SQL) != "" {
		v.Table, err = r.run(&v)
		if v.Table == nil && err == nil {
			return
		}
	}
	r.refuse(&v.frame, err)
	r.send("sql.html", &v)
}

func (r request) run(v *sqlView) (*table, error) {
	if len(v.SQL) > sqlBytes {
		return nil, hint.With(fmt.Errorf("the SQL is longer than the limit of %d KiB", sqlBytes>>10), hint.Advice("nimpass sql, which takes more"))
	}
	text, err := input.Text([]byte(v.SQL))
	if err != nil {
		return nil, err
	}
	statements, _ := sqltext.Split(text)
	if len(statements) != 1 || statements[0].Dot != "" {
		return nil, hint.With(errors.New("the box takes one SQL statement"), hint.Advice("WITH in place of a temporary table, or a script in nimpass sql"))
	}
	statement, params := statements[0], sqltext.Params{}
	var blank []string
	for _, name := range statement.Parameters() {
		f := field{Name: ":" + name, Value: r.URL.Query().Get(":" + name)}
		v.Fields = append(v.Fields, f)
		if f.Value != "" {
			err = errors.Join(err, params.Set(name+"="+f.Value))
		} else if !slices.Contains(statement.Options(), name) {
			blank = append(blank, f.Name)
		}
	}
	switch {
	case crossSite(r.Request):
		return nil, errCrossSite
	case err != nil:
		return nil, err
	case blank != nil:
		return nil, fmt.Errorf("give a value for %s", strings.Join(blank, ", "))
	}
	return r.offer("rows", scope{}, func(show ask.Show) ([]hint.Note, error) {
		first, err := r.file.SQLNotes(r.ctx)
		if err != nil {
			return nil, err
		}
		notes, err := r.file.SQL(r.ctx, statement, params, show)
		return append(first, notes...), err
	})
}

func examples(file schema.Description, rule string) (links []link) {
	all := []link{
		{"How many losses have each number of heaps?",
			"SELECT heap_count, count(*) AS losses\nFROM positions_by_value\nWHERE rule = '" + rule + "' AND value = 0\nGROUP BY heap_count"},
		{"The first positions, smallest first", "SELECT *\nFROM positions\nORDER BY id\nLIMIT 30"},
		{"Where the rule changes who wins", "SELECT heaps, nim_sum, outcome\nFROM position_values\nWHERE rule = '" + rule +
			"' AND (outcome = 'loss') <> (nim_sum = 0)\nORDER BY position_id\nLIMIT 30"},
	}
	if _, ok := file.(schema.Atlas); ok {
		all = []link{
			{"Which games have the most classes?", "SELECT game, rule, classes, solved\nFROM games\nORDER BY classes DESC\nLIMIT 30"},
			{"Where does the pass delay the period?", "SELECT game, rule, preperiod, plain_preperiod\nFROM games\nWHERE preperiod > plain_preperiod"},
			{"The classes that lose", "SELECT game, rule, heaps, plain\nFROM classes\nWHERE value = 0"},
		}
	}
	for _, example := range all {
		links = append(links, link{example.Text, address("/sql", "q", example.Href)})
	}
	return links
}
