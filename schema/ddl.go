package schema

import (
	"embed"
	"fmt"
	"path"
	"regexp"
	"strings"
	"text/template"
	"unicode"

	"nimpass/internal/sqltext"
)

//go:embed *.sql */*.sql
var ddl embed.FS

// An Object is a table, view or index that a file format defines.
type Object struct {
	Type string `db:"type"` // as in sqlite_master
	Name string `db:"name"`
	SQL  string `db:"sql"` // its CREATE statement, with comments
}

var createStatement = regexp.MustCompile(`(?ms)^(CREATE (\w+) (\w+).*?);$`)

// renderDDL executes the named SQL templates with about as their data, and returns the objects that the resulting
// CREATE statements define. A name that ends in .sql is a file in the given folder. Any other name is a template that
// common.sql defines.
func renderDDL(folder string, funcs template.FuncMap, about Description, names ...string) ([]Object, error) {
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

// Same reports whether two objects are equal apart from their comments and layout. A later release may improve those
// without changing the format number.
func (o Object) Same(other Object) bool {
	return o.Type == other.Type && (o.SQL == other.SQL || sqltext.Code(o.SQL) == sqltext.Code(other.SQL))
}

// A catalogue holds the objects that were found in a file. The key is the name with its ASCII letters in lower case,
// because to SQLite a view Options is the view options.
type catalogue map[string]Object

func catalogueKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return r
		}
		return unicode.ToLower(r)
	}, name)
}

// require returns an error that names each wanted object which the file lacks or defines differently. It returns nil if
// the file has all the objects unchanged.
func (c catalogue) require(want ...Object) error {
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

// requireCommon is require for a table of common.sql, which has the same definition in every file.
func (c catalogue) requireCommon(table string) error {
	want, err := renderDDL("", nil, Meta{}, table)
	if err != nil {
		return err
	}
	return c.require(want...)
}
