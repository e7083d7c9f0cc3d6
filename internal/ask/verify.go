package ask

import (
	"context"
	"errors"

	"nimpass/build"
	"nimpass/internal/hint"
	"nimpass/internal/output"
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
	text := f.Path + " is wrong:"
	for _, fault := range report.Faults {
		text += "\n  " + output.EscapeControls(fault)
	}
	remake := f.withScriptSource(ctx, f.As(report.About).remakeHint(ctx), "")
	return report, hint.With(errors.New(text), hint.Advice("get the file again, or remake it"), remake)
}
