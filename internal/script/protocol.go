package script

import (
	"errors"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/reach"
)

// A script can exhaust the memory or the stack, which ends a Go program at once, and one of its built-in calls can
// run for ever. So it runs in workers: processes of this same program, which are asked through a pipe. This file has
// what goes through the pipe. A worker gets a program and answers with its shape, and then gets any number of requests.

// A program is a script, with the path that names it in errors.
type program struct{ Path, Source string }

// A shape is what the top level of a script has defined.
type shape struct {
	Function    string // the one that gives its moves
	Origin      string // where that stands, as mine.star:3
	Description string
	Heaps       int
	Coordinates []string // the parameters of options
	Others      []string // which of the optional functions it defines
	Bytes       float64  // that the worker holds
}

// A request is a function, to be called once with each list of numbers.
type request struct {
	Function  string
	Arguments [][]int
	OfBoards  bool // The function takes each list whole, and not number by number.
}

// only returns the request for one of its calls.
func (r request) only(n int) request { return request{r.Function, r.Arguments[n : n+1], r.OfBoards} }

// String writes the first call as a script would.
func (r request) String() string {
	numbers := strings.Trim(reach.Spell(r.Arguments[0]), "()")
	if r.OfBoards {
		numbers = "[" + numbers + "]"
	}
	return r.Function + "(" + numbers + ")"
}

// A message comes from a worker. Any number of lines and notes come before the one that ends a job.
type message struct {
	Printed []string
	Note    *note

	Done    bool
	Shape   shape
	Answers numbers
	Failure *failure
}

// A note is told once for each topic, however many workers and calls make it.
type note struct{ Topic, Text string }

// A failure is an error with its advice. After one that is Fatal, the worker has ended.
type failure struct {
	Text, Advice string
	Fatal        bool
}

func (f *failure) err() error { return hint.With(errors.New(f.Text), hint.Hint{Advice: f.Advice}) }

// numbers are the answers to a request in one list, where each list within it comes after its length.
type numbers []int

func (n *numbers) next() int { return n.take(1)[0] }

func (n *numbers) take(count int) []int {
	taken := (*n)[:count:count]
	*n = (*n)[count:]
	return taken
}
