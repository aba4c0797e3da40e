"""Amazons on six squares a side: a NumPy array, and pairs of coordinates."""

from collections.abc import Iterator

import numpy as np

from plywise import Game

SIZE, EMPTY, ARROW = 6, 0, 3
DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]

Square = tuple[int, int]


def starting_board() -> np.ndarray:
    board = np.zeros((SIZE, SIZE), dtype=np.int8)
    board[0, 2] = board[5, 3] = 1
    board[3, 0] = board[2, 5] = 2
    return board


class Amazons(Game):
    board: np.ndarray = starting_board()

    def reach(self, start: Square, vacated: Square) -> Iterator[Square]:
        for down, right in DIRECTIONS:
            row, column = start[0] + down, start[1] + right
            while 0 <= row < SIZE and 0 <= column < SIZE:
                if self.board[row, column] != EMPTY and (row, column) != vacated:
                    break
                yield row, column
                row, column = row + down, column + right

    def moves(self) -> Iterator[tuple[Square, Square, Square]]:
        for row, column in np.argwhere(self.board == self.turn + 1):
            queen = int(row), int(column)
            for target in self.reach(queen, queen):
                for arrow in self.reach(target, queen):
                    yield queen, target, arrow

    def play(self, move: tuple[Square, Square, Square]) -> None:
        queen, target, arrow = move
        self.board[queen] = EMPTY
        self.board[target] = self.turn + 1
        self.board[arrow] = ARROW
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        return not any(True for _ in self.moves())

    def utility(self, player: int) -> int:
        return -1 if player == self.turn else 1
