package queries

import (
	"regexp"
	"strings"

	"nimpass/engine"
	"nimpass/schema"
)

var parameter = regexp.MustCompile(`:\w+`)

// Extras returns the optional objects that this release adds to a file. Each view among them is a shipped query, with
// every option set to NULL, so that it answers for the file's default rule.
func Extras(file schema.Description) ([]schema.Object, error) {
	return file.Extras(func(name string) string {
		q, _ := FindFor(file, name)
		rule, _ := engine.ParseRule(file.DefaultRule())
		if !answererOf(file).answers(q) || q.Header.NeedsValues && !rule.HasValues {
			return ""
		}
		_, body, _ := strings.Cut(q.SQL, "\n\n")
		return parameter.ReplaceAllString(strings.TrimRight(body, ";\n"), "NULL")
	})
}
