package python_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"nimpass/internal/script/python"
	kit "nimpass/internal/testkit"
)

var dialect = &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// failed starts the result of a program that ends in an error.
const failed = "failed: "

// run runs a program, and returns the value of its global out, or else failed and the error.
func run(source string) string {
	untabbed, err := python.WithoutTabs(source)
	if err != nil {
		return failed + err.Error()
	}
	file, err := dialect.Parse("x.star", untabbed, 0)
	if err != nil {
		return failed + err.Error()
	}
	script, err := python.Compile(file, nil)
	if err != nil {
		return failed + err.Error()
	}
	thread := &starlark.Thread{Print: func(*starlark.Thread, string) {}}
	thread.SetMaxExecutionSteps(1_000_000)
	globals, err := script.Init(thread)
	if err != nil {
		return failed + err.Error()
	}
	return show(globals["out"])
}

// show writes a value as the function show of pythonRunner does. It sorts a set, and takes True for 1.
func show(value starlark.Value) string {
	var parts []string
	switch value := value.(type) {
	case starlark.String:
		return "'" + string(value) + "'"
	case starlark.Float:
		return fmt.Sprintf("%.17e", float64(value)+0)
	case *starlark.Dict:
		for key, element := range value.Entries() {
			parts = append(parts, show(key)+":"+show(element))
		}
	case starlark.Iterable:
		for element := range starlark.Elements(value) {
			parts = append(parts, show(element))
		}
	default:
		return value.String()
	}
	if value.Type() == "set" {
		slices.Sort(parts)
	}
	return value.Type() + "(" + strings.Join(parts, " ") + ")"
}

const pythonRunner = `
import json, sys, warnings
warnings.simplefilter("ignore")
def show(v):
    if v is None: return "None"
    if isinstance(v, str): return "'" + v + "'"
    if isinstance(v, int): return str(int(v))
    if isinstance(v, float): return "%.17e" % (v + 0.0)
    parts = [show(k) + ":" + show(v[k]) for k in v] if isinstance(v, dict) else [show(e) for e in v]
    return type(v).__name__ + "(" + " ".join(sorted(parts) if isinstance(v, set) else parts) + ")"
def run(source):
    try:
        names = {"print": lambda *_: None}
        exec(source, names)
        return show(names["out"])
    except Exception as e:
        return "failed: " + repr(e)
json.dump([run(source) for source in json.load(sys.stdin)], sys.stdout)
`

// inPython returns what run should return for each program, according to python3.
func inPython(t *testing.T, programs []string) (results []string) {
	t.Helper()
	input, err := json.Marshal(programs)
	kit.Must(t, err)
	command := exec.CommandContext(t.Context(), kit.Tool(t, "python3"), "-c", pythonRunner)
	command.Stdin = strings.NewReader(string(input))
	output, err := command.Output()
	kit.Must(t, err)
	kit.Must(t, json.Unmarshal(output, &results))
	return results
}

// compare fails the test for each program that gives an answer other than Python's. It returns how many programs
// Python answers, and those of them that are refused here.
func compare(t *testing.T, programs []string) (valid int, refused []string) {
	t.Helper()
	for i, want := range inPython(t, programs) {
		got := run(programs[i])
		isValid, isRefused := !strings.HasPrefix(want, failed), strings.HasPrefix(got, failed)
		if isValid {
			valid++
		}
		if isValid && isRefused {
			refused = append(refused, programs[i]+"\n"+got)
		} else if !isRefused && got != want {
			t.Errorf("%s\n got %s\nwant %s", programs[i], got, want)
		}
	}
	return valid, refused
}

func TestWhatStarlarkAnswersDifferently(t *testing.T) {
	programs := []string{
		"out = [True == 1, (3 > 2) != 3 % 2, True in [0, 1], (True, 0) == (1, 0), {1: 5}.get(True), [7, 8][2 > 1]]",
		"out = [-True, True + True, [0] * (2 > 1), len(set([1, True, 1.0])), any([1]) + all([]) + bool(5)]",
		"out = ['12'.isdigit() + 'ab'.startswith('a'), set([1]).issubset([1]) == 1, 'a\\nb'.splitlines(False)]",
		"out = [sorted([1, 3, 2], reverse=True), sorted([(1, 2), (0, 2), (5, 1)], key=lambda p: p[1], reverse=1)]",
		"s = set([1, 2, 3]); t = s; s |= set([4]); s -= set([1]); s &= set([2, 4]); s ^= set([2, 9]); out = t",
		"s = set([1, 2]); t = s; s |= s; s &= s; a = len(t); s ^= s; out = (a, t)",
		"xs = [1]; ys = xs; xs *= 3; n = 2; n *= [5]; t = (1,); u = t; t *= 2; out = (ys, n, u)",
		"xs = [set([1]), set([2])]; first = xs[0]; order = [1, 0]; xs[order.pop()] |= set([3]); out = (first, order)",
		"out = [5 / 2 in range(5), 4 / 2 in range(5), None in range(3), float('inf') in range(3), (1,) in range(3)]",
		"out = [1 << 31 in range(1, 10000000000), 1 << 70 in range(5), len(range(1 << 62)), range(1 << 40)[::1 << 30][-1]]",
		"out = [range(0, 1 << 62, 1 << 61)[::4], {range(2): 1}[range(0, 2)], range(9, -9, -2)[7:1:-2]]",
		"d = {1: 2, 3: 4}; out = (d.popitem(), d, set([1]).symmetric_difference([3, 3]))",
		"out = [type(3) == int, type([]) in (list, tuple), type(None) == type(None), type(()) == list, type(1) == bool]",
		"z = zip([1, 2], [3, 4]); out = [list(z), list(z), bool(zip([])), reversed([1]) == [1], zip() == []]",
		"e = enumerate([5, 6, 7], start=1 << 70); out = [(1 << 70, 5) in e, list(e)]",
		"xs = [1, 2, 3]\nfor i, x in enumerate(xs):\n    if i < 2: xs[i + 1] += x\nout = xs",
		"xs = [1, 2, 3]; r = reversed(xs); xs[0] = 9; out = list(r)",
		"d = {1: 1}; k = d.keys(); d[2] = 2; out = [len(k), k == [1, 2], k == set([2, 1]), set([1]) != k, k == d.keys()]",
		"d = {1: 1, 2: 2}; out = []\nfor k, v in d.items():\n    d[2] = 7\n    out.append(v)",
		"d = {1: 2}; out = [d.values() == d.values(), (1, 2) in d.items(), 2 in d.values(), list(reversed(d.items()))]",
		"out = [((1 << 54) + 3) / 3, 3 / ((1 << 70) + 12345), 1 // 0.1, -1 // 2]",
		"rows = [[lambda: i for i in range(n)] for n in (1, 2, 3)]; out = [row[0]() for row in rows]",
		"xs = [1, 2]; out = xs + [3] + [xs.pop()]",
		"def f(): return max(1, 2)\nbefore = f()\nmax = min\nout = [before, f()]",
		"out = []\nfor i in range(2):\n    out.append(abs(-1))\n    abs = lambda n: 7",
		"def odd(n): return n % 2 == 1\ndef text(n): return str(n)\nout = [text(n) for n in range(4) if odd(n)]",
		"out = [str(int(2 > 1)), '%d' % True, '%s-%s' % (0, 1), '{}'.format(1), str([0, (1,)])]",
		"out = [str(n) for n in [0, 1, 2] if all([n != k for k in (2, 3)])]",
		"it = reversed([1, 2]); out = [set().issubset(it), list(it)]",
		"print(str(True), '%s' % (1 > 0), '{}'.format(set())); out = 1",
	}
	valid, refused := compare(t, programs)
	kit.Equal(t, "refused", refused, nil)
	if valid != len(programs) {
		t.Errorf("Python answers only %d of %d programs", valid, len(programs))
	}
}

func TestWhatCannotHavePythonsMeaningIsRefused(t *testing.T) {
	const truth = "may be True or False"
	for source, cause := range map[string]string{
		"out = str(True)":                                         truth,
		"out = type(1 > 2) == bool":                               truth,
		"out = '%s' % (1, 2 > 1)[1]":                              truth,
		"out = '{}'.format(not 1)":                                truth,
		"f = '%s'; out = f % (1 in [1],)":                         truth,
		"xs = []; ys = xs; ys.append(True); out = repr(xs)":       truth,
		"def f(x): return x\nout = str(f(any([])))":               truth,
		"def f(x): return str(x)\ng = f\nout = g(True)":           truth,
		"out = sorted([True], key=str)":                           truth,
		"out = str(max(True, False) & {}.get(1, True))":           truth,
		"out = str(set([1]))":                                     "text of this set",
		"out = str(['a'])":                                        "text of this string",
		"out = type(1) == 'int'":                                  "is not a text",
		"out = hasattr([], 'sort')":                               "other methods",
		"out = [1] in {(1,): 2}":                                  "unhashable",
		"out = sorted([set([2]), set([1])])":                      "does not order",
		"out = [{}.keys()] == [set()]":                            "keys() or items()",
		"out = len(range(-(1 << 62), 1 << 62))":                   "2^63",
		"d = {1: 1}\nfor k in d.keys(): d[2] = 2\nout = d":        "changed while",
		"xs = [1, 2]; out = max(key=[abs].pop(), *[xs.pop(), 0])": "another order",
		"f = '%s'; f %= True; out = f":                            "%=",
	} {
		if got := run(source); !strings.HasPrefix(got, failed) || !strings.Contains(got, cause) {
			t.Errorf("%s\n got %s\nwant a failure with %q", source, got, cause)
		}
	}
}
