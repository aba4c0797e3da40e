"""Stable discs, which nothing can ever turn over."""

from plywise.game import Bitboard
from plywise.games.othello.board import (
    ACROSS,
    DOWN,
    DOWN_LEFT,
    DOWN_RIGHT,
    EDGES,
    FIRST_COLUMN,
    LAST_COLUMN,
    OUTER_COLUMNS,
    OUTER_ROWS,
)


def stable_discs(discs: Bitboard, empty: Bitboard) -> Bitboard:
    """Those of one player's discs that are safe along all four lines. It finds most of the stable ones.

    A disc is safe along a line that is full, or on which it has the rim or a stable friend beside it.
    """
    across = OUTER_COLUMNS | ~_lines_through(empty, ACROSS, ~FIRST_COLUMN, ~LAST_COLUMN)
    down = OUTER_ROWS | ~_lines_through(empty, DOWN, ~Bitboard(0), ~Bitboard(0))
    left = EDGES | ~_lines_through(empty, DOWN_LEFT, ~LAST_COLUMN, ~FIRST_COLUMN)
    right = EDGES | ~_lines_through(empty, DOWN_RIGHT, ~FIRST_COLUMN, ~LAST_COLUMN)
    return _grown(discs, across, down, left, right)


def anchored_discs(discs: Bitboard) -> Bitboard:
    """The stable discs that lean on a corner, which are far cheaper to find."""
    return _grown(discs, OUTER_COLUMNS, OUTER_ROWS, EDGES, EDGES)


def _grown(discs: Bitboard, across: Bitboard, down: Bitboard, left: Bitboard, right: Bitboard) -> Bitboard:
    """The stable discs, given the squares on which any disc is safe along each line."""
    known, stable = Bitboard(0), discs & across & down & left & right
    while stable != known:
        known = stable
        stable = discs & (across | known << ACROSS | known >> ACROSS) & (down | known << DOWN | known >> DOWN)
        stable &= left | known << DOWN_LEFT | known >> DOWN_LEFT
        stable &= right | known << DOWN_RIGHT | known >> DOWN_RIGHT
    return stable


def _lines_through(squares: Bitboard, step: int, onward: Bitboard, backward: Bitboard) -> Bitboard:
    """The lines that hold any of `squares`. A step each way may only land on `onward` and `backward`."""
    after = before = squares
    for stride in (step, 2 * step, 4 * step):
        after, before = after | onward & after << stride, before | backward & before >> stride
        onward, backward = onward & onward << stride, backward & backward >> stride
    return after | before
