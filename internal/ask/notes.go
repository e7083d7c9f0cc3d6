package ask

import (
	"cmp"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/queries"
	"nimpass/schema"
)

// datasetNotes says what no rows means, and how far the answer holds.
func (q *Question) datasetNotes(m schema.Meta, rows int) (notes []hint.Note) {
	if rows == 0 && q.Empty != "" {
		notes = append(notes, hint.Note{Text: q.Empty})
	}
	if !slices.ContainsFunc(q.Params, func(p queries.Param) bool { return p.Name == "rule" }) {
		return notes
	}
	rule := cmp.Or(q.values["rule"], queries.DefaultRule(m))
	if reason := neverAnyRow(q.Name, m.Game, rule); rows == 0 && reason != "" {
		notes = append(notes, hint.Notef("There is none at any bounds: %s.", reason))
	} else if q.NamesBounds || rows == 0 && Arguments(q.Query) == "" {
		notes = append(notes, hint.Notef("Searched %s under %s, %s, and no further.", m.Game, rule, m.Bounds()))
	}
	if q.values["rule"] == "" && !slices.Contains(m.Rules, rule) {
		notes = append(notes, hint.Notef("This answer is for %s. For the rule that the file was built for, add --rule %s.", rule, m.Rules[0]))
	}
	return notes
}

// neverAnyRow gives the reason, where one is known, why a query has no row in any dataset.
func neverAnyRow(query, game, rule string) string {
	switch {
	case query != "witnesses" && query != "components":
		return ""
	case nimSumFixesValue(rule):
		return "under " + rule + ", the nim-sum fixes the value"
	case query == "components" && game == engine.Nim().String():
		return "in Nim, no two heaps have the same plain value"
	}
	return ""
}

// nimSumFixesValue follows the laws in docs/rules.md. Shared passes cancel in
// pairs, and one that is always legal is a heap of one.
func nimSumFixesValue(rule string) bool {
	if strings.HasPrefix(rule, "no_repeat") {
		return rule == "no_repeat" || rule == "no_repeat_passed"
	}
	return rule == engine.Plain || strings.HasPrefix(rule, "permissive") || strings.ContainsAny(rule, "2468")
}
