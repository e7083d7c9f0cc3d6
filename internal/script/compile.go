package script

import (
	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"nimpass/internal/script/python"
)

// dialect turns on the optional features of Starlark that people expect from Python.
var dialect = &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// parse returns the syntax tree of a script, for a caller that will not run it. It accepts indentation that only
// Starlark understands, because a file of release 1 may carry such a script.
func parse(path, source string) (*syntax.File, error) {
	if untabbed, err := python.WithoutTabs(source); err == nil {
		if file, err := dialect.Parse(path, untabbed, 0); err == nil {
			return file, nil
		}
	}
	return dialect.Parse(path, source, 0)
}

// resolved is like parse, and also finds the variable that each name refers to.
func resolved(path, source string) (*syntax.File, error) {
	file, err := parse(path, source)
	if err != nil {
		return nil, err
	}
	return file, resolve.File(file, builtins.Has, starlark.Universe.Has)
}

// compile returns the resolved syntax tree of the script as it is written, and the compiled script.
func (p program) compile() (*syntax.File, *python.Script, error) {
	if p.AsRelease1 {
		file, err := dialect.Parse(p.Path, p.Source, 0)
		if err != nil {
			return nil, nil, err
		}
		compiled, err := python.CompileUnchanged(file, builtins)
		return file, compiled, err
	}
	source, err := python.WithoutTabs(p.Source)
	if err != nil {
		return nil, nil, err
	}
	file, err := resolved(p.Path, source)
	if err != nil {
		return nil, nil, err
	}
	rewritten, _ := dialect.Parse(p.Path, source, 0) // The same text has just been parsed.
	compiled, err := python.Compile(rewritten, builtins)
	return file, compiled, err
}
