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

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/schema"
)

// A commandLine records a command line as it was typed, so that a hint can suggest the same command with one change.
type commandLine struct {
	name      string      // the command, such as "build" or "query witnesses"
	args      []string    // the positional arguments
	flags     []typedFlag // every flag except --db, in the order typed
	path      string      // the value of --db, or the session's file if --db was not given
	pathGiven bool        // --db was given
	// base describes the file of --from if the command builds on that file. Its settings are among the flags.
	base schema.Description
}

// A typedFlag is one flag of a command line.
type typedFlag struct {
	name  string
	words []string // the flag in its long form, such as {"--heaps", "3"}, {"--force"} or {"--force=false"}
}

// without returns a copy of the command line with the named flags removed.
func (l commandLine) without(names ...string) commandLine {
	l.flags = slices.DeleteFunc(slices.Clone(l.flags), func(f typedFlag) bool { return slices.Contains(names, f.name) })
	return l
}

func (l commandLine) has(name string) bool {
	return slices.ContainsFunc(l.flags, func(f typedFlag) bool { return f.name == name })
}

// value returns the value given to the named flag, or "" if the flag was not given. The flag must not be a boolean
// flag.
func (l commandLine) value(name string) (value string) {
	for _, f := range l.flags {
		if f.name == name {
			value = f.words[len(f.words)-1]
		}
	}
	return value
}

// with returns a copy of the command line in which the named flag has the given value, in place of any earlier value.
func (l commandLine) with(name, value string) commandLine {
	l = l.without(name)
	l.flags = append(l.flags, typedFlag{name, []string{"--" + name, value}})
	return l
}

func (l commandLine) flagWords() (words []string) {
	for _, flag := range l.flags {
		words = append(words, flag.words...)
	}
	return words
}

// command returns the words of the command line, without --db. [ask.WithFileFlag] adds that flag.
func (l commandLine) command() hint.Command {
	command := slices.Concat(strings.Fields("nimpass "+l.name), l.args, l.flagWords())
	if l.base != nil && l.has("from") {
		return ask.WithoutInheritedBounds(command, l.base)
	}
	return command
}

// whole returns the words of the command line, with --db if that was given.
func (l commandLine) whole() hint.Command {
	if l.pathGiven {
		return l.command().With("-d", l.path)
	}
	return l.command()
}

func newFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	return flags
}

// repeatableMark is the annotation of a flag whose values add up. Any other flag may not have two different values.
const repeatableMark = "repeatable"

// repeatable marks the named flag, which must have been declared.
func repeatable(flags *pflag.FlagSet, name string) {
	flags.Lookup(name).Annotations = map[string][]string{repeatableMark: {}}
}

// flagsOf returns all the flags that the command accepts: first the shared flags (--db, which is stored in *path, and
// the flags that format rows), then the command's own flags.
func (s *session) flagsOf(c command, path *string) *pflag.FlagSet {
	flags := newFlags()
	flags.StringVarP(path, "db", "d", *path, "the SQLite `FILE` to read or write")
	if c.manual().printsRows {
		flags.FuncP("format", "f", "the output `FORMAT`: "+strings.Join(output.Formats(), ", "), s.setFormat)
		flags.BoolVar(&s.printer.NoHeader, "no-header", s.printer.NoHeader, "leave out the names of the columns")
		flags.BoolVar(&s.printer.Pivot, "pivot", s.printer.Pivot,
			"print a result of three columns as a grid: the first labels the rows, the second labels the columns, "+
				"and the third fills the cells")
	}
	c.declare(flags)
	return flags
}

func (s *session) setFormat(name string) error {
	format, err := output.ParseFormat(name)
	if err == nil {
		s.printer.Format = format
	}
	return err
}

// parse stores the values of the flags in the session and the command, and returns a record of the command line. If it
// finds --help, it prints the command's help and returns pflag.ErrHelp.
func (s *session) parse(c command, args []string) (commandLine, error) {
	m := c.manual()
	typed := commandLine{name: m.name, path: s.file.Path}
	flags := s.flagsOf(c, &typed.path)
	values := make(map[string]string)
	err := flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		words := []string{"--" + flag.Name, value}
		if value == flag.NoOptDefVal && value != "" {
			words = words[:1]
		} else if flag.NoOptDefVal != "" {
			words = []string{words[0] + "=" + value}
		}
		if earlier, given := values[flag.Name]; given && earlier != value && flag.Annotations[repeatableMark] == nil {
			return hint.GivenTwice("--"+flag.Name, earlier, value)
		}
		values[flag.Name] = value
		typed.pathGiven = typed.pathGiven || flag.Name == "db"
		if flag.Name != "db" {
			typed.flags = append(typed.flags, typedFlag{flag.Name, words})
		}
		if !m.takesRanges && (typedFlag{flag.Name, words}).hasRange() {
			return nil // The range is refused below, because the hint needs the whole command line.
		}
		if (typedFlag{flag.Name, words}).isRelative(m.makes) {
			return nil // parseWithBase gives it its meaning.
		}
		return flags.Set(flag.Name, value)
	})
	if errors.Is(err, pflag.ErrHelp) {
		const optionalValue = "[=true|false]" // pflag may print this after a boolean flag; it clutters the help
		list := strings.ReplaceAll(flags.FlagUsagesWrapped(100), optionalValue, strings.Repeat(" ", len(optionalValue)))
		help := fmt.Sprintf("%s.\n\nUsage: nimpass %s\n\n%sFlags:\n%s",
			m.summary, strings.TrimSpace(m.name+" "+m.arguments), m.about, list)
		return typed, cmp.Or(s.print(help), err)
	}
	if err != nil {
		return typed, flagError(flags, err)
	}
	typed.args = flags.Args()[min(len(strings.Fields(m.name)), flags.NArg()):]
	if len(typed.args) > m.maxArgs {
		return typed, unexpectedArgument(typed, m.maxArgs)
	}
	if !m.takesRanges && slices.ContainsFunc(typed.flags, typedFlag.hasRange) {
		return typed, refuseRanges(typed)
	}
	if typed.path == "" {
		return typed, hint.Usagef("--db needs a file name")
	}
	return typed, nil
}

// partOfState matches one coordinate of a state that was typed with spaces, so that the shell split it into several
// words. Examples are "3" and "y=3", perhaps followed by a comma or a closing bracket.
var partOfState = regexp.MustCompile(`^(\pL\w*=)?\d+[,)\]}]?$`)

// unexpectedArgument returns the usage error for the extra argument typed.args[i]. It adds a hint for two common
// mistakes: a state typed with spaces (--start 4 3 13), and a file name typed without -d.
func unexpectedArgument(typed commandLine, i int) error {
	word := typed.args[i]
	err := hint.Usagef("unexpected argument %q", word)
	seeds := slices.DeleteFunc(slices.Clone(typed.flags), func(f typedFlag) bool {
		return f.name != "start" && f.name != "box"
	})
	isState := len(seeds) > 0 && !slices.ContainsFunc(typed.args, func(arg string) bool {
		return !partOfState.MatchString(arg)
	})
	if isState && len(seeds) == 1 {
		state := strings.ReplaceAll(strings.Join(append([]string{seeds[0].words[1]}, typed.args...), ","), ",,", ",")
		typed.args = nil
		return hint.With(hint.Usagef("%w: the state after --%s must be one word, with commas", err, seeds[0].name),
			hint.Run(ask.WithFileFlag(typed.path, typed.with(seeds[0].name, state).command())))
	} else if isState {
		return hint.With(err, hint.Advice("each state as one word, with commas: --start 4,3,13"))
	}
	if filepath.Ext(word) != ".db" || typed.path != ask.DefaultPath {
		return err
	}
	return hint.With(err, hint.Advice("%s, to name the file", hint.Command{"-d", word}))
}

// negativeNumber matches the text after the hyphen of an argument such as -3, which pflag takes for a short flag.
var negativeNumber = regexp.MustCompile(`^\d`)

// flagError turns an error from pflag into a usage error. For an unknown flag it suggests the most similar known flag.
func flagError(flags *pflag.FlagSet, err error) error {
	if e, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return hint.Usagef("--%s: %w", e.GetFlag().Name, e.Unwrap())
	}
	e, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return hint.Usage(err)
	}
	typed := "--" + e.GetSpecifiedName()
	if short := e.GetSpecifiedShortnames(); negativeNumber.MatchString(short) {
		return hint.Usagef("%q is negative", "-"+short)
	} else if short != "" {
		typed = "-" + short
	}
	var names []string
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	return hint.Usagef("unknown flag %s%s", typed, hint.Nearest(typed, names))
}
