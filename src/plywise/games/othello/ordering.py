"""Which moves to try first."""

from plywise.game import Bitboard
from plywise.games.othello.board import CORNERS, QUADRANT_OF, flips_of, legal_squares


def promise_of(square: int, own: Bitboard, other: Bitboard) -> int:
    """Fastest first: a move that leaves few replies is often good, and cheap to search. At most 0."""
    flips, disc = flips_of(square, own, other), Bitboard(1) << square
    replies = legal_squares(other ^ flips, own | flips | disc)
    cost = 4 * (replies.bit_count() + (replies & CORNERS).bit_count()) + 4 * (disc & CORNERS == 0)
    return (QUADRANT_OF[square] & ~(own | other)).bit_count() % 2 - 1 - cost
