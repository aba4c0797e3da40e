"""Quarto, in a functional style: tuples that are built anew, `None` for nothing, and folds."""

import functools
import itertools
from collections.abc import Iterable

from plywise import Game

ROWS = tuple(tuple(range(4 * row, 4 * row + 4)) for row in range(4))
LINES = (*ROWS, *zip(*ROWS, strict=True), (0, 5, 10, 15), (3, 6, 9, 12))


def share_a_trait(pieces: tuple[int | None, ...]) -> bool:
    if None in pieces:
        return False
    return functools.reduce(lambda traits, piece: traits & (piece | (piece ^ 15) << 4), pieces, 255) != 0


class Quarto(Game):
    squares: tuple[int | None, ...] = (None,) * 16
    given: int | None = 0

    def moves(self) -> Iterable[tuple[int, int | None]]:
        free = [square for square, piece in enumerate(self.squares) if piece is None]
        left = [piece for piece in range(16) if piece not in self.squares and piece != self.given]
        return itertools.product(free, left or [None])

    def play(self, move: tuple[int, int | None]) -> None:
        square, piece = move
        self.squares = (*self.squares[:square], self.given, *self.squares[square + 1 :])
        self.given, self.turn = piece, 1 - self.turn

    def is_won(self) -> bool:
        return any(share_a_trait(tuple(self.squares[square] for square in line)) for line in LINES)

    def is_over(self) -> bool:
        return self.given is None or self.is_won()

    def utility(self, player: int) -> int:
        return (-1 if player == self.turn else 1) * self.is_won()
