package script

import (
	"fmt"
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// This file refuses the two answers that can be read in two ways:
//
//   - leaves returns a tuple of two numbers. (1, 4) could be two moves, or one move that splits the heap.
//   - moves lists a bare number. [1, 4] could be two boards of one heap, or one board that was added to the list with +=.
//
// Neither test looks at the sizes of the numbers or at the position, so a slip shows wherever the line is reached.

const pairAdvice = "a list: [(a, b)] for one move that splits the heap, or [a, b] for two moves"

// checkReturns decides which answers of the script are ambiguous. If the text of leaves already shows that it returns a
// pair of numbers, checkReturns refuses the script, whichever heaps are asked about.
func (i *interpreter) checkReturns(file *syntax.File, s shape) *failure {
	i.refusesNumbers = s.Function == "moves" && s.Heaps != 1 // With heaps = 1, both readings are the same.
	if s.Function != "leaves" {
		return nil
	}
	def := definitionAt(file, i.function("leaves").Position())
	i.refusesPairs = def == nil
	if def == nil {
		return nil
	}
	for _, result := range resultsOf(def) {
		pair, _ := result.(*syntax.TupleExpr)
		if pair != nil && len(pair.List) == 2 && isNumber(pair.List[0], def) && isNumber(pair.List[1], def) {
			return i.refusal(syntax.Start(pair).Line,
				"leaves returns a tuple of two numbers, which could be two moves or one split", pairAdvice)
		}
		i.refusesPairs = i.refusesPairs || !isPlainlyMoves(result)
	}
	return nil
}

// definitionAt returns the def at the top level of the script that starts at the position, or nil.
func definitionAt(file *syntax.File, at syntax.Position) *syntax.DefStmt {
	for _, statement := range file.Stmts {
		if def, ok := statement.(*syntax.DefStmt); ok && def.Def.Line == at.Line {
			return def
		}
	}
	return nil
}

// resultsOf lists the expressions that a function returns. Of a if c else b, it lists a and b.
func resultsOf(def *syntax.DefStmt) (results []syntax.Expr) {
	var add func(syntax.Expr)
	add = func(e syntax.Expr) {
		if choice, ok := withoutParentheses(e).(*syntax.CondExpr); ok {
			add(choice.True)
			add(choice.False)
		} else if e != nil {
			results = append(results, withoutParentheses(e))
		}
	}
	syntax.Walk(def, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.ReturnStmt); ok {
			add(statement.Result)
		}
		_, isFunction := node.(*syntax.DefStmt)
		return !isFunction || node == def
	})
	return results
}

// isNumber reports whether an expression in the function leaves can only be a number.
func isNumber(e syntax.Expr, leaves *syntax.DefStmt) bool {
	switch e := withoutParentheses(e).(type) {
	case *syntax.Literal:
		return e.Token == syntax.INT
	case *syntax.Ident:
		return len(leaves.Params) > 0 && e.Binding.(*resolve.Binding).First == leaves.Params[0]
	case *syntax.BinaryExpr:
		if e.Op == syntax.PLUS || e.Op == syntax.STAR { // These also apply to tuples.
			return isNumber(e.X, leaves) && isNumber(e.Y, leaves)
		}
		return slices.Contains([]syntax.Token{syntax.MINUS, syntax.SLASHSLASH, syntax.PERCENT, syntax.GTGT}, e.Op)
	}
	return false
}

// isPlainlyMoves reports whether a result of leaves is a series of moves even if it comes out as two numbers. That holds
// for tuple([… for …]) and tuple(range(…)), and for a list or tuple that is written out with another length.
func isPlainlyMoves(result syntax.Expr) bool {
	switch result := result.(type) {
	case *syntax.ListExpr, *syntax.Comprehension:
		return true
	case *syntax.TupleExpr:
		return len(result.List) != 2
	}
	argument := argumentOf(result, "tuple")
	_, isComprehension := argument.(*syntax.Comprehension)
	return isComprehension || argumentOf(argument, "range") != nil
}

// argumentOf returns the first argument of e, if e is a call of the named function, and otherwise nil.
func argumentOf(e syntax.Expr, function string) syntax.Expr {
	if call, isCall := e.(*syntax.CallExpr); isCall && len(call.Args) > 0 {
		if name, isName := call.Fn.(*syntax.Ident); isName && name.Name == function {
			return call.Args[0]
		}
	}
	return nil
}

// checkAnswer refuses an ambiguous answer, which appendMoves has accepted.
func (i *interpreter) checkAnswer(call *request, answer starlark.Value) *failure {
	isInt := func(value starlark.Value) bool {
		_, ok := value.(starlark.Int)
		return ok
	}
	refuse := func(cause, advice string) *failure {
		return i.refusal(i.function(call.Function).Position().Line, call.String()+" "+cause, advice)
	}
	switch pair, _ := answer.(starlark.Tuple); {
	case i.refusesPairs && call.Function == "leaves" && len(pair) == 2 && isInt(pair[0]) && isInt(pair[1]):
		return refuse(fmt.Sprintf("returns the tuple %s, which could be two moves or one split", pair), pairAdvice)
	case i.refusesNumbers && call.Function == "moves":
		for board := range starlark.Elements(answer.(starlark.Iterable)) {
			if isInt(board) {
				return refuse(fmt.Sprintf("lists the bare number %s, which could be a whole board or one heap of a board",
					board), "out.append(board) in place of out += board, and [n] for a board of one heap")
			}
		}
	}
	return nil
}
