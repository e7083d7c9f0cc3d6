// Nimpass solves heap games with a pass into a SQLite file, and answers questions about that file.
package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"nimpass/internal/cli"
	"nimpass/internal/script"
)

func main() {
	// A script runs in a worker process, which is this same program started with a hidden command.
	script.ReleaseAddresses()
	if slices.Equal(os.Args[1:], []string{script.WorkerCommand}) {
		script.Work()
		return
	}
	script.UseProcesses()

	// With SIGPIPE ignored, writing to a closed pipe returns an error instead of killing the process. A command that
	// gets that error ends quietly.
	signal.Ignore(syscall.SIGPIPE)

	// A signal that was ignored when the process started stays ignored: nohup ignores SIGHUP, and a shell script
	// ignores SIGINT for a command that it starts with &. Catching the signal would undo that.
	stopSignals := []os.Signal{syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		stopSignals = append(stopSignals, syscall.SIGHUP)
	}
	untilInterrupt := context.WithCancel
	if !signal.Ignored(os.Interrupt) {
		untilInterrupt = func(ctx context.Context) (context.Context, context.CancelFunc) {
			return signal.NotifyContext(ctx, os.Interrupt)
		}
	}
	ctx, _ := signal.NotifyContext(context.Background(), stopSignals...)
	context.AfterFunc(ctx, func() {
		// A command stops by itself when ctx is cancelled, unless it is blocked in writing to a pipe that nobody reads.
		// Give the command time to clean up, and then exit regardless.
		time.Sleep(5 * time.Second)
		os.Exit(1)
	})

	os.Exit(cli.Run(ctx, os.Args[1:], cli.System{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, UntilInterrupt: untilInterrupt,
	}))
}
