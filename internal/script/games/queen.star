"""A queen on a board moves any number of squares left, down, or diagonally towards the corner."""

def options(x, y):
    return [slide(-1, 0), slide(0, -1), slide(-1, -1)]
