"""A chocolate bar with a strip beside it: a move breaks off a part of the strip, of the bar's height or of its length."""

def legal(x, y, z):
    return y <= z // 2

def options(x, y, z):
    # The bar is a staircase, so cutting its length z may also lower its height y.
    return [slide(-1, 0, 0), slide(0, -1, 0)] + [(x, min(y, w // 2), w) for w in range(z)]
