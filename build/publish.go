package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"nimpass/engine"
	"nimpass/internal/draft"
	"nimpass/schema"
)

// publish writes the contents and the additions that they inherit to a temporary SQLite file, and gives that file the
// name of the target once it is complete. The path is the target's name as the user gave it.
func publish(ctx context.Context, path string, target draft.Target, c contents,
	options Options) (about schema.Description, err error) {
	old, err := openSources(ctx, path, options)
	if err != nil {
		return nil, err
	}
	target.IsPrivate = old.arePrivate(target.Path)
	defer func() { old.close() }()
	target.BeforePublish = func(target string) error {
		err := old.checkNothingMissed(ctx, path)
		old.close() // Windows cannot replace a file that is open.
		old = nil
		if err != nil {
			return err
		}
		return clearJournals(target)
	}
	var reports []Carried
	err = target.Write(func(file *os.File) (err error) {
		about, err = write(ctx, file.Name(), c, orSilent(options.Progress))
		if inScript, ok := errors.AsType[*engine.DefinitionError](err); ok && ctx.Err() == nil {
			return inScript
		}
		if err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("building %s: %w", target.Path, err))
		}
		// The old files are opened again, so that a note which was saved during the solve is carried over too.
		old.close()
		old, err = openSources(ctx, path, options)
		if err != nil {
			return err
		}
		reports, err = old.copyTo(ctx, file.Name(), about)
		return cmp.Or(ctx.Err(), err)
	})
	if err != nil {
		return nil, err
	}
	for _, report := range reports {
		if options.Carried != nil {
			options.Carried(report)
		}
	}
	return about, nil
}
