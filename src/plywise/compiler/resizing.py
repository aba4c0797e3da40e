"""Finds the list fields that assignment resizes, as in `self.hand = [c for c in self.hand if ...]`.

The types do not show that, so a few random games are played. A change that they miss is a fault at run time.
"""

import contextlib
import itertools
import random
import warnings
from typing import Any

from plywise.game import Game
from plywise.game.base import copy_position

GAMES, PLIES, MOVES_CONSIDERED = 4, 60, 1000


def resized_fields(start: Game) -> set[str]:
    """The fields in which some list is seen to change length. The rules must be ones that compile."""
    lengths = {name: _lengths(vars(start).get(name)) for name in start.__anatomy__.fields}
    chance, resized = random.Random(0), set[str]()
    for _ in range(GAMES):
        position = copy_position(start)
        # An error in the rules is for the search to report, if it gets that far.
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            for _ in range(PLIES):
                if position.is_over():
                    break
                move = chance.choice(list(itertools.islice(position.moves(), MOVES_CONSIDERED)))
                position = copy_position(position)
                position.play(move)
                resized |= {name for name in lengths if _lengths(vars(position).get(name)) != lengths[name]}
    return resized


def _lengths(value: Any) -> object:
    return [_lengths(item) for item in value] if type(value) is list or _holds_lists(value) else None


def _holds_lists(value: Any) -> bool:
    return type(value) is tuple and any(type(item) is list for item in value)
