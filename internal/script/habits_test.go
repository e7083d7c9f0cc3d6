package script_test

import (
	"math"
	"strings"
	"testing"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
)

// solve solves a board of a script's game. It returns the lines and notes that were printed, the board's plain value,
// and any error.
func solve(t *testing.T, source string, board ...int) (printed []string, value int, err error) {
	game, err := script.Load(t.Context(), "script:x", "x.star", source, func(line script.Line) { printed = append(printed, line.String()) })
	if err != nil {
		return printed, 0, err
	}
	a, err := engine.Board{{Game: game, Heaps: board}}.Analyse(t.Context(), nil, math.Inf(1), nil)
	if err != nil {
		return printed, 0, err
	}
	plain, _ := engine.ParseRule(engine.Plain)
	return printed, a.Value(plain), nil
}

func TestEachHabitOfPythonNamesWhatToWrite(t *testing.T) {
	for line, advice := range map[string]string{
		"xs.sort()": "sorted(xs)", "xs.copy()": "list(xs)", "xs.count(1)": "len([y", "xs.reverse()": "[::-1]",
		"[d for d in str(n)]": ".elems()", "reversed(xs)[0]": "list(…)", "xs in D": "tuple(xs)", "x = {n, 1}": "set([a, b])", `"%3d" % n`: "no width",
		"x = [*xs, n]": "list(a) + [b]", "@cache": "no decorator", "assert n > 0": "if not condition", `raise ValueError("a is b")`: "in place of raise",
		"global G": "no global", "del xs[0]": "pop", "list(map(str, xs))": "[f(x) for", "x = n ** 2": "pow(a, b)", "import math": "no import",
		"yield n": "out.append", "x = n is None": "== or !=", `x = f"{n}"`: "f-string", "x = 0 < n < 9": "a < b and b < c",
		"x = sum(x for x in xs)": "square brackets", "x: int = 1": "type hints", "n.bit_length()": "bin(n)",
		"G.append(n)": "top level", "D[1].append(n)": "top level", "keep(n)": "top level", "inner()": "top level", "S.add(1)": "top level",
	} {
		const top = "G, D, S = [], {1: []}, set(); keep = [].append\ndef outer(kept): return lambda: kept.append(1)\ninner = outer([])\n"
		_, _, err := solve(t, top+"def leaves(n):\n    xs = [0]\n    "+line+"\n    return [0]\n", 3)
		kit.Fails(t, err, "x.star:")
		if hints := hint.Of(err); len(hints) != 1 || !strings.Contains(hints[0].Advice, advice) {
			t.Errorf("%s: got %v with %+v, want %q", line, err, hints, advice)
		}
	}
}

// The expected results are the ones that Python gives.
func TestTheAddedFunctions(t *testing.T) {
	printed, _, err := solve(t, "print(pow(2, 70), pow(3, 4, 5), pow(3, 4, -5), pow(-2, 3, 5), divmod(-7, 2), bin(5), bin(-5), bin(0), min(3, 2), min(2, 3), max(2, 3), max(3, 2), max([1, 4]), min(2, 1.5))\n"+
		"def leaves(n): return []\n", 1)
	kit.Must(t, err)
	kit.Equal(t, "the line", printed, []string{"1180591620717411303424 1 -4 2 (-4, 1) 0b101 -0b101 0b0 2 2 3 3 4 1.5"})
}
