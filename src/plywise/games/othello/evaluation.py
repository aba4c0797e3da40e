"""The evaluation, in hundredths of a disc."""

from plywise.game import Bitboard
from plywise.games.othello.board import CORNERS, around, legal_squares


def lead_of(own: Bitboard, other: Bitboard, legal: Bitboard) -> int:
    """The final disc difference that the player to move can expect."""
    return _standing(own, other, legal) - _standing(other, own, legal_squares(other, own))


def _standing(own: Bitboard, other: Bitboard, legal: Bitboard) -> int:
    empty = ~(own | other)
    worth = 150 * legal.bit_count() + 1000 * (own & CORNERS).bit_count()
    return worth - 400 * (own & around(empty & CORNERS)).bit_count() - 60 * (own & around(empty)).bit_count()
