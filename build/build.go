// Package build solves games and writes the results to files, and verifies such files.
//
// [Build], [Atlas] and [Sheets] each write one kind of SQLite file, and [Export] writes the positions of a dataset as
// Parquet. [Plan] estimates what a build would need. [Verify] checks a SQLite file of any kind.
package build

import (
	"context"
	"errors"
	"fmt"
	"os"

	"nimpass/engine"
	"nimpass/internal/draft"
	"nimpass/internal/states"
	"nimpass/schema"
)

// Version is the release of nimpass, which a file stores as tool_version. Between releases it ends in -dev.
const Version = "2.0.0-dev"

// Options adjust a build. The zero value is ready to use.
type Options struct {
	Force    bool            // replace an existing file
	Progress engine.Progress // may be nil
	// Planned, if it is not nil, is called with the estimated cost of a build or an export before the writing starts.
	Planned func(Cost)
}

func (o Options) reportCost(cost Cost) {
	if o.Planned != nil {
		o.Planned(cost)
	}
}

// Build solves the problem and writes it as a dataset at path. Whatever goes wrong, path holds either what it held
// before or the whole new dataset. Without options.Force, an existing file gives an error that wraps [io/fs.ErrExist].
func Build(ctx context.Context, path string, problem engine.Problem, options Options) (schema.Meta, error) {
	return solveInto(ctx, path, problem, options, asSQLite,
		func(ctx context.Context, target draft.Target, d datasetContents) (schema.Meta, error) {
			about, err := publish(ctx, target, d, options.Progress)
			meta, _ := about.(schema.Meta) // zero after an error
			return meta, err
		})
}

// solveInto plans a problem, and then calls write to put the contents at path. Planning and writing share one memory
// budget, because a game of states stays in memory from the one to the other.
func solveInto(ctx context.Context, path string, problem engine.Problem, options Options, as fileType,
	write func(context.Context, draft.Target, datasetContents) (schema.Meta, error)) (meta schema.Meta, err error) {
	target, err := prepareTarget(path, options)
	if err == nil {
		err = checkSolvable(problem)
	}
	if err != nil {
		return schema.Meta{}, err
	}
	r, l := roomAt(target.Path), layoutFor(states.Coordinates(problem.Game))
	err = l.withinMemory(ctx, r, problem.Game.String(), func(ctx context.Context) error {
		d, cost, err := l.plan(ctx, problem, r, as, options.Progress)
		if err != nil {
			return err
		}
		options.reportCost(cost)
		meta, err = write(ctx, target, d)
		return err
	})
	return meta, err
}

// prepareTarget follows any links in path, and deletes the unfinished files that killed programs left in that folder.
// It deletes them first so that they do not count against the free disk space.
func prepareTarget(path string, options Options) (draft.Target, error) {
	target, err := draft.NewTarget(path, options.Force)
	if err == nil {
		target.Sweep()
	}
	return target, err
}

// publish writes the contents to a temporary SQLite file, and gives that file the name of the target once it is
// complete.
func publish(ctx context.Context, target draft.Target, c contents,
	progress engine.Progress) (schema.Description, error) {
	if _, err := journalsOf(target.Path); err != nil {
		return nil, err
	}
	var about schema.Description
	target.BeforePublish = clearJournals
	err := target.Write(func(file *os.File) (err error) {
		about, err = write(ctx, file.Name(), c, orSilent(progress))
		if inScript, ok := errors.AsType[*engine.DefinitionError](err); ok && ctx.Err() == nil {
			return inScript
		}
		if err != nil && ctx.Err() == nil {
			return fmt.Errorf("building %s: %w", target.Path, err)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return about, nil
}

// orSilent returns progress, or a function that does nothing if progress is nil.
func orSilent(progress engine.Progress) engine.Progress {
	if progress == nil {
		return func(string, int64, int64) {}
	}
	return progress
}
