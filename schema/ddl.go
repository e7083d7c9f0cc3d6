package schema

import (
	"embed"
	"fmt"
	"path"
	"regexp"
	"strings"
	"text/template"
)

//go:embed *.sql */*.sql
var ddl embed.FS

// An Object is a table, view or index of the format.
type Object struct {
	Type string `db:"type"` // as in sqlite_master
	Name string `db:"name"`
	SQL  string `db:"sql"` // its CREATE statement, with comments
}

var createStatement = regexp.MustCompile(`(?ms)^(CREATE (\w+) (\w+).*?);$`)

// expand runs templates, and returns what they create. Each is a file of the
// folder, or else defined in common.sql.
func expand(folder string, funcs template.FuncMap, about Description, names ...string) ([]Object, error) {
	paths := []string{"common.sql"}
	for _, name := range names {
		if path.Ext(name) == ".sql" {
			paths = append(paths, path.Join(folder, name))
		}
	}
	files, err := template.New("").Funcs(funcs).ParseFS(ddl, paths...)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, name := range names {
		if err := files.ExecuteTemplate(&text, name, about); err != nil {
			return nil, err
		}
	}
	var objects []Object
	for _, match := range createStatement.FindAllStringSubmatch(text.String(), -1) {
		objects = append(objects, Object{strings.ToLower(match[2]), match[3], match[1]})
	}
	return objects, nil
}

// A zero byte is no part of a comment: SQLite ends the whole statement there.
var commentOrSpace = regexp.MustCompile(`(?:--[^\n\x00]*|\s)+`)

// Same reports whether two objects differ at most in comments and layout, which
// a later release may improve within one format.
func (o Object) Same(other Object) bool {
	return o.Type == other.Type &&
		commentOrSpace.ReplaceAllString(o.SQL, " ") == commentOrSpace.ReplaceAllString(other.SQL, " ")
}

// A catalogue is the objects that a file holds, by name.
type catalogue map[string]Object

// has reports the wanted objects that are missing or redefined.
func (c catalogue) has(want ...Object) error {
	var faults []string
	for _, object := range want {
		if stored, ok := c[object.Name]; !ok {
			faults = append(faults, fmt.Sprintf("the %s %s is missing", object.Type, object.Name))
		} else if !object.Same(stored) {
			faults = append(faults, fmt.Sprintf("the %s %s is redefined", object.Type, object.Name))
		}
	}
	if len(faults) > 0 {
		return changedf("%s", strings.Join(faults, ", "))
	}
	return nil
}
