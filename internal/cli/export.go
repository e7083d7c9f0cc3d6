package cli

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/words"
	"nimpass/schema"
)

type exportCommand struct {
	out     string
	problem problemFlags
	write   plannedFlags
}

func (*exportCommand) manual() manual {
	return manual{name: "export", arguments: "--out FILE.parquet [-d FILE | the flags of build]",
		summary: "Write the positions as Parquet",
		about: `By default, export copies the positions of the dataset named by -d. If you give any of the
flags from --game to --max-value below, it solves the game straight into the Parquet file
instead. That runs the same checks as nimpass build, and makes no SQLite file.

Examples:
  nimpass export --out positions.parquet
  nimpass export --max-heap 255 --out big.parquet

`}
}

func (c *exportCommand) declare(flags *pflag.FlagSet) {
	flags.StringVarP(&c.out, "out", "o", "", "the `FILE` to write, ending in .parquet")
	c.problem.declare(flags)
	c.write.declare(flags)
}

func (c *exportCommand) run(ctx context.Context, s *session, typed commandLine) error {
	if c.problem.given() && typed.pathGiven {
		return hint.Usagef("give export either -d, to read a dataset, or the flags of build, to solve a game, not both")
	}
	if from := c.problem.scripts.from; from != "" && !c.problem.given() {
		const text = "export takes only a script from the file of --from; the dataset to export goes after -d"
		return hint.With(hint.Usagef(text),
			hint.Run(typed.without("from", "run-script").command().With("-d", from)))
	}
	if _, err := outFormat(typed, c.out, "positions", "parquet"); err != nil {
		return err
	}
	if err := s.checkNotInput(c.out, typed, typed.path, typed.value("from")); err != nil {
		return err
	}
	withUnusedFile := func(l commandLine) hint.Command {
		return ask.WithFileFlag(l.path, l.without("force").with("out", draft.UnusedName(c.out)).command())
	}
	job, err := c.job(ctx, s, typed, withUnusedFile)
	if err != nil {
		return err
	}
	if c.write.dryRun {
		return s.printDryRun("export", c.out, job, c.write.force)
	}
	start := time.Now()
	meta, cost, err := s.runPlanned(job, typed, c.write.writeFlags)
	switch {
	case errors.Is(err, fs.ErrExist):
		return hint.With(err, hint.Hint{Commands: []hint.Command{withUnusedFile(typed)}, Remark: ask.CostRemark(cost)})
	case errors.Is(err, build.ErrWrongRows):
		return hint.With(err, hint.Run(ask.WithFileFlag(typed.path, hint.Command{"nimpass", "verify"})))
	case err != nil || c.write.quiet:
		return err
	}
	checked := allChecksPassed
	if !c.problem.given() {
		checked = "The rows match the dataset's digest. " +
			"Only nimpass verify checks that they are right for its game and bounds."
	}
	findings := words.Count(meta.Positions, "position") + ask.PassesWithoutMove(meta)
	return s.reportWritten("Wrote", c.out, meta.Summary(), findings, checked, start)
}

// job returns the export to run. If any flag that describes a problem was given, the job solves that problem straight
// into Parquet. Otherwise it copies the rows of the dataset. withUnusedFile turns a command line into a suggested
// command that does not overwrite a file.
func (c *exportCommand) job(ctx context.Context, s *session, typed commandLine,
	withUnusedFile func(commandLine) hint.Command) (plannedJob, error) {
	if c.problem.given() {
		if err := c.problem.load(ctx, s, typed); err != nil {
			return plannedJob{}, err
		}
		plan := func(p engine.Problem) (build.Cost, error) { return build.PlanExport(c.out, p) }
		return plannedJob{
			size: func(writeErr error) (build.Cost, error) {
				return c.problem.size(typed, writeErr, plan, withUnusedFile)
			},
			write: func(o build.Options) (schema.Meta, error) {
				return build.Export(ctx, c.out, ask.WithDefaults(c.problem.Problem), o)
			},
		}, nil
	}
	d, err := s.file.Dataset(ctx, "export", typed.command())
	if err != nil {
		return plannedJob{}, err
	}
	return plannedJob{
		size:  func(error) (build.Cost, error) { return build.PlanExportDataset(c.out, d) },
		write: func(o build.Options) (schema.Meta, error) { return build.ExportDataset(ctx, c.out, d, o) },
	}, nil
}
