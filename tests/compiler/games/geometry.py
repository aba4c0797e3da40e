"""Helpers that games import from another module."""

COMPASS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


def ray(row, column, dr, dc, size):
    row, column = row + dr, column + dc
    while 0 <= row < size and 0 <= column < size:
        yield row, column
        row, column = row + dr, column + dc
