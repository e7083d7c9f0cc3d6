package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"nimpass/internal/ask"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/schema"
)

// writeFlags are the flags of a command that solves into a file.
type writeFlags struct{ force, quiet bool }

func (w *writeFlags) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&w.force, "force", false, "replace an existing file")
	flags.BoolVarP(&w.quiet, "quiet", "q", false, "print nothing but errors")
}

// plannedFlags are those of such a command whose cost is known beforehand.
type plannedFlags struct {
	writeFlags
	dryRun bool
}

func (p *plannedFlags) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&p.dryRun, "dry-run", false, "give the positions, disk, memory and time, and write nothing")
	p.writeFlags.declare(flags)
}

// clear removes the drafts of killed runs beside path, so that the plan sees their space as free.
func (p *plannedFlags) clear(path string) {
	if target, err := draft.For(path, true); err == nil && !p.dryRun {
		target.Sweep()
	}
}

// elsewhere returns the line as a command that writes an unused file.
func elsewhere(typed line) hint.Command {
	return ask.On(draft.Unused(typed.path), typed.without("force").command())
}

// occupied explains a refusal to replace a file. It offers --force only for one
// that nimpass made, and never as a command to paste.
func occupied(ctx context.Context, err error, typed line, cost string) error {
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	other := hint.Hint{Commands: []hint.Command{elsewhere(typed)}, Remark: cost}
	old, notOurs := schema.OpenFile(ctx, typed.path)
	if notOurs != nil {
		return hint.With(fmt.Errorf("%w, and nimpass cannot open it as a dataset or an atlas", err), other)
	}
	_ = old.Close() // it was only read
	return hint.With(err, other, hint.Advice("--force, to replace that file (%s) and lose whatever you saved in it", old.About.Summary()))
}

func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}

// built prints what was written to path, with the facts, the size and the time since start.
func (s *session) built(verb, path, summary string, facts []string, start time.Time) error {
	if info, err := os.Stat(path); err == nil {
		facts = append(facts, humanize.IBytes(uint64(info.Size())))
	}
	if s.printer.Width > 0 { // in a pipe, the same work prints the same
		facts = append(facts, fmt.Sprintf("%.1f s", time.Since(start).Seconds()))
	}
	return s.print(fmt.Sprintf("%s %s: %s.\n%s. All checks passed.\n", verb, output.Safe(path), hint.Clip(summary), strings.Join(facts, ", ")))
}

// next suggests the first query to run on a new file.
func (s *session) next(words ...string) {
	s.tell(hint.Note{Hints: []hint.Hint{hint.Run(ask.On(s.file.Path, hint.Command{"nimpass", "query"}.With(words...)))}})
}

// outFormat returns the ending of --out, which must be one of the formats. That
// keeps a slip from replacing a file of another kind.
func outFormat(typed line, out, stem string, formats ...string) (string, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(out), "."))
	if slices.Contains(formats, format) {
		return format, nil
	}
	again := typed.without("force").with("out", draft.Unused(stem+"."+formats[0]))
	return "", hint.With(hint.Usagef("%s needs --out with a file that ends in .%s", typed.name, strings.Join(formats, " or .")),
		hint.Run(ask.On(typed.path, again.command())))
}

// spare refuses an output that is the file being read.
func (s *session) spare(out string) error {
	target, errTarget := os.Stat(out)
	source, errSource := os.Stat(s.file.Path)
	if errTarget == nil && errSource == nil && os.SameFile(target, source) {
		return hint.Usagef("--out names the file that is read")
	}
	return nil
}

// save writes a small file whole, and says so.
func (s *session) save(path string, data []byte) error {
	if err := s.spare(path); err != nil {
		return err
	}
	if err := draft.WriteFile(path, data); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	s.say("Wrote %s.", path)
	return nil
}
