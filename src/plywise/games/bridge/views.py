"""What one seat sees of a deal."""

import enum
from typing import NamedTuple

from plywise.games.bridge.auction import Contract
from plywise.games.bridge.promises import Promise
from plywise.games.bridge.scoring import Vulnerable

UNSEEN = -1
EVERYONE = 4
"""A viewer who sees all the hands."""


class Stage(enum.IntEnum):
    """The parts of a deal."""

    DEALING = 0
    BIDDING = 1
    PLAYING = 2
    OVER = 3


class Seen(NamedTuple):
    """What the seat `viewer` knows. The other names are those of the position's fields."""

    viewer: int
    stage: Stage
    seat: int
    dealer: int
    vulnerable: Vulnerable
    hands: list[int]
    """A hand that is hidden is `UNSEEN`. Once the deal is over, all are shown as they were dealt."""
    unseen: int
    """The cards that may be in the hidden hands."""
    sizes: list[int]
    calls: list[int]
    promises: list[Promise]
    contract: Contract
    played: list[int]
    won: list[int]
