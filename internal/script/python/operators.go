package python

import (
	"math"
	"math/big"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A hook is a function of one value that rewritten code applies by indexing, as in s -= hook[t]. In Starlark an index
// takes a fraction of the time of a call, and does not count towards the limit on steps.
//
// Most hooks return their value unchanged unless the operator would treat it differently from Python. Then they return
// an operand of a type that Starlark does not know, and Starlark leaves the operation to that operand.
type hook func(starlark.Value) (starlark.Value, error)

func (hook) String() string        { return "hook" }
func (hook) Type() string          { return "hook" }
func (hook) Freeze()               {}
func (hook) Truth() starlark.Bool  { return true }
func (hook) Hash() (uint32, error) { return 0, nil }

func (h hook) Get(value starlark.Value) (starlark.Value, bool, error) {
	result, err := h(value)
	return result, true, err
}

// An operand stands for a value on one side of a binary operator, and carries out the operation itself.
type operand struct {
	starlark.Value
	apply func(op syntax.Token, left, right starlark.Value) (starlark.Value, error)
}

func (o *operand) Binary(op syntax.Token, other starlark.Value, side starlark.Side) (starlark.Value, error) {
	if side == starlark.Left {
		return o.apply(op, o.Value, other)
	}
	return o.apply(op, other, o.Value)
}

// dictKeys stands for a dict on the right of in. Starlark takes a list to be absent from a dict. In Python that is an
// error, which tells the author that the keys are tuples.
type dictKeys struct{ *starlark.Dict }

func (d dictKeys) Has(key starlark.Value) (bool, error) {
	_, found, err := d.Get(key)
	return found, err
}

// beforeIn is the hook for the right side of in.
func beforeIn(value starlark.Value) (starlark.Value, error) {
	if dict, isDict := value.(*starlark.Dict); isDict {
		return dictKeys{dict}, nil
	}
	return value, nil
}

// beforeSetUpdate is the hook for the right side of |=, &=, -= and ^=, which change a set in place.
func beforeSetUpdate(value starlark.Value) (starlark.Value, error) {
	if _, isSet := value.(*starlark.Set); isSet {
		return &operand{value, updateSet}, nil
	}
	return value, nil
}

func updateSet(op syntax.Token, left, right starlark.Value) (starlark.Value, error) {
	set, isSet := left.(*starlark.Set)
	if !isSet {
		return starlark.Binary(op, left, right)
	}
	other := right.(*starlark.Set)
	visited := other
	if op == syntax.AMP {
		visited = set
	}
	// The elements are copied first, because the set that is visited may be the one that changes.
	for _, element := range slices.AppendSeq(make([]starlark.Value, 0, visited.Len()), visited.Elements()) {
		var found bool
		var err error
		switch op {
		case syntax.PIPE:
			err = set.Insert(element)
		case syntax.AMP:
			found, err = other.Has(element)
			if !found {
				_, err = set.Delete(element)
			}
		default:
			found, err = set.Delete(element)
			if !found && op == syntax.CIRCUMFLEX {
				err = set.Insert(element)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return set, nil
}

// A factor stands for the whole number on the right of *=, which repeats a list in place. It is not an [operand],
// because it takes no allocation and *= on numbers is common.
type factor struct{ starlark.Int }

func beforeRepeat(value starlark.Value) (starlark.Value, error) {
	if n, isInt := value.(starlark.Int); isInt {
		return factor{n}, nil
	}
	return value, nil
}

func (f factor) Binary(op syntax.Token, left starlark.Value, _ starlark.Side) (starlark.Value, error) {
	if n, isInt := left.(starlark.Int); isInt {
		return n.Mul(f.Int), nil
	}
	product, err := starlark.Binary(op, left, f.Int)
	list, isList := left.(*starlark.List)
	if !isList || err != nil {
		return product, err
	}
	if err := list.Clear(); err != nil {
		return nil, err
	}
	for element := range product.(*starlark.List).Elements() {
		if err := list.Append(element); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// A divisor stands for the whole number on the right of /. Starlark rounds both numbers to 53 bits before it divides,
// and Python rounds only the quotient.
type divisor struct{ starlark.Int }

func beforeDivision(value starlark.Value) (starlark.Value, error) {
	if n, isInt := value.(starlark.Int); isInt && n.Sign() != 0 {
		return divisor{n}, nil
	}
	return value, nil
}

func (d divisor) Binary(op syntax.Token, left starlark.Value, _ starlark.Side) (starlark.Value, error) {
	n, isInt := left.(starlark.Int)
	if !isInt {
		return starlark.Binary(op, left, d.Int)
	}
	const exact = 1 << 53
	if x, y := n.Float(), d.Float(); math.Abs(float64(x)) < exact && math.Abs(float64(y)) < exact {
		return x / y, nil
	}
	quotient, _ := new(big.Rat).SetFrac(n.BigInt(), d.BigInt()).Float64()
	return starlark.Float(quotient), nil
}

// beforeFloorDivision is the hook for the right side of //.
func beforeFloorDivision(value starlark.Value) (starlark.Value, error) {
	if _, isFloat := value.(starlark.Float); isFloat {
		return &operand{value, floorDivide}, nil
	}
	return value, nil
}

// floorDivide makes the quotient agree with the remainder. The float 0.1 is a little more than a tenth, so 1 // 0.1 is 9
// in Python, although 1 / 0.1 rounds to 10.
func floorDivide(_ syntax.Token, left, right starlark.Value) (starlark.Value, error) {
	quotient, err := starlark.Binary(syntax.SLASHSLASH, left, right)
	if _, isFloat := quotient.(starlark.Float); !isFloat || err != nil {
		return quotient, err
	}
	x, _ := starlark.AsFloat(left)
	y, _ := starlark.AsFloat(right)
	remainder := math.Mod(x, y)
	whole := math.Round((x - remainder) / y)
	if remainder != 0 && (remainder < 0) != (y < 0) {
		whole--
	}
	return starlark.Float(whole), nil
}
