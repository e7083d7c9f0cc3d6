package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/schema"
)

// writeFlags holds --force and --quiet, the flags of every command that solves a game into a file.
type writeFlags struct{ force, quiet bool }

// buildOptions returns the options of a build. They record in the session what becomes of the additions of old files.
func (s *session) buildOptions(typed commandLine, flags writeFlags, bar *progress) build.Options {
	options := build.Options{Force: flags.force, Progress: bar.update}
	options.Carried = func(report build.Carried) { s.carried += describeCarried(report) }
	if typed.carriesAdditions() {
		options.From = typed.value("from")
	}
	return options
}

func (w *writeFlags) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&w.force, "force", false, "replace an existing file")
	flags.BoolVarP(&w.quiet, "quiet", "q", false, "print nothing but errors and notes about a script")
}

// plannedFlags adds --dry-run to writeFlags, for the commands that can estimate their cost in advance: build and
// export.
type plannedFlags struct {
	writeFlags
	dryRun bool
}

func (p *plannedFlags) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&p.dryRun, "dry-run", false,
		"estimate the number of positions, disk space, memory and time, and write nothing")
	p.writeFlags.declare(flags)
}

// A plannedJob writes a file whose cost can be estimated in advance.
type plannedJob struct {
	// size estimates the cost. If the job is refused, the error suggests other bounds, as in [ask.Sizer]. writeErr is
	// the error that write has returned, or nil if write has not run.
	size  func(writeErr error) (build.Cost, error)
	write func(build.Options) (schema.Meta, error)
}

// runPlanned runs the job with a progress bar. It normally does not call job.size, because job.write estimates its own
// cost. It calls job.size only to suggest other bounds after a failure that the bounds may have caused. That is so if
// the job failed before it had an estimate, or found a move that leaves the bounds.
func (s *session) runPlanned(job plannedJob, typed commandLine,
	flags writeFlags) (meta schema.Meta, cost build.Cost, err error) {
	bar, planned := s.newProgress(flags.quiet), false
	options := s.buildOptions(typed, flags, bar)
	options.Planned = func(c build.Cost) {
		cost, planned = c, true
		bar.announceCost(c)
	}
	meta, err = job.write(options)
	bar.clear()
	if _, outside := errors.AsType[*engine.BoundsError](err); planned && !outside {
		return meta, cost, err
	}
	cost, refusal := job.size(err)
	return meta, cost, cmp.Or(refusal, err)
}

// printDryRun prints what the job would write to path and what it would cost. The verb is "build" or "export".
func (s *session) printDryRun(verb, path string, job plannedJob, force bool) error {
	cost, err := job.size(nil)
	if err != nil {
		return err
	}
	s.recordEstimate(cost)
	text := fmt.Sprintf("Would %s %s: %s.\n", verb, path, hint.Clip(cost.Spec.Summary()))
	text += ask.DescribeCost("That", cost) + "\n"
	if cost.Spec.Partial {
		text += "The size of a partial file is only an estimate until it is solved.\n"
	}
	if _, err := os.Lstat(path); err == nil && !force {
		text += "That file exists, so the " + verb + " would be refused.\n"
	}
	return s.print(text)
}

// withUnusedFile returns the same command, changed to write to a file name that is not in use. A script that came from
// the original file still comes from there, by means of --from.
func withUnusedFile(typed commandLine) hint.Command {
	return ask.WithFileFlag(draft.UnusedName(typed.path), typed.withScriptSource().without("force").command())
}

// explainExistingFile adds hints to an error that says that the output file already exists, and returns any other error
// (or nil) unchanged. The first hint is the same command with an unused file name, and cost is the remark printed with
// it.
//
// --force destroys data, so it is mentioned only if nimpass made the existing file, and never as a command that is
// ready to paste.
func explainExistingFile(ctx context.Context, err error, typed commandLine, cost string) error {
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	other := hint.Hint{Commands: []hint.Command{withUnusedFile(typed)}, Remark: cost}
	old, notOurs := schema.OpenFile(ctx, typed.path)
	if notOurs != nil {
		return hint.With(fmt.Errorf("%w, and nimpass cannot open it as a file of its own", err), other)
	}
	_ = old.Close() // the file was only read, so nothing can be lost
	return hint.With(err, other, hint.Advice("--force, to replace that file (%s)", old.About.Summary()))
}

// reportBuilt prints a summary of the file that was just built, and suggests a first query to run on it.
func (s *session) reportBuilt(ctx context.Context, about schema.Description, start time.Time) error {
	kind := s.file.As(about)
	findings, notes := kind.Findings(ctx)
	if err := s.reportWritten("Built", s.file.Path, about.Summary(), findings, allChecksPassed, start); err != nil {
		return err
	}
	if err := s.print(s.carried); err != nil {
		return err
	}
	first := ask.WithFileFlag(s.file.Path, hint.Command{"nimpass", "query"}.With(kind.FirstQuestion()...))
	s.printNotes(append(notes, hint.Note{Hints: []hint.Hint{hint.Run(first)}})...)
	return nil
}

const allChecksPassed = "All checks passed."

// reportWritten prints two lines about the file that was written to path. The first has the summary of its contents.
// The second has the findings, the file's size, the time since start (on a terminal only) and what has been checked.
func (s *session) reportWritten(verb, path, summary, findings, checked string, start time.Time) error {
	if info, err := os.Stat(path); err == nil {
		findings += ", " + humanize.IBytes(uint64(info.Size()))
	}
	return s.print(fmt.Sprintf("%s %s: %s.\n%s. %s\n",
		verb, output.EscapeControls(path), hint.Clip(summary), findings+s.timeSince(start), checked))
}

// timeSince returns the time since start, after a comma. The time is left out of piped output, to keep that output
// reproducible.
func (s *session) timeSince(start time.Time) string {
	if s.printer.Width == 0 {
		return ""
	}
	return fmt.Sprintf(", %.1f s", time.Since(start).Seconds())
}
