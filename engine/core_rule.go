package engine

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Legality says when a rule allows the pass.
type Legality string

// The conditions that a rule can put on its pass.
const (
	Never         Legality = "never"
	Always        Legality = "always"
	WhileMove     Legality = "while_move"     // an ordinary move exists
	WhileNonempty Legality = "while_nonempty" // a counter is left
	WhereMayPass  Legality = "may_pass"       // the MayPass of the game's [Definition] says so
)

// Allows reports whether the pass is legal on a board, given whether the board has an ordinary move and whether it
// has any counters. It is always false for [WhereMayPass], which those two facts do not decide.
func (l Legality) Allows(hasMove, nonempty bool) bool {
	return l == Always || (l == WhileMove && hasMove) || (l == WhileNonempty && nonempty)
}

// A situation holds every fact about a board that can decide whether the pass is legal.
type situation struct{ hasMove, nonempty, mayPass bool }

func (l Legality) allowsIn(s situation) bool {
	return l.Allows(s.hasMove, s.nonempty) || l == WhereMayPass && s.mayPass
}

// A Rule says when the pass is legal, and which rule is in force after each kind of turn. So a rule also records
// which passes are left: a pass under restrictive_2 leads to restrictive, and a pass under restrictive leads to
// plain. The solvers know nothing about a rule except these fields.
type Rule struct {
	Name      string
	AfterMove string // the rule in force after an ordinary move
	AfterPass string // the rule in force after a pass; empty if it is never legal
	PassLegal Legality
	// HasValues is false if the two players have different turns, and in misère play. The mex that the solvers
	// compute is then not a Grundy value, but it is still 0 exactly at the losses.
	HasValues   bool
	Description string
	Misere      bool // a player with no turn has won
	// IsStage means that the rule is only a stage of play under another rule, as no_repeat_passed is of no_repeat.
	IsStage bool
}

// Plain is the name of the rule without a pass. It is also the rule in force once every pass has been used.
const Plain = "plain"

const maxPasses = 8

// catalogue lists every rule. Datasets store these rows, so only a description may ever change.
var catalogue = sync.OnceValue(listRules)

func listRules() []Rule {
	rules := []Rule{{Name: Plain, AfterMove: Plain, PassLegal: Never, HasValues: true,
		Description: "No pass is allowed, or every pass has been used."}}
	shared := func(name, afterPass string, legal Legality, description string) {
		rules = append(rules, Rule{Name: name, AfterMove: name, AfterPass: afterPass, PassLegal: legal,
			HasValues: true, Description: description})
	}
	for _, family := range []struct {
		name  string
		legal Legality
		when  string
	}{
		{"permissive", Always, "always legal"},
		{"restrictive", WhileMove, "legal only while an ordinary move exists"},
		{"nonempty", WhileNonempty, "legal while any counter is left"},
	} {
		shared(family.name, Plain, family.legal, "One shared pass, "+family.when+".")
		for n, fewer := 2, family.name; n <= maxPasses; n++ {
			name := fmt.Sprintf("%s_%d", family.name, n)
			shared(name, fewer, family.legal, fmt.Sprintf("%d shared passes, %s.", n, family.when))
			fewer = name
		}
	}

	// Where a pass may not follow a pass, passing leads to a stage that allows only an ordinary move. When just one
	// pass is left, no second pass can follow it, so the rule for the last pass is permissive.
	noRepeat := func(name, passes, resume string) {
		wait := name + "_passed"
		shared(name, wait, Always, passes+" shared passes, never straight after a pass.")
		rules = append(rules, Rule{Name: wait, AfterMove: resume, PassLegal: Never, HasValues: true, IsStage: true,
			Description: "The stage of " + name + " just after a pass, when an ordinary move must follow."})
	}
	noRepeat("no_repeat", "Unlimited", "no_repeat")
	for n, fewer := 2, "permissive"; n <= maxPasses; n++ {
		name := fmt.Sprintf("no_repeat_%d", n)
		noRepeat(name, fmt.Sprint(n), fewer)
		fewer = name
	}

	// The per_player rules are named from the viewpoint of the player to move. So every turn swaps the roles: if
	// the mover holds the only pass and makes an ordinary move, the next rule is per_player_opponent.
	const both, mover, opponent = "per_player", "per_player_mover", "per_player_opponent"
	rules = append(rules,
		Rule{Name: both, AfterMove: both, AfterPass: mover, PassLegal: WhileMove,
			Description: "Each player holds one restrictive pass."},
		Rule{Name: mover, AfterMove: opponent, AfterPass: Plain, PassLegal: WhileMove, IsStage: true,
			Description: "The stage of per_player in which only the player to move holds a pass."},
		Rule{Name: opponent, AfterMove: mover, PassLegal: Never, IsStage: true,
			Description: "The stage of per_player in which only the other player holds a pass."})

	shared("own", Plain, WhereMayPass, "One shared pass, legal exactly where the script's may_pass is true.")
	return append(rules,
		Rule{Name: "misere", AfterMove: "misere", PassLegal: Never, Misere: true,
			Description: "No pass, and a player with no turn wins."},
		Rule{Name: "misere_restrictive", AfterMove: "misere_restrictive", AfterPass: "misere", PassLegal: WhileMove,
			Misere:      true,
			Description: "One shared pass, legal only while an ordinary move exists. A player with no turn wins."})
}

// ruleNameNormalizer turns the other accepted ways to type a rule's name into the stored name. Unicode has two
// forms of è: one code point, or e followed by a combining accent.
var ruleNameNormalizer = strings.NewReplacer("-", "_", "è", "e", "e\u0300", "e")

// ParseRule finds a rule by its name, in any letter case, with - for _ and with è for e.
func ParseRule(text string) (Rule, error) {
	name := ruleNameNormalizer.Replace(strings.ToLower(strings.TrimSpace(text)))
	var known []string
	for _, rule := range catalogue() {
		if rule.Name == name {
			return rule, nil
		}
		known = append(known, rule.Name)
	}
	return Rule{}, &UnknownError{Name: text, IsRule: true, Known: known}
}

// Rules returns the rule plain, then the named rules, and then every other rule that play can lead to from them.
// Each rule appears once. For restrictive_2 the result is plain, restrictive_2 and restrictive.
func Rules(names ...string) ([]Rule, error) {
	var rules []Rule
	for queue := append([]string{Plain}, names...); len(queue) > 0; queue = queue[1:] {
		rule, err := ParseRule(queue[0])
		if err != nil {
			return nil, err
		}
		if slices.Contains(rules, rule) {
			continue
		}
		rules = append(rules, rule)
		queue = append(queue, rule.AfterMove)
		if rule.AfterPass != "" {
			queue = append(queue, rule.AfterPass)
		}
	}
	return rules, nil
}

// A step is a rule in the form that the solvers use, with each rule name replaced by an index into the list of
// rules. A position's values are indexed in the same way. afterPass is -1 if the rule has no pass.
type step struct {
	self, afterMove, afterPass int
	legal                      Legality
	misere                     bool
}

// steps returns a step for each rule, in the order in which a position's values must be computed: each rule comes
// after the rule that its pass leads to. A pass leaves the heaps alone, so the value under restrictive, for
// example, needs the plain value of the same position.
func steps(rules []Rule) []step {
	indexOf := func(name string) int {
		return slices.IndexFunc(rules, func(r Rule) bool { return r.Name == name })
	}
	var order []step
	var add func(i int)
	add = func(i int) {
		if i < 0 || slices.ContainsFunc(order, func(s step) bool { return s.self == i }) {
			return
		}
		s := step{i, indexOf(rules[i].AfterMove), indexOf(rules[i].AfterPass), rules[i].PassLegal, rules[i].Misere}
		add(s.afterPass)
		order = append(order, s)
	}
	for i := range rules {
		add(i)
	}
	return order
}

// extraOptionValue returns the value that the mex must avoid besides the values of the ordinary moves, or -1 if
// there is none. Where the pass is legal, this is the value of the pass, which is read from the position's own
// values. In misère play a player with no turn wins, which is modelled as one extra option that is worth 0.
func (s step) extraOptionValue(values []int, at situation) int {
	switch {
	case s.legal.allowsIn(at):
		return values[s.afterPass]
	case s.misere && !at.hasMove:
		return 0
	}
	return -1
}
