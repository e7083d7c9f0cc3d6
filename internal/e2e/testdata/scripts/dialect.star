# This uses all that the dialect has beyond Starlark's own.
heaps = 3
SMALL = {}
for n in range(40):
    SMALL[n] = sum([gcd(n, k) == 1 for k in range(1, n + 1)])

def digits(n):
    return [] if n == 0 else digits(n // 10) + [n % 10]

def moves(board):
    found, i = set(), 0
    while i < len(board):
        for take in digits(board[i]) + [SMALL.get(board[i], 1)]:
            if take > 0:
                found = found | set([tuple(board[:i] + [board[i] - take] + board[i + 1:])])
        i += 1
    return sorted(found)
