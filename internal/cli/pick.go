package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/pflag"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/output"
)

// allFlags returns the flags of all commands and all shipped queries in one set. It is needed to find the command when
// flags come first, as in "nimpass -d x.db info": the valid flags depend on the command, but which word is the command
// depends on which flags take a value.
func allFlags() *pflag.FlagSet {
	all := newFlags()
	all.BoolP("help", "h", false, "")
	all.Bool("version", false, "")
	known := commands()
	for _, name := range ask.QueryNames() {
		question, _ := ask.NewQuestion(name)
		known = append(known, &questionCommand{question: question})
	}
	for _, c := range known {
		all.AddFlagSet((&session{printer: &output.Printer{}}).flagsOf(c, new(string)))
	}
	return all
}

// openingComment matches an argument that is SQL beginning with a "--" comment. pickCommand puts a space before such an
// argument, so that it is not parsed as a flag.
var openingComment = regexp.MustCompile(`^--(?: |[^\s=]*\s(?s:.*\n)|[^\s=]*\n)`)

// pickCommand finds the command that args name, and returns it with the arguments that it should parse. If both the
// command and the error are nil, the user asked for the general help.
func pickCommand(args []string) (command, []string, error) {
	args = slices.Clone(args)
	for i, arg := range args {
		if openingComment.MatchString(arg) {
			args[i] = " " + arg
		}
	}
	if err := checkDashes(args); err != nil {
		return nil, nil, err
	}
	// Usually the command comes before any flag, and the leading words are enough to find it. The exceptions are "help"
	// and a lone "query", because the name of a command or query may still follow after a flag.
	leading := args[:slices.IndexFunc(append(args, "-"), func(arg string) bool {
		return strings.HasPrefix(arg, "-")
	})]
	if len(leading) > 0 && leading[0] != "help" && (leading[0] != "query" || len(leading) > 1) {
		c, err := findCommand(leading)
		return c, args, err
	}
	all := allFlags()
	// An error after the command's name is ignored here. The command's own parsing will fail too, with a better
	// message.
	given := make(map[string]bool)
	err := all.ParseAll(args, func(flag *pflag.Flag, _ string) error {
		given[flag.Name] = true
		return nil
	})
	words := all.Args()
	if len(words) > 0 && words[0] == "help" {
		words, given["help"], args = words[1:], true, []string{"--help"}
	}
	switch {
	case len(words) > 0:
		c, err := findCommand(words)
		return c, args, err
	case err != nil:
		return nil, nil, flagError(all, err)
	case given["version"]:
		return &versionCommand{}, []string{"version"}, nil
	case given["help"]:
		return nil, nil, nil
	}
	return nil, nil, hint.With(hint.Usagef("a command is needed\n\n%s", strings.TrimSpace(overview())), hint.Hint{})
}

// findCommand returns the command named by words[0] or, for "query NAME", the command that runs that shipped query.
func findCommand(words []string) (command, error) {
	if words[0] == "query" && len(words) > 1 {
		question, err := ask.NewQuestion(words[1])
		return &questionCommand{question: question}, err
	}
	var names []string
	for _, c := range commands() {
		if c.manual().name == words[0] {
			return c, nil
		}
		names = append(names, c.manual().name)
	}
	return nil, hint.Usagef("unknown command %q%s", words[0], hint.Nearest(words[0], names))
}

// wrongDashes matches a word that follows a single hyphen, or a typographic dash such as a word processor makes of two
// hyphens. The groups are the dash, the word, and any "=value".
var wrongDashes = regexp.MustCompile(`^(-|[\p{Pd}−]*[^-\P{Pd}]-?|−+)(\pL[\pL\d_-]*)(=.*)?$`)

// checkDashes refuses a long flag that does not start with two hyphens. With a single hyphen, pflag would silently read
// it as a short flag with a value: -dry-run would mean -d ry-run.
func checkDashes(args []string) error {
	letters := strings.NewReplacer("-", "", "_", "")
	for _, arg := range args {
		match := wrongDashes.FindStringSubmatch(arg)
		if arg == "--" {
			break
		}
		if match == nil || len(match[2]) == 1 || arg == "-help" {
			continue
		}
		isParam := match[2][0] == 'p' && match[3] != "" // as in -pname=value
		typed, meant := letters.Replace(strings.ToLower(match[2])), ""
		allFlags().VisitAll(func(flag *pflag.Flag) {
			name := letters.Replace(flag.Name)
			isNear := nearMiss(typed, name) || nearMiss(strings.TrimPrefix(typed, "q"), name)
			if name == typed || meant == "" && isNear && !isParam {
				meant = flag.Name
			}
		})
		if meant != "" {
			return hint.With(hint.Usagef("%s is not a flag: a long flag starts with two hyphens", arg),
				hint.Advice("--%s%s", meant, match[3]))
		}
	}
	return nil
}

// nearMiss reports whether typed is more likely a misspelling of the long flag name than a short flag followed by its
// value. Both must have at least three letters and the same first letter. Then either one is a prefix of the other, or
// typed has at least five letters and is one edit away from name.
func nearMiss(typed, name string) bool {
	return min(len(typed), len(name)) > 2 && typed[0] == name[0] &&
		(strings.HasPrefix(name, typed) || strings.HasPrefix(typed, name) ||
			len(typed) > 4 && levenshtein.ComputeDistance(typed, name) == 1)
}
