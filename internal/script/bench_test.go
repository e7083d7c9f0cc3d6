package script

import (
	"testing"
	"time"

	"go.starlark.net/starlark"
)

// BenchmarkPythonsMeaning reports how long a call takes, as a multiple of the time that it takes in plain Starlark.
func BenchmarkPythonsMeaning(b *testing.B) {
	const loop = "def leaves(n):\n    xs, total = list(range(n)), 0\n"
	board := starlark.NewList([]starlark.Value{starlark.MakeInt(20), starlark.MakeInt(30)})
	heap := starlark.Tuple{starlark.MakeInt(200)}
	shippedText := func(name string) string {
		source, _ := ShippedSource(name)
		return source
	}
	for _, c := range []struct {
		name, source, function string
		args                   starlark.Tuple
	}{
		{"wythoff", shippedText("wythoff"), "moves", starlark.Tuple{board}},
		{"moore", shippedText("moore"), "moves", starlark.Tuple{board}},
		{"chomp", shippedText("chomp"), "moves", starlark.Tuple{board}},
		{"grundy", shippedText("grundy"), "leaves", heap},
		{"chocolate", shippedText("chocolate"), "options", starlark.Tuple{heap[0], heap[0], heap[0]}},
		{"sets", "S, D = set(range(0, 99, 2)), {k: k for k in range(0, 99, 3)}\n" + loop + "    out = set()\n" +
			"    for x in xs:\n        if x in S or x in D: out |= set([x % 7])\n", "leaves", heap},
		{"truths", loop + "    return sum([x % 3 == 0 for x in xs])\n", "leaves", heap},
		{"flags", loop + "    return [x % 3 == 0 for x in xs]\n", "leaves", heap},
		{"enumerate", loop + "    return [i + x for i, x in enumerate(xs)] + [a - b for a, b in zip(xs, xs)]\n", "leaves", heap},
		{"items", "D = {k: k for k in range(200)}\ndef leaves(n): return [n - k - v for k, v in D.items()]\n", "leaves", heap},
		{"views", "def leaves(n):\n    d = {k: k for k in range(n)}\n    for k, v in d.items(): d[k] = v + 1\n", "leaves", heap},
		{"sorted", loop + "    return [sorted([x % 7, 3, x % 5]) for x in xs]\n", "leaves", heap},
		{"digits", loop + "    return [len(str(x)) for x in xs]\n", "leaves", heap},
	} {
		b.Run(c.name, func(b *testing.B) {
			var spent [2]time.Duration
			calls := [2]func(){
				repeatedCall(b, program{Source: c.source}, c.function, c.args),
				repeatedCall(b, program{Source: c.source, AsRelease1: true}, c.function, c.args),
			}
			for b.Loop() {
				for i, call := range calls {
					start := time.Now()
					call()
					spent[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(spent[0])/float64(spent[1]), "time/starlark")
		})
	}
}

// repeatedCall loads a script, and returns a function that calls one of the script's functions a few times.
func repeatedCall(b *testing.B, p program, function string, args starlark.Tuple) func() {
	thread := new(starlark.Thread)
	_, compiled, err := p.compile()
	if err != nil {
		b.Fatal(err)
	}
	globals, err := compiled.Init(thread)
	if err != nil {
		b.Fatal(err)
	}
	return func() {
		for range 5 {
			if _, err := compiled.Call(thread, globals[function], args); err != nil {
				b.Fatal(err)
			}
		}
	}
}
