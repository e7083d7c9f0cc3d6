package python

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// A flow says where in a script the values of one kind, such as truth values, may arrive. It is found without running
// the script, and errs on the side of "may". Variables, and functions that are called by name, are followed one by one.
// Everything else is lumped together: once such a value may be in some collection, it may be in any.
type flow struct {
	kind
	// stored is set if such a value may be in a collection, or may pass through a function that is used as a value.
	stored    bool
	variables map[*syntax.Ident]bool // by the first mention of each variable
	results   map[*syntax.DefStmt]bool
	defs      map[*syntax.Ident]*syntax.DefStmt // the functions whose name is only ever called
	reduced   map[syntax.Expr]bool              // the arguments of all, any, len and sum, which keep no element
	grew      bool
}

// A kind of value is known by what makes it.
type kind struct {
	functions, methods []string
	isMadeBy           func(syntax.Expr) bool // for the expressions that are not calls
}

var (
	truthValues = kind{truthFunctions, truthMethods, IsTruthValue}
	// setViews are the views that Python compares as sets.
	setViews = kind{nil, []string{"keys", "items"}, func(syntax.Expr) bool { return false }}
)

// IsTruthValue reports whether an expression of a resolved file is True, False, a comparison or a negation.
func IsTruthValue(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.ParenExpr:
		return IsTruthValue(e.X)
	case *syntax.UnaryExpr:
		return e.Op == syntax.NOT
	case *syntax.BinaryExpr:
		return e.Op == syntax.IN || e.Op == syntax.NOT_IN || slices.Contains(comparisons, e.Op)
	}
	return builtinName(e) == "True" || builtinName(e) == "False"
}

var comparisons = []syntax.Token{syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE}

// builtinName returns the name of the built-in function or constant that an expression is, or else "".
func builtinName(e syntax.Expr) string {
	if b := bindingOf(e); b.Scope == resolve.Universal || b.Scope == resolve.Predeclared {
		return e.(*syntax.Ident).Name
	}
	return ""
}

// bindingOf returns the binding of a name, and the zero Binding for any other expression.
func bindingOf(e syntax.Expr) resolve.Binding {
	if name, isName := e.(*syntax.Ident); isName && name.Binding != nil {
		return *name.Binding.(*resolve.Binding)
	}
	return resolve.Binding{}
}

// flowOf follows a kind of value through a resolved file.
func flowOf(file *syntax.File, k kind) *flow {
	f := &flow{kind: k, variables: map[*syntax.Ident]bool{}, results: map[*syntax.DefStmt]bool{}, grew: true}
	f.reduced = map[syntax.Expr]bool{}
	f.findFunctions(file)
	for f.grew {
		f.grew = false
		f.visit(file, nil)
	}
	return f
}

// findFunctions fills f.defs. It also sets f.stored if a function that makes the kind of value is used as a value.
func (f *flow) findFunctions(file *syntax.File) {
	f.defs = map[*syntax.Ident]*syntax.DefStmt{}
	called, mentions := map[syntax.Expr]bool{}, map[*syntax.Ident]int{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DefStmt:
			f.defs[bindingOf(node.Name).First] = node
		case *syntax.CallExpr:
			called[node.Fn] = true
		case *syntax.DotExpr:
			f.stored = f.stored || !called[node] && slices.Contains(f.methods, node.Name.Name)
		case *syntax.Ident:
			// A global with the name of a built-in function is that function until the script sets the global.
			isGlobal := bindingOf(node).Scope == resolve.Global
			isValue := isGlobal || !called[node] && builtinName(node) != ""
			f.stored = f.stored || isValue && slices.Contains(f.functions, node.Name)
			if !called[node] {
				mentions[bindingOf(node).First]++
			}
		}
		return true
	})
	for name := range f.defs {
		if mentions[name] > 1 {
			delete(f.defs, name)
		}
	}
}

// may reports whether the value of an expression may be of the flow's kind.
func (f *flow) may(e syntax.Expr) bool {
	if f.isMadeBy(e) {
		return true
	}
	switch e := e.(type) {
	case *syntax.Ident:
		return f.variables[bindingOf(e).First]
	case *syntax.ParenExpr:
		return f.may(e.X)
	case *syntax.CondExpr:
		return f.may(e.True) || f.may(e.False)
	case *syntax.IndexExpr:
		return f.stored
	case *syntax.UnaryExpr: // An argument *xs or **d passes the elements of a collection.
		return (e.Op == syntax.STAR || e.Op == syntax.STARSTAR) && f.stored
	case *syntax.BinaryExpr:
		switch e.Op {
		case syntax.EQ: // a named argument
			return f.may(e.Y)
		case syntax.AND, syntax.OR:
			return f.may(e.X) || f.may(e.Y)
		case syntax.AMP, syntax.PIPE, syntax.CIRCUMFLEX: // True & True is True, but True & 1 is 1.
			return f.may(e.X) && f.may(e.Y)
		}
	case *syntax.CallExpr:
		return f.mayReturn(e)
	}
	return false
}

func (f *flow) mayAny(list []syntax.Expr) bool { return slices.ContainsFunc(list, f.may) }

func (f *flow) mayReturn(call *syntax.CallExpr) bool {
	name, makers := builtinName(call.Fn), f.functions
	if method, isMethod := call.Fn.(*syntax.DotExpr); isMethod {
		name, makers = method.Name.Name, f.methods
	}
	switch name {
	case "":
		if def := f.defs[bindingOf(call.Fn).First]; def != nil {
			return f.results[def]
		}
		return f.stored
	case "min", "max":
		isOfCollection := len(call.Args) < 2 || slices.ContainsFunc(call.Args, isNamed)
		return isOfCollection && f.stored || f.mayAny(call.Args)
	case "get", "pop", "setdefault":
		return f.stored || len(call.Args) > 1 && f.may(call.Args[1])
	case "sum": // The sum of no terms is the start.
		return len(call.Args) > 1 && f.mayAny(call.Args)
	}
	return slices.Contains(makers, name)
}

func isNamed(argument syntax.Expr) bool {
	binary, ok := argument.(*syntax.BinaryExpr)
	return ok && binary.Op == syntax.EQ
}

func (f *flow) store(may bool) {
	if may && !f.stored {
		f.stored, f.grew = true, true
	}
}

// assign records that the target of an assignment, a loop or a parameter may get a value of the kind.
func (f *flow) assign(target syntax.Expr, may bool) {
	switch target := target.(type) {
	case *syntax.Ident:
		if first := bindingOf(target).First; may && !f.variables[first] {
			f.variables[first], f.grew = true, true
		}
	case *syntax.ParenExpr:
		f.assign(target.X, may)
	case *syntax.BinaryExpr: // a parameter with a default
		f.assign(target.X, may || f.may(target.Y))
	case *syntax.TupleExpr:
		f.assignAll(target.List, f.stored)
	case *syntax.ListExpr:
		f.assignAll(target.List, f.stored)
	case *syntax.IndexExpr: // The index may become a key.
		f.store(may || f.may(target.Y))
	default: // *args or **kwargs
		f.store(may)
	}
}

func (f *flow) assignAll(targets []syntax.Expr, may bool) {
	for _, target := range targets {
		f.assign(target, may)
	}
}

// visit records what follows from each statement and expression in the node, which is part of the function within.
func (f *flow) visit(node syntax.Node, within *syntax.DefStmt) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DefStmt:
			if node != within {
				isValue := f.defs[bindingOf(node.Name).First] == nil
				f.assignAll(node.Params, isValue && f.stored)
				f.visit(node, node)
				f.store(isValue && f.results[node])
				return false
			}
		case *syntax.LambdaExpr:
			f.assignAll(node.Params, f.stored)
			f.store(f.may(node.Body))
		case *syntax.ReturnStmt:
			if node.Result != nil && !f.results[within] && f.may(node.Result) {
				f.results[within], f.grew = true, true
			}
		case *syntax.AssignStmt:
			// x += y makes a new number, and x |= y is a truth value only if x was one.
			f.assign(node.LHS, node.Op == syntax.EQ && f.may(node.RHS))
		case *syntax.ForStmt:
			f.loop(node.Vars, node.X)
		case *syntax.ForClause:
			f.loop(node.Vars, node.X)
		case *syntax.Comprehension:
			f.store(!f.reduced[node] && f.may(node.Body))
		case *syntax.ListExpr:
			f.store(!f.reduced[node] && f.mayAny(node.List))
		case *syntax.TupleExpr:
			f.store(f.mayAny(node.List))
		case *syntax.DictEntry:
			f.store(f.may(node.Key) || f.may(node.Value))
		case *syntax.CallExpr:
			f.pass(node)
		}
		return true
	})
}

func (f *flow) loop(target, collection syntax.Expr) {
	call, isCall := collection.(*syntax.CallExpr)
	f.assign(target, f.stored && (!isCall || builtinName(call.Fn) != "range"))
}

// pass records where the arguments of a call go.
func (f *flow) pass(call *syntax.CallExpr) {
	name := builtinName(call.Fn)
	if len(call.Args) == 1 && slices.Contains([]string{"all", "any", "sum", "len"}, name) {
		f.reduced[call.Args[0]] = true
	}
	if method, isMethod := call.Fn.(*syntax.DotExpr); isMethod {
		name = method.Name.Name
	}
	def := f.defs[bindingOf(call.Fn).First]
	for i, argument := range call.Args {
		unary, isUnary := argument.(*syntax.UnaryExpr)
		isSpread := isUnary && (unary.Op == syntax.STAR || unary.Op == syntax.STARSTAR)
		switch {
		case !f.may(argument):
		case def != nil && !isNamed(argument) && !isSpread && i < len(def.Params):
			f.assign(def.Params[i], true)
		case def != nil:
			f.assignAll(def.Params, true)
		case name == "dict" || name == "update":
			f.store(isNamed(argument))
		case name == "min" || name == "max": // They pass their arguments to the function key.
			f.store(slices.ContainsFunc(call.Args, isNamed))
		default:
			f.store(slices.Contains([]string{"", "append", "insert", "add", "setdefault"}, name))
		}
	}
}
