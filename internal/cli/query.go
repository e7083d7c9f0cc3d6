package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/pflag"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/queries"
)

// queryCommand is "nimpass query" with no query name, which lists the shipped queries.
type queryCommand struct{}

func (*queryCommand) manual() manual {
	return manual{
		name: "query", arguments: "[NAME [ARG...]] [flags]", summary: "List the ready-made queries, or run one",
		printsRows: true, takesFolder: true,
		about: "nimpass query NAME --help explains a query, and nimpass query NAME --sql prints its SQL.\n\n",
	}
}

func (*queryCommand) declare(*pflag.FlagSet) {}

func (*queryCommand) run(ctx context.Context, s *session, _ commandLine) error {
	rows, note := s.file.Queries(ctx)
	err := s.printRows(rows)
	s.printNotes(note)
	return err
}

// A questionCommand is "nimpass query NAME", which runs one shipped query. Its flags and help come from the header of
// the query's SQL file.
type questionCommand struct {
	question *ask.Question
	printSQL bool
}

func (c *questionCommand) manual() manual {
	q, about := c.question, ""
	for _, p := range q.Params {
		if p.Required {
			about += fmt.Sprintf("  %-8s %s\n", strings.ToUpper(p.Name), p.Help)
		}
	}
	if about != "" {
		about = "Arguments:\n" + about + "\n"
	}
	return manual{
		name: "query " + q.Name, arguments: strings.TrimSpace(ask.Arguments(q.Query) + " [flags]"),
		summary: strings.TrimSuffix(q.Description, "."), about: q.Help + "\n\n" + about,
		maxArgs: math.MaxInt, printsRows: true, takesFolder: true,
	}
}

func (c *questionCommand) declare(flags *pflag.FlagSet) {
	for _, p := range c.question.Params {
		help := fmt.Sprintf("%s (a `%s`)", p.Help, strings.ToUpper(string(p.Kind)))
		if p.Kind == queries.Rule && !p.Required {
			help = aboutRuleFlag
			if c.question.Header.CoversEachRule {
				help = "the pass `RULE`, which the file must have; an atlas then leaves out its other pass rules"
			}
		}
		flags.Func(p.Name, help, func(text string) error { return c.question.Set(p, text) })
		flags.Lookup(p.Name).Hidden = p.Required
		repeatable(flags, p.Name) // The question itself combines the values, or refuses them if they differ.
	}
	flags.Func("limit", "show at most `N` rows", atLeastOne(&c.question.Limit))
	flags.BoolVar(&c.printSQL, "sql", false, "print the query's SQL, with the given parameters, instead of running it")
}

func (c *questionCommand) run(ctx context.Context, s *session, typed commandLine) error {
	q := c.question
	if c.printSQL {
		return c.writeSQL(ctx, s, typed)
	}
	if err := q.TakeArguments(typed.args); err != nil {
		return err
	}
	for _, p := range q.Params {
		typed = typed.without(strings.ReplaceAll(p.Name, "_", "-"))
	}
	q.Flags = typed.without("limit").flagWords()
	notes, err := s.file.Answer(ctx, q, s.printRows)
	s.printNotes(notes...)
	return err
}

// writeSQL prints the query's SQL for --sql.
func (c *questionCommand) writeSQL(ctx context.Context, s *session, typed commandLine) error {
	for _, flag := range []string{"limit", "format", "no-header", "pivot"} {
		if typed.has(flag) {
			return hint.With(hint.Usagef("--sql prints the query's SQL, and --%s is no part of that", flag),
				hint.Run(typed.without(flag).whole()))
		}
	}
	if len(typed.args) > 0 {
		if err := c.question.TakeArguments(typed.args); err != nil {
			return err
		}
	}
	sql, notes, err := s.file.SQLOf(ctx, c.question, typed.pathGiven)
	if err != nil {
		return err
	}
	s.printNotes(notes...)
	return s.print(sql)
}
