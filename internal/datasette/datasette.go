// Package datasette generates the configuration with which Datasette (https://datasette.io) shows a nimpass file: notes
// on its tables and columns, and a form for each shipped query.
package datasette

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"nimpass/queries"
	"nimpass/schema"
)

type metadata struct {
	Title       string              `json:"title"`
	Description string              `json:"description"`
	Databases   map[string]database `json:"databases"`
}

type database struct {
	Description string                `json:"description"`
	Tables      map[string]tableNotes `json:"tables"`
	Queries     map[string]form       `json:"queries"`
}

type tableNotes struct {
	Description string            `json:"description"`
	Columns     map[string]string `json:"columns"`
}

type form struct {
	Title       string   `json:"title"`
	Description string   `json:"description"`
	SQL         string   `json:"sql"`
	Params      []string `json:"params"`
}

// Metadata returns the JSON for Datasette's --metadata and --config flags, for the nimpass file at path. The notes on
// the tables and the SQL of the queries come from this program, never from the file.
func Metadata(path string, file schema.Description) ([]byte, error) {
	objects, err := file.Objects()
	if err != nil {
		return nil, err
	}
	extras, err := queries.Extras(file)
	if err != nil {
		return nil, err
	}
	about := fmt.Sprintf("%s. Digest: %s.", file.Summary(), file.StoredDigest())
	db := database{about, map[string]tableNotes{}, map[string]form{}}
	for _, object := range append(objects, extras...) {
		if object.Type != "index" {
			db.Tables[object.Name] = notes(object.SQL)
		}
	}
	for _, q := range queries.Answered(file) {
		name := q.Name
		if _, taken := db.Tables[name]; taken {
			name += "-query" // a table of the same name has the same URL, and would hide the query
		}
		db.Queries[name] = formOf(q, file)
	}
	// Datasette names a database after its file.
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return json.MarshalIndent(metadata{"nimpass: " + stem, about, map[string]database{stem: db}}, "", "  ")
}

// formOf returns the Datasette form (a "canned query") for a shipped query.
func formOf(q queries.Query, file schema.Description) form {
	f := form{Title: q.Name + ": " + q.Description, SQL: q.SQL, Params: []string{}}
	text := []string{strings.ReplaceAll(q.Help, "\n", " ")}
	for _, p := range q.Params {
		help := p.Help
		switch {
		case p.Kind == queries.Rule && !p.Required && !q.Header.CoversEachRule:
			help += " (optional; the default is " + file.DefaultRule() + ")"
		case !p.Required:
			help += " (optional)"
		}
		f.Params, text = append(f.Params, p.Name), append(text, p.Name+": "+help+".")
	}
	f.Description = strings.Join(text, " ") + " The file: " + file.Summary() + "."
	return f
}

// comment matches a line of a CREATE statement that has a SQL comment. The groups are the column's name, which is empty
// if the comment is alone on its line, and the comment's text.
var comment = regexp.MustCompile(`^  "?([\pL\pN_]*).*?-- (.*)`)

// notes extracts the descriptions from the SQL comments in a CREATE statement. A comment on a line of its own describes
// the table, and a comment after a column's name describes that column.
func notes(create string) tableNotes {
	t := tableNotes{Columns: map[string]string{}}
	head, _, _ := strings.Cut(create, "\n)")
	for line := range strings.SplitSeq(head, "\n") {
		if match := comment.FindStringSubmatch(line); match != nil && match[1] == "" {
			t.Description = strings.TrimSpace(t.Description + " " + match[2])
		} else if match != nil {
			t.Columns[match[1]] = match[2]
		}
	}
	return t
}
