"""Ryuo Nim: a piece moves any number of squares left or down, or one square diagonally towards the corner."""

def options(x, y):
    return [slide(-1, 0), slide(0, -1), slide(-1, -1, most=1)]
