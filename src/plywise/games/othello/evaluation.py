"""The evaluation: a weighted sum of both players' features, whose weights change as the board fills up."""

from itertools import pairwise

from plywise.game import Bitboard
from plywise.games.othello.board import SQUARES, legal_squares
from plywise.games.othello.features import Features, features_of
from plywise.games.othello.weights import STAGES, WEIGHTS

COUNT = len(Features._fields)


def _weights_at(empties: int) -> list[int]:
    """The mover's weights and then the waiter's, on the line between the two nearest stages."""
    empties = max(STAGES[0], min(empties, STAGES[-1]))
    stage, (low, high) = next(each for each in enumerate(pairwise(STAGES)) if empties <= each[1][1])
    rows = (WEIGHTS[name][side] for side in (0, 1) for name in Features._fields)
    return [row[stage] + (row[stage + 1] - row[stage]) * (empties - low) // (high - low) for row in rows]


WEIGHTS_BY_EMPTIES = tuple(weight for empties in range(SQUARES + 1) for weight in _weights_at(empties))


def lead_of(own: Bitboard, other: Bitboard, legal: Bitboard) -> int:
    """The final disc difference that the player to move can expect, in hundredths."""
    replies, start = legal_squares(other, own), (~(own | other)).bit_count() * 2 * COUNT
    lead = _worth(features_of(own, other, legal, replies, 0), start)
    return lead - _worth(features_of(other, own, replies, legal, 1), start + COUNT)


def _worth(features: Features, start: int) -> int:
    return sum(WEIGHTS_BY_EMPTIES[start + place] * count for place, count in enumerate(features))
