package hint_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"nimpass/internal/hint"
	"nimpass/internal/machine"
)

var errCause = errors.New("the cause")

func TestTheOutermostFaultAndHintsOfAnErrorHold(t *testing.T) {
	first, second := hint.Advice("this"), hint.Advice("that")
	both := hint.With(hint.Blame(hint.Absent, errCause), first)
	for _, c := range []struct {
		name  string
		err   error
		fault hint.Fault
		shown string
	}{
		{"a plain error has neither", errCause, 0, "the cause"},
		{"With adds no fault", hint.With(errCause, first, second), 0, "the cause\ntry: this\ntry: that"},
		{"With keeps the fault", both, hint.Absent, "the cause\ntry: this"},
		{"With replaces the hints", hint.With(both, second), hint.Absent, "the cause\ntry: that"},
		{"With can remove the hints", hint.With(both), hint.Absent, "the cause"},
		{"Blame replaces only the fault", hint.Blame(hint.Untrusted, both), hint.Untrusted, "the cause\ntry: this"},
		{"wrapping keeps both", fmt.Errorf("x.db: %w", both), hint.Absent, "x.db: the cause\ntry: this"},
		{"joining keeps both", errors.Join(nil, both), hint.Absent, "the cause\ntry: this"},
		{"Usage", hint.Usage(both), hint.Mistyped, "the cause\ntry: this"},
		{"Usagef", hint.Usagef("-d: %w", errCause), hint.Mistyped, "-d: the cause"},
		{"Lackingf", hint.Lackingf("x.db: %w", both), hint.Lacking, "x.db: the cause\ntry: this"},
	} {
		shown := hint.Note{Text: c.err.Error(), Hints: hint.Of(c.err)}.String()
		if fault := hint.FaultOf(c.err); fault != c.fault || shown != c.shown {
			t.Errorf("%s: got the fault %d and %q, want %d and %q", c.name, fault, shown, c.fault, c.shown)
		}
		if !errors.Is(c.err, errCause) {
			t.Errorf("%s: the error does not wrap its cause", c.name)
		}
	}
}

func TestNoErrorHasNoFaultAndNoHints(t *testing.T) {
	if fault, hints := hint.FaultOf(nil), hint.Of(nil); fault != 0 || hints != nil {
		t.Errorf("got %d and %v", fault, hints)
	}
}

func TestOnlyTheFaultLackingMatchesErrLacking(t *testing.T) {
	for _, fault := range []hint.Fault{0, hint.Mistyped, hint.Lacking, hint.Absent, hint.Untrusted} {
		err := fmt.Errorf("x.db: %w", hint.Blame(fault, errCause))
		if got := errors.Is(err, hint.ErrLacking); got != (fault == hint.Lacking) {
			t.Errorf("the fault %d: errors.Is gives %t", fault, got)
		}
		if errors.Is(err, context.Canceled) {
			t.Errorf("the fault %d matches an unrelated error", fault)
		}
	}
}

func TestADamagedFileComesWithAdviceToVerifyIt(t *testing.T) {
	err := hint.Damaged(errCause)
	const want = "the file is damaged: the cause\ntry: nimpass verify, which checks every row of a file"
	if got := (hint.Note{Text: err.Error(), Hints: hint.Of(err)}).String(); got != want || !errors.Is(err, errCause) {
		t.Errorf("got %q, want %q wrapped around the cause", got, want)
	}
}

func TestAFileIsNotCalledDamagedAfterAnInterruptionOrAFailureOfTheMachine(t *testing.T) {
	for _, cause := range []error{context.Canceled, context.DeadlineExceeded, machine.Blame(errCause)} {
		wrapped := fmt.Errorf("reading a row: %w", cause)
		if err := hint.Damaged(wrapped); err.Error() != wrapped.Error() || hint.Of(err) != nil {
			t.Errorf("%q became %q with the hints %v", wrapped, err, hint.Of(err))
		}
	}
}
