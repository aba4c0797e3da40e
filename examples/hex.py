"""Hex on a small board, with the hooks of partition search: `plywise solve examples/hex.py --set size=5`.

Player 0 joins the top row to the bottom one, and player 1 joins the sides. A reason is the set of cells that
the winner needs. The loser's stones anywhere else make no difference.
"""

from string import ascii_lowercase
from typing import ClassVar

import plywise
from plywise.parts import Cell, HexGrid, Piece


class Hex(plywise.Game):
    size: ClassVar[int] = 4
    stones: list[int] = [0, 0]
    """Each player's cells as bits. A row has one spare bit, so that nothing wraps. Up to 7 rows fit."""

    def moves(self):
        taken = self.stones[0] | self.stones[1]
        cells = (row * (self.size + 1) + column for row in range(self.size) for column in range(self.size))
        return [cell for cell in cells if not taken >> cell & 1]

    def play(self, cell):
        self.stones[self.turn] |= 1 << cell
        self.turn = 1 - self.turn

    def chain(self, player):
        """The stones that are joined to the player's first edge, if they reach the other. Otherwise 0."""
        step, across = (self.size + 1, 1) if player else (1, self.size + 1)
        edge = sum(1 << step * place for place in range(self.size))
        chain, grown = 0, self.stones[player] & edge
        while grown != chain:
            chain = grown
            for shift in (1, self.size, self.size + 1):
                grown |= (chain << shift | chain >> shift) & self.stones[player]
        return chain if chain >> across * (self.size - 1) & edge else 0

    def is_over(self):
        return self.chain(1 - self.turn) != 0

    def utility(self, player):
        return -1 if player == self.turn else 1

    @plywise.hook
    def priority(self, cell):
        """The centre goes first, and then the short diagonal."""
        row, column = divmod(cell, self.size + 1)
        return -abs(row - column) - 2 * abs(row + column - (self.size - 1))

    @plywise.hook
    def outline(self):
        """Positions are compared if the player who has just moved has the same stones in them."""
        return self.stones[1 - self.turn], self.stones[0], self.stones[1]

    @plywise.hook
    def assured(self, player, utility):
        if utility <= -1:
            return 0
        return self.chain(player) or None if utility <= 1 else None

    @plywise.hook
    def reason_before(self, cell, reason):
        return reason | 1 << cell

    @plywise.hook
    def refutes(self, cell, other, reason):
        """A move outside the cells that the winner needs loses in the same way."""
        return None if reason >> other & 1 else reason

    @plywise.hook
    def player_name(self, player):
        return ("Blue", "Red")[player]

    @plywise.hook
    def move_label(self, cell):
        row, column = divmod(cell, self.size + 1)
        return f"{ascii_lowercase[column]}{row + 1}"

    @plywise.hook
    def draw(self):
        lines = range(self.size)
        cells = [[self.hexagon(row * (self.size + 1) + column) for column in lines] for row in lines]
        return HexGrid(cells, ascii_lowercase[: self.size], [str(row + 1) for row in lines], edges=(0, 1))

    def hexagon(self, cell):
        return Cell([Piece(player=player) for player in (0, 1) if self.stones[player] >> cell & 1], spot=cell)
