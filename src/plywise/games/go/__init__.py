"""Go, with area scoring and positional superko."""

from plywise.games.go.game import Go

__all__ = ["Go"]
