package ask

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/sqlfunc"
	"nimpass/internal/sqltext"
	"nimpass/schema"
)

// This file explains why the SQL aggregate period finds nothing in the table sequences of an atlas, where the cause
// lies in what the atlas stores and not in the game.

// A shortSequence is a reason why a column of sequences has too few rows to show a game's period.
type shortSequence struct {
	column    string // of sequences
	condition string // holds for a row g of games if the reason applies to it
	note      string // a format for the game and the rule
	advice    string
}

const stopsAtProof = "The rows of sequences stop as soon as a period is proved, " +
	"and for %s under %s that is too soon for these aggregates to see it in the column "

var shortSequences = []shortSequence{
	{"value", "period NOTNULL", stopsAtProof + "value.", "SELECT game, rule, period, preperiod FROM games"},
	{"plain", "plain_period NOTNULL", stopsAtProof + "plain.",
		"SELECT game, rule, plain_period, plain_preperiod FROM games"},
	{"class", "class_period NOTNULL", stopsAtProof + "class.",
		"SELECT game, rule, class_period, class_preperiod FROM games"},
	{"value",
		"period ISNULL AND EXISTS (SELECT 1 FROM main.sequences WHERE game = g.game AND rule = g.rule AND value ISNULL)",
		"In a game that splits heaps, the column value ends where the classes end, as it does for %s under %s. " +
			"The values without the pass go further, and are in the column plain.",
		"period(heap, plain), or plain_period in the table games, which has the period if it is proved"},
}

// periodNotes returns the notes on a statement that calls period, preperiod or saltus.
func (f *File) periodNotes(ctx context.Context, s sqltext.Statement, params sqltext.Params, hadNull bool) []hint.Note {
	notes := sqlfunc.Notes(s, hadNull)
	_, isAtlas := f.open.About.(schema.Atlas)
	if notes == nil || !hadNull || !isAtlas || s.CountOf("sequences") == 0 {
		return notes
	}
	const firstChart = `SELECT game, rule FROM main.games g
		WHERE (?1 = 'null' OR game IN (SELECT value FROM json_each(?1)))
			AND (?2 = 'null' OR rule IN (SELECT value FROM json_each(?2))) AND %s
			AND (SELECT period(heap, %s) FROM main.sequences
				WHERE game = g.game AND rule = g.rule AND %[2]s NOTNULL) ISNULL
		LIMIT 1`
	games, rules := chosenIn(s, params, "game"), chosenIn(s, params, "rule")
	for _, short := range shortSequences {
		if s.CountOf(short.column) == 0 {
			continue
		}
		var charts []struct{ Game, Rule string }
		// The user's own statement has its answer, so a failure here costs only the note.
		_ = f.scan(ctx, &charts, fmt.Sprintf(firstChart, short.condition, short.column), games, rules)
		for _, chart := range charts {
			note := hint.Notef(short.note, chart.Game, chart.Rule)
			note.Hints = []hint.Hint{hint.Advice("%s", short.advice)}
			notes = append(notes, note)
		}
	}
	return notes
}

// chosenIn returns the constants that a statement tests a column for, as a JSON array, or null if there are none.
func chosenIn(s sqltext.Statement, params sqltext.Params, column string) string {
	var chosen []string
	for _, c := range s.Comparisons(params) {
		if c.Test == sqltext.Equal && strings.EqualFold(c.Column.Name, column) {
			chosen = append(chosen, c.Constant.Text)
		}
	}
	text, _ := json.Marshal(chosen) // A list of strings always has a JSON form.
	return string(text)
}
