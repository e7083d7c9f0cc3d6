package sqltext

import (
	"slices"
	"strings"
)

// This file finds out what a statement does with the result of a comparison.

// A Role is the part that a comparison plays in its SELECT.
type Role int

// The roles of a comparison.
const (
	Requires Role = iota // Every row must pass it, as in WHERE a = 1 AND b = 2.
	Seeks                // It picks rows in another way, as in WHERE a = 1 OR b = 2, or in sum(a = 1).
	Excludes             // It leaves out rows, as in WHERE NOT a = 1.
	Labels               // It picks no rows, as in SELECT CASE a WHEN 1 THEN 'one' END.
)

const (
	filters    = "where on having"
	clauses    = filters + " select by set values returning"
	clauseEnds = clauses + " from join group order limit window union except intersect"
	aggregates = "count sum total avg min max group_concat string_agg mex xor period preperiod saltus"
)

// PicksMatches reports whether the statement looks for the rows that match the constant. If it does not, a constant
// that matches no row does no harm.
func (c Comparison) PicksMatches() bool {
	role := c.Role()
	return role != Labels && (c.Test == Unequal) == (role == Excludes)
}

// Role returns the role of the comparison. It reads the whole clause, so a check asks for the role last.
func (c Comparison) Role() Role {
	s, start := c.statement, c.start
	var isNegated, isAggregated, isPart bool
	// Go back to the start of the clause. A NOT applies to the comparison unless an AND or the like is in between.
	at, notApplies := start-1, true
	for ; at >= 0 && !s.isAny(at, clauses); at-- {
		switch {
		case s.isAny(at, ") end"):
			at = s.partnerOf(at, -1)
		case s.word(at) == "(":
			isPart, isAggregated = isPart || !s.opensGroup(at), isAggregated || s.isAny(at-1, aggregates)
			notApplies = true
		case s.is(at, "not") && notApplies:
			isNegated = !isNegated
		case s.isAny(at, "and or , case when then else"):
			isPart, notApplies = isPart || !s.is(at, "and"), false
		}
	}
	switch {
	case !isAggregated && !s.isAny(at, filters):
		return Labels
	case isNegated:
		return Excludes
	case isPart || s.isFollowedByOr(start):
		return Seeks
	}
	return Requires
}

// isFollowedByOr reports whether the rest of a clause has an OR that gives an alternative to the word at an index.
func (s Statement) isFollowedByOr(at int) bool {
	for ; at < len(s.words) && !s.isAny(at, clauseEnds); at++ {
		if s.isAny(at, "( case") {
			at = s.partnerOf(at, 1)
		} else if s.is(at, "or") {
			return true
		}
	}
	return false
}

// partnerOf returns the index of the bracket, CASE or END that matches the one at an index, searching forwards if step
// is 1 and backwards if it is -1. If there is none, the index is outside the statement.
func (s Statement) partnerOf(at, step int) int {
	for depth := 0; s.word(at) != ""; at += step {
		if s.isAny(at, "( case") {
			depth++
		} else if s.isAny(at, ") end") {
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return at
}

// opensGroup reports whether the word at an index is a bracket that only groups an expression or makes a row. The
// bracket of a call, as in f(1), or of a list, as in IN (1), does not.
func (s Statement) opensGroup(at int) bool {
	const keywords = clauses + " distinct all and or not is between like glob case when then else"
	return s.word(at) == "(" && (!isName(s.word(at-1)) || s.isAny(at-1, keywords))
}

// HasAny reports whether the statement has one of the given names or keywords, which are separated by spaces.
func (s Statement) HasAny(words string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return s.CountOf(word) > 0 })
}
