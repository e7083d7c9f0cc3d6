// Package queries holds the SQL that ships with nimpass, with one .sql file for each question. It lists these queries,
// checks that a nimpass file can answer them, binds their arguments and runs them.
package queries

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"nimpass/internal/sqltext"
	"nimpass/schema"
)

//go:embed *.sql */*.sql
var files embed.FS

// A Query is one SELECT statement with a header comment. Name is the name of its .sql file, and the other fields come
// from the text of that file.
type Query struct {
	Name        string
	Description string // one line
	Help        string // what the rows mean
	SQL         string
	Params      []Param
	// Header has the other declarations in the comment at the top of the query's file.
	Header Header

	fileKind schema.Kind   // the kind of file that the query reads
	code     func() string // returns SQL without its comments and layout
}

// A Kind says what a parameter holds.
type Kind string

// The kinds of parameter.
const (
	Number   Kind = "number"   // a whole number from 0
	Value    Kind = "value"    // a Grundy value or nim-sum
	Position Kind = "position" // a board such as 1+2+7, or a state such as (4, 3, 13)
	Rule     Kind = "rule"     // the name of a rule
	Game     Kind = "game"     // the stored name of a game, such as kayles or octal:0.6
)

// A Param is a named parameter of a query.
type Param struct {
	Name     string
	Kind     Kind
	Required bool
	Help     string
}

// For returns the shipped queries for the given kind of file, sorted by name. Where several kinds of file have a query
// of the same name, the queries ask the same question.
func For(kind schema.Description) []Query { return slices.Clone(shipped()[kind.Kind()]) }

// Answered returns the shipped queries that the file can answer for at least some arguments.
func Answered(file schema.Description) []Query {
	return slices.DeleteFunc(For(file), func(q Query) bool { return !answererOf(file).answers(q) })
}

// FindFor returns the shipped query with the given name for the given kind of file, and reports whether it exists.
func FindFor(kind schema.Description, name string) (Query, bool) {
	for _, q := range shipped()[kind.Kind()] {
		if q.Name == name {
			return q, true
		}
	}
	return Query{}, false
}

// NameOf returns the name of the shipped query that a statement is, apart from comments and layout. The statement has
// no closing semicolon.
func NameOf(kind schema.Description, sql string) (name string, isShipped bool) {
	// Every shipped query has a parameter or reads the table dataset. Most other SQL does neither, and is spared the rest.
	if !strings.Contains(sql, ":") && !strings.Contains(sql, "dataset") {
		return "", false
	}
	code := sqltext.Code(sql + "\n;")
	for _, q := range shipped()[kind.Kind()] {
		if q.code() == code {
			return q.Name, true
		}
	}
	return "", false
}

var shipped = sync.OnceValue(func() map[schema.Kind][]Query {
	byKind := make(map[schema.Kind][]Query)
	for _, about := range schema.Kinds() {
		all, err := load(about)
		if err != nil {
			panic(err) // The .sql files are embedded in the program, so any test would catch this mistake.
		}
		byKind[about.Kind()] = all
	}
	return byKind
})

func load(about schema.Description) ([]Query, error) {
	names, err := fs.Glob(files, path.Join(answererOf(about).folder(), "*.sql"))
	if err != nil {
		return nil, err
	}
	var all []Query
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		q, err := parse(strings.TrimSuffix(path.Base(name), ".sql"), string(text))
		if err != nil {
			return nil, fmt.Errorf("queries/%s: %w", name, err)
		}
		q.fileKind, q.code = about.Kind(), sync.OnceValue(func() string { return sqltext.Code(q.SQL) })
		all = append(all, q)
	}
	return all, nil
}
