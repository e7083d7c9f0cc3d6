// Package build solves games and writes the results to files, and verifies such files.
//
// [Build], [Atlas] and [Sheets] each write one kind of SQLite file, and [Export] writes the positions of a dataset as
// Parquet. [Plan] estimates what a build would need. [Verify] checks a SQLite file of any kind.
package build

import (
	"context"

	"nimpass/engine"
	"nimpass/internal/draft"
	"nimpass/internal/machine"
	"nimpass/internal/states"
	"nimpass/schema"
)

// Version is the release of nimpass, which a file stores as tool_version. Between releases it ends in -dev.
const Version = "2.0.0"

// Options adjust a build. The zero value is ready to use.
type Options struct {
	Force    bool            // replace an existing file
	Progress engine.Progress // may be nil
	// Planned, if it is not nil, is called with the estimated cost of a build or an export before the writing starts.
	Planned func(Cost)
	// From, if it is not empty, is the path of a file to build on. If the new SQLite file is of the same game, it gets
	// the tables, views, indexes and triggers that users have added to that file. It also gets those of a file that
	// it replaces. Position ids in them are rewritten, and the build fails if one of them cannot be carried over.
	From string
	// Carried, if it is not nil, is called at the end for each of those two files that has such additions.
	Carried func(Carried)
}

func (o Options) reportCost(cost Cost) {
	if o.Planned != nil {
		o.Planned(cost)
	}
}

// Build solves the problem and writes it as a dataset at path. Whatever goes wrong, path holds either what it held
// before or the whole new dataset. Without options.Force, an existing file gives an error that wraps [io/fs.ErrExist].
func Build(ctx context.Context, path string, problem engine.Problem, options Options) (schema.Meta, error) {
	outline := schema.Meta{Scripts: schema.ScriptsOf(problem.Game)}
	if problem.Game != nil { // Otherwise the problem is refused below.
		outline.Game = problem.Game.String()
	}
	if err := checkSources(ctx, path, options, outline); err != nil {
		return schema.Meta{}, err
	}
	return solveInto(ctx, path, problem, options, asSQLite,
		func(ctx context.Context, target draft.Target, d datasetContents) (schema.Meta, error) {
			about, err := publish(ctx, path, target, d, options)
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
	err = machine.WithinMemory(ctx, func(ctx context.Context) error {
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

// orSilent returns progress, or a function that does nothing if progress is nil.
func orSilent(progress engine.Progress) engine.Progress {
	if progress == nil {
		return func(string, int64, int64) {}
	}
	return progress
}
