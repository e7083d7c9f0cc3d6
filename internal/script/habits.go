package script

import (
	"errors"
	"regexp"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// A habit is a feature of Python that Starlark lacks. It has a pattern that recognises the feature, and advice on what
// to write instead.
type habit struct {
	pattern *regexp.Regexp
	advice  string
}

func habitOf(pattern, advice string) habit { return habit{regexp.MustCompile(pattern), advice} }

const topLevelTable = "a table that is filled at the top level of the script"

// compileTimeHabits are the habits that stop a script from compiling. Their patterns are matched against the line of
// the error, after its comment and the contents of its strings have been replaced by spaces.
var compileTimeHabits = []habit{
	habitOf(`^\s*(import|from)\b`, "no import: sum, gcd, isqrt, pow, divmod and bin are built in"),
	habitOf(`^\s*@`, "no decorator. In place of @cache, use "+topLevelTable),
	habitOf(`^\s*assert\b`, `if not condition: fail("why"), in place of assert`),
	habitOf(`^\s*raise\b|:\s*raise\b`, `fail("why"), in place of raise`),
	habitOf(`^\s*(global|nonlocal)\b`,
		"no global or nonlocal: a call may read outer values, and not change them. Use "+topLevelTable),
	habitOf(`\bdel\b`, "xs.pop(i), in place of del xs[i]"),
	habitOf(`^\s*class\b`, "functions, tuples and dicts, in place of a class"),
	habitOf(`^\s*(try|except|finally|with)\b`, "an if that tests for the case, in place of try"),
	habitOf(`\byield\b`, "out.append(x), and return out at the end, in place of yield"),
	habitOf(`\bis\b`, "== or !=, in place of is"),
	habitOf(`\bmap\b`, "[f(x) for x in xs], in place of map(f, xs)"),
	habitOf(`\bfilter\b`, "[x for x in xs if f(x)], in place of filter(f, xs)"),
	habitOf(`\b__name__\b`, "no test of __name__: nimpass calls the script's function itself"),
	habitOf(`[\w)\]]\s*\*\*`, "pow(a, b), in place of a ** b"),
	habitOf(`\bf["']`, `"%d" % n or "{}".format(n), in place of an f-string`),
	habitOf(`[\[(,]\s*\*\w|^\s*\*\w`, "list(a) + [b], in place of [*a, b], and slices in place of a starred name"),
	habitOf(`\{[^:{}]+\}`, "set([a, b]), in place of {a, b}"),
	habitOf(`^\s*def\b.*(->|\(.*\w\s*:.*\))|^\s*\w+\s*:\s*[\w\[\], ]+=`, "no type hints"),
	habitOf(`(<|>|==)=?[^<>=,:]*[\w)\]]\s*(<|>|==)`, "a < b and b < c, in place of a < b < c"),
	habitOf(`\(.*\bfor\b`, "square brackets around a generator, as in sum([x for x in xs])"),
}

// runTimeHabits are the habits that make a script fail while it runs. Starlark's errors have no distinct types, so
// these patterns are matched against the error's message.
var runTimeHabits = []habit{
	habitOf(`has no \.sort `, "xs = sorted(xs), in place of xs.sort()"),
	habitOf(`has no \.reverse `, "xs = xs[::-1], in place of xs.reverse()"),
	habitOf(`has no \.copy `, "list(xs), dict(d) or set(s), in place of .copy()"),
	habitOf(`has no \.count `, "len([y for y in xs if y == x]), in place of xs.count(x)"),
	habitOf(`has no \.bit_(length|count) `,
		`len(bin(n)) - 2 in place of n.bit_length() if n > 0, and bin(n).count("1") in place of n.bit_count()`),
	habitOf(`string value is not iterable|got string, want iterable`,
		"str(n).elems(), to go through the characters of a string"),
	habitOf(`\biterator\b|dict view`,
		"list(…) around the call of zip, enumerate, reversed, keys, values or items, to get a list"),
	habitOf(`changed while a loop`, "a loop through a copy, as in: for key in list(d)"),
	habitOf(`unhashable type: list`, "tuple(xs) in place of the list xs, as a key of a dict or an element of a set"),
	habitOf(`function (moves|leaves) missing`, "def options(x, y, …), for a position of several numbers in order"),
	habitOf(`unknown conversion %`, `"%d" % n, with no width such as the 3 in %3d`),
}

// duringALoop ends Starlark's message about changing a collection while a loop iterates over it. Changing a global
// gives the same message, because package python locks a global by starting a loop over it.
const duringALoop = " during iteration"

// habitAtRunTime returns the cause of a failed run, and what to try.
func habitAtRunTime(message string) (cause, advice string) {
	if cause, locked := strings.CutSuffix(message, duringALoop); locked {
		return cause + ": it is global, or a loop is going through it",
			"change a copy, or use " + topLevelTable + ": a call may read global values, and not change them"
	}
	for _, h := range runTimeHabits {
		if h.pattern.MatchString(message) {
			return message, h.advice
		}
	}
	return message, FixAdvice.Advice
}

var stringOrComment = regexp.MustCompile(`"[^"]*"|'[^']*'|#.*`)

// compileFailure turns an error from parsing or compiling a script into a failure. If the line of the error shows any
// habits of Python, the advice is about the habit that is nearest to the error's column.
func compileFailure(source string, err error) *failure {
	var at syntax.Position
	if list, ok := errors.AsType[resolve.ErrorList](err); ok {
		err, at = list[0], list[0].Pos
	} else if e, ok := errors.AsType[syntax.Error](err); ok {
		at = e.Pos
	}
	f := &failure{Text: err.Error(), Advice: "fix the script, which is in Starlark, a small dialect of Python"}
	lines := strings.Split(source, "\n")
	line := lines[min(max(int(at.Line), 1), len(lines))-1]
	line = stringOrComment.ReplaceAllStringFunc(line, func(text string) string {
		return text[:1] + strings.Repeat(" ", len(text)-1)
	})
	nearest := len(line) + int(at.Col)
	for _, h := range compileTimeHabits {
		for _, span := range h.pattern.FindAllStringIndex(line, -1) {
			distance := max(0, span[0]-int(at.Col), int(at.Col)-1-span[1])
			if span[0] == 0 { // A statement that Starlark lacks is the cause, wherever the error shows.
				distance = 0
			}
			if distance < nearest {
				nearest, f.Advice = distance, h.advice
			}
		}
	}
	return f
}
