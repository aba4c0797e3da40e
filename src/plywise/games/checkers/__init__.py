"""English checkers on bitboards."""

from plywise.games.checkers.rules import Checkers

__all__ = ["Checkers"]
