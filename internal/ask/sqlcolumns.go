package ask

import (
	"slices"
	"strings"

	"nimpass/internal/sqltext"
	"nimpass/schema"
)

// This file finds out which of nimpass's columns a user's statement names, and what those columns hold. A name counts
// only if it is certainly nimpass's: a user's own table may have a column heaps that holds anything.

// A holding is what a column of nimpass holds.
type holding int

const (
	holdsOther     holding = iota
	holdsPositions         // such as '1+2'
	holdsOutcomes          // 'win' or 'loss'
	holdsValues            // Grundy values
	holdsRules
	holdsGames
	holdsKinds // 'move' or 'pass'
)

// holdings says what a column holds by its name, in whichever of nimpass's tables it is. The columns of the table
// positions depend on the file, so holdingOf treats them apart.
var holdings = map[string]holding{
	"heaps": holdsPositions, "to_heaps": holdsPositions, "heaps_a": holdsPositions, "heaps_b": holdsPositions,
	"fixed": holdsPositions, "rest": holdsPositions,
	"outcome": holdsOutcomes, "to_outcome": holdsOutcomes,
	"value": holdsValues, "to_value": holdsValues, "value_a": holdsValues, "value_b": holdsValues, "plain": holdsValues,
	"rule": holdsRules, "to_rule": holdsRules, "game": holdsGames, "kind": holdsKinds,
}

func holdingOf(about schema.Description, table, column string) holding {
	meta, _ := about.(schema.Meta)
	switch rule, isRule := meta.Rule(column); {
	case table == "positions" && isRule && rule.HasValues:
		return holdsValues
	case table == "positions" && isRule:
		return holdsOutcomes
	case table == "positions" && column != "heaps": // A coordinate may have any name.
		return holdsOther
	case table == "dataset", table == "scripts":
		return holdsOther
	}
	return holdings[column]
}

// An ownColumn is a column of one of nimpass's tables or views.
type ownColumn struct {
	file  *File // the main file, or an attached one
	table string
	holds holding
}

// A checkedSQL is a user's statement that is being checked.
type checkedSQL struct {
	sqltext.Statement
	file  *File
	reads []schema.ColumnRead
}

// ownerOf returns the nimpass file that has the given name in SQL, if the table is one of nimpass's own in that file.
func (s checkedSQL) ownerOf(database, table string) *File {
	owner := s.file
	if database != "main" {
		owner = s.file.attached[database]
	}
	if owner == nil || owner.open == nil || !owner.open.IsOwn(table) {
		return nil
	}
	return owner
}

func (s checkedSQL) columnOf(read schema.ColumnRead) ownColumn {
	owner := s.ownerOf(read.Database, read.Table)
	if owner == nil {
		return ownColumn{}
	}
	return ownColumn{owner, read.Table, holdingOf(owner.open.About, read.Table, read.Column)}
}

// candidates returns the reads that a name in the statement may stand for. It leaves out what nimpass's views read.
func (s checkedSQL) candidates(c sqltext.Column) (reads []schema.ColumnRead) {
	for _, read := range s.reads {
		if strings.EqualFold(read.Column, c.Name) && s.ownerOf(read.Database, read.Within) == nil {
			reads = append(reads, read)
		}
	}
	return reads
}

// possibleColumns returns the columns of nimpass that a name may stand for. It is quick, whereas resolve compiles the
// statement again. So a check first looks for a mistake with these columns, and only then makes sure.
func (s checkedSQL) possibleColumns(c sqltext.Column) (columns []ownColumn) {
	for _, read := range s.candidates(c) {
		if column := s.columnOf(read); column.holds != holdsOther && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// resolve returns the column of nimpass that a name in the statement certainly stands for, or the zero ownColumn.
func (s checkedSQL) resolve(c sqltext.Column) (column ownColumn) {
	others, err := s.file.open.ReadsOf(s.Without(c))
	if err != nil { // The name is not an expression, as after the SET of an UPDATE.
		return ownColumn{}
	}
	meant := s.candidates(c)
	for _, other := range others {
		if i := slices.Index(meant, other); i >= 0 {
			meant = slices.Delete(meant, i, i+1)
		}
	}
	// SQLite reports no read for a column of a subquery. Unless the statement defines the name itself, such a column
	// only passes on one of the columns that were read.
	if len(meant) == 0 && !s.MayDefineColumn(c.Name) {
		meant = s.candidates(c)
	}
	for i, read := range meant {
		next := s.columnOf(read)
		if i > 0 && (next.file != column.file || next.holds != column.holds) {
			return ownColumn{}
		}
		column = next
	}
	return column
}

// mayHold reports whether a name may stand for a column of nimpass with the given holding.
func (s checkedSQL) mayHold(c sqltext.Column, wanted holding) bool {
	return slices.ContainsFunc(s.possibleColumns(c), func(p ownColumn) bool { return p.holds == wanted })
}

// holds reports whether a name certainly stands for a column of nimpass with the given holding.
func (s checkedSQL) holds(c sqltext.Column, wanted holding) bool {
	return s.mayHold(c, wanted) && s.resolve(c).holds == wanted
}
