package sqltext

import (
	"regexp"
	"slices"
	"strings"
)

// NewerSyntax names some syntax of a CREATE statement that SQLite 3.25 cannot parse, or returns "" if it finds none.
// The list follows https://sqlite.org/changes.html.
func (s Statement) NewerSyntax() string {
	for i, level := range s.levels() {
		for _, syntax := range newerSyntax {
			if regexp.MustCompile(syntax.pattern).MatchString(level) {
				return syntax.name
			}
		}
		isInner := i > 0
		switch {
		case s.is(1, "table") && strings.Contains(level, " as () "):
			return "a generated column"
		case strings.Count(level, "() filter () ") > strings.Count(level, "() filter () over "):
			return "FILTER without OVER"
		case isInner && strings.Contains(level, " order by ") && !ordersRows.MatchString(level):
			return "ORDER BY among the arguments of a function"
		}
	}
	return ""
}

// newerSyntax lists the syntax that a pattern can find in one level of a statement.
var newerSyntax = []struct{ name, pattern string }{
	{"STRICT", `^ create table .*\(\) (without rowid , )?strict `},
	{"NULLS FIRST or NULLS LAST", ` nulls (first|last) `},
	{"MATERIALIZED", ` as (not )?materialized \(\) `},
	{"IS DISTINCT FROM", ` is (not )?distinct from `},
	{"RIGHT JOIN or FULL JOIN", ` (right|full) (outer )?join `},
	{"the operator -> or ->>", ` - > `},
	{"a number with _ in it", ` \d\w*_`},
	{"UPDATE with FROM", ` (begin|;) update [^;]* from `},
	{"a window with GROUPS", ` groups (between )?(unbounded preceding|current row|\d+ (preceding|following)) `},
	{"a window with EXCLUDE", ` (preceding|following|current row) exclude `},
	{"a window with RANGE and a distance", ` range (between (.* and )?)?\d\S* (preceding|following) `},
}

// ordersRows matches the inside of brackets in which SQLite 3.25 takes an ORDER BY: a subquery or a window.
var ordersRows = regexp.MustCompile(`^ (select|with|values|partition by|order by) `)

// levels returns the statement in lower case, and then the inside of each pair of brackets. In each of these, any inner
// brackets are empty, every quotation is ', and there is a space around each word. So SELECT max(x, 'A') has the levels
// " select max () " and " x , ' ".
func (s Statement) levels() []string {
	open, closed := []string{" "}, []string(nil)
	for _, word := range s.words {
		last := len(open) - 1
		switch {
		case word == "(":
			open[last] += "() "
			open = append(open, " ")
		case word == ")" && last > 0:
			open, closed = open[:last], append(closed, open[last])
		case unquote(word) != word:
			open[last] += "' "
		default:
			open[last] += strings.ToLower(word) + " "
		}
	}
	return slices.Concat(open, closed)
}
