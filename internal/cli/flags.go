package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"nimpass/internal/output"
	"nimpass/internal/suggest"
)

// flags returns the flags that every command takes.
func (c *call) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	flags.StringVarP(&c.path, "db", "d", c.path, "the dataset `FILE`")
	return flags
}

// rowFlags returns the flags of a command that prints rows.
func (c *call) rowFlags() *pflag.FlagSet {
	flags := c.flags()
	flags.FuncP("format", "f", "the `FORMAT`: "+strings.Join(output.Formats(), ", "), c.setFormat)
	return flags
}

func (c *call) setFormat(name string) error {
	if name = strings.ToLower(name); !slices.Contains(output.Formats(), name) {
		return fmt.Errorf("unknown format %q%s\ntry: %s", name, suggest.Hint(name, output.Formats()), strings.Join(output.Formats(), ", "))
	}
	c.printer.Format = name
	return nil
}

var negativeNumber = regexp.MustCompile(`^\d`)

// parse reads the flags, and allows at most that many arguments besides. After
// --help it prints the help, with about in it, and returns pflag.ErrHelp.
func (c *call) parse(flags *pflag.FlagSet, args []string, most int, about string) error {
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		const optionalValue = "[=true|false]" // true, but noise
		list := strings.ReplaceAll(flags.FlagUsagesWrapped(100), optionalValue, strings.Repeat(" ", len(optionalValue)))
		help := fmt.Sprintf("%s.\n\nUsage: nimpass %s\n\n%sFlags:\n%s", c.summary, strings.TrimSpace(c.name+" "+c.arguments), about, list)
		return cmp.Or(c.print(help), err)
	}
	if e, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return usagef("--%s: %w", e.GetFlag().Name, e.Unwrap())
	}
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok {
		short := e.GetSpecifiedShortnames()
		if negativeNumber.MatchString(short) {
			return usagef("%q is negative", "-"+short)
		}
		typed := "--" + e.GetSpecifiedName()
		if short != "" {
			typed = "-" + short
		}
		var names []string
		flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		return usagef("unknown flag %s%s", typed, suggest.Hint(typed, names))
	}
	switch {
	case err != nil:
		return usageError{err}
	case flags.NArg() > most && filepath.Ext(flags.Arg(most)) == ".db":
		return usagef("unexpected argument %q\ntry: -d %s, to name the dataset", flags.Arg(most), shellWord(flags.Arg(most)))
	case flags.NArg() > most:
		return usagef("unexpected argument %q", flags.Arg(most))
	case c.path == "":
		return usagef("--db needs a file name")
	}
	return nil
}

// firstWord takes out the first argument that is neither a flag nor its value.
// Which flags there are depends on that word, so it must be found without them.
func firstWord(args []string) (word string, rest []string) {
	switches := []string{"--help", "-h", "--version", "--sql", "--force", "--dry-run", "--quiet", "-q"}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if !strings.HasPrefix(arg, "-") {
			return arg, slices.Delete(slices.Clone(args), i, i+1)
		}
		if (len(arg) == 2 || strings.HasPrefix(arg, "--")) && !strings.Contains(arg, "=") && !slices.Contains(switches, arg) {
			i++
		}
	}
	return "", args
}
