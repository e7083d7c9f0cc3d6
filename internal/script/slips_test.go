package script_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nimpass/internal/hint"
	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
)

func TestASlipIsRefusedWithItsLineAndWhatToWrite(t *testing.T) {
	const nim, rook = "def leaves(n): return range(n)\n", "def options(x, y): return [slide(-1, 0), slide(0, -1)]\n"
	for _, c := range []struct{ source, cause, advice string }{
		{"def leaves(n):\n    if n:\n        n -= 1\n\treturn []\n", ":4: the indentation", "spaces alone"},
		{"def leaves(n):\n    return (1, n - 1) if n > 99 else []\n", ":2: leaves returns a tuple", "[(a, b)]"},
		{"def leaves(n): return tuple(sorted([n // 2, 0]))\n", ":1: leaves(3) returns the tuple (0, 1)", "[a, b]"},
		{"leaves = lambda n: (0, n - 1)\n", ":1: leaves(3) returns the tuple", "[a, b]"},
		{"def moves(b): return [[0], b[0] - 1]\n", ":1: moves([3]) lists the bare number 2", "out.append(board)"},
		{rook + "def Legal(x, y): return x > y\n", ":2: neither the script nor nimpass reads Legal", "def legal(x, y)"},
		{rook + "def isLegal(x, y): return x > y\n", "reads isLegal", "def legal(x, y)"},
		{rook + "def leagl(x, y): return x > y\n", "reads leagl", "def legal(x, y)"},
		{rook + "legal = [(0, 0)]\n", "reads legal", "def legal(x, y)"},
		{rook + "heaps = 2\n", "reads heaps", "parameter of options"},
		{rook + "moves = [1, 2]\n", "reads moves", "from options alone"},
		{nim + "def legal(n): return n > 1\n", "reads legal", "only in a script that defines options"},
		{nim + "def options(n): return []\n", "reads options", "from leaves alone"},
		{nim + "def maypass(b): return True\n", "reads maypass", "def may_pass(board)"},
		{nim + "def can_pass(b): return can_pass(b)\n", "reads can_pass", "def may_pass(board), for a pass"},
		{nim + "may_pass = True\n", "reads may_pass", "def may_pass(board)"},
		{nim + "_, HEAPS = 1, 2\n", "reads HEAPS", "heaps = N"},
		{nim + "heaps = True\n", "heaps is a truth value", "heaps = 2"},
		{nim + "Misère = 1\n", "reads Misère", "--rules misere"},
		{nim + "last_player_loses = True\n", "reads last_player_loses", "--rules"},
		{"Z = zip([0], [1])\ndef leaves(n):\n    return [a for a, _ in Z]\n", ":3: in leaves(3): a call may not", "list("},
		{"Z = reversed([0])\ndef leaves(n): return Z\n", ":2: in leaves(3): a call may not use up", "list("},
		{"K = {1: []}.values()\ndef leaves(n): list(K)[0].append(1)\n", "it is global", "top level"},
		{"S = set([1])\ndef leaves(n):\n    s = S\n    s |= set([n])\n", ":4: in leaves(3): cannot insert", "top level"},
		{"def leaves(n):\n    return [len(str(n > 1))]\n", ":2: in leaves(3): this needs the text", "int(x)"},
	} {
		_, _, err := solve(t, c.source, 3)
		kit.Fails(t, err, c.cause)
		if hints := hint.Of(err); len(hints) != 1 || !strings.Contains(hints[0].Advice, c.advice) {
			t.Errorf("%s: got %v with %+v, want %q", c.source, err, hints, c.advice)
		}
	}
}

func TestAPlainlyRightScriptIsNotRefused(t *testing.T) {
	const nim = "def leaves(n): return list(range(n))\n"
	for source, note := range map[string]string{
		nim + "compass = 3\n":                                             "x.star:2: neither the script nor nimpass reads compass",
		nim + "def spare(b): spare(b)\n":                                  "x.star:2: neither the script nor nimpass reads spare",
		nim + "_spare = 2\nfor move in [1]: pass\n":                       "",
		nim + "G = []\nfor n in range(41): G.append(tuple(G))\n":          "",
		"def leaves(n): return tuple([k for k in range(n)])\n":            "",
		"def leaves(n): return tuple(range(n)) if n > 1 else (0,)\n":      "",
		"def leaves(n): return (0, (n - 1, 0)) if n == 2 else range(n)\n": "",
		"def moves(b): return [[n] for n in range(b[0])]\n":               "",
		"heaps = 1\ndef moves(b): return range(b[0])\n":                   "",
		"moves, ALL = [1, 2, 3], True\ndef legal(n): return n >= 0 and ALL\n" +
			"def leaves(n): return [n - m for m in moves if legal(n - m)]\n": "",
		"def step(k):\n    def f(n): return [] if n < k else [n - k] + f(n - k)\n    return f\nleaves = step(1)\n": "",
	} {
		printed, value, err := solve(t, source, 3)
		kit.Must(t, err)
		if value != 3 || len(printed) != min(1, len(note)) || !strings.Contains(strings.Join(printed, ""), note) {
			t.Errorf("%s: got the value %d and %q, want 3 and %q", source, value, printed, note)
		}
	}
}

func TestSettingAConstantThatNothingReadsIsRefused(t *testing.T) {
	const source = "P, Q, heaps = 3, 2, 1\ndef leaves(heap):\n    P = 2\n    return range(max(0, heap - P - Q), heap)\n"
	path := filepath.Join(t.TempDir(), "shadow.star")
	kit.Must(t, os.WriteFile(path, []byte(source), 0o600))
	_, err := script.Read(t.Context(), path+":q=1,p=5", nil)
	kit.Fails(t, err, "shadow.star:1 (P=5,Q=1): the command sets the constant P, but nothing reads it")
	game, err := script.Read(t.Context(), path+":Q=1,heaps=2", nil)
	kit.Must(t, err)
	script.Close(game)
	// A file that was built with that setting must still be found by it.
	name, err := script.NameWith(path+":P=5", source)
	kit.Must(t, err)
	kit.Equal(t, "the name", []string{name}, []string{"script:shadow_p5"})
}

func TestSettingAConstantThatOnlyUnusedCodeReadsIsRefused(t *testing.T) {
	const nim, usesT = "def leaves(heap): return range(heap)\n", "def leaves(heap): return range(heap)[:len(T)]\n"
	for rest, isUsed := range map[string]bool{
		"Q = P + 1\n" + nim: false,
		"Q = [k for k in range(max(P, 2))]\nR = Q\n" + nim:        false,
		"def odd(): return even() + P\ndef even(): odd()\n" + nim: false,

		"Q = P + 1\nT = range(Q)\n" + usesT:                                      true,
		"def size(k=P): return k\nT = range(size())\n" + usesT:                   true,
		"T = []\nfor k in range(P): T.append(k)\n" + usesT:                       true,
		"T = []\n_ = [T.append(k) for k in range(P)]\n" + usesT:                  true,
		"T = []\ndef fill(): T.extend(range(P))\n_ = fill()\n" + usesT:           true,
		"T = []\n_ = sorted(range(P), key=lambda k: T.append(k) or 0)\n" + usesT: true,
		"T = {}\n_, T[P] = 0, 0\n" + usesT:                                       true,
		"T = []\nU = T\nU += range(P)\n" + usesT:                                 true,
		"if P < 0: fail('P is negative')\n" + nim:                                true,
		"heaps = P\n" + nim: true,
		"def may_pass(board): return len(board) < P\n" + nim: true,
	} {
		path := filepath.Join(t.TempDir(), "p.star")
		kit.Must(t, os.WriteFile(path, []byte("P = 3\n"+rest), 0o600))
		game, err := script.Read(t.Context(), path+":P=2", nil)
		script.Close(game)
		if isUsed && err != nil || !isUsed && (err == nil || !strings.Contains(err.Error(), "only unused code reads it")) {
			t.Errorf("%s: got %v", rest, err)
		}
	}
}
