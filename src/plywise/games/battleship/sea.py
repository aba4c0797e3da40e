"""The squares, and the berths in which a ship can lie.

A square is its row times 10 plus its column. A set of squares is two ints, for the northern five rows and the
southern five.
"""

import functools
import itertools

Squares = tuple[int, int]

SIDE = 10
AREA = SIDE * SIDE
HALF = AREA // 2
COLUMNS = "ABCDEFGHIJ"
NOTHING = (0, 0)

NAMES = ("carrier", "battleship", "cruiser", "submarine", "destroyer")
LENGTHS = (5, 4, 3, 3, 2)
SHIPS = len(LENGTHS)


def single(square: int) -> Squares:
    """The set of one square."""
    return (1 << square, 0) if square < HALF else (0, 1 << (square - HALF))


def either(first: Squares, second: Squares) -> Squares:
    """The union."""
    return first[0] | second[0], first[1] | second[1]


def both(first: Squares, second: Squares) -> Squares:
    """The intersection."""
    return first[0] & second[0], first[1] & second[1]


def without(first: Squares, second: Squares) -> Squares:
    """The difference."""
    return first[0] & ~second[0], first[1] & ~second[1]


def meet(first: Squares, second: Squares) -> bool:
    """Whether two sets share a square."""
    return (first[0] & second[0]) | (first[1] & second[1]) != 0


def within(part: Squares, whole: Squares) -> bool:
    """Whether one set is all inside another."""
    return (part[0] & ~whole[0]) | (part[1] & ~whole[1]) == 0


def lowest(squares: Squares) -> Squares:
    """The first square of a set that is not empty, as a set."""
    north, south = squares
    return (north & -north, 0) if north else (0, south & -south)


def size(squares: Squares) -> int:
    """The number of squares."""
    return squares[0].bit_count() + squares[1].bit_count()


def name_of(square: int) -> str:
    """From `A1` to `J10`."""
    return f"{COLUMNS[square % SIDE]}{square // SIDE + 1}"


def _lines(length: int) -> list[range]:
    across = [range(bow, bow + length) for bow in range(AREA) if bow % SIDE + length <= SIDE]
    return across + [range(bow, bow + SIDE * length, SIDE) for bow in range(AREA - SIDE * (length - 1))]


LINES = [line for length in LENGTHS for line in _lines(length)]
"""The squares of each berth. Every ship has berths of its own."""
BERTHS = tuple(functools.reduce(either, map(single, line)) for line in LINES)
"""The same, as sets."""
FIRST_BERTHS = tuple(sum(len(_lines(length)) for length in LENGTHS[:ship]) for ship in range(SHIPS + 1))
"""A ship's berths run from its first to that of the next ship."""
THROUGH = tuple(
    tuple(tuple(berth for berth in range(first, end) if square in LINES[berth]) for square in range(AREA))
    for first, end in itertools.pairwise(FIRST_BERTHS)
)
"""For each ship and square, the berths that cover it."""
