"""Othello on bitboards."""

from plywise.games.othello.rules import Othello

__all__ = ["Othello"]
