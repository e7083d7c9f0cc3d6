// Package queries holds the SQL that ships with nimpass, one file a question,
// and lists, binds and runs it.
package queries

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed *.sql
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

	needsValues bool
	partial     string // which partial files can answer: none (""), "stored" or "nim"
}

// A Kind says what a parameter holds.
type Kind string

// The kinds of parameter.
const (
	Number   Kind = "number"   // a whole number from 0
	Value    Kind = "value"    // a Grundy value or nim-sum
	Position Kind = "position" // heaps parted by +: 1+2+7
	Rule     Kind = "rule"     // the name of a rule
)

// A Param is a named parameter of a query.
type Param struct {
	Name     string
	Kind     Kind
	Required bool
	Help     string
}

// All returns the shipped queries, by name.
func All() []Query { return slices.Clone(shipped()) }

// Find returns the shipped query of that name.
func Find(name string) (Query, bool) {
	for _, q := range shipped() {
		if q.Name == name {
			return q, true
		}
	}
	return Query{}, false
}

var shipped = sync.OnceValue(func() []Query {
	all, err := load(files)
	if err != nil {
		panic(err) // the files are part of the program, so any test finds this
	}
	return all
})

func load(folder fs.FS) ([]Query, error) {
	names, err := fs.Glob(folder, "*.sql")
	if err != nil {
		return nil, err
	}
	var all []Query
	for _, name := range names {
		text, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		q, err := parse(strings.TrimSuffix(name, ".sql"), string(text))
		if err != nil {
			return nil, fmt.Errorf("queries/%s: %w", name, err)
		}
		all = append(all, q)
	}
	return all, nil
}

var paramLine = regexp.MustCompile(`^(argument|option) (\w+) \((number|value|position|rule)\): (.+)$`)

// parse reads the header of a query: the comment before its first blank line.
// That has three paragraphs: the description, the help and the declarations.
func parse(name, text string) (Query, error) {
	header, _, _ := strings.Cut(text, "\n\n")
	paragraphs := strings.Split(strings.ReplaceAll(strings.TrimPrefix(header, "-- "), "\n-- ", "\n"), "\n--\n")
	if len(paragraphs) < 2 || len(paragraphs) > 3 {
		return Query{}, fmt.Errorf("the header has %d paragraphs, not a description, help and declarations", len(paragraphs))
	}
	q := Query{Name: name, Description: paragraphs[0], Help: paragraphs[1], SQL: text}
	for line := range strings.Lines(strings.Join(paragraphs[2:], "")) {
		line = strings.TrimSpace(line)
		key, value, _ := strings.Cut(line, ": ")
		switch match := paramLine.FindStringSubmatch(line); {
		case match != nil:
			q.Params = append(q.Params, Param{match[2], Kind(match[3]), match[1] == "argument", match[4]})
		case line == "needs: values":
			q.needsValues = true
		case line == "depends: bounds":
			q.NamesBounds = true
		case line == "partial: stored", line == "partial: nim":
			q.partial = value
		case key == "empty":
			q.Empty = value
		default:
			return Query{}, fmt.Errorf("cannot read the declaration %q", line)
		}
	}
	return q, nil
}
