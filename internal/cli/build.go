package cli

import (
	"context"
	"time"

	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/script"
	"nimpass/schema"
)

type buildCommand struct {
	problem problemFlags
	write   plannedFlags
}

func (*buildCommand) manual() manual {
	return manual{name: "build", arguments: "[flags]", makes: schema.Meta{}, takesRanges: true,
		summary: "Solve every position of a game within bounds, and write a dataset",
		about: aboutGames + aboutRules + `
Examples:
  nimpass build --max-heap 255 -d big.db
  nimpass build --max-heap 4095 --max-value 0 -d losses.db
  nimpass build --game kayles --max-counters 20 -d kayles.db
  nimpass build --game chocolate --box 31,15,31 -d chocolate.db
  nimpass build --from mail.db --max-heap 60 --rules +no_repeat -d larger.db
  nimpass build --game ryuo.star:P=3..14 --box 40,40 -d ryuo      (a folder, with a dataset for each P)

`}
}

func (c *buildCommand) declare(flags *pflag.FlagSet) {
	c.problem.declare(flags)
	declareFrom(flags)
	c.write.declare(flags)
}

func (c *buildCommand) run(ctx context.Context, s *session, typed commandLine) error {
	if err := s.checkNotInput(typed.path, typed); err != nil {
		return err
	}
	games, err := script.Expand(c.problem.game)
	if err != nil {
		return hint.Usage(err)
	}
	if len(games) > 1 || script.IsPath(games[0]) && ask.IsFolder(typed.path) {
		return c.buildFamily(ctx, s, typed, games)
	}
	c.problem.game = games[0]
	if err := c.problem.load(ctx, s, typed); err != nil {
		return err
	}
	start, plan := time.Now(), func(p engine.Problem) (build.Cost, error) { return build.Plan(typed.path, p) }
	job := plannedJob{
		size: func(writeErr error) (build.Cost, error) {
			return c.problem.size(typed, writeErr, plan, withUnusedFile)
		},
		write: func(o build.Options) (schema.Meta, error) {
			return build.Build(ctx, typed.path, ask.WithDefaults(c.problem.Problem), o)
		},
	}
	if c.write.dryRun {
		if err := s.printDryRun("build", typed.path, job, c.write.force); err != nil {
			return err
		}
		s.noteUncheckedAdditions(ctx, typed, c.write.force)
		return nil
	}
	meta, cost, err := s.runPlanned(job, typed, c.write.writeFlags)
	if err != nil || c.write.quiet {
		return explainExistingFile(ctx, err, typed, ask.CostRemark(cost))
	}
	return s.reportBuilt(ctx, meta, start)
}
