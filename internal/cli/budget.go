package cli

import (
	"context"
	"os"

	"nimpass/internal/machine"
	"nimpass/internal/memory"
)

// runWithinMemory runs a command under a budget of the free memory, so that a lack of memory is an error and not a
// crash. The server and the SQL prompt must outlive such an error, so they give each request or entry its own budget.
func (s *session) runWithinMemory(ctx context.Context, c command, typed commandLine) error {
	switch c.(type) {
	case *serveCommand, *sqlCommand:
		return c.run(ctx, s, typed)
	}
	if memory.HasBudget(ctx) { // This is a .query, in the SQL that the budget is for.
		return c.run(ctx, s, typed)
	}
	limits := machine.MemoryLimits()
	// Work that does not look at its context can be stopped only by ending the process, as Go would soon do itself.
	limits.Overrun = func(err error) {
		s.printError(s.file.Explain(err))
		os.Exit(1)
	}
	return limits.Run(ctx, func(ctx context.Context) error { return c.run(ctx, s, typed) })
}
