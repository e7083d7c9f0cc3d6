package python

import (
	"slices"

	"go.starlark.net/syntax"
)

// snapshotsOf finds the uses of keys, values and items that need no [view], because the result is gone through at once
// and no dict can change meanwhile. There Starlark's own method, which copies the dict into a list, is quicker.
func snapshotsOf(file *syntax.File) map[*syntax.DotExpr]bool {
	snapshots := make(map[*syntax.DotExpr]bool)
	mark := func(collection syntax.Expr, user syntax.Node) {
		if call, isCall := collection.(*syntax.CallExpr); isCall {
			method, isMethod := call.Fn.(*syntax.DotExpr)
			if isMethod && slices.Contains(viewMethods, method.Name.Name) && !mayChangeDict(user) {
				snapshots[method] = true
			}
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ForStmt:
			mark(node.X, node)
		case *syntax.Comprehension:
			for _, clause := range node.Clauses {
				if loop, isLoop := clause.(*syntax.ForClause); isLoop {
					mark(loop.X, node)
				}
			}
		case *syntax.CallExpr:
			isAlone := len(node.Args) == 1 || len(node.Args) > 1 && isNamed(node.Args[1])
			if isAlone && slices.Contains(consumers, builtinName(node.Fn)) {
				mark(node.Args[0], node)
			}
		}
		return true
	})
	return snapshots
}

var (
	viewMethods = []string{"keys", "values", "items"}
	// consumers are the built-in functions that have finished with their first argument when they return.
	consumers = []string{"list", "tuple", "set", "dict", "sorted", "sum", "min", "max", "any", "all"}
	// sparingMethods are common methods that change no dict.
	sparingMethods = append([]string{"append", "extend", "add", "get"}, viewMethods...)
)

// mayChangeDict reports whether running the code may change a dict.
func mayChangeDict(code syntax.Node) (may bool) {
	isIndex := func(e syntax.Expr) bool {
		_, ok := e.(*syntax.IndexExpr)
		return ok
	}
	syntax.Walk(code, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.AssignStmt:
			may = may || node.Op == syntax.PIPE_EQ || contains(node.LHS, isIndex)
		case *syntax.ForStmt:
			may = may || contains(node.Vars, isIndex)
		case *syntax.ForClause:
			may = may || contains(node.Vars, isIndex)
		case *syntax.BinaryExpr: // A named argument may be a function for sorted to call. The body of a lambda is seen.
			_, isLambda := node.Y.(*syntax.LambdaExpr)
			may = may || node.Op == syntax.EQ && !isLambda
		case *syntax.CallExpr:
			method, isMethod := node.Fn.(*syntax.DotExpr)
			spares := builtinName(node.Fn) != "" || isMethod && slices.Contains(sparingMethods, method.Name.Name)
			may = may || !spares
		}
		return !may
	})
	return may
}
