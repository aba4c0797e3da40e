"""Games on larger boards."""

from collections import deque
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from compiler.games import geometry
from compiler.games.geometry import COMPASS

from plywise import Bitboard, Game


class Othello(Game):
    size: ClassVar[int] = 8
    board: list[list[str]]
    passes: int = 0

    def __init__(self, **values):
        super().__init__(**values)
        half = self.size // 2
        self.board = [["."] * self.size for _ in range(self.size)]
        self.board[half - 1][half - 1] = self.board[half][half] = "W"
        self.board[half - 1][half] = self.board[half][half - 1] = "B"

    def flips(self, row, column):
        mine, flipped = "BW"[self.turn], []
        for dr, dc in COMPASS:
            run = []
            for r, c in geometry.ray(row, column, dr, dc, self.size):
                if self.board[r][c] == ".":
                    break
                if self.board[r][c] == mine:
                    flipped += run
                    break
                run.append((r, c))
        return flipped

    def moves(self):
        squares = range(self.size)
        return [(r, c) for r in squares for c in squares if self.board[r][c] == "." and self.flips(r, c)] or [
            "pass"
        ]

    def play(self, move):
        if move == "pass":
            self.passes += 1
        else:
            self.passes = 0
            for r, c in [move, *self.flips(*move)]:
                self.board[r][c] = "BW"[self.turn]
        self.turn = 1 - self.turn

    def is_over(self):
        return self.passes == 2

    def utility(self, player):
        return sum(row.count("BW"[player]) - row.count("WB"[player]) for row in self.board)

    evaluate = utility


class Hex(Game):
    size: ClassVar[int] = 4
    cells: list[list[int]] = [[-1] * 4 for _ in range(4)]

    def neighbours(self, r, c):
        for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0), (1, -1), (-1, 1)]:
            if r + dr in range(self.size) and c + dc in range(self.size):
                yield r + dr, c + dc

    def connected(self, player):
        edge = [(0, i) if player == 0 else (i, 0) for i in range(self.size)]
        queue = deque(cell for cell in edge if self.cells[cell[0]][cell[1]] == player)
        seen = set(queue)
        while queue:
            cell = queue.popleft()
            if cell[player] == self.size - 1:
                return True
            for r, c in self.neighbours(*cell):
                if (r, c) not in seen and self.cells[r][c] == player:
                    seen.add((r, c))
                    queue.append((r, c))
        return False

    def moves(self):
        return [divmod(i, self.size) for i in range(self.size**2) if self.cells[i // 4][i % 4] < 0]

    def play(self, move):
        self.cells[move[0]][move[1]] = self.turn
        self.turn = 1 - self.turn

    def is_over(self):
        return self.connected(1 - self.turn)

    def utility(self, player):
        return 1 if self.connected(player) else -1


class DotsAndBoxes(Game):
    across: list[list[bool]] = [[False] * 2] * 3
    down: list[list[bool]] = [[False] * 3] * 2
    scores: list[int] = [0, 0]

    def moves(self):
        for kind, lines in (("h", self.across), ("v", self.down)):
            yield from (
                (kind, r, c) for r, row in enumerate(lines) for c, drawn in enumerate(row) if not drawn
            )

    def boxes(self):
        return sum(
            all(self.down[r][c : c + 2]) and self.across[r][c] and self.across[r + 1][c]
            for r in range(2)
            for c in range(2)
        )

    def play(self, move):
        kind, r, c = move
        (self.across if kind == "h" else self.down)[r][c] = True
        if gained := self.boxes() - sum(self.scores):
            self.scores[self.turn] += gained
        else:
            self.turn = 1 - self.turn

    def is_over(self):
        return all(map(all, self.across + self.down))

    def utility(self, player):
        return self.scores[player] - self.scores[1 - player]


class Step(NamedTuple):
    start: int
    end: int


class Breakthrough(Game):
    white: Bitboard = 0xFF << 32
    black: Bitboard = 0xFF << 48

    def moves(self):
        mine, theirs = (self.black, self.white) if self.turn else (self.white, self.black)
        for start in mine.squares():
            for side in (-1, 0, 1):
                end = start + side + (-8 if self.turn else 8)
                if 0 <= start % 8 + side < 8 and not (mine if side else mine | theirs) & 1 << end:
                    yield Step(start, end)

    def play(self, step):
        path = Bitboard(1) << step.start | 1 << step.end
        if self.turn:
            self.black, self.white = self.black ^ path, self.white & ~path
        else:
            self.white, self.black = self.white ^ path, self.black & ~path
        self.turn = 1 - self.turn

    def is_over(self):
        return bool(self.white >> 56 or self.black & 0xFF or not self.white or not self.black)

    def utility(self, player):
        return -1 if player == self.turn else 1

    def evaluate(self, player):
        return (self.white.bit_count() - self.black.bit_count()) * (1 - 2 * player) / 8


@dataclass(frozen=True)
class Shape:
    rows: int
    columns: int

    def cells(self):
        return [(r, c) for r in range(self.rows) for c in range(self.columns)]


class Domineering(Game):
    shape: ClassVar[Shape] = Shape(4, 4)
    free: np.ndarray = np.ones((4, 4), dtype=bool)

    def domino(self, r, c):
        return self.free[r : r + 2, c] if self.turn == 0 else self.free[r, c : c + 2]

    def moves(self):
        return [cell for cell in self.shape.cells() if self.domino(*cell).sum() == 2]

    def play(self, move):
        self.domino(*move)[:] = False
        self.turn = 1 - self.turn

    def is_over(self):
        return not self.moves()

    def utility(self, player):
        return -1 if player == self.turn else 1


class Gomoku(Game):
    """Four in a row on nested tuples."""

    rows: tuple[tuple[int, ...], ...] = ((0,) * 5,) * 5
    last: tuple[int, int] | None = None
    count: int = 0

    def moves(self):
        return [(r, c) for r, row in enumerate(self.rows) for c, cell in enumerate(row) if not cell]

    def play(self, move):
        rows = [list(row) for row in self.rows]
        rows[move[0]][move[1]] = self.turn + 1
        self.rows, self.last = tuple(map(tuple, rows)), move
        self.count += 1
        self.turn = 1 - self.turn

    def reach(self, dr, dc):
        length = 0
        for r, c in geometry.ray(*self.last, dr, dc, 5):
            if self.rows[r][c] != 2 - self.turn:
                break
            length += 1
        return length

    def won(self):
        return (
            self.count > 0 and max(self.reach(dr, dc) + self.reach(-dr, -dc) for dr, dc in COMPASS[:4]) >= 3
        )

    def is_over(self):
        return self.won() or self.count == 25

    def utility(self, player):
        return self.won() * (-1 if player == self.turn else 1)
