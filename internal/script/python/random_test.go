package python_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

// grammar gives the forms of each kind of code. In a form, a capital letter stands for code of that kind. The forms
// before the first one with a capital letter end the recursion. No form depends on the order of a set.
var grammar = map[byte][]string{
	// a number or a truth value
	'N': strings.Split("0;1;2;3;-1;-7;true;false;a;b;a;b;"+
		"(N + N);(N - N);N * N;N // N;N % N;N & N;N | N;N ^ N;(N << 2);(N >> 1);-N;~N;abs(N);int(F);B;B;B;B;"+
		"len(C);min(N, N);max(N, N);max(L + [N]);(N if N else N);(N and N);(N or N);L[N];T[N];R[N];D.get(N, N);"+
		"L.index(N);xs.pop();d.pop(N, N);d.setdefault(N, N);same(N);len(str(N));len('%s' % (N,))", ";"),
	// a truth value
	'B': strings.Split("true;false;(N == N);(N != N);(N < N);(N >= N);(not N);(not C);(N in C);(N not in C);(F in R);"+
		"(H in R);(C == C);(L < L);(T <= T);(S <= S);(S > S);(T in D);(T in D.items());any(C);all([B for a in L]);any([N for a in L]);all(I);bool(I);bool(C);"+
		"S.issubset(I);S.issuperset(L);(type(N) == int);(type(L) == list);(F == N);(I == L);(N in I);(N in it);"+
		"(D.keys() == S);(S != D.keys());(D.items() == D.items())", ";"),
	// a fraction, and a huge number
	'F': {"0.5", "2.0", "(N / N)", "(H / N)", "(H / H)", "(N // F)", "(N % F)"},
	'H': {"2147483648", "9007199254740993", "-4611686018427387904", "(H + N)", "(H * N)"},
	// a list, a tuple, a set, a dict and a range
	'L': strings.Split("xs;ys;[];[0, 1, 2];[N];[N, N, N];(L + L);(L + [N] + [N]);(L * (N % 3));L[N:N];L[N:N:N];L[::-1];"+
		"list(I);sorted(C);sorted(I, reverse=B);sorted(L, key=lambda v: v % 2, reverse=B);[N for a in I];"+
		"[a for a in L if N];[a + b for a, b in P];[f() for f in [lambda: a for a in L]]", ";"),
	'T': {"()", "(1, 0)", "(N,)", "(N, N)", "tuple(I)", "(T + T)", "T[N:]", "d.popitem()", "max(P)"},
	'S': strings.Split("s;t;set();set(I);set(L);(S | S);(S & S);(S - S);(S ^ S);S.union(L);S.difference(I);"+
		"S.intersection(L);S.symmetric_difference(L + L)", ";"),
	'D': {"d", "e", "{}", "{N: N}", "dict(P)", "{a: N for a in I}", "(D | D)"},
	'R': {"range(4)", "range(N % 9)", "range(N % 9, N % 9 - 4, N)", "R[N:N]", "R[::N]"},
	// any collection, an iterable in a defined order, and an iterable of pairs
	'C': {"xs", "s", "L", "T", "S", "D", "R", "D.values()"},
	'I': {"xs", "it", "L", "T", "R", "D", "reversed(L)", "reversed(R)", "reversed(D)", "D.keys()", "D.values()"},
	'P': {"[(1, 2)]", "zip(I, I)", "enumerate(I)", "enumerate(L, N)", "D.items()"},
	// a statement
	'X': strings.Split("pass;a = N;b = B;a += N;a -= N;a *= N;a |= N;a ^= B;a //= N;a, b = N, N;xs = L;ys = xs;xs += T;"+
		"xs *= N % 3;xs[N] = N;xs[N] -= N;xs.append(N);xs.insert(N, N);xs.remove(N);xs.extend(R);s = S;s |= S;s &= S;"+
		"s -= S;s ^= S;s.add(N);s.discard(N);s.update(L);d[N] = N;d |= D;d.update(P);it = reversed(L);"+
		"if N: a = N;if H in range(H, H, N): b = 9;for a in I: b += a;for a, b in enumerate(xs): xs[N] = b + a;"+
		"for a, b in d.items(): d[N] = a;for a in d.values(): ys.append(a)", ";"),
}

var placeholder = regexp.MustCompile(`[A-Z]`)

func generate(r *rand.Rand, kind byte, depth int) string {
	forms := grammar[kind]
	for i, form := range forms {
		if depth <= 0 && placeholder.MatchString(form) {
			forms = forms[:i]
			break
		}
	}
	return placeholder.ReplaceAllStringFunc(forms[r.IntN(len(forms))], func(kind string) string {
		return generate(r, kind[0], depth-1-r.IntN(2))
	})
}

func randomProgram(r *rand.Rand) string {
	lines := []string{"a, b, xs, s, d = 2, 5, [3, 0, 1, 1], set([0, 1, 3]), {1: 0, 0: 4, 2: 2}",
		"ys, t, e, it = xs, s, d, reversed([1, 2, 3])"}
	for range r.IntN(4) {
		lines = append(lines, generate(r, 'X', 3))
	}
	lines = append(lines, fmt.Sprintf("return [%s, a, b, xs, ys, s, t, d, e]", generate(r, "NNBBLTSDRF"[r.IntN(10)], 4)))
	body := strings.NewReplacer("true", "True", "false", "False").Replace(strings.Join(lines, "\n    "))
	return "def same(x): return x\ndef main():\n    " + body + "\nout = main()\n"
}

func TestRandomProgramsMeanWhatTheyMeanInPython(t *testing.T) {
	r := rand.New(rand.NewPCG(71, 72))
	programs := make([]string, kit.Rounds(20_000))
	for i := range programs {
		programs[i] = randomProgram(r)
	}
	valid, refused := compare(t, programs)
	t.Logf("Python answers %d of %d programs, and %d of those are refused", valid, len(programs), len(refused))
	if valid < len(programs)/2 || len(refused) > valid/10 {
		t.Errorf("too few programs give an answer. Some that are refused: %q", refused[:min(3, len(refused))])
	}
}

// Each line of a program records that it ran, so the result shows which block the line is in.
func TestIndentationGivesPythonsBlocksOrIsRefused(t *testing.T) {
	r := rand.New(rand.NewPCG(73, 74))
	pieces := []string{"\t", "\t", " ", "    ", "        ", "\t\t", " \t"}
	programs := make([]string, kit.Rounds(10_000))
	for i := range programs {
		program, open := "out = []\n", []string{""}
		for line := range 2 + r.IntN(5) {
			own := open[len(open)-1]
			if r.IntN(5) == 0 { // The same indentation, as an editor with some width of tab would show it.
				own = strings.Replace(own, "\t", strings.Repeat(" ", []int{1, 4, 7, 8}[r.IntN(4)]), 1+r.IntN(2))
			}
			if r.IntN(2) == 0 {
				program += own + "for _ in (1, 2):\n" + []string{"", "\t # it's (\n", " \t\n"}[r.IntN(3)]
				own += pieces[r.IntN(len(pieces))]
				open = append(open, own)
			}
			program += own + fmt.Sprintf([]string{"out.append(%d)\n", "out.append(\n\t %d)\n", "out += \\\n \t[%d]\n",
				"out.append('''%d\n\t''')\n"}[r.IntN(4)], line)
			open = open[:max(1, len(open)-r.IntN(3))]
		}
		programs[i] = program
	}
	valid, refused := compare(t, programs)
	kit.Equal(t, "refused", refused, nil)
	if valid < len(programs)/4 || valid > len(programs)*19/20 {
		t.Errorf("Python accepts %d of %d programs, so one side of the rule is hardly tested", valid, len(programs))
	}
}
