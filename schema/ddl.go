package schema

import (
	"embed"
	"regexp"
	"slices"
	"strings"
	"text/template"
)

//go:embed *.sql
var ddl embed.FS

// An Object is a table, view or index of the format.
type Object struct {
	Type string `db:"type"` // as in sqlite_master
	Name string `db:"name"`
	SQL  string `db:"sql"` // its CREATE statement, with comments
}

var createStatement = regexp.MustCompile(`(?ms)^(CREATE (\w+) (\w+).*?);$`)

// Objects returns the schema of the dataset: tables, then views, then indexes.
func (m Meta) Objects() ([]Object, error) {
	type cell struct{ Rule, Row string }
	files, err := template.New("").Funcs(template.FuncMap{
		"cell":      func(rule, row string) cell { return cell{rule, row} },
		"columns":   func() []Rule { return m.Columns },
		"listed":    m.listed,
		"next":      func(i int) int { return i + 1 },
		"slots":     m.slotNumbers,
		"viaNimSum": m.viaNimSum,
	}).ParseFS(ddl, "*.sql")
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, name := range []string{"tables.sql", "views.sql", "indexes.sql"} {
		if err := files.ExecuteTemplate(&text, name, m); err != nil {
			return nil, err
		}
	}
	var objects []Object
	for _, match := range createStatement.FindAllStringSubmatch(text.String(), -1) {
		objects = append(objects, Object{strings.ToLower(match[2]), match[3], match[1]})
	}
	return objects, nil
}

func (m Meta) slotNumbers() []int {
	numbers := make([]int, m.Slots())
	for i := range numbers {
		numbers[i] = i + 1
	}
	return numbers
}

// listed returns the rules whose every value up to the cap is in the file.
func (m Meta) listed() []Rule {
	return slices.DeleteFunc(slices.Clone(m.Columns), func(r Rule) bool { return m.Partial && r.Name != m.Rules[0] })
}

// viaNimSum reports whether a rule does without an index of its own, and finds
// a value through value_groups and the index on nim_sum. That is right for any
// rule, and quick where the nim-sum fixes the value. It does so when no pass
// ever looks at the board, as such passes are just another part of the sum.
func (m Meta) viaNimSum(rule Rule) bool {
	if m.Partial {
		return false
	}
	if !slices.Contains(m.Rules, rule.Name) {
		return true
	}
	for range m.Columns {
		if rule.AfterMove != rule.Name || rule.PassLegal != "always" {
			break
		}
		rule, _ = m.Rule(rule.AfterPass)
	}
	return rule.Name == "plain"
}

// A zero byte is no part of a comment: SQLite ends the whole statement there.
var commentOrSpace = regexp.MustCompile(`(?:--[^\n\x00]*|\s)+`)

// same reports whether two objects differ at most in comments and layout, which
// a later release may improve within one format.
func (o Object) same(other Object) bool {
	return o.Type == other.Type &&
		commentOrSpace.ReplaceAllString(o.SQL, " ") == commentOrSpace.ReplaceAllString(other.SQL, " ")
}
