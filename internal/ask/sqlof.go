package ask

import (
	"context"
	"fmt"
	"slices"

	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/queries"
	"nimpass/schema"
)

// SQLOf returns a script that answers the question in nimpass sql or in sqlite3. It has a .param line for each given
// parameter, and then the SQL of the query.
//
// If the user has named the file, the script is for that file. Otherwise it may be meant for any file, so a query that
// the default file lacks is printed for the kind of file that has it.
func (f *File) SQLOf(ctx context.Context, q *Question, fileIsNamed bool) (text string, notes []hint.Note, err error) {
	_, errOpen := f.Open(ctx)
	// Only a file can tell whether 4,3 is a state or the heaps 3+4, and whether a game is its own.
	needsFile := fileIsNamed || q.values["game"] != "" && q.suits(f.about(ctx)) && !Takes(f.QueryOf(ctx, q), "game")
	for _, p := range q.Params {
		needsFile = needsFile || p.Kind == queries.Position && p.Required && input.LosesOrder(q.values[p.Name])
	}
	if needsFile && errOpen != nil {
		return "", nil, errOpen
	}
	if err := f.normalize(ctx, q); err != nil {
		return "", nil, err
	}
	kinds := append([]schema.Description{f.about(ctx)}, schema.Kinds()...)
	suited := slices.IndexFunc(kinds, q.suits)
	if needsFile || suited < 0 {
		if _, _, err := f.matchQuery(ctx, q); err != nil {
			return "", nil, f.suggestForSQL(ctx, *q, err)
		}
	}
	if suited > 0 && errOpen == nil {
		notes = append(notes, hint.Notef("Note: this SQL is for %s, and %s is %s.",
			kinds[suited].Kind().One, f.Path, kinds[0].Kind().One))
	}
	query, adapted, _ := q.adaptTo(kinds[suited])
	for _, p := range query.Params {
		switch value := adapted.values[p.Name]; {
		case value == "":
		case p.Kind == queries.Number || p.Kind == queries.Value:
			text += fmt.Sprintf(".param set :%s %s\n", p.Name, value)
		default: // sqlite3 removes the double quotes, and evaluates the rest as SQL. No stored form has a quote.
			text += fmt.Sprintf(".param set :%s \"'%s'\"\n", p.Name, value)
		}
	}
	return text + query.SQL, notes, nil
}

// suggestForSQL adds to a refusal of --sql the commands that make a file which suits the SQL, and then print the SQL.
func (f *File) suggestForSQL(ctx context.Context, q Question, refusal error) error {
	if slices.ContainsFunc(q.Params, func(p queries.Param) bool { return p.Required && q.values[p.Name] == "" }) {
		// Which file would answer depends on the arguments.
		return hint.With(refusal, hint.Advice("-d with a file that can answer %s, or neither -d nor --game", q.Name))
	}
	q.Flags = []string{"--sql"}
	r := q.refusedRequest(refusal)
	r.wantsSQL = true
	return f.suggest(ctx, r)
}
