package script

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/syntax"

	"nimpass/internal/hint"
	"nimpass/internal/words"
)

// This file finds the constants of a script and changes their values. It only reads the script's text, and never runs
// the script.

// A constant is a global that the script's top level sets exactly once, to an integer literal, as in P = 3.
type constant struct {
	name       string
	literal    string // the value in decimal
	start, end int    // the byte offsets of the literal in the script's text
}

// A Constant is the name and the value of one of a script's constants.
type Constant struct {
	Name  string
	Value int
}

// Constants lists the constants of a script in the order in which they appear. It leaves out a number that does not fit
// in 64 bits, and finds none in a text that is not a valid script.
func Constants(source string) (list []Constant) {
	constants, _, _ := constantsOf("", source)
	for _, c := range constants {
		value, err := strconv.Atoi(c.literal)
		if err == nil {
			list = append(list, Constant{c.name, value})
		}
	}
	return list
}

// constantsOf lists the constants of a script in the order in which they appear. It also returns the names of the
// script's other globals.
func constantsOf(path, source string) (constants []constant, others []string, err error) {
	file, err := resolved(path, source)
	if err != nil {
		return nil, nil, compileFailure(source, err).err()
	}
	timesSet := countBindings(file)
	for _, statement := range file.Stmts {
		assignment, ok := statement.(*syntax.AssignStmt)
		if !ok || assignment.Op != syntax.EQ {
			continue
		}
		eachTarget(assignment.LHS, assignment.RHS, func(name *syntax.Ident, value syntax.Expr) {
			if literal := wholeNumber(value); timesSet[name.Name] == 1 && literal != "" {
				start, end := value.Span()
				constants = append(constants,
					constant{name.Name, literal, offsetOf(source, start), offsetOf(source, end)})
				delete(timesSet, name.Name)
			}
		})
	}
	for name := range timesSet {
		others = append(others, name)
	}
	return constants, others, nil
}

// countBindings counts the statements that set each global: assignments, loops and definitions.
func countBindings(file *syntax.File) map[string]int {
	timesSet := make(map[string]int)
	count := func(name *syntax.Ident, _ syntax.Expr) {
		if isGlobal(name) {
			timesSet[name.Name]++
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.AssignStmt:
			eachTarget(node.LHS, nil, count)
		case *syntax.ForStmt:
			eachTarget(node.Vars, nil, count)
		case *syntax.DefStmt:
			count(node.Name, nil)
		}
		return true
	})
	return timesSet
}

// eachTarget calls visit for each name on the left of an assignment, with the expression that is assigned to the name.
// The expression is nil if the right side has no separate expression for the name, as in P, Q = pair.
func eachTarget(left, right syntax.Expr, visit func(name *syntax.Ident, value syntax.Expr)) {
	left, right = withoutParentheses(left), withoutParentheses(right)
	if name, ok := left.(*syntax.Ident); ok {
		visit(name, right)
		return
	}
	targets, values := elementsOf(left), elementsOf(right)
	if len(values) != len(targets) {
		values = make([]syntax.Expr, len(targets))
	}
	for i, target := range targets {
		eachTarget(target, values[i], visit)
	}
}

func withoutParentheses(e syntax.Expr) syntax.Expr {
	if parenthesised, ok := e.(*syntax.ParenExpr); ok {
		return withoutParentheses(parenthesised.X)
	}
	return e
}

func elementsOf(e syntax.Expr) []syntax.Expr {
	switch e := e.(type) {
	case *syntax.TupleExpr:
		return e.List
	case *syntax.ListExpr:
		return e.List
	}
	return nil
}

// wholeNumber returns the value of an integer literal, which may be negated, in decimal. It returns "" for any other
// expression.
func wholeNumber(e syntax.Expr) string {
	sign := ""
	if negated, ok := e.(*syntax.UnaryExpr); ok && negated.Op == syntax.MINUS {
		sign, e = "-", negated.X
	}
	if literal, ok := e.(*syntax.Literal); ok && literal.Token == syntax.INT {
		return sign + fmt.Sprint(literal.Value)
	}
	return ""
}

// offsetOf turns a line and a column, which counts characters, into an offset in bytes.
func offsetOf(source string, at syntax.Position) int {
	lines := strings.SplitAfterN(source, "\n", int(at.Line))
	rest := lines[len(lines)-1]
	return len(source) - len(rest) + len(string([]rune(rest)[:at.Col-1]))
}

// apply returns the script's text with the values of m.settings written into it, and nothing else changed. It also
// returns m in canonical form, where the settings have the order and the letter case that they have in the script.
func (m member) apply(source string) (member, string, error) {
	if m.settings == nil {
		return m, source, nil
	}
	constants, others, err := constantsOf(m.path, source)
	if err != nil {
		return member{}, "", err
	}
	values := make(map[string]int)
	for _, s := range m.settings {
		name, err := m.resolveConstant(s.name, constants, others)
		if err != nil {
			return member{}, "", hint.Usage(err)
		}
		if _, twice := values[name]; twice {
			return member{}, "", hint.Usagef("the constant %s is set twice", name)
		}
		values[name] = s.value
	}
	ordered, changed, copied := member{path: m.path}, "", 0
	for _, c := range constants {
		if value, isSet := values[c.name]; isSet {
			ordered.settings = append(ordered.settings, setting{c.name, value})
			changed, copied = changed+source[copied:c.start]+strconv.Itoa(value), c.end
		}
	}
	return ordered, changed + source[copied:], nil
}

// resolveConstant returns the name of the constant that the user means by the typed name. An exact match wins.
// Otherwise letter case is ignored, provided that only one constant then matches and the typed name is not another
// global.
func (m member) resolveConstant(typed string, constants []constant, others []string) (string, error) {
	var all, alike []string
	for _, c := range constants {
		all = append(all, c.name)
		if strings.EqualFold(c.name, typed) {
			alike = append(alike, c.name)
		}
	}
	isOther := slices.Contains(others, typed)
	switch {
	case slices.Contains(all, typed):
		return typed, nil
	case len(alike) == 1 && !isOther:
		return alike[0], nil
	}
	has := "It has no constants"
	if all != nil {
		has = "Its constants are: " + words.List(all, "and")
	}
	problem := fmt.Errorf("%s has no constant %s. %s", m.path, typed, has)
	if isOther {
		problem = fmt.Errorf("%s is not a constant of %s, because it is not set just once to a plain whole number. %s",
			typed, m.path, has)
	}
	return "", hint.With(problem,
		hint.Advice("one line such as %s = 3 at the top level of the script, to make %[1]s a constant", typed))
}
