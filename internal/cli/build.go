package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/queries"
	"nimpass/schema"
)

type buildCommand struct {
	what  problemFlags
	write plannedFlags
}

func (*buildCommand) manual() manual {
	return manual{name: "build", arguments: "[flags]", summary: "Solve a game into a dataset", about: aboutGames + aboutRules + `
Examples:
  nimpass build --max-heap 255 -d big.db
  nimpass build --max-heap 4095 --max-value 0 -d losses.db
  nimpass build --game kayles --max-counters 20 -d kayles.db

`}
}

func (c *buildCommand) declare(flags *pflag.FlagSet) {
	c.what.declare(flags)
	c.write.declare(flags)
}

func (c *buildCommand) run(ctx context.Context, s *session, typed line) error {
	size := func(p engine.Problem) (build.Cost, error) { return build.Plan(typed.path, p) }
	c.write.clear(typed.path)
	cost, err := c.what.plan(typed, size, elsewhere)
	if err != nil {
		return err
	}
	if c.write.dryRun {
		return s.wouldWrite("build", typed.path, cost, c.write.force)
	}
	start, bar := time.Now(), s.newProgress(c.write.quiet).expecting(cost)
	meta, err := build.Build(ctx, typed.path, c.what.problem(), build.Options{Force: c.write.force, Progress: bar.update})
	bar.clear()
	if err != nil || c.write.quiet {
		return occupied(ctx, err, typed, ask.CostRemark(cost))
	}
	facts := []string{count(meta.Positions, "position")}
	if meta.MovesDerived {
		facts = append(facts, count(meta.Moves, "move")+" (as a view)")
	} else if !meta.Partial {
		facts = append(facts, count(meta.Moves, "move"))
	}
	if err := s.built("Built", typed.path, meta.Summary(), facts, start); err != nil {
		return err
	}
	s.next(firstQuery(meta)...)
	return nil
}

func (s *session) wouldWrite(verb, path string, cost build.Cost, force bool) error {
	text := fmt.Sprintf("Would %s %s: %s.\nThat needs %s, and takes %s.\n", verb, path, hint.Clip(cost.Spec.Summary()), cost, cost.Time())
	if cost.Spec.Partial {
		text += "The size of a partial file is only an estimate until it is solved.\n"
	}
	if _, err := os.Lstat(path); err == nil && !force {
		text += "That file exists, so the " + verb + " would be refused.\n"
	}
	return s.print(text)
}

// firstQuery picks a good first question that the file can answer.
func firstQuery(m schema.Meta) []string {
	name := "witnesses"
	if m.Slots() == 1 {
		name = "sequence"
	}
	q, _ := queries.Find(name)
	if rule, _ := m.Rule(m.Rules[0]); !rule.HasValues || !q.Answers(m) {
		name = "losses"
	}
	if m.Rules[0] != queries.DefaultRule(m) {
		return []string{name, "--rule", m.Rules[0]}
	}
	return []string{name}
}
