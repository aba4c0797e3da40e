"""The shapes of 3x3 points in which a move at the centre is usually urgent: bends, cuts and blocks.

`X` and `O` are the two colours, `x` is anything but an `X`, `o` anything but an `O`, `#` is off the board and
`?` is any point. A shape counts in all its turns and mirror images, and for both players.
"""

import itertools
from collections.abc import Iterator

from plywise.games.go.board import BLACK, EDGE, EMPTY, WHITE, Board

URGENT = (
    "XO? .*. ?.?",  # A bend round a stone in contact.
    "XOX .*. ???",  # A bend that shuts it in.
    "XO? X*. ?.?",  # A turn at the head of a line.
    "XO? O*? ???",  # A cut, or the connection against it.
    "?X? O*O ooo",  # A push between two stones.
    "X.? O*? ###",  # On the edge: a chase,
    "?XO ?*? ###",  # a descent or a bend beside a boundary,
    "OX? X*O ###",  # a cut,
    "?X? x*O ###",  # and a block.
)
NEEDLESS = (
    "XO? O*O ?.?",  # The cutting stone would be in atari at once.
    "XO? O*. ?O?",
    "?XO X*. ###",  # It only makes a clumsy shape.
)
MEANINGS = {".": [EMPTY], "#": [EDGE], "?": [EMPTY, BLACK, WHITE]}
WORD_BITS = 32


def _codes(shape: str) -> Iterator[int]:
    rows = shape.split()
    for _ in range(4):
        rows = ["".join(row) for row in zip(*rows[::-1], strict=True)]
        for image, (x, o) in itertools.product((rows, rows[::-1]), ((BLACK, WHITE), (WHITE, BLACK))):
            meanings = MEANINGS | {"X": [x], "O": [o], "x": [EMPTY, o], "o": [EMPTY, x]}
            marks = "".join(image).replace("*", "")
            choices = ([cell << 2 * place for cell in meanings[mark]] for place, mark in enumerate(marks))
            yield from map(sum, itertools.product(*choices))


def _table() -> tuple[int, ...]:
    words = [0] * ((1 << 16) // WORD_BITS)
    urgent, needless = ({code for shape in shapes for code in _codes(shape)} for shapes in (URGENT, NEEDLESS))
    for code in urgent - needless:
        words[code // WORD_BITS] |= 1 << code % WORD_BITS
    return tuple(words)


IS_URGENT = _table()
"""A bit for each way of filling the eight points round a centre."""


def has_urgent_shape(board: Board, point: int) -> bool:
    """Whether an empty point is the centre of one of the shapes."""
    cells, below, above = board.cells, point - board.size - 1, point + board.size + 1
    code = cells[below - 1] | cells[below] << 2 | cells[below + 1] << 4 | cells[point - 1] << 6
    code |= cells[point + 1] << 8 | cells[above - 1] << 10 | cells[above] << 12 | cells[above + 1] << 14
    return IS_URGENT[code // WORD_BITS] >> code % WORD_BITS & 1 == 1
