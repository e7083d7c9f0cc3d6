package cli

import (
	"context"

	"nimpass/internal/machine"
)

// runWithinMemory runs a command under a budget of the free memory, so that a lack of memory is an error and not a
// crash. The server and the SQL prompt must outlive such an error, so they give each request or entry its own budget.
func (s *session) runWithinMemory(ctx context.Context, c command, typed commandLine) error {
	switch c.(type) {
	case *serveCommand, *sqlCommand:
		return c.run(ctx, s, typed)
	}
	return machine.WithinMemory(ctx, func(ctx context.Context) error { return c.run(ctx, s, typed) })
}
