"""Which moves to try first. Costs are in the evaluation's units, since `solve` adds the two."""

from plywise.game import Bitboard
from plywise.games.othello.board import CORNERS, EDGES, QUADRANT_OF, around, flips_of, legal_squares

REPLY, CORNER_REPLY, OPENING, EVEN_REGION, NO_CORNER, RISKY = 400, 400, 30, 60, 200, 100
FEW_EMPTIES = 5
"""With no more than these, counting replies costs more than it saves."""


def promise_of(square: int, own: Bitboard, other: Bitboard) -> int:
    """Fastest first: a move that leaves few replies is often good, and cheap to search. At most 0."""
    disc, empty = Bitboard(1) << square, ~(own | other)
    cost = EVEN_REGION * (~(QUADRANT_OF[square] & empty).bit_count() & 1)
    if empty.bit_count() <= FEW_EMPTIES:
        return -cost - (disc & CORNERS == 0) - (disc & around(empty) != 0) * 2
    flips = flips_of(square, own, other)
    own, other = own | flips | disc, other ^ flips
    replies = legal_squares(other, own)
    cost += REPLY * replies.bit_count() + CORNER_REPLY * (replies & CORNERS).bit_count()
    cost += NO_CORNER * (disc & CORNERS == 0) + RISKY * (disc & around(empty & CORNERS) != 0)
    return -cost - OPENING * (around(own & ~EDGES) & empty).bit_count()
