package script

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// This file finds the globals that can have an influence on the game. In P = 3, Q = P + 1, the script reads P, but P
// matters only if Q does.

// influentialGlobals returns the globals that nimpass reads (entries), those that a top-level statement with an effect
// reads, and those that any of these is computed from. It errs towards including a global.
func influentialGlobals(file *syntax.File, entries []string) map[string]bool {
	needs := make(map[string][]string) // the globals that the definitions of each global read
	pending := slices.Clone(entries)
	for _, statement := range file.Stmts {
		defined, used := onlyDefines(statement), globalsIn(statement)
		if defined == nil {
			pending = append(pending, used...)
		}
		for _, name := range defined {
			needs[name] = append(needs[name], used...)
		}
	}
	influential := make(map[string]bool)
	for len(pending) > 0 {
		name := pending[0]
		pending = pending[1:]
		if !influential[name] {
			influential[name], pending = true, append(pending, needs[name]...)
		}
	}
	return influential
}

// globalsIn lists the globals that a statement names, apart from those that it assigns with a plain = at the top level.
func globalsIn(statement syntax.Stmt) (names []string) {
	isTarget := make(map[*syntax.Ident]bool)
	if assignment, ok := statement.(*syntax.AssignStmt); ok && assignment.Op == syntax.EQ {
		eachTarget(assignment.LHS, nil, func(name *syntax.Ident, _ syntax.Expr) { isTarget[name] = true })
	}
	syntax.Walk(statement, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Ident); ok && isGlobal(name) && !isTarget[name] {
			names = append(names, name.Name)
		}
		return true
	})
	return names
}

// onlyDefines returns the globals that a top-level statement sets, if that is all it does. It returns nil for a
// statement that may have any other effect, such as table[0] = P or a loop.
func onlyDefines(statement syntax.Stmt) (names []string) {
	switch statement := statement.(type) {
	case *syntax.DefStmt:
		for _, parameter := range statement.Params {
			if mayHaveEffect(parameter) {
				return nil
			}
		}
		return []string{statement.Name.Name}
	case *syntax.AssignStmt:
		if statement.Op == syntax.EQ && isOnlyNames(statement.LHS) && !mayHaveEffect(statement.RHS) {
			eachTarget(statement.LHS, nil, func(name *syntax.Ident, _ syntax.Expr) { names = append(names, name.Name) })
		}
	}
	return names
}

// isOnlyNames reports whether the left side of an assignment has nothing but names, as P, Q has and table[0] has not.
func isOnlyNames(left syntax.Expr) bool {
	left = withoutParentheses(left)
	for _, element := range elementsOf(left) {
		if !isOnlyNames(element) {
			return false
		}
	}
	_, isName := left.(*syntax.Ident)
	return isName || elementsOf(left) != nil
}

// mayHaveEffect reports whether evaluating an expression may change a list, print or fail on purpose.
func mayHaveEffect(e syntax.Expr) (may bool) {
	syntax.Walk(e, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && !onlyComputes(call) {
			may = true
		}
		return !may
	})
	return may
}

// onlyComputes reports whether a call is of a built-in function that does nothing but return a value.
func onlyComputes(call *syntax.CallExpr) bool {
	function, isName := call.Fn.(*syntax.Ident)
	if !isName || function.Name == "print" || function.Name == "fail" {
		return false
	}
	for _, argument := range call.Args { // sorted(xs, key=f) calls f, and so may sorted(xs, **named).
		named, _ := argument.(*syntax.BinaryExpr)
		spread, _ := argument.(*syntax.UnaryExpr)
		if named != nil && named.Op == syntax.EQ || spread != nil && spread.Op == syntax.STARSTAR {
			return false
		}
	}
	binding, ok := function.Binding.(*resolve.Binding)
	return ok && (binding.Scope == resolve.Universal || binding.Scope == resolve.Predeclared)
}
