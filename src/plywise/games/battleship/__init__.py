"""Battleship on 10x10 squares, with ships of 5, 4, 3, 3 and 2. Sinkings are announced."""

from plywise.games.battleship.rules import Battleship

__all__ = ["Battleship"]
