package engine

import "slices"

// Laws are the facts that a game declares to be true of all its heaps, whatever their size. Every claim about heaps
// larger than those that were searched depends on one of these facts. The zero value declares nothing.
type Laws struct {
	// Bounded says that no move takes more than some fixed number of counters, and that all heaps above that size
	// allow the same kinds of move. A period can then be proved.
	Bounded bool
	// WorthItsSize says that the plain value of a heap is the number of its counters.
	WorthItsSize bool

	mostTaken int // the most counters that a move takes, if Bounded is set
	// fewMoves says that a heap has at most one move for each of its counters.
	fewMoves bool
	// playLength bounds the length of a play: a board of n counters allows at most n × playLength ordinary moves in
	// a row. It is 0 if the game declares no such bound.
	playLength int
}

// LawsOf returns the laws that the game declares.
func LawsOf(game Game) Laws { return game.laws() }

// RuleLaws are the facts that hold under a rule in every game. docs/rules.md has the proofs. The zero value
// declares nothing.
type RuleLaws struct {
	// Like names a rule with at most one shared pass that gives every board the same value as this rule does. It is
	// plain, permissive, restrictive or nonempty, or empty if there is no such rule. For example, restrictive_2 is
	// like plain, and restrictive_3 is like restrictive.
	Like string
	// OfNimSum computes the value of a board from its nim-sum. It is nil unless the nim-sum determines the value.
	// If OfNimSum returns v for any nim-sum, it returns v for one of the nim-sums v − 1, v and v + 1, so a caller
	// can invert it by trying those three.
	OfNimSum func(nimSum int) int
}

// Laws derives the laws of a rule from the rule's fields and from the fields of the rules that it leads to.
func (r Rule) Laws() RuleLaws {
	if known, err := ParseRule(r.Name); err != nil || known != r || !r.HasValues {
		return RuleLaws{}
	}
	if r.PassLegal == WhereMayPass { // The proofs depend on where the pass is legal, and here a script decides that.
		return RuleLaws{}
	}
	passes, last, shared := r.sharedPasses()
	switch {
	case shared && passes%2 == 0: // Shared passes cancel in pairs.
		return RuleLaws{Plain, func(nimSum int) int { return nimSum }}
	case shared && last.PassLegal == Always: // Such a pass is one more Nim heap of one counter.
		return RuleLaws{last.Name, func(nimSum int) int { return nimSum ^ 1 }}
	case shared:
		return RuleLaws{Like: last.Name}
	case r.passesAgainAfterAMove():
		return RuleLaws{OfNimSum: func(nimSum int) int { return nimSum + 1 }}
	case r.PassLegal == Never && ruleNamed(r.AfterMove).passesAgainAfterAMove():
		// This is the turn straight after a pass. Every option is worth its nim-sum plus 1, by the case above, so no
		// option is worth 0 and the mex is 0.
		return RuleLaws{OfNimSum: func(int) int { return 0 }}
	}
	return RuleLaws{}
}

// ruleNamed returns the rule with the given name, or the zero Rule if the catalogue has no such rule.
func ruleNamed(name string) Rule {
	rule, _ := ParseRule(name)
	return rule
}

// sharedPasses counts the passes that lead from r to plain, and returns the rule under which the last pass is made.
// It reports shared = false unless these are simple shared passes: an ordinary move never changes the rule, and
// every pass is legal under the same condition.
func (r Rule) sharedPasses() (passes int, last Rule, shared bool) {
	for next := r; next.Name != Plain; next = ruleNamed(next.AfterPass) {
		if next.AfterMove != next.Name || next.PassLegal != r.PassLegal {
			return 0, Rule{}, false
		}
		passes, last = passes+1, next
	}
	return passes, last, true
}

// passesAgainAfterAMove reports whether the pass is legal at every turn but the one straight after a pass.
func (r Rule) passesAgainAfterAMove() bool {
	waiting := ruleNamed(r.AfterPass)
	return r.PassLegal == Always && r.AfterMove == r.Name && waiting.PassLegal == Never && waiting.AfterMove == r.Name
}

// maxExcess returns the most by which a value under r can exceed the number of ordinary moves in the longest play,
// or bounded = false if it finds no such limit. A value is at most the number of turns in the longest play, so each
// pass that can be made adds at most 1.
func (r Rule) maxExcess() (added int, bounded bool) {
	if laws := r.Laws(); laws.OfNimSum != nil {
		return laws.OfNimSum(0), true // OfNimSum(n) − n is largest at n = 0 for each of these rules.
	}
	reached, err := Rules(r.Name)
	for _, rule := range reached {
		if rule.PassLegal == Never {
			continue
		}
		if later, _ := Rules(rule.AfterPass); slices.Contains(later, rule) {
			return 0, false
		}
		added++
	}
	return added, err == nil
}

// FewestCounters returns a lower bound on the number of counters of a board that has the given value under the
// rule. It returns 0 if no law gives a better bound.
func FewestCounters(game Game, rule Rule, value int) int {
	if rule.Misere || rule.PassLegal == WhereMayPass { // These rules have no law.
		return 0
	}
	laws, fewest := game.laws(), 0
	if laws.fewMoves && rule.PassLegal == Never { // A mex is at most the number of options.
		fewest = value
	} else if laws.fewMoves {
		fewest = max(0, value-1)
	}
	if added, bounded := rule.maxExcess(); bounded && laws.playLength > 0 && value > added {
		fewest = max(fewest, (value-added-1)/laws.playLength+1)
	}
	return fewest
}

// oneMoreHeapLaws returns the laws of each rule, or false unless every rule obeys the law "a value is one more
// heap". That law says that a board is worth v exactly when the board with one more Nim heap of v is a loss (see
// docs/sheets.md). It holds for each rule whose RuleLaws.Like is set.
//
// In Nim, restrictive and nonempty are the same rule. So a caller that solves Nim can treat each of the returned
// laws in one of two ways: either OfNimSum gives the value, or the value is the same as under restrictive.
func oneMoreHeapLaws(rules []Rule) (laws []RuleLaws, obeyed bool) {
	for _, rule := range rules {
		if rule.Laws().Like == "" {
			return nil, false
		}
		laws = append(laws, rule.Laws())
	}
	return laws, true
}
