package sqltext

import (
	"slices"
	"strings"
)

// This file finds the tables and columns that a statement itself defines, by a WITH or by an alias.

// startsDefinition reports whether the words from an index on are the "AS (" of a WITH, or the "AS SELECT" of a view.
func (s Statement) startsDefinition(at int) bool {
	return s.is(at, "as") && s.isAny(at+1, "( not materialized select values with")
}

// MayDefineTable reports whether the statement may define a table of the given name, as a WITH does.
func (s Statement) MayDefineTable(name string) bool {
	for at, word := range s.words {
		if names(word, name) && (s.word(at+1) == "(" || s.startsDefinition(at+1)) {
			return true
		}
	}
	return false
}

// Sources returns the columns that the statement gives a new name: heaps for the name h, in SELECT heaps AS h or in
// WITH t(h) AS (SELECT heaps …). isPlain is false if the statement may also define the name in another way, such as
// by an expression or a UNION. It errs towards false.
func (s Statement) Sources(name string) (sources []Column, isPlain bool) {
	for at, word := range s.words {
		if s.is(at, "union") {
			return nil, false
		}
		isAlias := s.is(at-1, "as") && strings.EqualFold(unquote(word), name) // After AS, even 'h' is a name.
		if !isAlias && !names(word, name) {
			continue
		}
		source, isListed := s.listedSource(at)
		switch {
		case s.is(at+1, "collate"): // A subquery passes on the column under its name, and with that collation.
			return nil, false
		case isListed:
		case s.word(at-1) == "." || s.isAny(at-1, beforeUse):
			continue
		default:
			source = s.aliasedSource(at)
		}
		if source == (Column{}) {
			return nil, false
		}
		sources = append(sources, source)
	}
	return sources, true
}

// beforeUse has the words after which a name is used, and so is no alias.
const beforeUse = ", ( = < > select distinct all where and or not on by case when having"

// aliasedSource returns the column whose alias stands at an index, or the zero Column if the alias is of anything else.
func (s Statement) aliasedSource(alias int) Column {
	end := alias
	if s.is(end-1, "as") {
		end--
	}
	start := end - 1
	for s.word(start-1) == "." {
		start -= 2
	}
	if column, _ := s.columnAt(start); column.end == end && s.isAny(start-1, "select distinct all ,") {
		return column
	}
	return Column{}
}

// listedSource reports whether the name at an index is in the list of columns of a WITH or a view. If so, it returns
// the column that the SELECT has in that place, or the zero Column if the SELECT has anything else there.
func (s Statement) listedSource(at int) (_ Column, isListed bool) {
	end, place := at+1, 0
	for s.word(end) == "," && s.word(end+1) != "(" {
		end += 2
	}
	if s.word(end) != ")" || !s.startsDefinition(end+1) {
		return Column{}, false
	}
	for s.word(at-1-2*place) == "," {
		place++
	}
	start := end + 2
	for s.isAny(start, "not materialized (") {
		start++
	}
	if !s.is(start, "select") {
		return Column{}, true
	}
	if s.isAny(start+1, "distinct all") {
		start++
	}
	items, _ := s.itemsFrom(start + 1)
	if place >= len(items) || slices.ContainsFunc(items, func(item span) bool { return s.word(item.end-1) == "*" }) {
		return Column{}, true
	}
	if column, _ := s.columnAt(items[place].start); column.end == items[place].end {
		return column, true
	}
	return Column{}, true
}

// HasAlias reports whether the statement has "AS name", for anything but a column of that same name.
func (s Statement) HasAlias(name string) bool {
	for at, word := range s.words {
		if names(word, name) && s.is(at-1, "as") && s.aliasedSource(at).Name != name {
			return true
		}
	}
	return false
}
