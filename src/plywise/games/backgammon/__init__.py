"""Backgammon for money, without the cube."""

from plywise.games.backgammon.rules import Backgammon

__all__ = ["Backgammon"]
