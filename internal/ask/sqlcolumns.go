package ask

import (
	"cmp"
	"context"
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
	case table == "dataset", table == "scripts", table == "members" && column != "game": // A constant may have any name.
		return holdsOther
	}
	return holdings[column]
}

// An ownColumn is a column of one of nimpass's tables or views.
type ownColumn struct {
	file  *File // the main file, or an attached one
	table string
	name  string
	holds holding
}

// A checkedSQL is a user's statement that is being checked.
type checkedSQL struct {
	sqltext.Statement
	file  *File
	reads []schema.ColumnRead

	possible map[string][]ownColumn          // the results of possibleColumns, by name
	columns  map[schema.ColumnRead]ownColumn // the results of columnOf
}

// compile finds out what a statement reads. It does not run the statement.
func (f *File) compile(statement sqltext.Statement) (checkedSQL, error) {
	reads, err := f.open.ReadsOf(statement.Query())
	return checkedSQL{statement, f, reads, make(map[string][]ownColumn), make(map[schema.ColumnRead]ownColumn)}, err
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

// columnOf returns the column of nimpass that is read, directly or through a user's view, or else the zero ownColumn.
func (s checkedSQL) columnOf(ctx context.Context, read schema.ColumnRead) ownColumn {
	if owner := s.ownerOf(read.Database, read.Table); owner != nil {
		return ownColumn{owner, read.Table, read.Column, holdingOf(owner.open.About, read.Table, read.Column)}
	}
	if _, known := s.columns[read]; !known {
		s.columns[read] = s.columnOfView(ctx, read)
	}
	return s.columns[read]
}

// columnOfView returns the column of nimpass that a column of a user's view passes on, or else the zero ownColumn.
func (s checkedSQL) columnOfView(ctx context.Context, read schema.ColumnRead) ownColumn {
	// The SELECT of a view in an attached file would name other tables if it were compiled on its own.
	if read.Database != "main" && read.Database != "temp" {
		return ownColumn{}
	}
	query := "SELECT sql FROM " + read.Database + ".sqlite_master WHERE type = 'view' AND name = ?"
	texts, _ := s.file.queryStrings(ctx, query, read.Table) // Without the text, the column is just not checked.
	definitions, _ := sqltext.Split(cmp.Or(texts...))
	if len(definitions) != 1 {
		return ownColumn{}
	}
	view, err := s.file.compile(definitions[0])
	view.columns = s.columns // In a stack of views, each is then traced only once.
	// A temporary table may hide a table that a saved view reads.
	isHidden := func(r schema.ColumnRead) bool { return read.Database == "main" && r.Database == "temp" }
	if err != nil || slices.ContainsFunc(view.reads, isHidden) {
		return ownColumn{}
	}
	return view.commonColumn(ctx, view.originsOfName(strings.ToLower(read.Column), make(map[string]bool)))
}

// candidates returns the reads of the columns with the given name. It leaves out what nimpass's views read.
func (s checkedSQL) candidates(name string) (reads []schema.ColumnRead) {
	for _, read := range s.reads {
		if strings.EqualFold(read.Column, name) && s.ownerOf(read.Database, read.Within) == nil {
			reads = append(reads, read)
		}
	}
	return reads
}

// possibleColumns returns the columns of nimpass that a name may stand for. It is quick, whereas resolve compiles the
// statement again. So a check first looks for a mistake with these columns, and only then makes sure.
func (s checkedSQL) possibleColumns(ctx context.Context, c sqltext.Column) (columns []ownColumn) {
	if columns, known := s.possible[c.Name]; known {
		return columns
	}
	names := []string{c.Name}
	for i := 0; i < len(names); i++ {
		for _, read := range s.candidates(names[i]) {
			if column := s.columnOf(ctx, read); column.holds != holdsOther && !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
		sources, _ := s.Sources(names[i])
		for _, source := range sources {
			if !slices.Contains(names, source.Name) {
				names = append(names, source.Name)
			}
		}
	}
	s.possible[c.Name] = columns
	return columns
}

// resolve returns the column of nimpass that a name in the statement certainly stands for, or the zero ownColumn.
func (s checkedSQL) resolve(ctx context.Context, c sqltext.Column) ownColumn {
	return s.commonColumn(ctx, s.origins(c, make(map[string]bool)))
}

// unknownOrigin stands for values that do not come straight from a column.
var unknownOrigin = []schema.ColumnRead{{}}

// origins returns the reads from which a name in the statement may get its values. seen holds the names whose origins
// have been counted already.
func (s checkedSQL) origins(c sqltext.Column, seen map[string]bool) []schema.ColumnRead {
	others, err := s.file.open.ReadsOf(s.Without(c))
	if err != nil { // The name is not an expression, as after the SET of an UPDATE.
		return unknownOrigin
	}
	meant := s.candidates(c.Name)
	for _, other := range others {
		if i := slices.Index(meant, other); i >= 0 {
			meant = slices.Delete(meant, i, i+1)
		}
	}
	if len(meant) > 0 {
		return meant
	}
	return s.originsOfName(c.Name, seen)
}

// originsOfName is origins for an alias or a column of a subquery, for which SQLite reports no read. Such a column may
// pass on any column of that name that was read, and any column that the statement gives that name.
func (s checkedSQL) originsOfName(name string, seen map[string]bool) []schema.ColumnRead {
	if seen[name] {
		return nil
	}
	seen[name] = true
	reads := s.candidates(name)
	sources, isPlain := s.Sources(name)
	if !isPlain || reads == nil && sources == nil {
		return unknownOrigin
	}
	for _, source := range sources {
		reads = append(reads, s.origins(source, seen)...)
	}
	return reads
}

// commonColumn returns the column of nimpass that the reads are of, or the zero ownColumn if they differ in their file
// or in what they hold. Its table and its name are empty if the reads differ in those.
func (s checkedSQL) commonColumn(ctx context.Context, reads []schema.ColumnRead) (column ownColumn) {
	for i, read := range reads {
		next := s.columnOf(ctx, read)
		switch {
		case i == 0:
			column = next
		case next.file != column.file || next.holds != column.holds:
			return ownColumn{}
		case next != column:
			column.table, column.name = "", ""
		}
	}
	return column
}

// mayHold reports whether a name may stand for a column of nimpass with the given holding.
func (s checkedSQL) mayHold(ctx context.Context, c sqltext.Column, wanted holding) bool {
	return slices.ContainsFunc(s.possibleColumns(ctx, c), func(p ownColumn) bool { return p.holds == wanted })
}

// holds reports whether a name certainly stands for a column of nimpass with the given holding.
func (s checkedSQL) holds(ctx context.Context, c sqltext.Column, wanted holding) bool {
	return s.mayHold(ctx, c, wanted) && s.resolve(ctx, c).holds == wanted
}
