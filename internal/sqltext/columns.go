package sqltext

import (
	"slices"
	"strings"
	"unicode"
)

// A Column is a name in a statement that may be a column. It may also be a keyword, which no caller looks for. Only
// SQLite can tell which table it belongs to (see [Statement.Without]).
type Column struct {
	Name       string // in lower case, without quotes or a table's name
	Typed      string // as the statement has it, such as p.heaps
	start, end int    // the words [start, end) of the statement
}

func isName(word string) bool {
	return word != "" && !isValue(word) && (len(word) > 1 || word == "_" || unicode.IsLetter(rune(word[0])))
}

// isAny reports whether the word at an index is one of the given keywords or signs, which are separated by spaces.
func (s Statement) isAny(at int, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if s.is(at, word) {
			return true
		}
	}
	return false
}

// columnAt reads a name such as heaps or p.heaps, unless it is the name of a function.
func (s Statement) columnAt(at int) (_ Column, isColumn bool) {
	if s.word(at-1) == "." {
		return Column{}, false
	}
	last := at
	for isName(s.word(last)) && s.word(last+1) == "." {
		last += 2
	}
	if !isName(s.word(last)) || s.is(last, "not") || s.word(last+1) == "(" {
		return Column{}, false
	}
	return Column{strings.ToLower(unquote(s.words[last])), strings.Join(s.words[at:last+1], ""), at, last + 1}, true
}

// Columns lists every name that may be a column.
func (s Statement) Columns() (columns []Column) {
	for at := range s.words {
		if column, isColumn := s.columnAt(at); isColumn {
			columns = append(columns, column)
		}
	}
	return columns
}

// TakesAsNumber reports whether SQLite converts the column to a number where it stands: in arithmetic, in a function
// such as sum, or as a whole condition, as in WHERE NOT misere.
func (s Statement) TakesAsNumber(c Column) bool {
	before, after := c.start-1, c.end
	for s.word(before) == "(" && s.word(after) == ")" {
		before, after = before-1, after+1
		if s.isAny(before, "sum total avg abs") {
			return true
		}
	}
	isBitwiseOr := func(at, next int) bool { return s.word(at) == "|" && s.word(next) != "|" } // || joins texts.
	switch {
	case s.isAny(before, "- * / % & ~"), s.isAny(after, "+ - * / % &"),
		isBitwiseOr(before, before-1), isBitwiseOr(after, after+1):
		return true
	case s.word(before) == "+": // A lone +, as in +misere = 'loss', only keeps SQLite from using an index.
		return !s.isAny(before-1, "( , = select where and or not on by when")
	case s.operatorAt(after).takes != 0 || s.isAny(after, "| in not isnull notnull collate"):
		return false
	case s.is(before, "when"): // In CASE x WHEN y, the column y is compared with x.
		return s.is(s.caseOf(before)+1, "when")
	case s.is(before, "not"):
		return !s.is(before-1, "is")
	}
	return s.isAny(before, "where and or on having") || s.word(before) == "(" && s.isAny(before-1, "iif if where")
}

// caseOf returns the index of the CASE that the WHEN at an index belongs to, or -1.
func (s Statement) caseOf(when int) int {
	for at, inner := when, 0; at >= 0; at-- {
		switch {
		case s.is(at, "end"):
			inner++
		case s.is(at, "case") && inner == 0:
			return at
		case s.is(at, "case"):
			inner--
		}
	}
	return -1
}

// IsArgumentOf reports whether the column is the only argument of a call of the named function.
func (s Statement) IsArgumentOf(c Column, function string) bool {
	return s.is(c.start-2, function) && s.word(c.start-1) == "(" && s.word(c.end) == ")"
}

// queryStart returns the offset in SQL of the SELECT of a CREATE VIEW, and 0 for any other statement.
func (s Statement) queryStart() int {
	as := slices.IndexFunc(s.words, func(word string) bool { return strings.EqualFold(word, "as") })
	if s.is(0, "create") && (s.is(1, "view") || s.is(2, "view")) && as >= 0 && as+1 < len(s.words) {
		return s.offsets[as+1]
	}
	return 0
}

// Query returns the SQL that SQLite must compile to look up the statement's columns. That is the statement itself,
// except for a CREATE VIEW, whose columns SQLite looks up only when the view is used.
func (s Statement) Query() string { return s.SQL[s.queryStart():] }

// Without returns [Statement.Query] with NULL in place of the column. Whatever SQLite reads for the query, and does not
// read for this one, is what the column stands for.
func (s Statement) Without(c Column) string {
	start, end := s.offsets[c.start], s.offsets[c.end-1]+len(s.words[c.end-1])
	return s.SQL[min(s.queryStart(), start):start] + " NULL " + s.SQL[end:]
}

// CountOf returns how often the statement has a name.
func (s Statement) CountOf(name string) (count int) {
	for _, word := range s.words {
		if names(word, name) {
			count++
		}
	}
	return count
}

// names reports whether a word is the given name, in any letter case, with or without quotes.
func names(word, name string) bool { return !isValue(word) && strings.EqualFold(unquote(word), name) }

// MayBeOf reports whether a column may belong to the named table. The statement must name that table. If the column has
// a name before its dot, that must be the table's name or the alias that follows it.
func (s Statement) MayBeOf(c Column, table string) bool {
	isSame := func(at int, name string) bool { return strings.EqualFold(unquote(s.word(at)), name) }
	owner := table
	if c.end-c.start > 1 {
		owner = unquote(s.words[c.end-3])
	}
	for at := range s.words {
		if isSame(at, table) && (isSame(at, owner) || isSame(at+1, owner) || s.is(at+1, "as") && isSame(at+2, owner)) {
			return true
		}
	}
	return false
}
