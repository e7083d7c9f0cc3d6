package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/script"
)

// This file builds the error for a range of games, such as ryuo.star:P=3..8, given to a command that takes only one
// game.

// hasRange reports whether a flag names a script with a range or a list of values for a constant. Settings that do not
// parse have none, and are refused when the flag is set.
func (f typedFlag) hasRange() bool {
	_, spans, _ := f.script()
	return slices.ContainsFunc(spans, func(s script.Span) bool { return s.IsFamily })
}

// script returns the path and the settings of the script that a flag names, if it names one. rest is what follows the
// game in --with GAME=POSITION.
func (f typedFlag) script() (path string, spans []script.Span, rest string) {
	game := f.words[len(f.words)-1]
	switch at := strings.LastIndex(game, "="); {
	case f.name == "with" && at >= 0:
		game, rest = game[:at], game[at:]
	case f.name != "game":
		return "", nil, ""
	}
	path, settings, _ := script.SplitPath(game)
	spans, _ = script.ParseSpans(settings)
	return path, spans, rest
}

// shellWords returns the text that a shell expands to the values of a constant.
func shellWords(s script.Span) string {
	items := make([]string, len(s.Ranges))
	for i, r := range s.Ranges {
		switch {
		case r.First == r.Last:
			items[i] = fmt.Sprint(r.First)
		case r.Step == 1:
			items[i] = fmt.Sprintf("$(seq %d %d)", r.First, r.Last)
		default:
			items[i] = fmt.Sprintf("$(seq %d %d %d)", r.First, r.Step, r.Last)
		}
	}
	return strings.Join(items, " ")
}

// refuseRanges returns the usage error for a command line that has a range of games. The hint is a shell loop that runs
// the command once for each game. If the command writes a file, the loop variable is added to the file's name, so that
// each run writes a different file.
func refuseRanges(typed commandLine) error {
	var loops, variables []string
	typed.flags = slices.Clone(typed.flags)
	for i, flag := range typed.flags {
		if !flag.hasRange() {
			continue
		}
		path, spans, rest := flag.script()
		var settings []string
		for _, s := range spans {
			value := shellWords(s)
			if s.IsFamily {
				variable := fmt.Sprint("n", len(variables)+1)
				loops = append(loops, fmt.Sprintf("for %s in %s; do ", variable, value))
				variables, value = append(variables, variable), placeholder(variable)
			}
			settings = append(settings, s.Name+"="+value)
		}
		typed.flags[i].words = []string{flag.words[0], path + ":" + strings.Join(settings, ",") + rest}
	}
	numbered := func(path string) string {
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		for _, variable := range variables {
			stem += "-" + placeholder(variable)
		}
		return stem + filepath.Ext(path)
	}
	if typed.has("out") {
		typed = typed.with("out", numbered(typed.value("out")))
	}
	command := withVariables(ask.WithFileFlag(typed.path, typed.command()), variables)
	return hint.With(hint.Usagef("%s takes one game at a time, and not a range or a list of games", typed.name),
		hint.Advice("%s%s%s", strings.Join(loops, ""), command, strings.Repeat("; done", len(loops))))
}

// placeholder returns the text that stands for a shell variable while a command is being quoted. It uses only
// characters that need no quoting, so it does not affect how a word is quoted.
func placeholder(variable string) string { return "@" + variable + "@" }

// withVariables quotes a command for the shell, and replaces each placeholder with its variable. The variables go
// outside any quotes, so that the shell expands them.
func withVariables(command hint.Command, variables []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = hint.Command{word}.String()
		quote := ""
		if words[i] != word {
			quote = words[i][:1]
		}
		for _, variable := range variables {
			words[i] = strings.ReplaceAll(words[i], placeholder(variable), quote+"${"+variable+"}"+quote)
		}
	}
	return strings.Join(words, " ")
}
