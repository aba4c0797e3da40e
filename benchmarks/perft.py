"""Compiled rules, with checks on, beside the same class in plain Python."""

import functools
from collections.abc import Iterator
from typing import Any

import plywise
from benchmarks.common import Row, agree, race, timed
from examples.four_in_a_row import FourInARow
from examples.kalah import Kalah
from examples.nim import Nim
from plywise.game.base import rule_of

CASES = (("kalah.py", Kalah(), 9), ("four_in_a_row.py", FourInARow(), 7), ("nim.py", Nim(heaps=[5, 6, 7]), 7))


def run(quick: bool) -> Iterator[Row]:
    for name, root, depth in CASES:
        depth -= 3 * quick
        plywise.perft(root, 1)
        leaves, ours = timed(functools.partial(plywise.perft, root, depth), runs=3)
        play = rule_of(type(root).play)
        expected, plain = timed(functools.partial(plain_perft, root, depth, play), runs=3)
        agree(name, leaves, expected)
        yield race(f"perft {depth} of `{name}`", ours, "plain Python", plain)


def plain_perft(position: Any, depth: int, play: Any) -> int:
    """As lean as Python gets: lists are copied by slicing, and no move is checked or recorded."""
    leaves = 0
    for move in position.moves():
        child = object.__new__(type(position))
        for name in position.__anatomy__.fields:
            value = getattr(position, name)
            if type(value) is list:
                value = [row[:] for row in value] if type(value[0]) is list else value[:]
            setattr(child, name, value)
        play(child, move)
        if depth == 1:
            leaves += 1
        elif not child.is_over():
            leaves += plain_perft(child, depth - 1, play)
    return leaves
