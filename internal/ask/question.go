package ask

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/output"
	"nimpass/queries"
	"nimpass/schema"
)

// A Question is a shipped query with what was typed for its parameters.
type Question struct {
	queries.Query
	// Flags are the front end's own, to be kept when a hint repeats the question.
	Flags []string

	values map[string]string // as they are stored
	notes  []hint.Note       // on how they were read
}

// QueryNames lists the shipped queries.
func QueryNames() (names []string) {
	for _, q := range queries.All() {
		names = append(names, q.Name)
	}
	return names
}

// Queries lists the shipped queries, with their arguments and what they answer.
func Queries() output.Rows {
	var rows [][]output.Cell
	for _, q := range queries.All() {
		rows = append(rows, []output.Cell{output.Text(q.Name), output.Text(Arguments(q)), output.Text(q.Description)})
	}
	return output.List([]string{"name", "arguments", "description"}, rows)
}

// Arguments names the required parameters, as in a usage line.
func Arguments(q queries.Query) string {
	var names []string
	for _, p := range q.Params {
		if p.Required {
			names = append(names, strings.ToUpper(p.Name))
		}
	}
	return strings.Join(names, " ")
}

// NewQuestion starts a question for the query of that name.
func NewQuestion(name string) (*Question, error) {
	q, ok := queries.Find(strings.ReplaceAll(strings.ToLower(name), "_", "-"))
	if !ok {
		return nil, hint.With(hint.Usagef("unknown query %q%s", name, hint.Nearest(name, QueryNames())), hint.Run(hint.Command{"nimpass", "query"}))
	}
	return &Question{Query: q, values: make(map[string]string)}, nil
}

// Set gives a parameter what was typed for it. Heaps that a board must contain
// add up, and of any other parameter the last counts.
func (q *Question) Set(p queries.Param, text string) error {
	value, err := tidy(p, text)
	if err != nil {
		return hint.Usage(err)
	}
	switch before := q.values[p.Name]; {
	case before == "":
	case p.Kind == queries.Position && !p.Required:
		repeats := slices.ContainsFunc(strings.Split(value, "+"), func(heap string) bool { return strings.Contains("+"+before+"+", "+"+heap+"+") })
		value, err = tidy(p, strings.TrimSuffix(before+"+"+value, "+"))
		if repeats {
			q.notes = append(q.notes, hint.Notef("Note: %s names one size twice, which is read as two heaps: %s.", p.Name, value))
		}
	default:
		q.notes = append(q.notes, hint.Notef("Note: %s was given twice. The last counts, so %s is dropped.", p.Name, before))
	}
	q.values[p.Name] = value
	return err
}

// TakeArguments gives the words to the required parameters that are not yet set.
func (q *Question) TakeArguments(words []string) error {
	var open []queries.Param
	for _, p := range q.Params {
		if p.Required && q.values[p.Name] == "" {
			open = append(open, p)
		}
	}
	if len(open) == 1 && open[0].Kind == queries.Position && len(words) > 1 {
		words = []string{strings.Join(words, " ")} // the shell has split 1 + 2
	}
	if len(words) > len(open) {
		return hint.Usagef("unexpected argument %q", words[len(open)])
	}
	if len(words) < len(open) {
		p := open[len(words)]
		return hint.Usagef("%s needs %s: %s", q.Name, strings.ToUpper(p.Name), p.Help)
	}
	for i, p := range open {
		if err := q.Set(p, words[i]); err != nil {
			return err
		}
	}
	return nil
}

// tidy turns what was typed into the stored spelling.
func tidy(p queries.Param, text string) (string, error) {
	if strings.TrimSpace(text) == "" && !p.Required {
		return "", nil
	}
	read := input.Number
	switch p.Kind {
	case queries.Position:
		position, err := input.Position(text)
		return position.String(), err
	case queries.Rule:
		rule, err := engine.ParseRule(text)
		return rule.Name, err
	case queries.Value:
		read = input.Value
	case queries.Number:
	}
	n, err := read(text)
	return strconv.Itoa(n), err
}

// command returns the command line that asks the question, less its file.
func (q *Question) command() hint.Command {
	command := hint.Command{"nimpass", "query", q.Name}
	for _, p := range q.Params {
		if value := q.values[p.Name]; p.Required {
			command = append(command, value)
		} else if value != "" {
			command = append(command, "--"+strings.ReplaceAll(p.Name, "_", "-"), value)
		}
	}
	return command.With(q.Flags...)
}

// Answer shows the rows that answer the question, and returns their notes. It
// refuses a question that the file cannot answer in full.
func (f *File) Answer(ctx context.Context, q *Question, show Show) ([]hint.Note, error) {
	var rows int
	d, err := f.Dataset(ctx)
	if err == nil {
		err = q.Run(ctx, d, q.values, func(result *sqlx.Rows) error { return showCounted(result, show, &rows) })
	}
	if err != nil {
		return nil, f.remedy(err, q.command(), func(like schema.Spec) ([]schema.Spec, error) { return q.Datasets(like, q.values) })
	}
	return append(q.datasetNotes(d.Meta, rows), q.notes...), nil
}

func showCounted(result *sqlx.Rows, show Show, count *int) error {
	rows, err := output.Scan(result)
	if err != nil {
		return err
	}
	next := rows.Next
	rows.Next = func() ([]output.Cell, error) {
		row, err := next()
		if row != nil {
			*count++
		}
		return row, err
	}
	return show(rows)
}
