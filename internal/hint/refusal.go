package hint

import (
	"context"
	"errors"
	"fmt"

	"nimpass/internal/machine"
)

// A Refusal is an error that also records what kind of fault caused it, and what the user can try instead.
type Refusal struct {
	Cause error
	Fault Fault
	Hints []Hint
}

// A Fault is the kind of problem behind a refusal. The command line turns it into an exit status, and the web server
// turns it into an HTTP status.
type Fault int

// The kinds of fault. The zero Fault means that the error is of none of these kinds.
const (
	Mistyped  Fault = iota + 1 // the input is wrong, whichever file is used
	Lacking                    // the file cannot answer in full, but another file might
	Absent                     // there is no such file, or no such page
	Untrusted                  // the request came from another site
	Busy                       // another program is writing to the file, or has written to it during the question
)

// ErrLacking matches every refusal whose fault is [Lacking].
var ErrLacking = errors.New("the file cannot answer this in full")

func (r *Refusal) Error() string { return r.Cause.Error() }
func (r *Refusal) Unwrap() error { return r.Cause }

// Is makes errors.Is(err, [ErrLacking]) true for a refusal whose fault is [Lacking].
func (r *Refusal) Is(target error) bool { return target == ErrLacking && r.Fault == Lacking }

// outermost returns the first Refusal in the chain of err, or the zero Refusal if there is none.
func outermost(err error) Refusal {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return *r
	}
	return Refusal{}
}

// With wraps err with the given hints, which replace any hints that err had. The fault stays the same.
func With(err error, hints ...Hint) error { return &Refusal{err, FaultOf(err), hints} }

// Blame wraps err with the given fault, which replaces any fault that err had. The hints stay the same.
func Blame(fault Fault, err error) error { return &Refusal{err, fault, Of(err)} }

// Of returns the hints of an error.
func Of(err error) []Hint { return outermost(err).Hints }

// FaultOf returns the fault of an error, or the zero Fault if the error has none.
func FaultOf(err error) Fault { return outermost(err).Fault }

// Usage marks an error as [Mistyped].
func Usage(err error) error { return Blame(Mistyped, err) }

// Usagef formats an error as fmt.Errorf does, and marks it as [Mistyped].
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

// GivenTwice returns the error for a flag or a parameter that has two different values, of which one would be dropped.
func GivenTwice(name, first, second string) error {
	return With(Usagef("%s is given twice, as %q and as %q", name, first, second), Advice("just one of the two"))
}

// Lackingf formats an error as fmt.Errorf does, and marks it as [Lacking].
func Lackingf(format string, args ...any) error { return Blame(Lacking, fmt.Errorf(format, args...)) }

// Damaged returns the error for a file with rows that nimpass cannot have written. If the cause is a failure of the
// machine or an interruption, the file may well be intact, so Damaged returns the cause unchanged.
func Damaged(cause error) error {
	if machine.Failed(cause) || errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded) {
		return cause
	}
	return With(fmt.Errorf("the file is damaged: %w", cause),
		Advice("nimpass verify, which checks every row of a file"))
}

// NoCommand returns the hint for a request for which there is no command to suggest. The reason is a clause that
// follows "because", with no full stop.
func NoCommand(reason string) Hint {
	return Hint{Remark: "No command can be suggested, because " + reason + "."}
}
