// Package schema is the nimpass file format: its tables, its version, and a
// safe way to open a dataset that someone else built.
package schema

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The marks in a dataset's SQLite header.
const (
	ApplicationID = 0x4e696d50 // "NimP"
	Version       = 1          // the newest format, stored as user_version
)

// A Rule is a row of the rules table, less its description.
type Rule struct {
	Name      string `db:"name"`
	AfterMove string `db:"after_move"`
	AfterPass string `db:"after_pass"` // empty without a pass
	PassLegal string `db:"pass_legal"`
	HasValues bool   `db:"has_values"`
}

// Meta is what a dataset says about itself.
type Meta struct {
	Spec
	Columns      []Rule // every stored rule, in column order
	MovesDerived bool   // moves is a view
	Positions    int64
	Moves        int64
	Digest       string
	ToolVersion  string
}

// Rule finds a stored rule by name.
func (m Meta) Rule(name string) (Rule, bool) {
	for _, rule := range m.Columns {
		if rule.Name == name {
			return rule, true
		}
	}
	return Rule{}, false
}

// RuleNames lists the stored rules, in column order.
func (m Meta) RuleNames() []string {
	names := make([]string, len(m.Columns))
	for i, rule := range m.Columns {
		names[i] = rule.Name
	}
	return names
}

// Entries returns the rows of the dataset table.
func (m Meta) Entries() map[string]string {
	entries := map[string]string{
		"format_version": strconv.Itoa(Version),
		"tool_version":   m.ToolVersion,
		"game":           m.Game,
		"rules":          strings.Join(m.Rules, ","),
		"positions":      strconv.FormatInt(m.Positions, 10),
		"moves":          strconv.FormatInt(m.Moves, 10),
		"moves_as":       "table",
		"digest":         m.Digest,
	}
	if m.MovesDerived {
		entries["moves_as"] = "view"
	}
	for _, bound := range m.bounds() {
		entries[bound.key] = strconv.Itoa(*bound.value)
	}
	return entries
}

// mostSlots and mostRules stop a damaged file from asking for a huge schema.
const (
	mostSlots = 200
	mostRules = 100
)

var ruleName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// parseMeta is the inverse of Entries. Whatever it accepts is safe to put in
// SQL, in a command line and on a terminal.
func parseMeta(entries map[string]string, rules []Rule) (Meta, error) {
	m := Meta{Columns: rules, MovesDerived: entries["moves_as"] == "view"}
	var err error
	text := func(key, pattern string) string {
		value, ok := entries[key]
		if !ok {
			err = fmt.Errorf("the dataset table has no %s", key)
		} else if !regexp.MustCompile(`^(?:` + pattern + `)$`).MatchString(value) {
			err = fmt.Errorf("the dataset table gives %s as %.70q", key, value)
		}
		return value
	}
	number := func(key string) int64 {
		n, _ := strconv.ParseInt(text(key, `\d{1,19}`), 10, 64) // a failure shows when Entries is compared
		return n
	}
	m.Game = text("game", `[a-z][a-z0-9:,.-]*`)
	m.Rules = strings.Split(text("rules", `[a-z0-9_,]+`), ",")
	m.Digest = text("digest", `[0-9a-f]{64}`)
	m.ToolVersion = text("tool_version", `[\w.+-]{1,64}`)
	m.Positions, m.Moves = number("positions"), number("moves")
	_, m.Partial = entries["max_value"]
	for _, bound := range m.allBounds() {
		if _, ok := entries[bound.key]; ok {
			*bound.value = int(number(bound.key))
		}
	}
	want := m.Entries()
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if err == nil {
			text(key, regexp.QuoteMeta(want[key]))
		}
	}
	if err != nil {
		return Meta{}, err
	}
	if m.Slots() < 1 || m.Slots() > mostSlots || m.MaxHeap == 0 && m.MaxCounters == 0 {
		return Meta{}, fmt.Errorf("no dataset can have its bounds (%s)", m.Bounds())
	}
	needed := append([]string{"plain"}, m.Rules...)
	for _, rule := range rules {
		if !ruleName.MatchString(rule.Name) {
			return Meta{}, fmt.Errorf("the rules table names a rule %.70q", rule.Name)
		}
		needed = append(needed, rule.AfterMove, cmp.Or(rule.AfterPass, rule.Name))
	}
	for _, name := range needed {
		if _, ok := m.Rule(name); !ok {
			return Meta{}, fmt.Errorf("the rules table lacks the rule %.70q", name)
		}
	}
	return m, nil
}
