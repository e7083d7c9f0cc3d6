package python

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// A usage says which features a script has anywhere. A script without sets, for example, needs no hook on -=. Each
// position is that of the last such place, and is not valid if there is none.
type usage struct {
	dicts, floats bool
	// looseFormats is set if a format such as "%s" may reach the operator % other than by standing right before it.
	looseFormats bool

	sets, types      syntax.Position // the functions set and type
	typeName         syntax.Position // a text such as "int" in a comparison
	percentAssigned  syntax.Position // the operator %=
	reflection       syntax.Position // dir, getattr or hasattr
	spreadAfterNamed syntax.Position // f(a=x, *y), where the order of finding x and y may matter
}

func usageOf(file *syntax.File) (u usage) {
	placed := map[syntax.Expr]bool{} // docstrings, and formats that stand right before their %
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ExprStmt:
			placed[node.X] = true
		case *syntax.Literal:
			u.floats = u.floats || node.Token == syntax.FLOAT
			u.looseFormats = u.looseFormats || isFormat(node) && !placed[node]
		case *syntax.DictExpr, *syntax.DictEntry:
			u.dicts = true
		case *syntax.UnaryExpr:
			u.dicts = u.dicts || node.Op == syntax.STARSTAR
		case *syntax.AssignStmt:
			u.floats = u.floats || node.Op == syntax.SLASH_EQ
			if node.Op == syntax.PERCENT_EQ {
				u.percentAssigned = node.OpPos
			}
		case *syntax.BinaryExpr:
			u.floats, placed[node.X] = u.floats || node.Op == syntax.SLASH, node.Op == syntax.PERCENT
			if IsTruthValue(node) && contains(node, isTypeName) {
				u.typeName = node.OpPos
			}
		case *syntax.CallExpr:
			if orderMayMatter(node.Args) {
				u.spreadAfterNamed = node.Lparen
			}
		case *syntax.Ident:
			u.noteName(node)
		}
		return true
	})
	return u
}

func (u *usage) noteName(name *syntax.Ident) {
	isBuiltIn := builtinName(name) != ""
	if !isBuiltIn && bindingOf(name).Scope != resolve.Global { // A global is built in until the script sets it.
		return
	}
	switch name.Name {
	case "dict":
		u.dicts = true
	case "float":
		u.floats = true
	case "set":
		u.sets = name.NamePos
	case "type":
		u.types = name.NamePos
	case "dir", "getattr", "hasattr":
		if isBuiltIn {
			u.reflection = name.NamePos
		}
	}
}

func isTypeName(e syntax.Expr) bool {
	text := textOf(e)
	return typeFunctions[text] != "" || slices.Contains([]string{"bool", "NoneType", "function", "slide"}, text)
}

// orderMayMatter reports whether a call has the form f(a=x, *y), and x or y takes an element out of a collection.
// Python finds y first, and Starlark x.
func orderMayMatter(arguments []syntax.Expr) bool {
	first := slices.IndexFunc(arguments, isNamed)
	if first < 0 {
		return false
	}
	spreads, pops := false, false
	for _, argument := range arguments[first:] {
		unary, isUnary := argument.(*syntax.UnaryExpr)
		spreads = spreads || isUnary && unary.Op == syntax.STAR
		pops = pops || contains(argument, func(e syntax.Expr) bool {
			method, isMethod := e.(*syntax.DotExpr)
			return isMethod && (method.Name.Name == "pop" || method.Name.Name == "popitem")
		})
	}
	return spreads && pops
}

// check refuses the features that cannot be given Python's meaning. storesViews says whether the result of keys() or
// items() may be put in a collection.
func (u *usage) check(storesViews bool) error {
	switch {
	case u.reflection.IsValid():
		return &Error{u.reflection.Line, "dir, getattr and hasattr would find other methods than they do in Python",
			"x.name in place of getattr, and a test such as type(x) == list in place of hasattr"}
	case u.types.IsValid() && u.typeName.IsValid():
		return &Error{u.typeName.Line, "as in Python, the result of type is not a text, and never equals one",
			`type(x) == int, in place of type(x) == "int"`}
	case u.looseFormats && u.percentAssigned.IsValid():
		return &Error{u.percentAssigned.Line, `%= cannot be used in a script that keeps a format such as "%s" for later`,
			"x = x % y, in place of x %= y"}
	case u.spreadAfterNamed.IsValid():
		return &Error{u.spreadAfterNamed.Line, "Python would find the arguments of this call in another order",
			"call pop in a statement of its own, before this call"}
	case storesViews && u.sets.IsValid():
		return &Error{u.sets.Line, "the script makes a set here, and may keep the result of keys() or items() in a " +
			"collection, where it would not equal a set as it does in Python",
			"list(d.keys()) or list(d.items()), wherever the result is kept"}
	}
	return nil
}
