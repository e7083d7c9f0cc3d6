package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/internal/script/python"
	"nimpass/internal/words"
)

// stepLimit is the most Starlark steps that the top level of a script, or one call, may take. One iteration of a short
// loop takes about ten steps.
const stepLimit = 100_000_000

// FixAdvice is the general advice for a script that fails while it runs, or gives an invalid answer.
var FixAdvice = hint.Advice("fix the script; use print(…) in it to see any value while it runs")

// An interpreter runs a script, within a worker.
type interpreter struct {
	program
	send    func(message)
	script  *python.Script
	globals starlark.StringDict
	// refusesPairs and refusesNumbers say which answers are ambiguous in this script. See checkAnswer.
	refusesPairs, refusesNumbers bool

	thread   *starlark.Thread        // runs the current job
	current  atomic.Pointer[request] // the call that is running. Its Function is empty while the top level runs
	failedAt starlark.CallStack      // the stack of the last error

	lastAnswers numbers // the answers to the previous request, kept so that their storage can be reused
}

// begin prepares the interpreter for a new job.
func (i *interpreter) begin() {
	i.thread = &starlark.Thread{
		Print: func(_ *starlark.Thread, line string) { i.send(message{Printed: []string{line}}) },
	}
	i.thread.SetMaxExecutionSteps(stepLimit)
	i.current.Store(&request{})
}

// load compiles the script and runs its top level. The message that it returns has the script's shape, or a failure.
func (i *interpreter) load() message {
	file, compiled, err := i.compile()
	if refusal, ok := errors.AsType[*python.Error](err); ok {
		return message{Failure: i.refusal(refusal.Line, refusal.Cause, refusal.Advice)}
	} else if err != nil {
		return message{Failure: compileFailure(i.Source, err)}
	}
	i.script = compiled
	i.globals, err = compiled.Init(i.thread)
	if err != nil {
		return message{Failure: i.explain(err)}
	}
	s, err := i.shape(file)
	if err != nil {
		return message{Failure: &failure{Text: err.Error(),
			Advice: "nimpass games grundy, wythoff or queen, for an example of each kind"}}
	}
	if i.function("may_pass") != nil {
		s.Optional = append(s.Optional, "may_pass")
	}
	if !i.AsRelease1 {
		if f := cmp.Or(i.checkGlobals(file, s), i.checkReturns(file, s)); f != nil {
			return message{Failure: f}
		}
	}
	s.Description, s.Bytes = strings.Join(docstring(file), " "), machine.UsedMemory()
	return message{Shape: s}
}

// refusal returns the failure of a script that is refused because of one of its lines.
func (i *interpreter) refusal(line int32, cause, advice string) *failure {
	return &failure{Text: i.at(line) + ": " + cause, Advice: advice}
}

// shape inspects the script's globals to find the function that gives the moves, and the number of heaps if the script
// sets one.
func (i *interpreter) shape(file *syntax.File) (s shape, err error) {
	switch leaves, moves := i.function("leaves"), i.function("moves"); {
	case leaves != nil && moves != nil:
		return s, fmt.Errorf("%s: the script defines leaves here and moves at line %d, but may define only one of them",
			i.origin("leaves"), moves.Position().Line)
	case leaves != nil:
		s.Function = "leaves"
	case moves != nil:
		s.Function = "moves"
	case i.function("options") != nil: // If the script had leaves or moves, options would be only a helper.
		return i.shapeOfStates()
	default:
		return s, fmt.Errorf("%s defines none of leaves(heap), moves(board) and options(x, y, …)", i.Path)
	}
	s.Origin = i.origin(s.Function)
	heaps, isSet := i.globals["heaps"]
	if isSet && (starlark.AsInt(heaps, &s.Heaps) != nil || s.Heaps < 1 || s.Heaps > engine.HeapCountLimit) {
		return s, fmt.Errorf("%s: heaps is %.40s, but must be a whole number from 1 to %d",
			i.at(lineOfGlobal(file, "heaps")), heaps, engine.HeapCountLimit)
	}
	return s, nil
}

func (i *interpreter) shapeOfStates() (shape, error) {
	options := i.function("options")
	s := shape{Function: "options", Origin: i.origin("options")}
	if options.HasVarargs() || options.HasKwargs() || options.NumKwonlyParams() > 0 {
		return s, fmt.Errorf("%s: the parameters of options name the coordinates, "+
			"so options cannot have *args, **kwargs or keyword-only parameters", s.Origin)
	}
	for n := range options.NumParams() {
		name, _ := options.Param(n)
		s.Coordinates = append(s.Coordinates, name)
	}
	if i.function("legal") != nil {
		s.Optional = append(s.Optional, "legal")
	}
	return s, nil
}

// function returns the global function with the given name, or nil if the script has no such function.
func (i *interpreter) function(name string) *starlark.Function {
	function, _ := i.globals[name].(*starlark.Function)
	return function
}

// origin returns the file and line where the named function is defined, such as mine.star:3.
func (i *interpreter) origin(function string) string {
	return i.at(i.function(function).Position().Line)
}

// answer makes the calls of a request in order. It stops early once the answers have numbersPerReply numbers.
func (i *interpreter) answer(r request) (m message) {
	function, calls := i.function(r.Function), make([]request, len(r.Arguments))
	m.Answers = i.lastAnswers[:0]
	isPredicate := r.Function == "legal" || r.Function == "may_pass"
	var values starlark.Tuple
	for n, argument := range r.Arguments {
		calls[n] = r.only(n)
		call := &calls[n]
		i.current.Store(call)
		// starlark.Call copies its arguments, so the slice can be reused. starlark.NewList keeps the slice that it is
		// given, so a board needs a clone.
		values = values[:0]
		for _, number := range argument {
			values = append(values, starlark.MakeInt(number))
		}
		if r.OfBoards {
			values = starlark.Tuple{starlark.NewList(slices.Clone(values))}
		}
		i.thread.Steps = 0
		result, err := i.script.Call(i.thread, function, values)
		if err == nil && !isPredicate {
			result, err = python.Listed(result)
		}
		if err != nil {
			return message{Failure: i.explain(err)}
		}
		if isPredicate {
			m.Answers, err = appendBool(m.Answers, result)
		} else {
			m.Answers, err = appendMoves(m.Answers, result, r.Function == "options")
		}
		if err != nil {
			text := fmt.Sprintf("%s: %s %s", i.origin(r.Function), call, err)
			return message{Failure: &failure{Text: text, Advice: FixAdvice.Advice}}
		}
		if f := i.checkAnswer(call, result); f != nil {
			return message{Failure: f}
		}
		m.Calls++
		if len(m.Answers) >= numbersPerReply {
			break
		}
	}
	i.lastAnswers = m.Answers
	return m
}

// location describes where the script is, such as "mine.star:5: in leaves(3)". It names the innermost line of the
// script on the stack, and the call that is running. With an empty stack it names the line that defines the called
// function.
func (i *interpreter) location(stack starlark.CallStack) string {
	location, current := i.at(0), i.current.Load()
	if current.Function != "" {
		location = i.origin(current.Function)
	}
	for _, frame := range stack {
		if frame.Pos.Line > 0 {
			location = i.at(frame.Pos.Line)
		}
	}
	if current.Function != "" {
		location += ": in " + current.String()
	}
	return location
}

// explain turns an error of the running script into a failure that has a location and advice.
func (i *interpreter) explain(err error) *failure {
	if e, ok := errors.AsType[*starlark.EvalError](err); ok {
		i.failedAt = e.CallStack
	}
	cause, advice := habitAtRunTime(err.Error())
	if refusal, ok := errors.AsType[*python.Error](err); ok {
		advice = refusal.Advice
	}
	if i.thread.Steps >= stepLimit {
		cause = fmt.Sprintf("the script exceeds the limit of about %s loop iterations, so it may have an endless loop",
			words.Number(stepLimit/10))
	}
	return &failure{Text: i.location(i.failedAt) + ": " + cause, Advice: advice}
}
