package ask

import (
	"slices"
	"strings"

	"nimpass/internal/hint"
	"nimpass/schema"
)

// A command with --from takes each setting that it does not name from that file. This file lists those settings.

// NoBound is the value of a flag that removes a bound which would be inherited, as in --max-value none.
const NoBound = "none"

// LiftableBounds names the flags that may have the value NoBound, in a command that makes the given kind of file.
func LiftableBounds(kind schema.Description) []string {
	switch kind.(type) {
	case schema.Meta:
		return []string{"heaps", "max-heap", "max-counters", "max-value", "box", "start"}
	case schema.Sheets:
		return []string{"heaps", "max-heap", "max-counters"}
	}
	return nil
}

// A Setting is a flag of the command that made a file, with its value. The games of an atlas count as flags --game.
type Setting struct{ Flag, Value string }

// SettingsOf returns the settings that made a file.
func SettingsOf(about schema.Description) (settings []Setting) {
	// No word of the command has a space or needs quotes, and each flag has a value.
	for rest := strings.Fields(about.Command())[2:]; len(rest) > 0; rest = rest[1:] {
		if flag, isFlag := strings.CutPrefix(rest[0], "--"); isFlag {
			rest = rest[1:]
			settings = append(settings, Setting{flag, rest[0]})
		} else {
			settings = append(settings, Setting{"game", rest[0]})
		}
	}
	return settings
}

// FlagsOfSetting returns the flags that all set the same thing as the given one, so that any of them replaces the rest.
func FlagsOfSetting(about schema.Description, flag string) []string {
	group := []string{"game", "octals", "subtractions"}
	if dataset, _ := about.(schema.Meta); dataset.HasStates() {
		group = []string{"max-heap", "box", "start"}
	}
	if slices.Contains(group, flag) {
		return group
	}
	return []string{flag}
}

// WithoutInheritedBounds returns a command that has exactly the bounds that it names, even with --from and the file
// that has the given description.
func WithoutInheritedBounds(command hint.Command, about schema.Description) hint.Command {
	if command[1] != about.Kind().Maker {
		return command
	}
	for _, setting := range SettingsOf(about) {
		isNamed := slices.ContainsFunc(FlagsOfSetting(about, setting.Flag), func(flag string) bool {
			return slices.Contains(command, "--"+flag)
		})
		if !isNamed && slices.Contains(LiftableBounds(about), setting.Flag) {
			command = command.With("--"+setting.Flag, NoBound)
		}
	}
	return command
}
