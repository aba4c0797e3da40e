"""Chess."""

from plywise.games.chess.game import Chess

__all__ = ["Chess"]
