package schema

import (
	"cmp"
	"context"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"nimpass/engine"
)

// A Rule is a row of the rules table, without its description.
type Rule struct {
	Name      string `db:"name"`
	AfterMove string `db:"after_move"`
	AfterPass string `db:"after_pass"` // empty if the rule has no pass
	PassLegal string `db:"pass_legal"`
	HasValues bool   `db:"has_values"`
}

// Meta is the [Description] of a dataset: the spec that it was built from, and a record of the result.
type Meta struct {
	Spec
	Columns      []Rule // every stored rule, in column order
	MovesDerived bool   // whether moves is a view and not a table
	Positions    int64
	Moves        int64
	Digest       string
	ToolVersion  string
	Scripts      []Script // the game's script, or nil for a built-in game
	// IDsCounted is true if the positions are numbered one after another. Normally a position's id is a sum of weights
	// from the table id_weights, but the states of some games are too large for that.
	IDsCounted bool
	// PassesWithoutMove counts the positions within the bounds that have no move, but where the rule "own" allows a
	// pass.
	PassesWithoutMove int64
}

// HasMayPass reports whether the positions table has the column may_pass, which comes with the rule "own".
func (m Meta) HasMayPass() bool {
	return slices.ContainsFunc(m.Columns, func(r Rule) bool { return r.PassLegal == string(engine.WhereMayPass) })
}

// Format returns the lowest format number that can hold the dataset.
func (m Meta) Format() int {
	isMisere := func(r Rule) bool {
		known, _ := engine.ParseRule(r.Name) // An unknown rule does not count as misère.
		return known.Misere
	}
	switch {
	case m.HasMayPass() || slices.ContainsFunc(m.Columns, isMisere):
		return moreRulesFormat
	case m.HasStates():
		return statesFormat
	case m.Scripts != nil:
		return scriptedDatasetFormat
	}
	return datasetFormat
}

// Carried returns the game's script, or nil for a built-in game.
func (m Meta) Carried() []Script { return m.Scripts }

// IsSum reports whether a board of the game is the sum of its heaps.
func (m Meta) IsSum() bool { return len(m.Scripts) == 0 || m.Scripts[0].Defines == engine.LeavesForm }

// AskedRules returns the rules that the file was made for.
func (m Meta) AskedRules() []string { return m.Rules }

// StoredDigest returns the field Digest.
func (m Meta) StoredDigest() string { return m.Digest }

// Kind returns the names for this kind of file.
func (Meta) Kind() Kind { return Kind{"dataset", "a dataset", "datasets", "build"} }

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
		"format_version": strconv.Itoa(m.Format()),
		"tool_version":   m.ToolVersion,
		"game":           m.Game,
		"rules":          strings.Join(m.Rules, ","),
		"positions":      strconv.FormatInt(m.Positions, 10),
		"moves":          strconv.FormatInt(m.Moves, 10),
		"moves_as":       "table",
		"digest":         m.Digest,
	}
	for _, s := range m.Scripts {
		entries["defines"] = string(s.Defines)
	}
	if m.HasStates() {
		m.addStateEntries(entries)
	}
	if m.HasMayPass() {
		entries["passes_without_move"] = strconv.FormatInt(m.PassesWithoutMove, 10)
	}
	if m.MovesDerived {
		entries["moves_as"] = "view"
	}
	for _, bound := range m.activeBounds() {
		entries[bound.key] = strconv.Itoa(*bound.value)
	}
	return entries
}

// Details yields the keys and values that nimpass info shows.
func (m Meta) Details() iter.Seq2[string, string] {
	entries := m.Entries()
	entries["stored_rules"], entries["bounds"] = strings.Join(m.RuleNames(), ","), m.Bounds()
	return details(m, entries,
		`game defines coordinates rules stored_rules bounds heaps max_heap max_counters box starts max_value
		positions passes_without_move moves moves_as`)
}

// maxRules limits how many rules are read. Each rule adds a column, so a damaged file could otherwise make nimpass
// generate a huge schema.
const maxRules = 100

func (Meta) read(ctx context.Context, from source) (Description, error) {
	if err := from.requireCommon("rules"); err != nil {
		return nil, err
	}
	var rules []Rule
	if err := from.conn.SelectContext(ctx, &rules, `
		SELECT name, after_move, coalesce(after_pass, '') AS after_pass, pass_legal, has_values
		FROM rules ORDER BY ordinal LIMIT ?`, maxRules); err != nil {
		return nil, err
	}
	scripts, err := from.readScripts(ctx, []string{from.entries["game"]})
	if err != nil {
		return nil, err
	}
	return parseMeta(from.entries, rules, scripts...)
}

var ruleName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// parseMeta is the inverse of [Meta.Entries]. It also takes the rows of the rules and scripts tables, and checks that
// the whole description is consistent.
func parseMeta(entries map[string]string, rules []Rule, scripts ...Script) (Meta, error) {
	m := Meta{Columns: rules, Scripts: scripts, MovesDerived: entries["moves_as"] == "view"}
	r := entryReader{entries: entries}
	m.Game = r.text("game", gameEntry)
	m.Rules = strings.Split(r.text("rules", rulesEntry), ",")
	m.Digest, m.ToolVersion = r.provenance()
	m.Positions, m.Moves = r.number("positions"), r.number("moves")
	r.readBounds(&m.Spec)
	if m.HasMayPass() {
		m.PassesWithoutMove = r.number("passes_without_move")
	}
	if len(scripts) > 0 && scripts[0].Defines == engine.OptionsForm {
		m.readStateEntries(&r)
	}
	if err := r.checkRoundTrip(m); err != nil {
		return Meta{}, err
	}
	if err := m.checkCoordinates(); err != nil {
		return Meta{}, changedError{err}
	}
	unbounded := m.MaxHeap == 0 && m.MaxCounters == 0 && m.Box == nil && m.Starts == nil
	statesWithHeapBounds := m.HasStates() && m.Heaps+m.MaxCounters > 0
	if m.Slots() < 1 || m.Slots() > engine.HeapCountLimit || unbounded || statesWithHeapBounds {
		return Meta{}, changedf("its bounds (%s) are not valid for a dataset", m.Bounds())
	}
	needed := append([]string{engine.Plain}, m.Rules...)
	for _, rule := range rules {
		if !ruleName.MatchString(rule.Name) {
			return Meta{}, changedf("the rules table names a rule %.70q", rule.Name)
		}
		needed = append(needed, rule.AfterMove, cmp.Or(rule.AfterPass, rule.Name))
	}
	for _, name := range needed {
		if _, ok := m.Rule(name); !ok {
			return Meta{}, changedf("the rules table lacks the rule %.70q", name)
		}
	}
	return m, nil
}

// Objects returns the schema of the dataset: tables, then views, then indexes.
func (m Meta) Objects() ([]Object, error) {
	if err := m.checkCoordinates(); err != nil {
		return nil, err
	}
	return renderDDL(m, m.templateFuncs(nil), "tables.sql", "views.sql", "states.sql", "indexes.sql")
}

// templateFuncs returns the functions that the SQL templates of a dataset call. Only extras.sql calls answer.
func (m Meta) templateFuncs(answer func(query string) string) template.FuncMap {
	type cell struct{ Rule, Row string }
	return template.FuncMap{
		"answer":       answer,
		"cell":         func(rule, row string) cell { return cell{rule, row} },
		"columns":      func() []Rule { return m.Columns },
		"indexesHeaps": func() bool { return !m.Partial && !m.IDsCounted && m.Positions <= heapsIndexLimit },
		"listed":       m.listedRules,
		"next":         func(i int) int { return i + 1 },
		"slots":        m.slotNumbers,
		"viaNimSum":    m.viaNimSum,
	}
}

// heapsIndexLimit is the largest number of positions for which a dataset gets an index on the column heaps. That one
// index costs as much as all the other indexes together.
const heapsIndexLimit = 1_000_000

// Extras returns the readme table, the answer views and the index on heaps.
func (m Meta) Extras(answer func(query string) string) ([]Object, error) {
	return renderDDL(m, m.templateFuncs(answer), "extras.sql")
}

func (m Meta) slotNumbers() []int {
	numbers := make([]int, m.Slots())
	for i := range numbers {
		numbers[i] = i + 1
	}
	return numbers
}

// listedRules returns the rules that the view positions_by_value lists. A whole dataset lists every stored rule. A
// partial dataset lists only the rule that its positions were chosen by, because under any other rule some positions of
// a given value may be missing.
func (m Meta) listedRules() []Rule {
	return slices.DeleteFunc(slices.Clone(m.Columns), func(r Rule) bool { return m.Partial && r.Name != m.Rules[0] })
}

// viaNimSum reports whether a rule has no index on its own column. To find the positions of a value under such a rule,
// SQL looks up in value_groups which nim-sums occur with the value, and then uses the index on nim_sum.
//
// That method is correct for any rule, and it is quick where the nim-sum determines the value. The format uses it for
// plain, for shared passes that are always legal, and for the rules that are stored but were not asked for. A partial
// dataset never uses it.
func (m Meta) viaNimSum(rule Rule) bool {
	known, _ := engine.ParseRule(rule.Name) // An unknown rule has no laws.
	passIgnoresBoard := known.Name == engine.Plain || known.PassLegal == engine.Always && known.Laws().Like != ""
	return !m.Partial && (passIgnoresBoard || !slices.Contains(m.Rules, rule.Name))
}
