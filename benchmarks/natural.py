"""Games written with dicts, sets, strings and dataclasses, beside the same classes in plain Python."""

import functools
import pickle
import random
import statistics
import tempfile
from collections.abc import Iterator
from typing import Any

import plywise
from benchmarks.common import Row, agree, duration, race, timed
from benchmarks.perft import plain_perft
from benchmarks.readiness import python
from examples.ghost import Ghost
from examples.natural.blokus import BlokusDuo
from examples.natural.cantstop import CantStop
from examples.natural.hex7 import Hex
from examples.natural.morris import Morris
from examples.natural.santorini import Santorini
from plywise.game.base import rule_of

CASES = (
    ("natural/hex7.py", Hex, ((0, 4), (14, 4))),
    ("natural/santorini.py", Santorini, ((0, 3), (10, 3))),
    ("natural/morris.py", Morris, ((0, 4), (24, 6))),
    ("natural/blokus.py", BlokusDuo, ((0, 2), (8, 2))),
    ("natural/cantstop.py", CantStop, ((0, 6), (30, 6))),
)
"""With each game: how many random moves are played first, and the depth."""


def run(quick: bool) -> Iterator[Row]:
    ratios = []
    for name, game, starts in CASES:
        for plies, depth in starts:
            root, depth = after_random_moves(game(), plies), max(depth - 2 * quick, 1)
            plywise.perft(root, depth)
            leaves, ours = timed(functools.partial(plywise.perft, root, depth), runs=3)
            expected, plain = timed(
                functools.partial(plain_perft, root, depth, rule_of(game.play), by_pickle)
            )
            agree(name, leaves, expected)
            yield race(f"perft {depth} of `{name}` after {plies} moves", ours, "plain Python", plain)
            ratios.append(plain / ours)
    yield Row("the geometric mean", "", "", f"{statistics.geometric_mean(ratios):.3g}x as fast")
    for name, game, ((_, depth), _) in CASES:
        root, depth = game(), max(depth - 1 - quick, 1)
        plywise.perft(root, 1, interpreted=True)
        leaves, ours = timed(functools.partial(plywise.perft, root, depth, interpreted=True), runs=3)
        expected, plain = timed(
            functools.partial(plain_perft, root, depth, rule_of(game.play), by_pickle), runs=3
        )
        agree(name, leaves, expected)
        yield race(f"perft {depth} of `{name}`, interpreted", ours, "plain Python", plain)
    agree("ghost.py", plywise.perft(Ghost(), 4), plain_perft(Ghost(), 4, rule_of(Ghost.play), by_pickle))
    for name in ("ghost.py", *(case[0] for case in CASES)):
        with tempfile.TemporaryDirectory() as cache:
            command = functools.partial(
                python, "-m", "plywise", "best", f"examples/{name}", "--time", "0.1", cache=cache
            )
            (_, cold), (_, warm) = timed(command), timed(command)
        yield Row(
            f"`plywise best examples/{name} --time 0.1`: empty cache, then again",
            f"{duration(cold)}, {duration(warm)}",
        )


def after_random_moves(position: Any, plies: int) -> Any:
    chance = random.Random(0)
    for _ in range(plies):
        position = position.after(chance.choice(list(position.moves())))
    return position


def by_pickle(position: Any) -> Any:
    """Only the fields are pickled, which is quicker than the whole position."""
    child = object.__new__(type(position))
    vars(child).update(pickle.loads(pickle.dumps(vars(position), pickle.HIGHEST_PROTOCOL)))
    return child
