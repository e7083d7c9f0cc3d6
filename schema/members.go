package schema

import (
	"strings"

	"nimpass/internal/script"
)

// This file lays out the table members of an atlas. The table follows from the text of the atlas's scripts alone, so
// it needs no entry in the table dataset, and no script has to run.

// Members holds the table members, which makes the constants of an atlas's scripts into columns.
type Members struct {
	Columns []MemberColumn // the columns after game
	Rows    []Member       // sorted by game
}

// A MemberColumn is the column of a constant.
type MemberColumn struct {
	Name     string // only letters, digits and _, but it may be a keyword of SQL
	Constant string // the name in the first script that has the constant
}

// A Member is a game whose script has constants.
type Member struct {
	Game   string
	Values map[string]int // by the name of the column
}

// mostMemberColumns keeps a join with members well within SQLite's limit of 2,000 columns.
const mostMemberColumns = 1000

// Members returns the contents of the table members. There are no rows if the atlas should not have that table.
func (a Atlas) Members() (m Members) {
	// The releases 1.x wrote no such table, so in their files a table of that name is the user's own.
	if strings.HasPrefix(a.ToolVersion, "1.") {
		return m
	}
	hasColumn := make(map[string]bool)
	for _, s := range a.Scripts {
		constants := s.Constants()
		if constants == nil {
			continue
		}
		row := Member{s.Game, make(map[string]int)}
		for i, name := range columnNames(constants) {
			row.Values[name] = constants[i].Value
			if !hasColumn[name] && len(m.Columns) < mostMemberColumns {
				hasColumn[name], m.Columns = true, append(m.Columns, MemberColumn{name, constants[i].Name})
			}
		}
		m.Rows = append(m.Rows, row)
	}
	return m
}

// columnNames returns the name of the column for each constant of one script. That is the constant's name in lower
// case. SQL ignores case, so a name that game or an earlier constant has taken gets _ added until it is free.
func columnNames(constants []script.Constant) []string {
	names, taken := make([]string, len(constants)), map[string]bool{"game": true}
	for i, c := range constants {
		name := strings.ToLower(c.Name)
		for taken[name] {
			name += "_"
		}
		names[i], taken[name] = name, true
	}
	return names
}
