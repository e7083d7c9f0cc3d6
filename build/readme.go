package build

import (
	"context"
	"embed"
	"slices"
	"strings"
	"text/template"

	"nimpass/engine"
	"nimpass/internal/script"
	"nimpass/queries"
	"nimpass/schema"
)

// readmeFiles holds the templates of the table readme. The main template is common.txt, and the files that are named
// after a kind of file define the parts that differ for that kind.
//
//go:embed readme
var readmeFiles embed.FS

// A readme is the data for the templates of the table readme. That table explains a file to someone who has only the
// file, without nimpass or its manual.
type readme struct {
	File    schema.Description
	Move    string // a description of the game's moves, if the file has just one game
	Rules   []engine.Rule
	Rule    string // the rule that the recipes use
	Recipes []recipe
}

// A recipe is an example of running a stored query. Besides the rule it may set one parameter, Name, to Value.
type recipe struct{ Query, Name, Value string }

// backwardRecipe asks which boards have the value 0.
var backwardRecipe = recipe{"heaps", "value", "0"}

// Views lists the views that answer a shipped query.
func (r readme) Views() (names []string, err error) {
	extras, err := queries.Extras(r.File)
	for _, object := range extras {
		if object.Type == "view" {
			names = append(names, object.Name)
		}
	}
	return names, err
}

// HasStates reports whether the positions are states.
func (r readme) HasStates() bool {
	meta, _ := r.File.(schema.Meta)
	return meta.HasStates()
}

// HasOwnScript reports whether the file carries a script that nimpass does not ship.
func (r readme) HasOwnScript() bool {
	return slices.ContainsFunc(r.File.Carried(), func(s schema.Script) bool { return script.IsUserScript(s.Game) })
}

func (r readme) table() tableRows {
	return tableRows{name: "readme", key: 1, onlyText: true, rows: r.emit}
}

// emit fills in the templates, and emits a row for each section of the result. A section starts with a line "== topic".
func (r readme) emit(_ context.Context, emit emitter) error {
	parts, err := template.ParseFS(readmeFiles, "readme/common.txt", "readme/"+r.File.Kind().Name+".*")
	if err != nil {
		return err
	}
	var text strings.Builder
	if err := parts.Execute(&text, r); err != nil {
		return err
	}
	for _, section := range slices.Sorted(slices.Values(strings.Split(text.String(), "\n== ")[1:])) {
		topic, body, _ := strings.Cut(section, "\n")
		emit(topic, strings.TrimSpace(body))
	}
	return nil
}

// HasMisere reports whether a player with no turn wins under some of the rules.
func (r readme) HasMisere() bool {
	return slices.ContainsFunc(r.Rules, func(rule engine.Rule) bool { return rule.Misere })
}
