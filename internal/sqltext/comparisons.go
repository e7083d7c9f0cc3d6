package sqltext

// This file finds the places where a statement compares a column with constants, as in p.heaps = '1+2'. It reads only
// the words next to a name, and leaves alone any comparison whose side is a larger expression, such as h1 + 1 = 2.

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Constant is a number, a string, a parameter, or a sum of those such as 1+2.
type Constant struct {
	Typed       string // as the statement has it, without spaces
	Text        string // without quotes, and with a parameter's value in place of its name
	IsNumber    bool
	IsSum       bool
	IsParameter bool
}

// A Comparison is a column, and a constant that the statement compares it with. A condition such as x IN (1, 2) has a
// Comparison for each constant.
type Comparison struct {
	Column   Column
	Constant Constant
	Test     Test
	// Sign is >, >=, < or <= in a test of Order, as if the column came first. It is empty for NOT BETWEEN.
	Sign string

	statement *Statement
	start     int // the index of the comparison's first word
}

// A Test is the kind of a comparison.
type Test int

// The kinds of comparison.
const (
	Equal   Test = iota // =, IS, IN, or CASE column WHEN
	Unequal             // <>, IS NOT or NOT IN
	Order               // <, <=, >, >= or BETWEEN
	Pattern             // LIKE or GLOB
)

// Comparisons lists the comparisons of a column with a constant, whichever of the two comes first. It leaves out a
// parameter whose value the statement itself tests for, such as 'all' in :h = 'all' OR heaps = :h.
func (s Statement) Comparisons(params Params) (found []Comparison) {
	var switches []string
	for at := range s.words {
		if s.continuesExpression(at - 1) {
			continue
		}
		for _, c := range s.comparisonsAt(at, params) {
			c.statement, c.start = &s, at
			found = append(found, c)
		}
		switches = append(switches, s.switchesAt(at, params)...)
	}
	return slices.DeleteFunc(found, func(c Comparison) bool { return slices.Contains(switches, c.Constant.Typed) })
}

// comparisonsAt reads the comparisons that start at an index.
func (s Statement) comparisonsAt(at int, params Params) (found []Comparison) {
	if column, end := s.operandAt(at); end > at {
		op := s.operatorAt(end)
		for _, constant := range append(s.constantsAfter(op, params), s.casesOf(at, end, params)...) {
			found = append(found, Comparison{Column: column, Constant: constant, Test: op.test, Sign: op.sign})
			op.sign = reversed(op.sign) // The second end of BETWEEN is the upper one.
		}
	} else if constant, end := s.constantAt(at, params); end > at && (s.word(at) != "(" || s.opensGroup(at)) {
		op := s.operatorAt(end)
		if column, isColumn := s.columnAfter(op); isColumn {
			sign := reversed(op.sign)
			found = append(found, Comparison{Column: column, Constant: constant, Test: op.test, Sign: sign})
		}
	}
	return append(found, s.rowComparisonsAt(at, params)...)
}

// reversed returns the sign that means the same when the two sides change places.
var reversed = strings.NewReplacer("<", ">", ">", "<").Replace

// operandAt reads a column, which may stand in brackets. If there is none, end is not after at.
func (s Statement) operandAt(at int) (column Column, end int) {
	brackets := 0
	for s.opensGroup(at + brackets) {
		brackets++
	}
	column, isColumn := s.columnAt(at + brackets)
	for i := range brackets {
		isColumn = isColumn && s.word(column.end+i) == ")"
	}
	if !isColumn {
		return Column{}, at
	}
	return column, column.end + brackets
}

// columnAfter reads the right side of an operator such as =, if that side is just a column.
func (s Statement) columnAfter(op operator) (_ Column, isColumn bool) {
	column, end := s.operandAt(op.end)
	return column, op.takes == oneValue && end > op.end && !s.continuesExpression(end)
}

// switchesAt reads a comparison of constants, such as :h = 'all'. If the two are equal, and one of them is a
// parameter, it returns that parameter as it was typed.
func (s Statement) switchesAt(at int, params Params) (switches []string) {
	left, end := s.constantAt(at, params)
	if end <= at {
		return nil
	}
	op := s.operatorAt(end)
	for _, right := range append(s.constantsAfter(op, params), s.casesOf(at, end, params)...) {
		switch {
		case left.Text != right.Text || left.IsParameter == right.IsParameter || op.test == Order:
		case left.IsParameter:
			switches = append(switches, left.Typed)
		default:
			switches = append(switches, right.Typed)
		}
	}
	return switches
}

// ComparedColumns lists the pairs of columns that the statement compares with each other.
func (s Statement) ComparedColumns() (pairs [][2]Column) {
	for at := range s.words {
		left, end := s.operandAt(at)
		if right, isColumn := s.columnAfter(s.operatorAt(end)); end > at && isColumn && !s.continuesExpression(at-1) {
			pairs = append(pairs, [2]Column{left, right})
		}
	}
	return pairs
}

// casesOf returns the constants after each WHEN, if the words [start, end) are the x of CASE x WHEN … END.
func (s Statement) casesOf(start, end int, params Params) (constants []Constant) {
	if !s.is(start-1, "case") || !s.is(end, "when") {
		return nil
	}
	for at, open := end, 1; at < len(s.words) && open > 0; at++ {
		switch {
		case s.is(at, "case"):
			open++
		case s.is(at, "end"):
			open--
		case s.is(at, "when") && open == 1:
			if constant, end := s.constantAt(at+1, params); end > at+1 && s.is(end, "then") {
				constants = append(constants, constant)
			}
		}
	}
	return constants
}

// word returns the word at an index, or "" if there is none.
func (s Statement) word(at int) string {
	if at < 0 || at >= len(s.words) {
		return ""
	}
	return s.words[at]
}

// continuesExpression reports whether the word at an index is an operator that binds more tightly than a comparison.
func (s Statement) continuesExpression(at int) bool {
	return len(s.word(at)) == 1 && strings.Contains("+-*/%|&~.", s.word(at)) || s.is(at, "collate")
}

func isValue(word string) bool {
	return word != "" && (word[0] == '\'' || unicode.IsDigit(rune(word[0])) || isParameter(word) ||
		strings.EqualFold(word, "true") || strings.EqualFold(word, "false"))
}

// constantAt reads a constant, which may stand in brackets. If there is none, end is not after at.
func (s Statement) constantAt(at int, params Params) (c Constant, end int) {
	if s.word(at) == "(" {
		c, end = s.constantAt(at+1, params)
		if end <= at+1 || s.word(end) != ")" || s.continuesExpression(end+1) {
			return Constant{}, at
		}
		return c, end + 1
	}
	end = at + 1
	for isValue(s.word(end-1)) && s.word(end) == "+" {
		end += 2
	}
	if !isValue(s.word(end-1)) || s.continuesExpression(end) {
		return Constant{}, at
	}
	typed := strings.Join(s.words[at:end], "")
	switch {
	case end > at+1:
		return Constant{Typed: typed, Text: typed, IsNumber: true, IsSum: true}, end
	case !isParameter(typed):
		return Constant{Typed: typed, Text: unquote(typed), IsNumber: typed[0] != '\''}, end
	case params[typed[1:]] == nil:
		return Constant{}, at
	}
	_, isText := params[typed[1:]].(string)
	return Constant{Typed: typed, Text: fmt.Sprint(params[typed[1:]]), IsNumber: !isText, IsParameter: true}, end
}

// An operator is the operator of a comparison.
type operator struct {
	end   int // the index of the first word after the operator
	takes operands
	test  Test
	sign  string // as in a Comparison
}

// operands says what follows an operator. The zero value means that there is no operator.
type operands int

const (
	oneValue  operands = iota + 1 // as after = or LIKE
	valueList                     // as after IN
	twoEnds                       // as after BETWEEN
)

// operatorAt reads the operator of a comparison. Each sign is a word of its own, so <= is two words.
func (s Statement) operatorAt(at int) operator {
	signs := ""
	for len(s.word(at)) == 1 && strings.Contains("=!<>", s.word(at)) {
		signs, at = signs+s.word(at), at+1
	}
	if test, known := testOfSigns[signs]; test == Order {
		return operator{end: at, takes: oneValue, test: test, sign: signs}
	} else if known {
		return operator{end: at, takes: oneValue, test: test}
	} else if signs != "" {
		return operator{}
	}
	test := Equal
	if s.is(at, "not") {
		at, test = at+1, Unequal
	}
	switch {
	case s.is(at, "is") && s.is(at+1, "not"):
		return operator{end: at + 2, takes: oneValue, test: Unequal}
	case s.is(at, "is"):
		return operator{end: at + 1, takes: oneValue, test: test}
	case s.is(at, "like"), s.is(at, "glob"):
		return operator{end: at + 1, takes: oneValue, test: Pattern}
	case s.is(at, "in") && s.word(at+1) == "(":
		return operator{end: at + 2, takes: valueList, test: test}
	case s.is(at, "between") && test == Equal:
		return operator{end: at + 1, takes: twoEnds, test: Order, sign: ">="}
	case s.is(at, "between"):
		return operator{end: at + 1, takes: twoEnds, test: Order}
	}
	return operator{}
}

var testOfSigns = map[string]Test{
	"=": Equal, "==": Equal, "!=": Unequal, "<>": Unequal, "<": Order, "<=": Order, ">": Order, ">=": Order,
}

// constantsAfter reads the operands of an operator, up to the first that is no constant.
func (s Statement) constantsAfter(op operator, params Params) (constants []Constant) {
	for at, more := op.end, op.takes != 0; more; {
		constant, end := s.constantAt(at, params)
		if end <= at {
			break
		}
		constants, at = append(constants, constant), end+1
		more = op.takes == valueList && s.word(end) == "," || op.takes == twoEnds && len(constants) == 1 && s.is(end, "and")
	}
	return constants
}
