package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/input"
	"nimpass/internal/output"
	"nimpass/internal/suggest"
	"nimpass/queries"
	"nimpass/schema"
)

func (c *call) query(ctx context.Context, args []string) error {
	name, args := firstWord(args)
	flags := c.rowFlags()
	if name == "" {
		if err := c.parse(flags, args, 0, "nimpass query NAME --help explains a query, and --sql prints it.\n\n"); err != nil {
			return err
		}
		return c.listQueries()
	}
	q, ok := queries.Find(strings.ReplaceAll(strings.ToLower(name), "_", "-"))
	if !ok {
		return usagef("unknown query %q%s\ntry: nimpass query, which lists them", name, suggest.Hint(name, queryNames()))
	}

	c.name, c.arguments, c.summary = "query "+q.Name, strings.TrimSpace(arguments(q)+" [flags]"), strings.TrimSuffix(q.Description, ".")
	values, about := make(map[string]string), ""
	for _, p := range q.Params {
		help := fmt.Sprintf("%s (a `%s`)", p.Help, strings.ToUpper(string(p.Kind)))
		if p.Kind == queries.Rule && !p.Required {
			help = "the pass `RULE` (default restrictive, or else the dataset's first)"
		}
		flags.Func(p.Name, help, func(text string) (err error) {
			values[p.Name], err = tidy(p, text)
			return err
		})
		if p.Required {
			flags.Lookup(p.Name).Hidden = true
			about += fmt.Sprintf("  %-8s %s\n", strings.ToUpper(p.Name), p.Help)
		}
	}
	if about != "" {
		about = "Arguments:\n" + about + "\n"
	}
	printSQL := flags.Bool("sql", false, "print the query's SQL instead of running it")
	if err := c.parse(flags, args, math.MaxInt, q.Help+"\n\n"+about); err != nil {
		return err
	}
	if *printSQL {
		return c.print(q.SQL)
	}
	if err := takeArguments(q, flags.Args(), values); err != nil {
		return err
	}
	return c.withDataset(ctx, func(d *schema.Dataset) error { return c.answer(ctx, d, q, values) })
}

// takeArguments gives the words to the required parameters that no flag has set.
func takeArguments(q queries.Query, words []string, values map[string]string) error {
	var open []queries.Param
	for _, p := range q.Params {
		if p.Required && values[p.Name] == "" {
			open = append(open, p)
		}
	}
	if len(open) == 1 && open[0].Kind == queries.Position && len(words) > 1 {
		words = []string{strings.Join(words, " ")} // the shell has split 1 + 2
	}
	if len(words) > len(open) {
		return usagef("unexpected argument %q", words[len(open)])
	}
	if len(words) < len(open) {
		p := open[len(words)]
		return usagef("%s needs %s: %s", q.Name, strings.ToUpper(p.Name), p.Help)
	}
	for i, p := range open {
		var err error
		if values[p.Name], err = tidy(p, words[i]); err != nil {
			return usageError{err}
		}
	}
	return nil
}

// tidy turns what was typed into the stored spelling.
func tidy(p queries.Param, text string) (string, error) {
	if text == "" && !p.Required {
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

func (c *call) answer(ctx context.Context, d *schema.Dataset, q queries.Query, values map[string]string) error {
	var result output.Result
	if err := q.Run(ctx, d, values, func(rows *sqlx.Rows) (err error) {
		result, err = c.printRows(rows)
		return err
	}); err != nil {
		return err
	}
	if result.Rows == 0 && q.Empty != "" {
		c.say("%s", q.Empty)
	}
	rule := cmp.Or(values["rule"], queries.DefaultRule(d.Meta))
	takesRule := slices.ContainsFunc(q.Params, func(p queries.Param) bool { return p.Name == "rule" })
	if q.NamesBounds || takesRule && result.Rows == 0 && arguments(q) == "" {
		c.say("Searched %s under %s, %s. Larger bounds may give another answer.", d.Game, rule, d.Bounds())
	}
	if takesRule && values["rule"] == "" && !slices.Contains(d.Rules, rule) {
		c.say("This answer is for %s. For the rule that the file was built for, add --rule %s.", rule, d.Rules[0])
	}
	return nil
}

// printRows prints a result, and says so if it was cut for the terminal.
func (c *call) printRows(rows *sqlx.Rows) (output.Result, error) {
	result, err := c.printer.Rows(rows)
	rest := "add -f table, or send the output to a file or pipe"
	if c.prompting {
		rest = "enter .format table"
	}
	if result.CutRows {
		c.say("Cut after %d rows. For all of them, %s.", result.Rows, rest)
	}
	if result.CutCells {
		c.say("Long cells are cut at …. For the whole text, %s.", rest)
	}
	return result, err
}

func (c *call) listQueries() error {
	var rows [][]string
	for _, q := range queries.All() {
		rows = append(rows, []string{q.Name, arguments(q), q.Description})
	}
	return c.printer.Strings([]string{"name", "arguments", "description"}, rows)
}

func queryNames() (names []string) {
	for _, q := range queries.All() {
		names = append(names, q.Name)
	}
	return names
}

func arguments(q queries.Query) string {
	var names []string
	for _, p := range q.Params {
		if p.Required {
			names = append(names, strings.ToUpper(p.Name))
		}
	}
	return strings.Join(names, " ")
}
