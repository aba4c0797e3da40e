"""The geometry of the board. Square 0 is a1, 7 is h1 and 63 is h8."""

from plywise.game import Bitboard

SIDE, SQUARES = 8, 64
PASS = SQUARES
"""A move is a square, or this."""
ACROSS, DOWN, DOWN_LEFT, DOWN_RIGHT = 1, SIDE, SIDE - 1, SIDE + 1


def images_of(name: str) -> Bitboard:
    """A square such as `b2`, and those that turning and flipping the board takes it to."""
    column, row = ord(name[0]) - ord("a"), int(name[1]) - 1
    places = {(x, y) for x in (column, SIDE - 1 - column) for y in (row, SIDE - 1 - row)}
    return Bitboard(sum({1 << square for x, y in places for square in (SIDE * y + x, SIDE * x + y)}))


def _ray(square: int, right: int, down: int) -> Bitboard:
    places = ((square % SIDE + right * far, square // SIDE + down * far) for far in range(1, SIDE))
    return Bitboard(sum(1 << SIDE * y + x for x, y in places if 0 <= x < SIDE and 0 <= y < SIDE))


FIRST_COLUMN = Bitboard(0x0101010101010101)
LAST_COLUMN = FIRST_COLUMN << SIDE - 1
OUTER_COLUMNS, OUTER_ROWS = FIRST_COLUMN | LAST_COLUMN, Bitboard(0xFF000000000000FF)
EDGES, CORNERS = OUTER_COLUMNS | OUTER_ROWS, OUTER_COLUMNS & OUTER_ROWS
QUADRANTS = tuple(Bitboard(0x0F0F0F0F) << shift for shift in (0, 4, 32, 36))
QUADRANT_OF = tuple(next(each for each in QUADRANTS if each >> square & 1) for square in range(SQUARES))

HEADINGS = ((1, 0), (0, 1), (-1, 1), (1, 1))
RAYS_AFTER = tuple(_ray(square, x, y) for square in range(SQUARES) for x, y in HEADINGS)
RAYS_BEFORE = tuple(_ray(square, -x, -y) for square in range(SQUARES) for x, y in HEADINGS)
"""For each square, its four rays towards the higher squares and towards the lower ones."""


def legal_squares(own: Bitboard, other: Bitboard) -> Bitboard:
    """Where the player who has the discs `own` can move."""
    inner = other & ~OUTER_COLUMNS
    ends = _ends(own, inner, ACROSS) | _ends(own, other, DOWN)
    ends |= _ends(own, inner, DOWN_LEFT) | _ends(own, inner, DOWN_RIGHT)
    return ends & ~(own | other)


def _ends(own: Bitboard, other: Bitboard, step: int) -> Bitboard:
    """The squares just beyond the runs of `other` that start beside `own`, both ways along one line."""
    pairs = other & other << step
    after, before = other & own << step, other & own >> step
    after, before = after | other & after << step, before | other & before >> step
    for _ in range(2):
        after, before = after | pairs & after << 2 * step, before | pairs >> step & before >> 2 * step
    return after << step | before >> step


def flips_of(square: int, own: Bitboard, other: Bitboard) -> Bitboard:
    """The discs that a move turns over. On each ray, the first square that is not `other` must be `own`."""
    flips = Bitboard(0)
    for heading in range(len(HEADINGS)):
        ray = RAYS_AFTER[len(HEADINGS) * square + heading]
        stops = ray & ~other
        flips |= ray & (stops - 1) & ~stops if stops & -stops & own else Bitboard(0)
        ray = RAYS_BEFORE[len(HEADINGS) * square + heading]
        stop = Bitboard(1) << ((ray & ~other | 1).bit_length() - 1)
        flips |= ray & -stop << 1 if stop & own & ray else Bitboard(0)
    return flips


def beside(squares: Bitboard) -> Bitboard:
    """The squares left and right of `squares`."""
    return squares << ACROSS & ~FIRST_COLUMN | squares >> ACROSS & ~LAST_COLUMN


def around(squares: Bitboard) -> Bitboard:
    """The neighbours of `squares`, in all eight directions."""
    sides = beside(squares)
    return sides | (sides | squares) << DOWN | (sides | squares) >> DOWN
