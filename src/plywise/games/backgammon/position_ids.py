"""GNU Backgammon's Position IDs.

For the side that waits and then the side on roll, from its ace point to its bar, each point has a 1 for
each checker and then a 0. These 80 bits, lowest first, are written in base 64.
"""

import base64
import re

from plywise.game import NotationError
from plywise.games.backgammon.turns import BAR

CHECKERS, BYTES = 15, 10


def write(on_roll: list[int], waiting: list[int]) -> str:
    """The ID of two sides' checkers."""
    bits = "".join("1" * count + "0" for side in (waiting, on_roll) for count in side[1:])
    return base64.b64encode(int(bits[::-1], 2).to_bytes(BYTES, "little")).decode().rstrip("=")


def read(text: str) -> list[list[int]]:
    """The checkers of the side on roll, and of the other."""
    if not re.fullmatch("[A-Za-z0-9+/]{14}", text):
        raise NotationError(f"{text!r} is not a Position ID, which is 14 characters such as 4HPwATDgc/ABMA")
    bits = f"{int.from_bytes(base64.b64decode(text + '=='), 'little'):0{8 * BYTES}b}"[::-1]
    counts = [len(run) for run in bits.split("0")]
    waiting, on_roll = counts[:BAR], counts[BAR : 2 * BAR]
    if len(counts) <= 2 * BAR or any(counts[2 * BAR :]) or max(sum(waiting), sum(on_roll)) > CHECKERS:
        raise NotationError(f"{text} is not a position: it gives a side more than {CHECKERS} checkers")
    return [[CHECKERS - sum(side), *side] for side in (on_roll, waiting)]
