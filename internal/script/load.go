package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/words"
	"nimpass/internal/work"
)

// The limits on one run of a script's top level, and on each call of its function.
const (
	stepLimit   = 100_000_000
	resultLimit = 2_000_000 // moves in one answer
	heapLimit   = 10 * resultLimit
)

// dialect allows what people expect of Python, where Starlark leaves the choice.
var dialect = &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// A program is a script with the place of its output.
type program struct {
	ctx   context.Context
	path  string
	print func(line string) // may be nil
}

// Load makes a game of a script. The path names it in errors. The end of ctx stops
// the script, now and in any later call. Print, unless it is nil, gets each line that it prints.
func Load(ctx context.Context, name, path, source string, print func(line string)) (engine.Game, error) {
	if len(source) > SizeLimit {
		return nil, tooLong(path)
	}
	p := program{ctx, path, print}
	file, err := dialect.Parse(path, source, 0)
	if err != nil {
		return nil, notStarlark(err)
	}
	d := engine.Definition{Name: name, Description: strings.Join(docstring(file), " "), Source: source}
	compiled, err := starlark.FileProgram(file, builtins.Has)
	if err != nil {
		return nil, notStarlark(err)
	}
	var globals starlark.StringDict
	if err := p.run("", func(thread *starlark.Thread) (err error) {
		globals, err = compiled.Init(thread, builtins)
		return err
	}); err != nil {
		return nil, err
	}
	globals.Freeze() // No call can then change what a later one answers.
	if err := p.define(&d, file, globals); err != nil {
		return nil, hint.With(err, hint.Advice("nimpass games grundy, or nimpass games wythoff, for an example of each kind"))
	}
	return engine.Define(d)
}

// define takes the function and the number of heaps from what the script has defined.
func (p program) define(d *engine.Definition, file *syntax.File, globals starlark.StringDict) error {
	leaves, _ := globals["leaves"].(*starlark.Function)
	moves, _ := globals["moves"].(*starlark.Function)
	function := cmp.Or(leaves, moves)
	if function == nil {
		return fmt.Errorf("%s defines neither leaves(heap) nor moves(board)", p.path)
	}
	d.Origin = fmt.Sprint(p.path, ":", function.Position().Line)
	if leaves != nil && moves != nil {
		return fmt.Errorf("%s: it defines leaves here and moves at line %d, and a game has only one of them",
			d.Origin, moves.Position().Line)
	}
	if heaps, ok := globals["heaps"]; ok {
		if starlark.AsInt(heaps, &d.Heaps) != nil || d.Heaps < 1 || d.Heaps > engine.HeapCountLimit {
			return fmt.Errorf("%s:%d: heaps is %.40s, but must be a whole number from 1 to %d",
				p.path, lineOf(file, "heaps"), heaps, engine.HeapCountLimit)
		}
	}
	origin := d.Origin
	if leaves != nil {
		d.Leaves = func(heap int) ([]engine.Position, error) { return p.call(function, origin, starlark.MakeInt(heap)) }
		return nil
	}
	d.Moves = func(board engine.Position) ([]engine.Position, error) {
		heaps := make([]starlark.Value, len(board))
		for i, heap := range board {
			heaps[i] = starlark.MakeInt(heap)
		}
		return p.call(function, origin, starlark.NewList(heaps))
	}
	return nil
}

// lineOf returns the line that first sets a global.
func lineOf(file *syntax.File, name string) (line int32) {
	module, _ := file.Module.(*resolve.Module)
	for _, global := range module.Globals {
		if global.First.Name == name {
			line = global.First.NamePos.Line
		}
	}
	return line
}

func (p program) call(function *starlark.Function, origin string, argument starlark.Value) (boards []engine.Position, err error) {
	asked := function.Name() + "(" + argument.String() + ")" // The call may change a list.
	var answer starlark.Value
	if err := p.run(asked, func(thread *starlark.Thread) (err error) {
		answer, err = starlark.Call(thread, function, starlark.Tuple{argument}, nil)
		return err
	}); err != nil {
		return nil, err
	}
	boards, err = boardsOf(answer)
	if err != nil {
		return nil, fmt.Errorf("%s: %s %w", origin, asked, err)
	}
	return boards, nil
}

// run does the job within the limit of steps, and words its error. The job has a
// goroutine of its own, since one built-in call can be long and cannot be stopped.
func (p program) run(asked string, job func(*starlark.Thread) error) error {
	thread := &starlark.Thread{Print: func(_ *starlark.Thread, line string) {
		if p.print != nil {
			p.print(line)
		}
	}}
	thread.SetMaxExecutionSteps(stepLimit)
	err := work.Await(p.ctx, func() error { return job(thread) })
	switch {
	case p.ctx.Err() != nil:
		thread.Cancel("stopped")
		return p.ctx.Err()
	case err != nil:
		return p.explain(err, asked, thread.ExecutionSteps() >= stepLimit)
	}
	return nil
}

// Mend is the advice after a mistake in what a script does.
var Mend = hint.Advice("mend the script; print(…) shows any value on the way")

func (p program) explain(err error, asked string, pastLimit bool) error {
	place, cause := p.path, err.Error()
	if e, ok := errors.AsType[*starlark.EvalError](err); ok {
		for _, frame := range e.CallStack { // The last one that is in the script counts.
			if frame.Pos.Line > 0 {
				place = fmt.Sprint(p.path, ":", frame.Pos.Line)
			}
		}
	}
	if asked != "" {
		place += ": in " + asked
	}
	advice := Mend
	switch {
	case pastLimit:
		cause = fmt.Sprintf("it passes the limit of %s steps, as an endless loop would", words.Number(stepLimit))
	case strings.Contains(cause, "frozen"):
		advice = hint.Advice("fill that table at the top level of the script: " +
			"a call may read global values, and not change them")
	}
	return hint.With(fmt.Errorf("%s: %s", place, cause), advice)
}

// notStarlark words an error in the text of a script.
func notStarlark(err error) error {
	if list, ok := errors.AsType[resolve.ErrorList](err); ok {
		err = list[0]
	}
	return hint.With(err, hint.Advice("mend the script. It is Python without import, **, yield, class, try, is, "+
		"f-strings, type hints, __name__, a < b < c, or a generator outside [brackets]; sum, gcd and isqrt are built in"))
}

// Paragraphs returns those of a script's docstring, each as one line. It reads the script, and does not run it.
func Paragraphs(source string) []string {
	file, err := dialect.Parse("", source, 0)
	if err != nil {
		return nil
	}
	return docstring(file)
}

var blankLine = regexp.MustCompile(`\n\s*\n`)

// docstring returns the paragraphs of the string that a script starts with.
func docstring(file *syntax.File) (paragraphs []string) {
	if len(file.Stmts) == 0 {
		return nil
	}
	statement, ok := file.Stmts[0].(*syntax.ExprStmt)
	if !ok {
		return nil
	}
	literal, ok := statement.X.(*syntax.Literal)
	if !ok || literal.Token != syntax.STRING {
		return nil
	}
	text, _ := literal.Value.(string)
	for _, paragraph := range blankLine.Split(text, -1) {
		words := strings.FieldsFunc(paragraph, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
		if len(words) > 0 {
			paragraphs = append(paragraphs, strings.Join(words, " "))
		}
	}
	return paragraphs
}
