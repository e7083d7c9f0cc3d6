package script

import (
	"errors"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// builtins are the functions that nimpass adds to Starlark's own, and faster versions of min and max.
var builtins = starlark.StringDict{
	"sum": starlark.NewBuiltin("sum", sum), "gcd": starlark.NewBuiltin("gcd", gcd),
	"isqrt": starlark.NewBuiltin("isqrt", isqrt), "pow": starlark.NewBuiltin("pow", pow),
	"divmod": starlark.NewBuiltin("divmod", divmod), "bin": starlark.NewBuiltin("bin", bin),
	"slide": starlark.NewBuiltin("slide", newSlide),
	"min":   fastMinOrMax("min", syntax.LE), "max": fastMinOrMax("max", syntax.GE),
}

// fastMinOrMax wraps Starlark's min or max with a fast path for two integers, which is how scripts mostly call them.
// The fast path returns the first integer if the comparison keepsFirst holds between the two.
func fastMinOrMax(name string, keepsFirst syntax.Token) *starlark.Builtin {
	general := starlark.Universe[name].(*starlark.Builtin)
	return starlark.NewBuiltin(name, func(
		t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
	) (starlark.Value, error) {
		if len(args) != 2 || len(named) > 0 || args[0].Type() != "int" || args[1].Type() != "int" {
			return general.CallInternal(t, args, named)
		}
		if first, err := starlark.Compare(keepsFirst, args[0], args[1]); first || err != nil {
			return args[0], err
		}
		return args[1], nil
	})
}

// sum is Python's sum. It counts one Starlark step for each term, so that a huge sum cannot escape stepLimit.
func sum(
	thread *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
) (total starlark.Value, err error) {
	var terms starlark.Iterable
	total = starlark.MakeInt(0)
	if err := starlark.UnpackArgs(b.Name(), args, named, "iterable", &terms, "start?", &total); err != nil {
		return nil, err
	}
	if starlark.Len(terms) >= stepLimit { // There is no need to wait for the count.
		thread.Steps = stepLimit
	}
	for term := range starlark.Elements(terms) {
		thread.Steps++
		if thread.Steps >= stepLimit {
			return nil, errors.New("too many steps")
		}
		sumSoFar, isWhole := total.(starlark.Int)
		if n, isInt := term.(starlark.Int); isInt && isWhole {
			total = sumSoFar.Add(n)
			continue
		}
		if truth, ok := term.(starlark.Bool); ok && bool(truth) { // As in Python, True counts as 1 and False as 0.
			term = starlark.MakeInt(1)
		} else if ok {
			continue
		}
		total, err = starlark.Binary(syntax.PLUS, total, term)
		if err != nil {
			return nil, err
		}
	}
	return total, nil
}

func gcd(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	divisor := new(big.Int)
	for i := range args {
		var n starlark.Int
		if err := starlark.UnpackPositionalArgs(b.Name(), args[i:i+1], named, 1, &n); err != nil {
			return nil, err
		}
		divisor.GCD(nil, nil, divisor, n.BigInt())
	}
	return starlark.MakeBigInt(divisor), nil
}

func isqrt(
	_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	var n starlark.Int
	if err := starlark.UnpackPositionalArgs(b.Name(), args, named, 1, &n); err != nil {
		return nil, err
	}
	if n.Sign() < 0 {
		return nil, fmt.Errorf("isqrt: %s is negative", n)
	}
	return starlark.MakeBigInt(new(big.Int).Sqrt(n.BigInt())), nil
}

// pow is Python's pow for integers, with the optional third argument, a modulus.
func pow(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	var base, exponent, modulus starlark.Int
	if err := starlark.UnpackPositionalArgs(b.Name(), args, named, 2, &base, &exponent, &modulus); err != nil {
		return nil, err
	}
	switch {
	case exponent.Sign() < 0:
		return nil, fmt.Errorf("pow: the exponent %s is negative", exponent)
	case len(args) == 2:
		return starlark.MakeBigInt(new(big.Int).Exp(base.BigInt(), exponent.BigInt(), nil)), nil
	case modulus.Sign() == 0:
		return nil, errors.New("pow: the modulus is 0")
	}
	// As with the % operator, the result has the sign of the modulus: pow(3, 4, -5) is -4.
	return starlark.MakeBigInt(new(big.Int).Exp(base.BigInt(), exponent.BigInt(), modulus.BigInt())).Mod(modulus), nil
}

func divmod(
	_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	var x, y starlark.Value
	if err := starlark.UnpackPositionalArgs(b.Name(), args, named, 2, &x, &y); err != nil {
		return nil, err
	}
	quotient, err := starlark.Binary(syntax.SLASHSLASH, x, y)
	if err != nil {
		return nil, err
	}
	remainder, err := starlark.Binary(syntax.PERCENT, x, y)
	return starlark.Tuple{quotient, remainder}, err
}

func bin(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	var n starlark.Int
	if err := starlark.UnpackPositionalArgs(b.Name(), args, named, 1, &n); err != nil {
		return nil, err
	}
	return starlark.String(fmt.Sprintf("%#b", n.BigInt())), nil
}
