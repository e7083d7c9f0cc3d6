# Proves an atlas from its rows, with nothing of nimpass. Run it as: python3 THIS.py FILE.db
import functools, itertools, math, pathlib, re, sqlite3, sys

db = sqlite3.connect(pathlib.Path(sys.argv[1]).resolve().as_uri() + "?mode=ro", uri=True)
mex = lambda values: next(n for n in itertools.count() if n not in values)
NAMED = {"kayles": "octal:0.77", "dawsons-kayles": "octal:0.07", "dawsons-chess": "octal:0.137"}
place = "the file"
sys.excepthook = lambda _, error, __: sys.exit(f"NOT PROVED: {place}: this program cannot tell, as it met {error!r}. "
                                               "It runs a script as Python, and nimpass verify runs it as Starlark.")
scripts = dict(db.execute("SELECT game, source FROM scripts")) if db.execute("PRAGMA user_version").fetchone() == (5,) else {}

def define(game):  # What a move can leave of a heap, the most that it takes if that is bounded, and whether it splits.
    if not re.fullmatch(r"nim|half|subtract:[1-9][0-9]*(,[1-9][0-9]*)*|octal:[04]\.[0-7]*", NAMED.get(game, game)):
        need(game in scripts, "no such game is built in, and the file has no script of it")
        need("--run-script" in sys.argv, "read its script in the table scripts, which Python runs unguarded, and then add --run-script")
        exec(scripts[game], script := {"gcd": math.gcd, "isqrt": math.isqrt})
        two = lambda left: sorted([0, 0, left] if isinstance(left, int) else [0, 0, *left], reverse=True)[:2]
        return (left := functools.cache(lambda n: list(map(two, script["leaves"](n))))), None, any(b for n in sizes[1:] for _, b in left(n))
    family, _, code = NAMED.get(game, game).partition(":")
    if family in ("nim", "half"):
        return lambda n: [(n - t, 0) for t in range(1, (n if family == "nim" else n // 2) + 1)], None, False
    digits = {int(t): 3 for t in code.split(",")} if family == "subtract" else dict(enumerate(map(int, code.replace(".", ""))))
    return (lambda n: [(n - t - b, b) for t, d in digits.items() if t <= n for b in range((n - t) // 2 + 1 if d & 4 else 1)
                       if d >> ((n > t) + (b > 0)) & 1]), max(digits), any(d & 4 for d in digits.values())

def need(holds, claim):
    if not holds:
        sys.exit(f"NOT PROVED: {place}: {claim}")

def check_classes(heaps):
    numbers, smallest, v, g, *sizes = zip(*rows("class, heaps, value, plain, heap_count, counters", "classes"))
    C, add = range(len(v)), {(a, b): s for a, b, s in rows("a, b, sum", "class_sums")}
    need(v[0] == heaps[0] == 0 and all((v[h], g[h]) == (values[n], plain[n]) for n, h in enumerate(heaps)), "a heap's class")
    need(all(add[a, 0] == a and add[a, b] == add[b, a] and g[add[a, b]] == g[a] ^ g[b] for a in C for b in C), "addition")
    need(all(add[add[a, b], h] == add[a, add[b, h]] for a in C for b in C for h in set(heaps)), "associativity")
    need(len({(g[a], *(v[add[a, c]] for c in C)) for a in C}) == len(C) == count, "two classes could be merged")
    boards, order = [[int(h) for h in text.split("+") if h != "0"] for text in smallest], lambda b: (sum(b), len(b), sorted(b))
    spelt = [(a, "+".join(map(str, sorted(b))) or "0", len(b), sum(b)) for a, b in enumerate(boards)]
    need(spelt == list(zip(numbers, smallest, *sizes)) and boards == sorted(boards, key=order), "the columns of a class")
    need(all(functools.reduce(lambda s, n: add[s, heaps[n]], boards[a], 0) == a for a in C), "a listed board's class")
    need(all(order(boards[add[a, h]]) <= order(boards[a] + [n]) for a in C for n, h in enumerate(heaps) if n), "a smallest board")
    # A pair is the class of a board with the classes that a move leaves. One with fewer of those vouches for one with more.
    singles = {(heaps[n], frozenset(add[heaps[a], heaps[b]] for a, b in leaves(n))) for n in range(1, len(heaps))}
    need(all(v[add[h, c]] != v[add[e, c]] for h, e in {(h, e) for h, H in singles for e in H} for c in C), "a move keeps a value")
    kept, queue = {c: [] for c in C}, sorted(singles, key=lambda pair: len(pair[1]))
    for x, E in queue:
        if not any(F <= E and (F or not E) for F in kept[x]):
            need(v[x] == mex({v[e] for e in E} | ({g[x]} if E or rule == "nonempty" else set())), "the mex rule of a class")
            kept[x].append(E)
            queue += [(add[x, h], frozenset([add[x, e] for e in H] + [add[h, e] for e in E])) for h, H in singles]

def check_period(terms, start, p, needed):
    repeats = lambda start, p: start >= 0 and terms[start + p:] == terms[start:len(terms) - p]
    need(k is not None and p > 0 and needed <= len(terms) and repeats(start, p), "a period")
    need(not repeats(start - 1, p) and not any(p % q == 0 and repeats(start, q) for q in range(1, p)), "a least period")

about = dict(db.execute("SELECT key, value FROM dataset"))
charts = db.execute("SELECT game, rule, solved, classes, reach, class_preperiod, class_period, preperiod, period,"
                    " plain_preperiod, plain_period FROM games").fetchall()
named = {(game, rule) for game in about["games"].split() for rule in about["rules"].split(",")}
need(named <= {chart[:2] for chart in charts}, "it names a game or a rule that its tables lack")
for game, rule, solved, count, reach, class_start, class_p, start, p, plain_start, plain_p in charts:
    place = f"{game} under {rule}"
    need(rule in ("restrictive", "nonempty") and rule in about["rules"].split(","), "the atlas has no such rule")
    rows = lambda columns, table: db.execute(
        f"SELECT {columns} FROM {table} WHERE game = ? AND rule = ? ORDER BY 1", [game, rule]).fetchall()
    known = lambda column: list(column[:len(column) - column.count(None)])  # Only the last heaps may lack an entry.
    sizes, plain, values, heaps = map(known, zip(*rows("heap, plain, value, class", "sequences")))
    need(None not in plain + values + heaps and solved == (rows("stopped", "games") == [(None,)]), "its blank cells")
    leaves, k, splits = define(game)
    need(sizes == list(range(len(plain))) and (reach or 0) == max(len(heaps), 1) - 1 and solved == bool(class_p), "its columns")
    need(len(values) == (max(len(heaps), 1) if splits else len(plain)) and values[0] == plain[0] == 0, "its single heaps")
    for n in sizes[1:]:
        left = leaves(n)
        need(plain[n] == mex({plain[a] ^ plain[b] for a, b in left}), f"the plain value of heap {n}")
        passing = {plain[n]} if left or rule == "nonempty" else set()
        need(splits or values[n] == mex({values[a] for a, _ in left} | passing), f"the value of heap {n}")
    if heaps or count:
        check_classes(heaps)
    # Guy and Smith's theorem asks for twice the terms that a game without splits needs.
    terms = lambda start, p, twice: (1 + twice) * (max(start, 1) + p) + (k or 0)
    if plain_p is not None:
        check_period(plain, plain_start, plain_p, terms(plain_start, plain_p, splits))
    if class_p is not None:
        check_period(heaps, class_start, class_p, terms(class_start, class_p, True))
    if p is not None:  # The values repeat because the classes do, or because they do together with the plain values.
        need(class_p and class_p % p == 0 and start <= class_start if splits else plain_p, "the period of the values")
        check_period(values, start, p, 0 if splits else terms(max(start, plain_start), math.lcm(p, plain_p), False))
print(f"Proved: the single heaps, classes and periods of {len(charts)} games.")
