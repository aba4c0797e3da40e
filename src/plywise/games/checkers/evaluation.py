"""The evaluation, in hundredths of a man: material, position and mobility.

Each feature has one weight for a full board and one for an empty board, and they blend as pieces come off.
"""

from plywise.game import Bitboard
from plywise.games.checkers.features import Features, features_of
from plywise.games.checkers.weights import WEIGHTS

ALL_PIECES = 24
EARLY, LATE = (tuple(WEIGHTS[name][stage] for name in Features._fields) for stage in (0, 1))


def lead_of(own: Bitboard, other: Bitboard, kings: Bitboard, player: int) -> int:
    """How much better `player`, who is to move and has the pieces `own`, stands."""
    pieces = min((own | other).bit_count(), ALL_PIECES)
    lead = _worth(features_of(own, other, kings, player, True), pieces)
    return (lead - _worth(features_of(other, own, kings, 1 - player, False), pieces)) // ALL_PIECES


def _worth(features: Features, pieces: int) -> int:
    early = sum(EARLY[place] * count for place, count in enumerate(features))
    late = sum(LATE[place] * count for place, count in enumerate(features))
    return early * pieces + late * (ALL_PIECES - pieces)
