package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nimpass/build"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/script"
	"nimpass/schema"
)

// Verify checks the file, and returns the report. If the file has faults, the error lists them.
func (f *File) Verify(ctx context.Context, options build.VerifyOptions) (build.Report, error) {
	report, err := build.Verify(ctx, f.Path, &options)
	if errors.Is(err, schema.ErrScriptNotRun) {
		again := WithFileFlag(f.Path, hint.Command{"nimpass", "verify", "--run-script"})
		return report, hint.With(err, f.readScriptFirst(again))
	}
	if err != nil {
		return report, f.cannotOpen(err)
	}
	if len(report.Faults) == 0 {
		return report, nil
	}
	if report.Reread != nil {
		return report, f.rereadError(ctx, report)
	}
	text := f.Path + " is wrong:"
	for _, fault := range report.Faults {
		text += "\n  " + output.EscapeControls(fault)
	}
	remake := f.withScriptSource(ctx, f.As(report.About).remakeHint(ctx), "")
	return report, hint.With(errors.New(text), hint.Advice("get the file again, or remake it"), remake)
}

// rereadError explains a file of an earlier release whose script is read differently now, and says how to build the
// file again.
func (f *File) rereadError(ctx context.Context, report build.Report) error {
	text := fmt.Sprintf("%s is just as nimpass %s built it, but its script is read differently now.\n",
		f.Path, report.Reread.Release)
	remake, refusal := f.As(report.About).remakeHint(ctx), report.Reread.Refusal
	if refusal == nil {
		text += "A script now means what it means in Python. So this one describes another game than the file holds."
		return hint.With(errors.New(text), f.withScriptSource(ctx, remake, ""))
	}
	text += "The script is now refused: " + output.EscapeControls(refusal.Error())
	mend := "Mend the saved script before the last command."
	for _, h := range hint.Of(refusal) {
		if h.Advice != "" && h.Advice != script.FixAdvice.Advice {
			mend = "Before the last command, mend the saved script. Try: " + output.EscapeControls(h.Advice) + "."
		}
	}
	remake.Advice, remake.Remark = f.saveScripts(report.About, remake.Commands), mend
	return hint.With(errors.New(text), remake)
}

// saveScripts returns a shell line that saves each user's script of the file under an unused name. It makes the
// commands name those files in place of the stored scripts.
func (f *File) saveScripts(about schema.Description, commands []hint.Command) string {
	var lines []string
	for _, s := range about.Carried() {
		if !script.IsUserScript(s.Game) {
			continue
		}
		path := draft.UnusedName(strings.TrimPrefix(s.Game, "script:") + ".star")
		show := hint.Command{"nimpass", "games", s.Game, "-d", f.Path}
		lines = append(lines, fmt.Sprint(show, " > ", hint.Command{path}))
		for _, command := range commands {
			if i := slices.Index(command, s.Game); i >= 0 {
				command[i] = path
			}
		}
	}
	return strings.Join(lines, "; ")
}
