"""Hex. Player 0 joins top to bottom, player 1 left to right. No swap rule."""

from collections import deque
from string import ascii_lowercase
from typing import ClassVar

import plywise
from plywise.parts import HexGrid, Piece

DIRECTIONS = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]


class Hex(plywise.Game):
    size: ClassVar[int] = 7
    stones: dict[tuple[int, int], int] = {}

    def moves(self):
        return [(r, c) for r in range(self.size) for c in range(self.size) if (r, c) not in self.stones]

    def play(self, move):
        self.stones[move] = self.turn
        self.turn = 1 - self.turn

    def connected(self, player):
        start = [cell for cell, owner in self.stones.items() if owner == player and cell[player] == 0]
        seen, queue = set(start), deque(start)
        while queue:
            cell = queue.popleft()
            if cell[player] == self.size - 1:
                return True
            for dr, dc in DIRECTIONS:
                neighbour = (cell[0] + dr, cell[1] + dc)
                if neighbour not in seen and self.stones.get(neighbour) == player:
                    seen.add(neighbour)
                    queue.append(neighbour)
        return False

    def is_over(self):
        return self.connected(1 - self.turn)

    def utility(self, player):
        return 1 if self.connected(player) else -1

    def __str__(self):
        marks = {0: "X", 1: "O", None: "."}
        return "\n".join(
            " " * r + " ".join(marks[self.stones.get((r, c))] for c in range(self.size))
            for r in range(self.size)
        )

    @plywise.hook
    def player_name(self, player):
        return ("Blue", "Red")[player]

    @plywise.hook
    def move_label(self, move):
        return f"{ascii_lowercase[move[1]]}{move[0] + 1}"

    @plywise.hook
    def draw(self):
        lines, stones = range(self.size), {cell: Piece(player=owner) for cell, owner in self.stones.items()}
        cells = [[stones.get((r, c)) for c in lines] for r in lines]
        return HexGrid(cells, ascii_lowercase[: self.size], [str(r + 1) for r in lines], edges=(0, 1))
