"""The numbers in the hand-written evaluation, in centipawns. Each has a middlegame and an endgame part."""

from plywise.games.chess.squares import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK

PART_BITS = 24


def pair(middle: int, end: int) -> int:
    """Both parts in one int, so that one addition sums both."""
    return middle + (end << PART_BITS)


def parts(both: int) -> tuple[int, int]:
    """The inverse of `pair`."""
    end = (both + (1 << PART_BITS - 1)) >> PART_BITS
    return both - (end << PART_BITS), end


MATERIAL = (pair(85, 110), pair(335, 320), pair(350, 340), pair(465, 570), pair(1010, 1060), 0)
EXCHANGE_VALUES = (100, 325, 325, 500, 975, 10_000)
FULL_PHASE = 24
"""The phase counts 1 for a minor piece, 2 for a rook and 4 for a queen."""
TEMPO = 14

MOBILITY = (0, pair(7, 6), pair(6, 5), pair(3, 5), pair(2, 4))
USUAL_MOBILITY = (0, 4, 6, 6, 12)
BISHOP_PAIR = pair(28, 55)
PAWN_ON_BISHOPS_COLOUR = pair(-2, -6)
OUTPOST = pair(24, 14)
HALF_OPEN_FILE, OPEN_FILE = pair(14, 8), pair(20, 2)
"""An open file counts as both."""

DOUBLED, ISOLATED = pair(-8, -20), pair(-9, -11)
SUPPORTED, SIDE_BY_SIDE = pair(10, 9), pair(5, 4)
PASSED = tuple(pair(3 * max(rank - 2, 0) ** 2 + 2 * rank - 4, 3 * rank * rank) for rank in range(8))
PASSER_WEIGHT = (0, 0, 0, 1, 2, 4, 6, 0)
"""By rank: how much the next three count."""
FREE_PASSER, OWN_KING_DISTANCE, OTHER_KING_DISTANCE = pair(3, 10), pair(0, -3), pair(0, 6)

ATTACKED_BY_PAWN, ATTACKED_BY_LESSER, HANGING = pair(48, 34), pair(34, 22), pair(18, 18)

NEAR_SHELTER, FAR_SHELTER, BARE_FILE = pair(14, 0), pair(8, 0), pair(-16, 0)
ATTACKER = (0, 9, 7, 8, 11)
SAFE_CHECK = (0, 22, 13, 22, 16)
WEAK_KING_SQUARE = 7
DANGER_DIVISOR, MAX_DANGER = 20, 600
"""The last three tables give units of attack. Their sum is squared, since attackers work together."""

TO_THE_EDGE, KINGS_CLOSE = 12, 8
"""For driving a lone king into a corner."""


def _placement(kind: int, square: int) -> int:
    """What a white piece gains from its square."""
    rank, file = square // 8, min(square % 8, 7 - square % 8)
    row = min(rank, 7 - rank)
    centre = (0, 3, 5, 6)[file] + (0, 3, 5, 6)[row] - 8
    if kind == PAWN:
        central = (0, 0, 2, 5)[file] * (0, -1, 1, 4, 4, 4, 4, 0)[rank]
        return pair(central + (0, -4, -4, -3, 2, 12, 30, 0)[rank], (0, -4, -6, -4, 4, 16, 30, 0)[rank])
    if kind == KNIGHT:
        return pair(4 * centre + (-4, 0, 2, 6, 12, 14, 8, -16)[rank], 4 * centre)
    if kind == BISHOP:
        return pair(centre + (-12, 4, 6, 4, 4, 6, -4, -12)[rank] + 8 * (file == row > 0), 2 * centre)
    if kind == ROOK:
        return pair(4 * file - 6 + (0, -8, -8, -6, 2, 8, 18, 12)[rank], 10 * (rank == 6) + 2 * (rank > 3))
    if kind == QUEEN:
        return pair(centre // 2, 4 * centre)
    assert kind == KING
    return pair((24, 36, 0, -14)[file] - (0, 14, 42, 62, 72, 80, 80, 80)[rank], 7 * centre + 2 * rank)


WORTH = tuple(
    (MATERIAL[kind] + _placement(kind, square ^ 56 * side)) * (1 - 2 * side)
    for side in range(2)
    for kind in range(8)
    for square in range(64)
    for kind in [min(kind, KING)]
)
"""For White: the material and placement of a piece. See `worth`."""


def worth(side: int, kind: int, square: int) -> int:
    """What a piece on a square adds to White's balance."""
    return WORTH[(side * 512 + kind * 64 + square) & 1023]
