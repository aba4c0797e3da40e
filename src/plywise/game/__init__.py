"""What a game's author writes against. This package imports nothing else of Plywise."""

from plywise.game.base import CHANCE, Game
from plywise.game.bitboard import Bitboard
from plywise.game.book_format import BookFormat
from plywise.game.drawing import Grid, Piece
from plywise.game.errors import (
    IllegalMoveError,
    InterpretedWarning,
    LimitError,
    NotationError,
    NotationWarning,
    PlywiseError,
    RulesError,
    SettingError,
    UnsupportedGameError,
)
from plywise.game.hooks import hook
from plywise.game.monte_carlo import MonteCarlo
from plywise.game.probcut import ProbCut
from plywise.game.randomness import Random
from plywise.game.record import Record
from plywise.game.selectivity import Selectivity

__all__ = [
    "CHANCE",
    "Bitboard",
    "BookFormat",
    "Game",
    "Grid",
    "IllegalMoveError",
    "InterpretedWarning",
    "LimitError",
    "MonteCarlo",
    "NotationError",
    "NotationWarning",
    "Piece",
    "PlywiseError",
    "ProbCut",
    "Random",
    "Record",
    "RulesError",
    "Selectivity",
    "SettingError",
    "UnsupportedGameError",
    "hook",
]
