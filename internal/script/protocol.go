package script

import (
	"errors"
	"fmt"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/internal/reach"
)

// A script can exhaust the memory or the stack, which ends a Go program at once, and a call of a built-in function can
// run for ever. So scripts run in workers, which are processes of this same program that the parent talks to through
// pipes. This file defines what goes through the pipes. A worker receives a program, reports that it is ready, and
// replies with the program's shape. It then receives and answers any number of requests.

// A program is the text of a script, with the path and the settings that identify the script in errors.
type program struct {
	Path, Source string
	Settings     string // the constants that have been set in Source, as P=4,Q=9
	AsRelease1   bool   // see [LoadAsRelease1]
}

// at formats a line of the script for an error, as in ryuo.star:5 (P=4). Line 0 stands for the whole script.
func (p program) at(line int32) string {
	text := p.Path
	if line > 0 {
		text += fmt.Sprint(":", line)
	}
	if p.Settings != "" {
		text += " (" + p.Settings + ")"
	}
	return text
}

func (p program) location(string) string { return p.at(0) + ": at its top level" }

// A shape describes what the top level of a script has defined.
type shape struct {
	Function    string // the function that gives the moves: leaves, moves or options
	Origin      string // where that function is defined, such as mine.star:3
	Description string
	Heaps       int
	Coordinates []string // the parameters of options
	Optional    []string // which of the optional functions legal and may_pass the script defines
	Bytes       float64  // the memory that the worker holds after running the top level
}

// A request asks a worker to call one function of the script, once for each list in Arguments.
type request struct {
	Function  string
	Arguments numberLists
	OfBoards  bool // If set, each list is passed as one argument, a board. Otherwise each number is an argument.
}

// only returns a request that has just the call with index n.
func (r request) only(n int) request { return request{r.Function, r.Arguments[n : n+1], r.OfBoards} }

func (r request) location(origin string) string { return origin + ": in " + r.String() }

// String formats the request's first call as it would be written in a script, such as moves([1, 2]).
func (r request) String() string {
	numbers := strings.Trim(reach.FormatState(r.Arguments[0]), "()")
	if r.OfBoards {
		numbers = "[" + numbers + "]"
	}
	return r.Function + "(" + numbers + ")"
}

// A message is what a worker sends to its parent. The last message of a job has Done set. Before it may come any number
// of messages with printed lines, notes or parts of the answers.
type message struct {
	Ready   bool // This is the worker's first message.
	Printed []string
	Note    *note
	Answers numbers

	Done    bool
	Shape   shape
	Calls   int // how many of the request's calls have been answered
	Failure *failure
}

// numbersPerReply limits the size of answers in two ways. Once the answers to a request have this many numbers, the
// worker skips the request's remaining calls. And no message carries more numbers than this, so that the parent can
// refuse a huge answer before it has received all of it.
const numbersPerReply = 1 << 17

// A note is a warning for the user. Only one note is printed for each topic, however many workers and calls send one.
type note struct{ Topic, Text string }

// A failure is an error and its advice, in a form that can be sent from a worker to its parent.
type failure struct {
	Text, Advice string
	// Fatal means that the worker has ended. The cause is a signal, or a limit on time or memory, so the same script
	// might succeed on another machine.
	Fatal       bool
	Crash       bool // The worker could not say which call it was in.
	Interrupted bool // The parent hung up, and Text says where the script was.
}

func (f *failure) err() error {
	err := errors.New(f.Text)
	if f.Fatal {
		err = machine.Blame(err)
	}
	return hint.With(err, hint.Hint{Advice: f.Advice})
}
