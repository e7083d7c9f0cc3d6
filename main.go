// Nimpass solves heap games with a pass into a SQLite file, and questions it.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"nimpass/internal/cli"
)

func main() {
	// A closed pipe then shows as an error in writing, on which a command ends quietly.
	signal.Ignore(syscall.SIGPIPE)

	ending := []os.Signal{syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // catching it would undo nohup
		ending = append(ending, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), ending...)
	context.AfterFunc(ctx, func() {
		// Work stops by itself, but a write to a stalled pipe does not.
		time.Sleep(5 * time.Second)
		os.Exit(1)
	})

	os.Exit(cli.Run(ctx, os.Args[1:], cli.System{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		UntilInterrupt: func(ctx context.Context) (context.Context, context.CancelFunc) {
			return signal.NotifyContext(ctx, os.Interrupt)
		},
	}))
}
