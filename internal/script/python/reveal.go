package python

import (
	"math"
	"regexp"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// In Python, True differs from 1 only in its type and its text. This file guards the operations that reveal those: they
// refuse a 0 or a 1 that may have been a truth value. They also refuse the values whose text differs in Starlark.

// revealingFunctions are the built-in functions that tell True from 1. So do the method format and the operator %.
var revealingFunctions = []string{"str", "repr", "type"}

// A doubt says where a 0 or a 1 may stand for a truth value, in the argument of one operation.
type doubt struct{ itself, inside bool }

var errMayBeTruth = &Error{
	Cause:  "this needs the text or the type of a value that may be True or False, which nimpass keeps as 1 and 0",
	Advice: `int(x) in place of x, if the number is meant. Otherwise write "True" if x else "False"`,
}

// checkNumber refuses a value that may be a truth value.
func (d doubt) checkNumber(value starlark.Value) error {
	if n, isInt := value.(starlark.Int); isInt && d.itself {
		if small, fits := n.Int64(); fits && (small == 0 || small == 1) {
			return errMayBeTruth
		}
	}
	return nil
}

// checkText refuses a value whose text may not be the text that Python gives it. The depth counts the collections that
// the value is in.
func (d doubt) checkText(value starlark.Value, depth int) error {
	var parts []starlark.Value
	same := depth < starlark.CompareLimit
	switch value := value.(type) {
	case starlark.Int, starlark.NoneType:
		return d.checkNumber(value)
	case starlark.String:
		same = depth == 0 // Within a collection it is quoted, and the quotes differ.
	case starlark.Float:
		same = math.Abs(float64(value)) < 1e6 // From there on, Starlark writes an exponent.
	case starlark.Tuple:
		parts = value
	case *starlark.List:
		parts = slices.Collect(value.Elements())
	case *starlark.Dict:
		parts = slices.Concat(value.Items()...)
	default:
		same = false
	}
	if !same {
		return &Error{Cause: "the text of this " + value.Type() + " would differ from its text in Python",
			Advice: "a tuple as the key of a dict, and not a text. To see a value, give it to print"}
	}
	for _, part := range parts {
		if err := (doubt{d.inside, d.inside}).checkText(part, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// revealing returns the guarded form of one of the revealingFunctions.
func (d doubt) revealing(name string, builtins starlark.StringDict) function {
	if name == "type" {
		return d.typeOf(builtins)
	}
	return d.makingText(starlark.Universe[name].(*starlark.Builtin))
}

// makingText guards a function or method that turns its arguments into text.
func (d doubt) makingText(original *starlark.Builtin) function {
	return func(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (
		starlark.Value, error,
	) {
		values := slices.Clip(args)
		for _, nameAndValue := range named {
			values = append(values, nameAndValue[1])
		}
		for _, value := range values {
			if err := d.checkText(value, 0); err != nil {
				return nil, err
			}
		}
		return original.CallInternal(t, args, named)
	}
}

// textConversion matches %s and %r. The other conversions, such as %d, give the same text for True and 1.
var textConversion = regexp.MustCompile(`%(\([^)]*\))?[sr]`)

// beforePercent is the hook for the left side of %.
func (d doubt) beforePercent(value starlark.Value) (starlark.Value, error) {
	if _, isText := value.(starlark.String); isText {
		return &operand{value, d.interpolate}, nil
	}
	return value, nil
}

func (d doubt) interpolate(op syntax.Token, format, argument starlark.Value) (starlark.Value, error) {
	if !textConversion.MatchString(string(format.(starlark.String))) {
		return starlark.Binary(op, format, argument)
	}
	values := starlark.Tuple{argument}
	if tuple, isTuple := argument.(starlark.Tuple); isTuple {
		values, d.itself = tuple, d.inside
	}
	for _, value := range values {
		if err := d.checkText(value, 0); err != nil {
			return nil, err
		}
	}
	return starlark.Binary(op, format, argument)
}

// typeFunctions maps Starlark's name of a type to the built-in function that is that type in Python.
var typeFunctions = map[string]string{
	"int": "int", "float": "float", "string": "str", "bytes": "bytes",
	"tuple": "tuple", "list": "list", "set": "set", "dict": "dict", "range": "range",
}

// typeOf returns the function type, for which type(3) == int. Starlark's gives the text "int".
func (d doubt) typeOf(builtins starlark.StringDict) function {
	return func(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (
		starlark.Value, error,
	) {
		var value starlark.Value
		if err := starlark.UnpackPositionalArgs(b.Name(), args, named, 1, &value); err != nil {
			return nil, err
		}
		switch value.(type) {
		case *iterator, *view, *starlark.Builtin, otherType:
			return nil, &Error{Cause: "type cannot take a value of type " + value.Type(), Advice: "a test without type"}
		}
		if name, isBuiltIn := typeFunctions[value.Type()]; isBuiltIn {
			return builtins[name], d.checkNumber(value)
		}
		return otherType(value.Type()), nil
	}
}

// An otherType is a type that no built-in function stands for, such as the type of None.
type otherType string

func (t otherType) String() string        { return "<class '" + string(t) + "'>" }
func (otherType) Type() string            { return "type" }
func (otherType) Freeze()                 {}
func (otherType) Truth() starlark.Bool    { return true }
func (t otherType) Hash() (uint32, error) { return starlark.String(t).Hash() }
