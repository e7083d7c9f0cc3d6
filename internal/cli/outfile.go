package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"nimpass/internal/ask"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/mark"
	"nimpass/internal/script"
)

// This file decides which existing files a command may replace, and saves pictures, reports and configurations.

// outFormat returns the extension of out, the value of --out, in lower case and without the dot. The extension must be
// one of the formats, so that a typing mistake cannot replace a file of another kind, such as a dataset. Otherwise the
// error suggests a file name made from stem and the first format.
func outFormat(typed commandLine, out, stem string, formats ...string) (string, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(out), "."))
	if slices.Contains(formats, format) {
		return format, nil
	}
	again := typed.without("force").with("out", draft.UnusedName(stem+"."+formats[0]))
	return "", hint.With(hint.Usagef("%s needs --out with a file that ends in .%s",
		typed.name, strings.Join(formats, " or .")),
		hint.Run(ask.WithFileFlag(typed.path, again.command())))
}

// checkNotInput returns an error if out is a file that the command reads, under any name. Those files are the scripts
// and the SQL that the command line names, standard input, and the databases that are given as paths.
func (s *session) checkNotInput(out string, typed commandLine, databases ...string) error {
	target, err := os.Stat(out)
	if err != nil {
		return nil // There is nothing to overwrite.
	}
	paths := append(databases, typed.value("file"))
	games := slices.Clone(typed.args)
	for _, flag := range typed.flags {
		if flag.name == "game" {
			games = append(games, flag.words[1])
		}
	}
	for _, word := range games {
		if path, _, isScript := script.SplitPath(word); isScript {
			paths = append(paths, path)
		}
	}
	isInput := slices.ContainsFunc(paths, func(path string) bool {
		input, err := os.Stat(path)
		return err == nil && os.SameFile(input, target)
	})
	if stdin, ok := s.Stdin.(*os.File); ok && target.Mode().IsRegular() {
		input, err := stdin.Stat()
		isInput = isInput || err == nil && os.SameFile(input, target)
	}
	if isInput {
		return hint.With(hint.Usagef("%s is an input of this command, and would be overwritten", out),
			hint.Advice("another name for the file to write"))
	}
	return nil
}

// outFlags holds --out and --force, for a command that writes a picture, a report or a configuration.
type outFlags struct {
	path  string
	force bool
}

func (o *outFlags) declare(flags *pflag.FlagSet, helpOfOut, helpOfForce string) {
	flags.StringVarP(&o.path, "out", "o", "", helpOfOut)
	flags.BoolVar(&o.force, "force", false, helpOfForce)
}

const aboutForceOfMarked = "replace an existing file, even one that nimpass did not make or that was edited since"

// maxComparedBytes is the size above which an existing file is not read, and so is not taken for one of nimpass's. The
// largest pictures have a few megabytes.
const maxComparedBytes = 64 << 20

// existing returns the contents of the file that --out names. It returns nil if there is no such file, if the file
// cannot be read, or if it is very large.
func (o outFlags) existing() []byte {
	if info, err := os.Stat(o.path); err != nil || !info.Mode().IsRegular() || info.Size() > maxComparedBytes {
		return nil
	}
	contents, _ := os.ReadFile(o.path)
	return contents
}

// saveMarked writes a picture or a report, with a mark that allows a later command to replace it without --force.
func (s *session) saveMarked(out outFlags, typed commandLine, format string, data []byte) error {
	out.force = out.force || mark.Has(out.existing(), format)
	return s.save(out, typed, mark.Add(data, format), "it lacks nimpass's mark or has been edited")
}

// saveUnlessEqual writes a file that users edit, and leaves an existing file alone if it has the same contents.
func (s *session) saveUnlessEqual(out outFlags, typed commandLine, data []byte) error {
	if bytes.Equal(out.existing(), data) {
		s.notef("%s is up to date.", out.path)
		return nil
	}
	return s.save(out, typed, data, "it has other contents")
}

// save writes data atomically, and prints a note that it has done so. If the file exists and may not be replaced, the
// error gives whyKept as the reason.
func (s *session) save(out outFlags, typed commandLine, data []byte, whyKept string) error {
	if err := cmp.Or(s.file.Disturbance(), s.checkNotInput(out.path, typed, s.file.Paths()...)); err != nil {
		return err
	}
	err := draft.WriteFile(out.path, data, out.force)
	if errors.Is(err, fs.ErrExist) {
		return hint.With(fmt.Errorf("%s already exists, and %s", out.path, whyKept),
			hint.Run(typed.with("out", draft.UnusedName(out.path)).whole()),
			hint.Advice("--force, to replace that file and lose what it holds"))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", out.path, err)
	}
	s.notef("Wrote %s.", out.path)
	return nil
}
