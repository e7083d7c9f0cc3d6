package python

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A rewriter changes a resolved file so that Starlark gives it Python's meaning. The nodes that it adds have the
// positions of the script's own nodes, so errors name the script's lines.
type rewriter struct {
	script    *Script
	builtins  starlark.StringDict
	uses      usage
	truths    *flow
	views     *flow
	snapshots map[*syntax.DotExpr]bool
	prologue  []syntax.Stmt // gives a global to each built-in function and hook that the script needs
	printing  bool          // set within the arguments of print and fail, whose text is only shown
}

func rewrite(s *Script, file *syntax.File, added starlark.StringDict) error {
	r := &rewriter{script: s, uses: usageOf(file), truths: flowOf(file, truthValues), views: flowOf(file, setViews)}
	if err := r.uses.check(r.views.stored); err != nil {
		return err
	}
	r.builtins, r.snapshots = s.builtins(added, r.truths.stored), snapshotsOf(file)
	r.statements(file.Stmts)
	file.Stmts = append(r.prologue, file.Stmts...)
	return nil
}

// declare makes the value the first value of the named global. Starlark reads a global faster than a built-in name. And
// as in Python, a script that sets a global such as max has the built-in function until it does so.
func (r *rewriter) declare(name string, value starlark.Value) {
	source := "$" + name // A script cannot write such a name.
	if !r.script.predeclared.Has(source) {
		r.script.predeclared[source] = value
		r.prologue = append(r.prologue,
			&syntax.AssignStmt{Op: syntax.EQ, LHS: &syntax.Ident{Name: name}, RHS: &syntax.Ident{Name: source}})
	}
}

// hidden returns the name of a new global that holds the value.
func (r *rewriter) hidden(value starlark.Value, at syntax.Position) *syntax.Ident {
	name := fmt.Sprint("#", len(r.prologue))
	r.declare(name, value)
	return &syntax.Ident{Name: name, NamePos: at}
}

// hooked returns the expression h[e].
func (r *rewriter) hooked(h hook, e syntax.Expr, at syntax.Position) syntax.Expr {
	return &syntax.IndexExpr{X: r.hidden(h, at), Lbrack: at, Y: e, Rbrack: at}
}

func number(n int64) syntax.Expr { return &syntax.Literal{Token: syntax.INT, Value: n} }

func (r *rewriter) statements(list []syntax.Stmt) {
	for _, statement := range list {
		switch s := statement.(type) {
		case *syntax.ExprStmt:
			s.X = r.value(s.X)
		case *syntax.AssignStmt:
			r.assignment(s)
		case *syntax.ReturnStmt:
			s.Result = r.value(s.Result)
		case *syntax.DefStmt:
			r.value(s.Name)
			r.values(s.Params)
			r.statements(s.Body)
		case *syntax.IfStmt:
			s.Cond = r.condition(s.Cond)
			r.statements(s.True)
			r.statements(s.False)
		case *syntax.WhileStmt:
			s.Cond = r.condition(s.Cond)
			r.statements(s.Body)
		case *syntax.ForStmt:
			s.Vars, s.X = r.value(s.Vars), r.value(s.X)
			r.statements(s.Body)
		}
	}
}

func (r *rewriter) assignment(s *syntax.AssignStmt) {
	mayBeSet := r.uses.sets.IsValid() && !isLiteral(s.RHS)
	s.LHS, s.RHS = r.value(s.LHS), r.value(s.RHS)
	switch s.Op {
	case syntax.PIPE_EQ, syntax.AMP_EQ, syntax.MINUS_EQ, syntax.CIRCUMFLEX_EQ:
		if mayBeSet {
			s.RHS = r.hooked(beforeSetUpdate, s.RHS, s.OpPos)
		}
	case syntax.STAR_EQ:
		s.RHS = r.hooked(beforeRepeat, s.RHS, s.OpPos)
	case syntax.SLASH_EQ:
		s.RHS = r.divisor(syntax.SLASH, s.RHS, s.OpPos)
	case syntax.SLASHSLASH_EQ:
		s.RHS = r.divisor(syntax.SLASHSLASH, s.RHS, s.OpPos)
	}
}

func (r *rewriter) divisor(op syntax.Token, e syntax.Expr, at syntax.Position) syntax.Expr {
	literal, _ := e.(*syntax.Literal)
	switch {
	case op == syntax.SLASH:
		return r.hooked(beforeDivision, e, at)
	case r.uses.floats && (literal == nil || literal.Token == syntax.FLOAT):
		return r.hooked(beforeFloorDivision, e, at)
	}
	return e
}

// condition rewrites an expression of which only the truth matters. There Starlark's own True and False do no harm, so
// a comparison costs nothing more.
func (r *rewriter) condition(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.ParenExpr:
		return r.condition(e.X)
	case *syntax.UnaryExpr:
		if e.Op == syntax.NOT {
			e.X = r.condition(e.X)
			return e
		}
	case *syntax.BinaryExpr:
		if e.Op == syntax.AND || e.Op == syntax.OR {
			e.X, e.Y = r.condition(e.X), r.condition(e.Y)
			return e
		}
		return r.binary(e)
	}
	return r.value(e)
}

func (r *rewriter) values(list []syntax.Expr) {
	for i, e := range list {
		list[i] = r.value(e)
	}
}

// value rewrites an expression, which may be nil, so that its value is never Starlark's True or False.
func (r *rewriter) value(e syntax.Expr) syntax.Expr {
	switch builtinName(e) {
	case "True":
		return number(1)
	case "False":
		return number(0)
	}
	if parenthesised, ok := e.(*syntax.ParenExpr); ok {
		parenthesised.X = r.value(parenthesised.X)
		return e
	}
	if IsTruthValue(e) {
		return &syntax.CondExpr{Cond: r.condition(e), True: number(1), False: number(0)}
	}
	switch e := e.(type) {
	case *syntax.Ident:
		if r.builtins.Has(e.Name) && (builtinName(e) != "" || bindingOf(e).Scope == resolve.Global) {
			r.declare(e.Name, r.builtins[e.Name])
		}
	case *syntax.UnaryExpr:
		e.X = r.value(e.X)
	case *syntax.BinaryExpr:
		return r.binary(e)
	case *syntax.CondExpr:
		e.Cond, e.True, e.False = r.condition(e.Cond), r.value(e.True), r.value(e.False)
	case *syntax.IndexExpr:
		e.X, e.Y = r.value(e.X), r.value(e.Y)
	case *syntax.SliceExpr:
		e.X, e.Lo, e.Hi, e.Step = r.value(e.X), r.value(e.Lo), r.value(e.Hi), r.value(e.Step)
	case *syntax.ListExpr:
		r.values(e.List)
	case *syntax.TupleExpr:
		r.values(e.List)
	case *syntax.DictExpr:
		r.values(e.List)
	case *syntax.DictEntry:
		e.Key, e.Value = r.value(e.Key), r.value(e.Value)
	case *syntax.LambdaExpr:
		r.values(e.Params)
		e.Body = r.value(e.Body)
	case *syntax.Comprehension:
		return r.comprehension(e)
	case *syntax.DotExpr:
		r.dot(e, doubt{r.truths.stored, r.truths.stored})
	case *syntax.CallExpr:
		r.call(e)
	}
	return e
}

// doubtOf says whether the expressions, which are not yet rewritten, may be truth values or hold them.
func (r *rewriter) doubtOf(list ...syntax.Expr) doubt {
	return doubt{itself: r.truths.mayAny(list), inside: r.truths.stored}
}

func (r *rewriter) binary(e *syntax.BinaryExpr) syntax.Expr {
	var left, right hook
	switch {
	case e.Op == syntax.IN || e.Op == syntax.NOT_IN:
		if r.uses.dicts && !isLiteral(e.X) && !isSequence(e.Y) {
			right = beforeIn
		}
	case e.Op == syntax.PERCENT:
		if (r.uses.looseFormats || isFormat(e.X)) && !r.printing {
			left = r.doubtOf(e.Y).beforePercent
		}
	case slices.Contains(comparisons, e.Op):
		if r.uses.sets.IsValid() && (r.views.may(e.X) || r.views.may(e.Y)) {
			left, right = viewAsSet, viewAsSet
		}
	}
	// Starlark joins the last two lists of xs + [1] + [xs.pop()] first, and so would read xs after the call.
	_, joinsList := withoutParentheses(e.Y).(*syntax.ListExpr)
	sum, _ := withoutParentheses(e.X).(*syntax.BinaryExpr)
	keepsApart := e.Op == syntax.PLUS && joinsList && sum != nil && mayChangeSomething(e.Y)
	e.X, e.Y = r.value(e.X), r.value(e.Y)
	if left != nil {
		e.X = r.hooked(left, e.X, e.OpPos)
	}
	switch {
	case right != nil:
		e.Y = r.hooked(right, e.Y, e.OpPos)
	case keepsApart:
		e.Y = &syntax.CondExpr{Cond: number(1), True: e.Y, False: number(0)}
	case e.Op == syntax.SLASH || e.Op == syntax.SLASHSLASH:
		e.Y = r.divisor(e.Op, e.Y, e.OpPos)
	}
	return e
}

// dot rewrites x.name. The doubt is about the arguments that the method will get.
func (r *rewriter) dot(e *syntax.DotExpr, d doubt) {
	e.X = r.value(e.X)
	replace := r.script.method(e.Name.Name)
	if e.Name.Name == "format" && !r.printing {
		replace = d.makingText
	}
	if replace != nil && !r.snapshots[e] {
		e.X = r.hooked(beforeDot(e.Name.Name, replace), e.X, e.Dot)
	}
}

func (r *rewriter) call(e *syntax.CallExpr) {
	name, wasPrinting := builtinName(e.Fn), r.printing
	method, isMethod := e.Fn.(*syntax.DotExpr)
	switch {
	case isMethod:
		r.dot(method, r.doubtOf(e.Args...))
	case r.printing && (name == "str" || name == "repr"):
		e.Fn = r.hidden(starlark.Universe[name], e.Lparen)
	case slices.Contains(revealingFunctions, name):
		e.Fn = r.hidden(starlark.NewBuiltin(name, r.doubtOf(e.Args...).revealing(name, r.builtins)), e.Lparen)
	default:
		e.Fn = r.value(e.Fn)
	}
	r.printing = wasPrinting || name == "print" || name == "fail"
	r.values(e.Args)
	r.printing = wasPrinting
}

// comprehension rewrites a comprehension. In Python each run of it has variables of its own, while in Starlark all the
// runs in one call share them. Only a lambda that captures such a variable can tell, and then the comprehension is put
// into a function of its own: (lambda xs: [… for x in xs])(collection).
func (r *rewriter) comprehension(e *syntax.Comprehension) syntax.Expr {
	captured := false
	for _, clause := range e.Clauses {
		switch clause := clause.(type) {
		case *syntax.IfClause:
			clause.Cond = r.condition(clause.Cond)
		case *syntax.ForClause:
			captured = captured || contains(clause.Vars, func(e syntax.Expr) bool {
				return bindingOf(e).Scope == resolve.Cell
			})
			clause.Vars, clause.X = r.value(clause.Vars), r.value(clause.X)
		}
	}
	if r.truths.reduced[e] && IsTruthValue(e.Body) { // all, any, len and sum take Starlark's own True and False too.
		e.Body = r.condition(e.Body)
	} else {
		e.Body = r.value(e.Body)
	}
	if !captured {
		return e
	}
	const parameter = "#collection"
	first := e.Clauses[0].(*syntax.ForClause)
	collection := first.X
	first.X = &syntax.Ident{Name: parameter}
	own := &syntax.LambdaExpr{Lambda: e.Lbrack, Params: []syntax.Expr{&syntax.Ident{Name: parameter}}, Body: e}
	return &syntax.CallExpr{Fn: own, Lparen: e.Lbrack, Args: []syntax.Expr{collection}, Rparen: e.Rbrack}
}

func withoutParentheses(e syntax.Expr) syntax.Expr {
	if parenthesised, ok := e.(*syntax.ParenExpr); ok {
		return withoutParentheses(parenthesised.X)
	}
	return e
}

func isLiteral(e syntax.Expr) bool {
	_, ok := e.(*syntax.Literal)
	return ok
}

// isSequence reports whether an expression is plainly a list, a tuple or a range.
func isSequence(e syntax.Expr) bool {
	switch e := withoutParentheses(e).(type) {
	case *syntax.ListExpr, *syntax.TupleExpr, *syntax.SliceExpr:
		return true
	case *syntax.CallExpr:
		return builtinName(e.Fn) == "range"
	}
	return false
}

// textOf returns the value of a string literal, and "" for any other expression.
func textOf(e syntax.Expr) (text string) {
	if literal, ok := e.(*syntax.Literal); ok {
		text, _ = literal.Value.(string)
	}
	return text
}

// isFormat reports whether an expression is a string literal that has a conversion other than %d.
func isFormat(e syntax.Expr) bool {
	return strings.Contains(strings.ReplaceAll(textOf(e), "%d", ""), "%")
}

// mayChangeSomething reports whether an expression may call anything but a built-in function.
func mayChangeSomething(e syntax.Expr) bool {
	return contains(e, func(e syntax.Expr) bool {
		call, isCall := e.(*syntax.CallExpr)
		return isCall && (builtinName(call.Fn) == "" || slices.ContainsFunc(call.Args, isNamed))
	})
}

// contains reports whether some part of an expression passes the test.
func contains(e syntax.Expr, test func(syntax.Expr) bool) (found bool) {
	syntax.Walk(e, func(node syntax.Node) bool {
		part, isExpression := node.(syntax.Expr)
		found = found || isExpression && test(part)
		return !found
	})
	return found
}
