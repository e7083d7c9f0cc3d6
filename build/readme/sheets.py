# Proves a file of sheets from its rows, with nothing of nimpass. Run it as: python3 THIS.py FILE.db
import functools, math, operator, pathlib, sqlite3, sys

db = sqlite3.connect(pathlib.Path(sys.argv[1]).resolve().as_uri() + "?mode=ro", uri=True)
read = lambda text: tuple(int(heap) for heap in text.split("+") if heap != "0")
board = lambda heaps: tuple(sorted(heap for heap in heaps if heap > 0))
spell = lambda heaps: "+".join(map(str, board(heaps))) or "0"
place = "the file"
sys.excepthook = lambda _, error, __: sys.exit(f"NOT PROVED: {place}: this program cannot tell, as it met {error!r}")

def need(holds, claim):
    if not holds:
        sys.exit(f"NOT PROVED: {place}: {claim}")

def extend(sheet, end):  # The values f(n) for n below end, by the claimed period.
    start, period, values = sheet
    f = values[:end]
    while len(f) < end:
        f.append(f[-period] + period)
    return f

about = dict(db.execute("SELECT key, value FROM dataset"))
need((about["game"], about["rules"]) == ("nim", "restrictive"), "it names a game or rule other than nim under restrictive")
proved, parts = {}, set()
rows = db.execute("SELECT fixed, heap_count, counters, nim_sum, preperiod, period FROM sheets ORDER BY counters")
for text, heap_count, counters, nim_sum, start, period in rows.fetchall():
    place = f"the sheet of {text}"
    fixed = read(text)
    need(text == spell(fixed), "its heaps are not ascending")
    need((heap_count, counters, nim_sum) == (len(fixed), sum(fixed), functools.reduce(operator.xor, fixed, 0)), "its columns")
    stored = db.execute("SELECT heap, value FROM sheet_values WHERE fixed = ? ORDER BY heap", [text]).fetchall()
    need(start >= 0 and period > 0 and len(stored) == start + period, "it has the wrong number of values")
    need(all(heap == n for n, (heap, _) in enumerate(stored)), "a heap is missing")
    sheet = (start, period, [value for _, value in stored])

    rests = {(fixed[:i] + fixed[i + 1:], heap) for i, heap in enumerate(fixed)}
    moves = {board(rest + (less,)) for rest, heap in rests for less in range(heap)}
    need(moves <= proved.keys(), "the sheet of one of its options is missing")
    options = [proved[move] for move in moves]

    # A value is within counters + 1 of its heap. So each heap from end on is an earlier one, moved on by common.
    common = math.lcm(2 ** nim_sum.bit_length(), period, *(option[1] for option in options))
    end = max(1, start, *(option[0] for option in options)) + common + 2 * (counters + 1)
    need(end < 10 ** 8, "its period and those of its options have too large a common multiple")
    f, taken, lowest = extend(sheet, end), set(), 0
    for n, (value, *offered) in enumerate(zip(f, *(extend(option, end) for option in options))):
        if fixed or n > 0:
            offered.append(nim_sum ^ n)  # The pass leads to plain Nim.
        while lowest in taken:  # These are the values that a move in the heap leaves.
            lowest += 1
        mex, offered = lowest, set(offered)
        while mex in taken or mex in offered:
            mex += 1
        need(value == mex, f"beside a heap of {n} it has {value}, and the mex rule gives {mex}")
        taken.add(value)

    f = extend(sheet, start + 2 * period)
    repeats = lambda first, p: all(f[n + p] == f[n] + p for n in range(first, start + period))
    need(start == 0 or not repeats(start - 1, period), "its period starts earlier")
    need(not any(period % p == 0 and repeats(start, p) for p in range(1, period)), "it has a shorter period")
    proved[fixed] = sheet
    parts |= {(spell(rest), heap, text) for rest, heap in rests | {(fixed, 0)}}

place = "the file"  # The queries join its tables by the text of a board, so the spelling counts.
need(parts == set(db.execute("SELECT rest, heap, fixed FROM sheet_parts")), "the table sheet_parts")
smallest_first = sorted(proved, key=lambda fixed: (sum(fixed), len(fixed), fixed))
need(set(db.execute("SELECT ordinal, fixed FROM sheets")) == set(enumerate(map(spell, smallest_first), 1)), "the order of its sheets")
print(f"Proved: {len(proved)} sheets of nim under restrictive, each for every heap, with its least period and preperiod.")
