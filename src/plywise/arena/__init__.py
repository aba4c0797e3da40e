"""Matches between players, and what their results say of strength."""

from plywise.arena.matches import match
from plywise.arena.player import Player
from plywise.arena.result import MatchResult

__all__ = ["MatchResult", "Player", "match"]
