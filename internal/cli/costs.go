package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	"nimpass/build"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
)

// plannedCommands lists the commands that can estimate their cost.
var plannedCommands = []string{"build", "export"}

// withCosts completes the hints after a usage error in the command line args. Such a hint may be the user's own build
// or export with a slip corrected, whose cost is not yet known. So withCosts tries each such command as a dry run, and
// adds the cost of a large one. If the command would be refused too, the hints of that refusal take its place.
func (s session) withCosts(ctx context.Context, args []string, hints []hint.Hint) (completed []hint.Hint) {
	// A dry run runs the game's script, which the user of another command has not asked for.
	if c, _, err := pickCommand(args); err != nil || c == nil || !slices.Contains(plannedCommands, c.manual().name) {
		return hints
	}
	s.Stdout, s.Stderr = io.Discard, io.Discard
	for _, h := range hints {
		if h.Costed || !writesDataset(h.Commands) {
			completed = append(completed, h)
			continue
		}
		s.estimate = new(build.Cost)
		refusal, status := s.execute(ctx, h.Commands[0][1:].With("--dry-run"))
		switch {
		case status == 0:
			h.Remark = strings.TrimSpace(h.Remark + " " + ask.CostRemark(*s.estimate))
			completed = append(completed, h)
		case slices.ContainsFunc(refusal.Hints, func(other hint.Hint) bool { return other.Costed }):
			for _, other := range refusal.Hints {
				other.Commands = withDryRunOf(h.Commands[0], other.Commands)
				completed = append(completed, other)
			}
		default:
			completed = append(completed, h)
		}
	}
	return completed
}

func writesDataset(commands []hint.Command) bool {
	return len(commands) == 1 && len(commands[0]) > 1 && slices.Contains(plannedCommands, commands[0][1]) &&
		!slices.Contains(commands[0], "--help")
}

// withDryRunOf removes --dry-run from the commands, unless the original command has that flag.
func withDryRunOf(original hint.Command, commands []hint.Command) []hint.Command {
	for i := 0; i < len(commands) && !slices.Contains(original, "--dry-run"); i++ {
		commands[i] = slices.DeleteFunc(commands[i], func(word string) bool { return word == "--dry-run" })
	}
	return commands
}

func (s *session) recordEstimate(cost build.Cost) {
	if s.estimate != nil {
		*s.estimate = cost
	}
}
