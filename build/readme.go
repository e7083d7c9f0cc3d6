package build

import (
	"context"
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"nimpass/engine"
	"nimpass/queries"
	"nimpass/schema"
)

//go:embed readme.txt
var readmeText string

// A readme is what a file tells someone who has nothing else.
type readme struct {
	File    schema.Description
	Dataset *schema.Meta // nil in an atlas
	Digest  string
	Move    string // the game in words
	Rules   []engine.Rule
	Views   []string

	Rule     string // that of the recipes
	First    string // a query that needs no argument
	Backward bool   // heaps has an answer
}

func (l layout) readme(meta schema.Meta) readme {
	r := readme{File: meta, Dataset: &meta, Move: engine.Describe(l.problem.Game), Rules: l.rules, Rule: queries.DefaultRule(meta), First: "groups"}
	rule, _ := meta.Rule(r.Rule)
	r.Backward = rule.HasValues
	if meta.Partial || !rule.HasValues {
		r.First = "losses"
	}
	return r
}

func atlasReadme(atlas schema.Atlas) readme {
	r := readme{File: atlas, Rule: atlas.Rules[0], First: "periods", Backward: atlas.Budget.MaxClasses > 0}
	r.Rules, _ = engine.Rules(atlas.Rules...) // the atlas was made with them
	if r.Backward {
		r.First = "groups"
	}
	return r
}

func (r readme) table() table {
	return table{name: "readme", key: 1, note: "the readme table differs from this release's", rows: func(_ context.Context, emit emitter) error {
		extras, err := queries.Extras(r.File)
		if err != nil {
			return err
		}
		for _, object := range slices.DeleteFunc(extras, func(o schema.Object) bool { return o.Type != "view" }) {
			r.Views = append(r.Views, object.Name)
		}
		r.Digest = r.File.Entries()["digest"]
		var text strings.Builder
		if err := template.Must(template.New("").Parse(readmeText)).Execute(&text, r); err != nil {
			return err
		}
		for _, section := range strings.Split(text.String(), "\n== ")[1:] {
			topic, body, _ := strings.Cut(section, "\n")
			emit(topic, strings.TrimSpace(body))
		}
		return nil
	}}
}
