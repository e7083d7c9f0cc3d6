// Package python runs a Starlark script with the meaning that its text has in Python.
//
// The two languages look alike, but Starlark answers some questions differently: there True == 1 is false, s |= t
// leaves the set s as it was, and zip returns a list. This package rewrites a script's syntax tree before Starlark
// compiles it. Every truth value becomes the number 0 or 1, and each operator, method and built-in function that differs
// is replaced. What cannot be given Python's meaning is an error.
package python

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A Script is a compiled script. Only one goroutine may use it at a time.
type Script struct {
	program     *starlark.Program
	predeclared starlark.StringDict
	thread      *starlark.Thread    // the thread that is running the script
	aborted     *starlark.EvalError // see abort
}

// An Error says why a script cannot have Python's meaning, and what to write instead.
type Error struct {
	Line          int32 // 0 for an error of the running script, whose line is in the call stack
	Cause, Advice string
}

func (e *Error) Error() string { return e.Cause }

// Compile rewrites the file in place and compiles it. The script can call the added functions besides the built-in ones.
// None of them may return a starlark.Bool, or keep an argument in a collection. If one is named sum, it must count
// a starlark.Bool as 0 or 1.
func Compile(file *syntax.File, added starlark.StringDict) (*Script, error) {
	if err := resolve.File(file, added.Has, starlark.Universe.Has); err != nil {
		return nil, err
	}
	s := &Script{predeclared: starlark.StringDict{}}
	if err := rewrite(s, file, added); err != nil {
		return nil, err
	}
	var err error
	s.program, err = starlark.FileProgram(file, s.predeclared.Has)
	return s, err
}

// CompileUnchanged is like [Compile], but the script keeps the meaning that it has in Starlark.
func CompileUnchanged(file *syntax.File, added starlark.StringDict) (*Script, error) {
	program, err := starlark.FileProgram(file, added.Has)
	return &Script{program: program, predeclared: added}, err
}

// Init runs the top level of the script and returns its globals. After that, the script cannot change any value that a
// global refers to.
func (s *Script) Init(thread *starlark.Thread) (starlark.StringDict, error) {
	s.thread, s.aborted = thread, nil
	globals, err := s.program.Init(thread, s.predeclared)
	if s.aborted != nil {
		return nil, s.aborted
	}
	lock(globals)
	return globals, err
}

// Call calls a function of the script.
func (s *Script) Call(thread *starlark.Thread, function starlark.Value, args starlark.Tuple) (starlark.Value, error) {
	s.thread, s.aborted = thread, nil
	result, err := starlark.Call(thread, function, args, nil)
	if s.aborted != nil {
		return nil, s.aborted
	}
	return result, err
}

// Listed returns a list of the elements of an iterator or a dict's view that the script has returned. It returns any
// other value unchanged.
func Listed(value starlark.Value) (starlark.Value, error) {
	var elements *iterator
	switch value := value.(type) {
	case *iterator:
		elements = value
	case *view:
		elements = value.iterator()
	default:
		return value, nil
	}
	list := starlark.NewList(slices.Collect(starlark.Elements(elements)))
	if elements.script.aborted != nil {
		return nil, elements.script.aborted
	}
	return list, nil
}

// abort makes the running script fail. It is for iterators, to which Starlark gives no way to return an error.
func (s *Script) abort(cause string) {
	if s.aborted == nil {
		s.aborted = &starlark.EvalError{Msg: cause, CallStack: s.thread.CallStack()}
		s.thread.Cancel(cause)
	}
}
