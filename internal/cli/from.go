package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/internal/ask"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/words"
	"nimpass/schema"
)

// This file lets build, atlas and sheets build on a file, with --from.

const aboutFromFlag = "build on `FILE`: take its settings where no flag replaces them, and carry over " +
	"the tables, views and indexes that were added to it"

// declareFrom turns --from into the flag of a command that builds on a file, and declares --no-additions.
func declareFrom(flags *pflag.FlagSet) {
	flags.Lookup("from").Usage = aboutFromFlag
	flags.Bool("no-additions", false, "take only the settings and the script from the file of --from, and not what was added to it")
}

// carriesAdditions reports whether the new file is to get the additions of the file of --from.
func (l commandLine) carriesAdditions() bool {
	return l.base != nil && !slices.ContainsFunc(l.flags, func(f typedFlag) bool {
		return f.name == "no-additions" && !strings.HasSuffix(f.words[0], "=false")
	})
}

// isRelative reports whether a flag has a meaning only beside the file of --from, in a command that makes the given kind
// of file: --rules +a,b adds to that file's rules, and a value such as --max-value none removes one of its bounds.
func (f typedFlag) isRelative(kind schema.Description) bool {
	value := strings.TrimSpace(f.words[len(f.words)-1])
	return kind != nil && f.name == "rules" && strings.HasPrefix(value, "+") ||
		slices.Contains(ask.LiftableBounds(kind), f.name) && strings.EqualFold(value, ask.NoBound)
}

// parseWithBase is like parse, but a command that builds on a file also gets that file's settings. That takes a fresh
// command, which parseWithBase returns.
func (s *session) parseWithBase(ctx context.Context, c command, args []string) (command, commandLine, error) {
	typed, err := s.parse(c, args)
	kind := c.manual().makes
	if err != nil || kind == nil {
		return c, typed, err
	}
	base, err := baseOf(ctx, typed, kind)
	if err != nil {
		return c, typed, err
	}
	if typed.has("no-additions") && !typed.has("from") {
		return c, typed, hint.Usagef("--no-additions is for the file of --from. " +
			"A file that --force replaces always passes its additions on, unless you delete it first")
	}
	if base == nil {
		if i := slices.IndexFunc(typed.flags, func(f typedFlag) bool { return f.isRelative(kind) }); i >= 0 {
			const text = "%s changes a setting of another file, so it needs --from with %s"
			return c, typed, hint.Usagef(text, hint.Command(typed.flags[i].words), kind.Kind().One)
		}
		return c, typed, nil
	}
	c, args, err = pickCommand(typed.inheriting(base).whole()[1:])
	if err == nil {
		typed, err = s.parse(c, args)
	}
	typed.base = base
	return c, typed, err
}

// baseOf returns the description of the file of --from. It returns nil if there is no such flag, or if that file is of
// another kind and gives only a script.
func baseOf(ctx context.Context, typed commandLine, kind schema.Description) (schema.Description, error) {
	if !typed.has("from") {
		return nil, nil
	}
	if folder := typed.value("from"); ask.IsFolder(folder) {
		return nil, hint.With(hint.Usagef("%s is a folder, and --from builds on one file", folder), loopOver(folder, typed))
	}
	from := &ask.File{Path: typed.value("from")}
	defer func() { _ = from.Close() }() // the file was only read, so nothing can be lost
	open, err := from.Open(ctx)
	switch {
	case err != nil:
		return nil, hint.With(fmt.Errorf("--from: %w", err), hint.Advice("check the name after --from"))
	case open.About.Kind() == kind.Kind():
		return open.About, nil
	case slices.ContainsFunc(slices.Concat(typed.args, typed.flagWords()), isStoredScript):
		return nil, nil
	}
	other := open.About.Kind()
	return nil, hint.With(hint.Usagef("%s is %s, and %s builds only on %s", from.Path, other.One, typed.name,
		kind.Kind().One), hint.Advice("nimpass %s --from %s", other.Maker, hint.Command{from.Path}))
}

// loopOver suggests a loop of the shell that runs the command once for each file of a folder. The new files go into the
// folder that -d names. That may be the same folder only if the command has --force.
func loopOver(folder string, typed commandLine) hint.Hint {
	folder, target := filepath.Clean(folder), filepath.Clean(typed.path)
	if !typed.pathGiven || target == folder && !typed.has("force") {
		target = draft.UnusedName(folder)
	}
	const loop = `mkdir -p %s; for file in %s/*.db; do %s --from "$file" -d %[1]s/"${file##*/}"; done`
	return hint.Advice(loop, hint.Command{target}, hint.Command{folder}, typed.without("from").command())
}

// inheriting returns the command line with the settings of a file wherever it names none, and with no relative flag.
func (l commandLine) inheriting(base schema.Description) commandLine {
	named := func(flag string) bool {
		return flag == "game" && len(l.args) > 0 || slices.ContainsFunc(l.flags, func(f typedFlag) bool {
			return f.name == flag && (flag != "rules" || !f.isRelative(base))
		})
	}
	var flags []typedFlag
	for _, setting := range ask.SettingsOf(base) {
		if setting.Flag == "rules" && named("max-value") && !strings.EqualFold(l.value("max-value"), ask.NoBound) {
			setting.Value = base.DefaultRule() // A partial file has only one rule.
		}
		if !slices.ContainsFunc(ask.FlagsOfSetting(base, setting.Flag), named) {
			flags = append(flags, typedFlag{setting.Flag, []string{"--" + setting.Flag, setting.Value}})
		}
	}
	for _, flag := range l.flags {
		if !flag.isRelative(base) {
			flags = append(flags, flag)
		} else if flag.name == "rules" {
			flags = append(flags, typedFlag{"rules", []string{"--rules", strings.ReplaceAll(flag.words[1], "+", "")}})
		}
	}
	l.flags = flags
	return l
}

// noteUncheckedAdditions says what a dry run has not checked: the additions that a build would have to carry over.
func (s *session) noteUncheckedAdditions(ctx context.Context, typed commandLine, force bool) {
	var paths []string
	if typed.carriesAdditions() {
		paths = append(paths, typed.value("from"))
	}
	if force {
		paths = append(paths, typed.path)
	}
	for _, path := range slices.Compact(paths) {
		if old, err := schema.OpenFile(ctx, path); err == nil {
			if old.Additions != nil {
				s.notef("Only the build finds out whether the %s of %s can be carried over.",
					words.Count(len(old.Additions), "addition"), path)
			}
			_ = old.Close() // the file was only read, so nothing can be lost
		}
	}
}

// describeCarried returns lines that say what became of the additions of a file.
func describeCarried(report build.Carried) (text string) {
	line := func(format string, items []string) {
		if items != nil {
			text += output.EscapeControls(fmt.Sprintf(format, report.From, strings.Join(items, ", "))) + "\n"
		}
	}
	var carried []string
	for _, item := range report.Carried {
		carried = append(carried, item.String())
		if item.Rewritten != nil {
			carried[len(carried)-1] += " (position ids rewritten in " + words.List(item.Rewritten, "and") + ")"
		}
	}
	line("Carried over from %s: %s.", carried)
	for _, index := range report.Dropped {
		line("Dropped the %[2]s of %[1]s, which does not apply to the new file.", []string{index.String()})
	}
	var left []string
	for _, addition := range report.Left {
		left = append(left, addition.String())
	}
	line("Left in %s, because the new file "+report.WhyLeft+": %s.", left)
	return text
}
