"""Write the rules of a game in plain Python; get a player that runs at native speed."""

import importlib
from typing import TYPE_CHECKING, Any

from plywise.game import (
    CHANCE,
    Bitboard,
    BookFormat,
    Game,
    Grid,
    IllegalMoveError,
    InterpretedWarning,
    LimitError,
    MonteCarlo,
    NotationError,
    NotationWarning,
    Piece,
    PlywiseError,
    ProbCut,
    Random,
    Record,
    RulesError,
    Selectivity,
    SettingError,
    UnsupportedGameError,
    hook,
)

if TYPE_CHECKING:
    from plywise.arena import MatchResult, Player, match
    from plywise.engine import Engine, Result, fit_probcut, perft, search, solve
    from plywise.engine.books import Book, BookMove
    from plywise.engine.hidden.strategy import Strategy
    from plywise.engine.learned.model import Model
    from plywise.engine.tablebases.endgames import Endgames
    from plywise.engine.tablebases.table import EndgameTable
    from plywise.knowledge.books import build_book
    from plywise.knowledge.endgame_building import build_endgames
    from plywise.knowledge.training.interface import train
    from plywise.knowledge.training.progress import Generation
    from plywise.textbook import Trace, explain

__version__ = "0.1.0"

__all__ = [
    "CHANCE",
    "Bitboard",
    "Book",
    "BookFormat",
    "BookMove",
    "EndgameTable",
    "Endgames",
    "Engine",
    "Game",
    "Generation",
    "Grid",
    "IllegalMoveError",
    "InterpretedWarning",
    "LimitError",
    "MatchResult",
    "Model",
    "MonteCarlo",
    "NotationError",
    "NotationWarning",
    "Piece",
    "Player",
    "PlywiseError",
    "ProbCut",
    "Random",
    "Record",
    "Result",
    "RulesError",
    "Selectivity",
    "SettingError",
    "Strategy",
    "Trace",
    "UnsupportedGameError",
    "build_book",
    "build_endgames",
    "explain",
    "fit_probcut",
    "hook",
    "match",
    "perft",
    "search",
    "solve",
    "train",
]

_IMPORTED_ON_USE = dict.fromkeys(
    ("Engine", "Result", "fit_probcut", "perft", "search", "solve"), "plywise.engine"
)
_IMPORTED_ON_USE |= dict.fromkeys(("Trace", "explain"), "plywise.textbook")
_IMPORTED_ON_USE |= dict.fromkeys(("MatchResult", "Player", "match"), "plywise.arena")
_IMPORTED_ON_USE |= {
    "Generation": "plywise.knowledge.training.progress",
    "Model": "plywise.engine.learned.model",
    "Strategy": "plywise.engine.hidden.strategy",
    "train": "plywise.knowledge.training.interface",
    "EndgameTable": "plywise.engine.tablebases.table",
    "Endgames": "plywise.engine.tablebases.endgames",
    "build_endgames": "plywise.knowledge.endgame_building",
}
_IMPORTED_ON_USE |= dict.fromkeys(("Book", "BookMove"), "plywise.engine.books")
_IMPORTED_ON_USE |= {"build_book": "plywise.knowledge.books"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _IMPORTED_ON_USE:
            raise AttributeError(f"module 'plywise' has no attribute {name!r}")
        return getattr(importlib.import_module(_IMPORTED_ON_USE[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
