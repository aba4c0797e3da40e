"""What a game's author writes against. This package imports nothing else of Plywise."""

from plywise.game.base import CHANCE, Game
from plywise.game.bitboard import Bitboard
from plywise.game.book_format import BookFormat
from plywise.game.drawing.parts import Grid, Piece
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
from plywise.game.randomness import Random
from plywise.game.record import Record
from plywise.game.simulation import Simulation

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
    "Random",
    "Record",
    "RulesError",
    "SettingError",
    "Simulation",
    "UnsupportedGameError",
    "hook",
]
