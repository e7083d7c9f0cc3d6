// Package queries holds the SQL that ships with nimpass, one file a question,
// and lists, binds and runs it.
package queries

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"nimpass/schema"
)

//go:embed *.sql */*.sql
var files embed.FS

// A Query is one commented SELECT. All but its name comes from its file.
type Query struct {
	Name        string
	Description string // one line
	Help        string // what the rows mean
	SQL         string
	Params      []Param
	// Empty says what it means when there is no row. It may be blank.
	Empty string
	// NamesBounds is set where an answer is misleading without its bounds.
	NamesBounds bool

	asks     schema.Kind // of file; zero in a query that a program has written itself
	declared map[string][]string
}

// Declared returns what the header says after that key, as "values" in the line "needs: values", or nothing.
func (q Query) Declared(key string) string { return strings.Join(q.declared[key], ", ") }

// needs reports whether the header names that among its needs, of which it may have several.
func (q Query) needs(what string) bool { return slices.Contains(q.declared["needs"], what) }

// A Kind says what a parameter holds.
type Kind string

// The kinds of parameter.
const (
	Number   Kind = "number"   // a whole number from 0
	Value    Kind = "value"    // a Grundy value or nim-sum
	Position Kind = "position" // heaps parted by +, as 1+2+7, or a state, as (4, 3, 13)
	Rule     Kind = "rule"     // the name of a rule
	Game     Kind = "game"     // as stored: kayles, octal:0.6
)

// A Param is a named parameter of a query.
type Param struct {
	Name     string
	Kind     Kind
	Required bool
	Help     string
}

// All returns the shipped queries of a dataset, by name.
//
// Deprecated: Use [For].
func All() []Query { return For(schema.Meta{}) }

// For returns the shipped queries of that kind of file, by name. A name means
// the same question in each kind that has it.
func For(kind schema.Description) []Query { return slices.Clone(shipped()[kind.Kind()]) }

// Find returns the shipped query of that name for a dataset.
//
// Deprecated: Use [FindFor].
func Find(name string) (Query, bool) { return FindFor(schema.Meta{}, name) }

// Answered returns the shipped queries that have any answers in the file.
func Answered(file schema.Description) []Query {
	return slices.DeleteFunc(For(file), func(q Query) bool { return !answererOf(file).answers(q) })
}

// FindFor returns the shipped query of that name for that kind of file.
func FindFor(kind schema.Description, name string) (Query, bool) {
	for _, q := range shipped()[kind.Kind()] {
		if q.Name == name {
			return q, true
		}
	}
	return Query{}, false
}

var shipped = sync.OnceValue(func() map[schema.Kind][]Query {
	byKind := make(map[schema.Kind][]Query)
	for _, about := range schema.Kinds() {
		all, err := load(about)
		if err != nil {
			panic(err) // The files are part of the program, so any test finds this.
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
		q.asks = about.Kind()
		all = append(all, q)
	}
	return all, nil
}

var paramLine = regexp.MustCompile(`^(argument|option) (\w+) \((number|value|position|rule|game)\): (.+)$`)

// declaration matches the other lines of a header. docs/architecture.md says what each means.
var declaration = regexp.MustCompile(`^(?:` + strings.Join([]string{
	`needs: (?:values|heaps|sums|classes)`, `rules: (?:each|plain too)`, `partial: (?:stored|nim)`, `depends: bounds`,
	`gives: (?:value|turns|winning turns|missing heap|boards|company|periods|sequence)`, `holds: .+`, `empty: .+`,
	`empty under: rules where the nim-sum fixes the value`, `empty in: games where a heap is worth its size`,
}, "|") + `)$`)

// parse reads the header of a query: the comment before its first blank line.
// That has three paragraphs: the description, the help and the declarations.
func parse(name, text string) (Query, error) {
	header, _, _ := strings.Cut(text, "\n\n")
	paragraphs := strings.Split(strings.ReplaceAll(strings.TrimPrefix(header, "-- "), "\n-- ", "\n"), "\n--\n")
	if len(paragraphs) < 2 || len(paragraphs) > 3 {
		return Query{}, fmt.Errorf("the header has %d paragraphs, not a description, help and declarations",
			len(paragraphs))
	}
	q := Query{Name: name, Description: paragraphs[0], Help: paragraphs[1], SQL: text,
		declared: make(map[string][]string)}
	for line := range strings.Lines(strings.Join(paragraphs[2:], "")) {
		line = strings.TrimSpace(line)
		key, value, _ := strings.Cut(line, ": ")
		switch match := paramLine.FindStringSubmatch(line); {
		case match != nil:
			q.Params = append(q.Params, Param{match[2], Kind(match[3]), match[1] == "argument", match[4]})
		case declaration.MatchString(line):
			q.declared[key] = append(q.declared[key], value)
		default:
			return Query{}, fmt.Errorf("cannot read the declaration %q", line)
		}
	}
	q.Empty, q.NamesBounds = q.Declared("empty"), q.Declared("depends") == "bounds"
	return q, nil
}
