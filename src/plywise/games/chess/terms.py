"""The weights in the form that the evaluation adds them up, and the numbers that are not weights."""

from plywise.games.chess.squares import KING
from plywise.games.chess.weights import WEIGHTS

PART_BITS = 24


def pair(middle: int, end: int) -> int:
    """Both parts in one int, so that one addition sums both."""
    return middle + (end << PART_BITS)


def parts(both: int) -> tuple[int, int]:
    """The inverse of `pair`."""
    end = (both + (1 << PART_BITS - 1)) >> PART_BITS
    return both - (end << PART_BITS), end


def _weight(name: str) -> int:
    """What cannot occur, such as a pawn's mobility, has no weight."""
    return pair(*WEIGHTS.get(name, (0, 0)))


KINDS = ("pawn", "knight", "bishop", "rook", "queen", "king")
MOBILITY = tuple(_weight(f"{kind} mobility") for kind in KINDS)
PASSED = tuple(_weight(f"passed on rank {rank + 1}") for rank in range(8))
BISHOP_PAIR = _weight("bishop pair")
PAWN_ON_BISHOPS_COLOUR = _weight("pawn on bishops colour")
OUTPOST = _weight("outpost")
HALF_OPEN_FILE = _weight("half open file")
OPEN_FILE = _weight("open file")
DOUBLED = _weight("doubled")
ISOLATED = _weight("isolated")
SUPPORTED = _weight("supported")
SIDE_BY_SIDE = _weight("side by side")
FREE_PASSER = _weight("free passer")
OWN_KING_DISTANCE = _weight("own king distance")
OTHER_KING_DISTANCE = _weight("other king distance")
ATTACKED_BY_PAWN = _weight("attacked by pawn")
ATTACKED_BY_LESSER = _weight("attacked by lesser")
HANGING = _weight("hanging")
NEAR_SHELTER = _weight("near shelter")
FAR_SHELTER = _weight("far shelter")
BARE_FILE = _weight("bare file")
TEMPO = _weight("tempo")
DANGER = _weight("danger")
DANGER_WITH_NO_QUEEN = _weight("danger with no queen")

EXCHANGE_VALUES = (100, 325, 325, 500, 975, 10_000)
FULL_PHASE = 24
"""The phase counts 1 for a minor piece, 2 for a rook and 4 for a queen."""
USUAL_MOBILITY = (0, 4, 6, 6, 12)
PASSER_URGENCY = (0, 0, 0, 1, 2, 4, 6, 0)
"""By rank: how much a passed pawn's way and the kings' distances count."""

ATTACKER_UNITS, CHECK_UNITS, WEAK_SQUARE_UNITS = (0, 9, 7, 8, 11), (0, 22, 13, 22, 16), 7
UNITS_PER_DANGER, MAX_DANGER = 128, 100
"""Units of attack on a king are summed and squared, since attackers work together."""

TO_THE_EDGE, KINGS_CLOSE = 12, 8
"""For driving a lone king into a corner."""


def _white_piece(kind: int, square: int) -> int:
    name, file = KINDS[min(kind, KING)], "abcddcba"[square % 8]
    return _weight(name) + _weight(f"{name} on file {file}") + _weight(f"{name} on rank {square // 8 + 1}")


WORTH = tuple(
    _white_piece(kind, square ^ 56 * side) * (1 - 2 * side)
    for side in range(2)
    for kind in range(8)
    for square in range(64)
)
"""For White: the material and placement of a piece. See `worth`."""


def worth(side: int, kind: int, square: int) -> int:
    """What a piece on a square adds to White's balance."""
    return WORTH[(side * 512 + kind * 64 + square) & 1023]
