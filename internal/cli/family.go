package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/script"
	"nimpass/internal/words"
	"nimpass/schema"
)

// This file builds a family of games, such as ryuo.star:P=3..14, as a folder with one dataset for each game.

// A familyBuild is one run of nimpass build for several games.
type familyBuild struct {
	*buildCommand
	typed commandLine
	games []string // each game as it would be typed alone
	bar   *progress

	built, skipped int
	bytes          int64      // the size of the files that were built
	cost           build.Cost // in a dry run, the total cost of the files that would be built
}

// buildFamily builds a dataset of each game in the folder that -d names. It goes on after a game that fails.
func (c *buildCommand) buildFamily(ctx context.Context, s *session, typed commandLine, games []string) error {
	paths, err := memberPaths(typed, games)
	if err != nil {
		return err
	}
	f := familyBuild{buildCommand: c, typed: typed, games: games, bar: s.newProgress(c.write.quiet)}
	f.bar.unit = "games"
	start := time.Now()
	failed, err := s.forEachFile(ctx, paths, func(i int, member *session) error {
		err := f.buildMember(ctx, member, i)
		if err != nil {
			f.bar.clear()
		}
		s.carried = member.carried
		return err
	})
	f.bar.clear()
	if err == nil && (c.write.dryRun || !c.write.quiet) && len(failed) < len(games) {
		err = f.report(s, start)
	}
	if err == nil && failed != nil {
		err = failures("failed", failed, len(games), "the same again once that is mended, which skips the finished files")
	}
	return err
}

// memberPaths returns the path of each game's dataset, or the reason why -d cannot name the folder of a family.
func memberPaths(typed commandLine, games []string) (paths []string, err error) {
	scriptPath, _, _ := script.SplitPath(games[0])
	folder := draft.UnusedName(strings.TrimSuffix(filepath.Base(scriptPath), filepath.Ext(scriptPath)))
	inFolder := hint.Run(typed.without("force").command().With("-d", folder))
	if !typed.pathGiven {
		return nil, hint.With(hint.Usagef("a family of games is built into a folder, which -d must name"), inFolder)
	}
	if _, err := os.Lstat(typed.path); err == nil && !ask.IsFolder(typed.path) {
		return nil, hint.With(hint.Usagef("%s is a file, and a family of games is built into a folder", typed.path),
			inFolder)
	}
	source, err := script.ReadSource(games[0])
	for i := 0; i < len(games) && err == nil; i++ {
		var name string
		name, err = script.NameWith(games[i], source)
		paths = append(paths, filepath.Join(typed.path, strings.TrimPrefix(name, "script:")+".db"))
	}
	return paths, err
}

// buildMember builds the game with the given index into the session's file, unless that file is there as asked.
func (f *familyBuild) buildMember(ctx context.Context, s *session, i int) error {
	showProgress := func(string, int64, int64) { f.bar.update("building", int64(i), int64(len(f.games))) }
	showProgress("", 0, 0)
	typed, flags := f.typed.with("game", f.games[i]), f.problem
	typed.path, flags.game = s.file.Path, f.games[i]
	defer s.loader.Close()
	if err := flags.load(ctx, s, typed); err != nil {
		return err
	}
	problem := ask.WithDefaults(flags.Problem)
	if isBuiltAsAsked(ctx, s.file, problem, f.write.force) {
		f.skipped++
		return nil
	}
	// The folder is made only for a file that is written, so the free space is looked up where the folder would be.
	planned := typed.path
	if !ask.IsFolder(f.typed.path) {
		planned = filepath.Clean(f.typed.path)
	}
	plan := func(p engine.Problem) (build.Cost, error) { return build.Plan(planned, p) }
	wholeFamily := func(l commandLine) hint.Command {
		return l.with("game", f.typed.value("game")).command().With("-d", f.typed.path)
	}
	if _, err := os.Lstat(typed.path); err == nil && !f.write.force {
		return hint.With(errors.New("that file exists, and is not what was asked for"),
			hint.Advice("another folder after -d, or --force to replace the files that differ"))
	}
	if f.write.dryRun {
		cost, err := flags.size(typed, nil, plan, wholeFamily)
		if err == nil {
			f.cost, f.built = f.cost.Plus(cost), f.built+1
		}
		return err
	}
	job := plannedJob{
		size: func(writeErr error) (build.Cost, error) { return flags.size(typed, writeErr, plan, wholeFamily) },
		write: func(options build.Options) (schema.Meta, error) {
			options.Progress = showProgress
			return buildInFolder(ctx, typed.path, problem, options)
		},
	}
	if _, _, err := s.runPlanned(job, typed, writeFlags{force: f.write.force, quiet: true}); err != nil {
		return err
	}
	if info, err := os.Stat(typed.path); err == nil {
		f.bytes += info.Size()
	}
	f.built++
	return nil
}

// buildInFolder builds a dataset, and first makes its folder if there is none. A failure leaves no new folder.
func buildInFolder(ctx context.Context, path string, problem engine.Problem, o build.Options) (schema.Meta, error) {
	isNew := !ask.IsFolder(filepath.Dir(path))
	if isNew {
		if err := os.Mkdir(filepath.Dir(path), 0o777); err != nil {
			return schema.Meta{}, fmt.Errorf("cannot make the folder: %w", err)
		}
	}
	meta, err := build.Build(ctx, path, problem, o)
	if err != nil && isNew {
		_ = os.Remove(filepath.Dir(path)) // This fails if another program has put a file there, which is right.
	}
	return meta, err
}

// isBuiltAsAsked reports whether the file is a dataset of the problem, from a script with the same code. With force,
// the file must also be of this release, since another release may have read the script differently.
func isBuiltAsAsked(ctx context.Context, file *ask.File, problem engine.Problem, force bool) bool {
	defer func() { _ = file.Close() }() // the file was only read, so nothing can be lost
	open, errOpen := file.Open(ctx)
	spec, errSpec := schema.SpecOf(problem)
	if errOpen != nil || errSpec != nil {
		return false
	}
	there, _ := open.About.(schema.Meta)
	return there.Command() == spec.Command() && (!force || there.ToolVersion == build.Version) &&
		slices.EqualFunc(there.Scripts, schema.ScriptsOf(problem.Game), schema.Script.HasCodeOf)
}

// report prints what was built or, in a dry run, what would be.
func (f *familyBuild) report(s *session, start time.Time) error {
	what := fmt.Sprintf("%s in %s", words.Count(f.built, "dataset"), output.EscapeControls(f.typed.path))
	if f.skipped > 0 {
		what += fmt.Sprintf(", and %d more there already", f.skipped)
	}
	s.recordEstimate(f.cost)
	if f.write.dryRun && f.built == 0 {
		return s.print("Would build " + what + ".\n")
	} else if f.write.dryRun {
		return s.print(fmt.Sprintf("Would build %s.\n%s\n", what, ask.DescribeCost("Together, that", f.cost)))
	}
	text := "Built " + what + ".\n"
	if f.built > 0 {
		text += humanize.IBytes(uint64(f.bytes)) + s.timeSince(start) + ". " + allChecksPassed + "\n"
	}
	if err := s.print(text + s.carried); err != nil {
		return err
	}
	s.printNotes(hint.Note{Hints: []hint.Hint{hint.Run(hint.Command{
		"nimpass", "sql", "SELECT count(*) AS positions FROM positions", "-d", f.typed.path})}})
	return nil
}
