"""Tic-tac-toe, in the habits of six different authors."""

# ruff: noqa: B905, RUF005

import enum

import numpy as np

from plywise import Game

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Letters(Game):
    board: list[list[str]] = [[" "] * 3 for _ in range(3)]

    def moves(self):
        return [(r, c) for r in range(3) for c in range(3) if self.board[r][c] == " "]

    def play(self, move):
        r, c = move
        self.board[r][c] = "XO"[self.turn]
        self.turn = 1 - self.turn

    def lines(self):
        yield from self.board
        yield from zip(*self.board)
        yield [self.board[i][i] for i in range(3)]
        yield [row[-1 - i] for i, row in enumerate(self.board)]

    def winner(self):
        for line in self.lines():
            if line[0] != " " and line.count(line[0]) == 3:
                return line[0]
        return None

    def is_over(self):
        return self.winner() is not None or not any(" " in row for row in self.board)

    def utility(self, player):
        winner = self.winner()
        return 0 if winner is None else 1 if winner == "XO"[player] else -1


class Copying(Letters):
    """Replaces its board at every move."""

    def play(self, move):
        self.board = [row[:] for row in self.board]
        super().play(move)


class Nones(Game):
    cells: list[int | None] = [None] * 9
    last: int | None = None

    def moves(self):
        return (i for i, cell in enumerate(self.cells) if cell is None)

    def play(self, move):
        self.cells[move], self.last = self.turn, move
        self.turn ^= 1

    def won(self, player):
        return any({self.cells[i] for i in line} == {player} for line in LINES if self.last in line)

    def is_over(self):
        return self.won(1 - self.turn) or None not in self.cells

    def utility(self, player):
        return self.won(player) - self.won(1 - player)


class Mark(enum.Enum):
    EMPTY = 0
    CROSS = 1
    NOUGHT = 2


class Frozen(Game):
    board: tuple[Mark, ...] = (Mark.EMPTY,) * 9

    def moves(self):
        return [i for i in range(9) if self.board[i] is Mark.EMPTY]

    def play(self, i):
        self.board = self.board[:i] + (Mark(self.turn + 1),) + self.board[i + 1 :]
        self.turn = 1 - self.turn

    @property
    def winner(self):
        board = self.board
        return next((board[a] for a, b, c in LINES if board[a] == board[b] == board[c] != Mark.EMPTY), None)

    def is_over(self):
        return bool(self.winner) or Mark.EMPTY not in self.board

    def utility(self, player):
        if not self.winner:
            return 0
        return 1 if self.winner.value == player + 1 else -1


class Arrays(Game):
    board: np.ndarray = np.zeros((3, 3))

    def moves(self):
        return [tuple(place) for place in np.argwhere(self.board == 0)]

    def play(self, move):
        self.board[move] = 1 - 2 * self.turn
        self.turn = 1 - self.turn

    def winner(self):
        board = self.board
        sums = [*board.sum(axis=0), *board.sum(axis=1), np.trace(board), np.trace(np.fliplr(board))]
        return (3 in sums) - (-3 in sums)

    def is_over(self):
        return self.winner() != 0 or self.board.all()

    def utility(self, player):
        return self.winner() * (1 - 2 * player)


MASKS = [sum(1 << cell for cell in line) for line in LINES]


class Masks(Game):
    stones: list[int] = [0, 0]

    def moves(self):
        taken = self.stones[0] | self.stones[1]
        yield from (cell for cell in range(9) if not taken >> cell & 1)

    def play(self, cell):
        self.stones[self.turn] |= 1 << cell
        self.turn = 1 - self.turn

    def won(self, player):
        return any(self.stones[player] & mask == mask for mask in MASKS)

    def is_over(self):
        return self.won(0) or self.won(1) or bin(sum(self.stones)).count("1") == 9

    def utility(self, player):
        return int(self.won(player)) - int(self.won(1 - player))
