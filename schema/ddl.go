package schema

import (
	"embed"
	"fmt"
	"strings"
	"sync"
	"text/template"
	"unicode"

	"nimpass/internal/sqltext"
)

//go:embed *.sql */*.sql
var ddl embed.FS

// An Object is a table, view, index or trigger.
type Object struct {
	Type string `db:"type"` // as in sqlite_master
	Name string `db:"name"`
	SQL  string `db:"sql"` // its CREATE statement, with comments
}

// String returns the object's type and name, as in "table notes".
func (o Object) String() string { return o.Type + " " + o.Name }

// templates holds the parsed templates of each folder, together with those of common.sql.
var templates = sync.OnceValue(func() map[string]*template.Template {
	byFolder := make(map[string]*template.Template)
	for _, kind := range Kinds() {
		folder := kind.Kind().Name
		// The parser needs only the names of the functions. renderDDL gives them their meaning for one file.
		empty := template.New("").Funcs(Meta{}.templateFuncs(nil))
		byFolder[folder] = template.Must(empty.ParseFS(ddl, "common.sql", folder+"/*.sql"))
	}
	return byFolder
})

// renderDDL executes the named SQL templates with about as their data, and returns the objects that the resulting
// CREATE statements define. A name that ends in .sql is a file in the folder of about's kind. Any other name is a
// template that common.sql defines.
func renderDDL(about Description, funcs template.FuncMap, names ...string) ([]Object, error) {
	files, err := templates()[about.Kind().Name].Clone()
	if err != nil {
		return nil, err
	}
	files.Funcs(funcs)
	var text strings.Builder
	for _, name := range names {
		if err := files.ExecuteTemplate(&text, name, about); err != nil {
			return nil, err
		}
	}
	var objects []Object
	for statement := range strings.SplitSeq(text.String(), ";\n") {
		if start := strings.Index("\n"+statement, "\nCREATE "); start >= 0 {
			create := strings.TrimSuffix(statement[start:], ";")
			words := strings.SplitN(create, " ", 4) // such as CREATE TABLE moves (…
			objects = append(objects, Object{strings.ToLower(words[1]), words[2], create})
		}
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
	want, err := renderDDL(Meta{}, nil, table)
	if err != nil {
		return err
	}
	return c.require(want...)
}
