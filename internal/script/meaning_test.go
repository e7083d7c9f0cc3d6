package script_test

import (
	"testing"

	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
)

// The expected values are those of the same functions in Python.
func TestAScriptMeansWhatItMeansInPython(t *testing.T) {
	for _, c := range []struct {
		source      string
		heap, value int
	}{
		{"def add(out, heap, n):\n    if n <= heap: out |= set([heap - n])\n" +
			"def leaves(heap):\n    out = set()\n    add(out, heap, 1)\n    add(out, heap, 2)\n    return out\n", 2, 2},
		{"def leaves(heap): return [heap - n for n in (1, 2) if type(n) == int and n <= heap]", 2, 2},
		{"def leaves(heap): return [heap - n for n in (1, 2) if n <= heap and (n == 1 or heap % 2 == True)]", 3, 2},
		{"def leaves(heap): return [heap - 1] + ([heap // 2] if heap / 2 in range(heap) else [])", 5, 0},
		{"def leaves(heap): return [0] if heap << 31 in range(1, 10000000000) else []", 1, 1},
		{"def leaves(heap): return [heap - 1 - (heap > 3)]", 4, 1},
		{"def leaves(heap): return reversed(range(heap))", 4, 4},
		{"def leaves(heap): return {n: 0 for n in range(heap)}.keys()", 4, 4},
		{"def moves(board): return [reversed([n]) for n in range(sum(reversed(board)))]", 4, 4},
		{"def leaves(heap): return [heap - int(d) for d in str(heap).elems() if d != '0']", 11, 1},
		{"def leaves(heap): return [heap - bin(heap).count('1')]", 3, 0},
		{"def leaves(heap): return range(int(divmod(1, 0.1)[0]) - 8)", 1, 1},
	} {
		_, value, err := solve(t, c.source, c.heap)
		if value != c.value || err != nil {
			t.Errorf("%s: got %d and %v, want %d", c.source, value, err, c.value)
		}
	}
}

func TestARefusedScriptCanStillBeDescribed(t *testing.T) {
	const source = "'Old.'\ndef legal(x):\n        x += 1\n\treturn x\ndef options(x): return []\n"
	form, coordinates := script.FormOf(source)
	kit.Equal(t, "the description", []string{kit.Row(form, coordinates, script.Paragraphs(source), script.Defines(source, "legal"))},
		[]string{"options|[x]|[Old.]|true"})
}
