"""Chomp with three rows: the bar has x columns of height 3, y of height 2 and z of height 1. A move takes a square and all beyond it, but never the corner."""

def legal(x, y, z):
    return x + y + z > 0

def options(x, y, z):
    # A bite at the top of a column shortens it and the columns of the same height after it.
    at_the_top = [slide(0, 0, -1), slide(0, -1, 1), slide(-1, 1, 0)]

    # A lower bite also cuts the shorter columns, so its slide starts from the bar with those already cut.
    lower = [slide(0, -1, 0, start=(x, y, 0)), slide(-1, 0, 1, start=(x, 0, y + z)), slide(-1, 0, 0, start=(x, 0, 0))]
    return at_the_top + lower
