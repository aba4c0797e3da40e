"""Compiled rules, with checks on, beside the same class in plain Python."""

import functools
import statistics
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import plywise
from benchmarks.common import Row, agree, race, timed
from benchmarks.habits.amazons import Amazons
from benchmarks.habits.ataxx import Ataxx
from benchmarks.habits.morris import Morris
from benchmarks.habits.quarto import Quarto
from benchmarks.habits.ultimate import Ultimate
from examples.four_in_a_row import FourInARow
from examples.kalah import Kalah
from examples.nim import Nim
from examples.pig import Pig
from plywise.game.base import rule_of


def after_first_moves(position: Any, plies: int) -> Any:
    """Where the start has too many moves for plain Python."""
    for _ in range(plies):
        position = position.after(next(iter(position.moves())))
    return position


CASES = (
    ("kalah.py", Kalah(), 9),
    ("four_in_a_row.py", FourInARow(), 7),
    ("nim.py", Nim(heaps=[5, 6, 7]), 7),
    ("pig.py", Pig(), 15),
    ("morris.py", Morris(), 5),
    ("amazons.py", after_first_moves(Amazons(), 6), 3),
    ("ultimate.py", Ultimate(), 6),
    ("ataxx.py", Ataxx(), 5),
    ("quarto.py", Quarto(), 3),
)


def run(quick: bool) -> Iterator[Row]:
    ratios = []
    for name, root, depth in CASES:
        depth = max(depth - 3 * quick, 1)
        plywise.perft(root, 1)
        leaves, ours = timed(functools.partial(plywise.perft, root, depth), runs=3)
        play = rule_of(type(root).play)
        expected, plain = timed(functools.partial(plain_perft, root, depth, play, by_slicing), runs=3)
        agree(name, leaves, expected)
        yield race(f"perft {depth} of `{name}`", ours, "plain Python", plain)
        ratios.append(plain / ours)
    yield Row("the geometric mean", "", "", f"{statistics.geometric_mean(ratios):.3g}x as fast")


def plain_perft(position: Any, depth: int, play: Any, copy: Callable[[Any], Any]) -> int:
    """As lean as Python gets: no move is checked or recorded."""
    leaves = 0
    for move in position.moves():
        child = copy(position)
        play(child, move)
        if depth == 1:
            leaves += 1
        elif not child.is_over():
            leaves += plain_perft(child, depth - 1, play, copy)
    return leaves


def by_slicing(position: Any) -> Any:
    child = object.__new__(type(position))
    for name in position.__anatomy__.fields:
        value = getattr(position, name)
        if type(value) is list:
            value = [row[:] for row in value] if type(value[0]) is list else value[:]
        elif type(value) is np.ndarray:
            value = value.copy()
        setattr(child, name, value)
    return child
