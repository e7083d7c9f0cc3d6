package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/suggest"
	"nimpass/queries"
)

// A usageError is a fault in the command line, whatever the dataset.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// report prints an error with a line to try, and returns the exit status.
func (c *call) report(err error) int {
	if err == nil || errors.Is(err, pflag.ErrHelp) || closedPipe(err) {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		c.say("nimpass: interrupted")
		return 1
	}
	message, status := err.Error()+c.advice(err), 1
	if _, ok := errors.AsType[usageError](err); ok {
		status = 2
	}
	if !strings.Contains(message, "\n") && !c.prompting {
		message += "\ntry: nimpass " + c.name + " --help"
	}
	c.say("nimpass: %s", message)
	return status
}

func closedPipe(err error) bool {
	const brokenPipe, noData = 109, 232 // on Windows
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno == syscall.EPIPE || runtime.GOOS == "windows" && (errno == brokenPipe || errno == noData)
}

// advice says what to try after the errors of other packages, which do not
// know the command line.
func (c *call) advice(err error) string {
	if e, ok := errors.AsType[*engine.UnknownError](err); ok {
		known := strings.Join(e.Known, ", ")
		if e.Kind == "rule" {
			known = ruleNames
		}
		return suggest.Hint(e.Name, e.Known) + "\ntry: " + known
	}
	if e, ok := errors.AsType[*queries.UnanswerableError](err); ok {
		// A rebuild would lose a user's own tables.
		if e.Wider && len(c.data.Added) == 0 {
			return "\ntry: " + e.Build.Command() + " --force" + dbFlag(c.path)
		}
		return "\ntry: " + e.Build.Command() + " -d other.db"
	}
	if e, ok := errors.AsType[*build.TooLargeError](err); ok && e.Fits.Game != "" {
		return "\ntry: " + e.Fits.Command() + dbFlag(c.path) + "  (the most that would fit)"
	}
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		switch code := e.Code() & 0xff; {
		case code == sqlite3.SQLITE_CORRUPT:
			return "\ntry: nimpass verify" + dbFlag(c.path)
		case slices.Contains([]int{sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR}, code):
			return "\ntry: free some disk space, also in the temporary folder (TMPDIR), where SQLite sorts"
		}
	}
	return ""
}

const ruleNames = "plain, permissive, restrictive, nonempty, no_repeat or per_player; for N passes, from 2 to 8, add _N to one of the middle four"

// dbFlag returns the flag that names a dataset in a suggested command.
func dbFlag(path string) string {
	if path == defaultPath {
		return ""
	}
	return " -d " + shellWord(path)
}

var plainWord = regexp.MustCompile(`^[\pL\d_./+,:=@%-]+$`)

func shellWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case runtime.GOOS == "windows":
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
