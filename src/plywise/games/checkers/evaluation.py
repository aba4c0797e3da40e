"""The evaluation, in hundredths of a man: material, position and mobility."""

from plywise.game import Bitboard


def lead_of(own: Bitboard, other: Bitboard, kings: Bitboard, player: int) -> int:
    """How much better `player`, who is to move and has the pieces `own`, stands."""
    return 100 * (own.bit_count() - other.bit_count()) + 30 * (
        (own & kings).bit_count() - (other & kings).bit_count()
    )
