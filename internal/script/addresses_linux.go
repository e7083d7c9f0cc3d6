package script

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// reserved is how many addresses Starlark takes as a program starts, if it can, to make its small numbers quicker.
const reserved = 4 << 30

// restarted names the variable that carries the user's limit and standard error over a restart.
const restarted = "NIMPASS_RESTARTED"

// ReleaseAddresses does without Starlark's reserve where ulimit -v would count it. Otherwise a higher limit, which
// just has room for the reserve, would leave less memory than a lower one.
//
// The reserve is taken before main runs, and cannot be declined. So the program starts itself again under a limit
// that is too low for it, with Starlark's complaint kept off standard error, and then puts both back.
func ReleaseAddresses() {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil {
		return
	}
	var stderr int
	if _, err := fmt.Sscan(os.Getenv(restarted), &limit.Cur, &stderr); err != nil {
		self, errSelf := os.Executable()
		if limit.Cur <= reserved || limit.Cur == unix.RLIM_INFINITY || errSelf != nil {
			return
		}
		stderr, err = unix.Dup(unix.Stderr)
		if err != nil {
			return
		}
		// Go opens a closed standard error on /dev/null.
		environment := append(os.Environ(), fmt.Sprint(restarted, "=", limit.Cur, " ", stderr))
		unix.CloseOnExec(unix.Stderr)
		if unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: reserved, Max: limit.Max}) == nil {
			_ = unix.Exec(self, os.Args, environment) // If it fails, the program goes on with the reserve.
		}
	}
	// Each of these undoes what has just worked.
	_, _ = unix.Setrlimit(unix.RLIMIT_AS, &limit), os.Unsetenv(restarted)
	_, _ = unix.Dup3(stderr, unix.Stderr, 0), unix.Close(stderr)
}
