"""A move takes a prime number of counters.

Its helpers have names that a later release might want for itself."""

spare = 3

def legal(take):
    return take > 1 and all([take % d for d in range(2, isqrt(take) + 1)])

def slide(heap, take):
    return heap - take

def may_pass(heap):
    return False

def pow(a, b):
    return a * b

def options(heap):
    return [slide(heap, take) for take in range(pow(heap, 1) + 1) if legal(take)]

def leaves(heap):
    return options(heap)
