"""Write the rules of a game in plain Python; get a player that runs at native speed."""

import importlib
from typing import TYPE_CHECKING, Any

from plywise import game
from plywise.game import *  # noqa: F403
from plywise.game.version import VERSION as _VERSION

if TYPE_CHECKING:
    from plywise import parts as parts
    from plywise import studies as studies
    from plywise.apps.cli.check_report import CheckReport as CheckReport
    from plywise.apps.cli.functions import check as check
    from plywise.apps.cli.functions import play as play
    from plywise.apps.cli.functions import serve as serve
    from plywise.arena import MatchResult as MatchResult
    from plywise.arena import Player as Player
    from plywise.arena import Standing as Standing
    from plywise.arena import TournamentResult as TournamentResult
    from plywise.arena import match as match
    from plywise.arena import tournament as tournament
    from plywise.books.book import Book as Book
    from plywise.books.building import build_book as build_book
    from plywise.books.moves import BookMove as BookMove
    from plywise.certificates.verifier import Verdict as Verdict
    from plywise.certificates.verifier import verify as verify
    from plywise.engine import Engine as Engine
    from plywise.engine import Result as Result
    from plywise.engine import fit_probcut as fit_probcut
    from plywise.engine import perft as perft
    from plywise.engine import search as search
    from plywise.engine import solve as solve
    from plywise.engine.native_function import native as native
    from plywise.exporting.interface import export as export
    from plywise.learning.model import Model as Model
    from plywise.playtesting import Playtest as Playtest
    from plywise.playtesting import Playtests as Playtests
    from plywise.playtesting import playtest as playtest
    from plywise.searches.core.probcut import ProbCut as ProbCut
    from plywise.searches.core.selectivity import Selectivity as Selectivity
    from plywise.searches.counting import PositionCount as PositionCount
    from plywise.searches.counting import count as count
    from plywise.searches.hidden.cfr.strategy import Strategy as Strategy
    from plywise.tablebases.building import build_endgames as build_endgames
    from plywise.tablebases.endgames import Endgames as Endgames
    from plywise.tablebases.table import EndgameOutcome as EndgameOutcome
    from plywise.tablebases.table import EndgameTable as EndgameTable
    from plywise.textbook import Trace as Trace
    from plywise.textbook import explain as explain
    from plywise.training.interface import train as train
    from plywise.training.progress import Generation as Generation
    from plywise.tuning import Tuning as Tuning
    from plywise.tuning import tune as tune

__version__ = _VERSION

_ON_USE = {
    "apps.cli.check_report": ("CheckReport",),
    "apps.cli.functions": ("check", "play", "serve"),
    "arena": ("MatchResult", "Player", "Standing", "TournamentResult", "match", "tournament"),
    "books.book": ("Book",),
    "books.moves": ("BookMove",),
    "books.building": ("build_book",),
    "certificates.verifier": ("Verdict", "verify"),
    "engine": ("Engine", "Result", "fit_probcut", "perft", "search", "solve"),
    "engine.native_function": ("native",),
    "exporting.interface": ("export",),
    "learning.model": ("Model",),
    "training.interface": ("train",),
    "training.progress": ("Generation",),
    "playtesting": ("Playtest", "Playtests", "playtest"),
    "searches.core.probcut": ("ProbCut",),
    "searches.core.selectivity": ("Selectivity",),
    "searches.counting": ("PositionCount", "count"),
    "searches.hidden.cfr.strategy": ("Strategy",),
    "tablebases.building": ("build_endgames",),
    "tablebases.endgames": ("Endgames",),
    "tablebases.table": ("EndgameOutcome", "EndgameTable"),
    "textbook": ("Trace", "explain"),
    "tuning": ("Tuning", "tune"),
}
"""The names that are imported when they are first used, by their module."""
_MODULE_OF = {name: module for module, names in _ON_USE.items() for name in names}
_PUBLIC_PACKAGES = ("adapters", "games", "parts", "studies", "textbook")

if not TYPE_CHECKING:
    __all__ = sorted([*game.__all__, *_MODULE_OF], key=lambda name: (not name.isupper(), name))

    def __getattr__(name: str) -> Any:
        if name in _PUBLIC_PACKAGES:
            return importlib.import_module(f"plywise.{name}")
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'plywise' has no attribute {name!r}")
        return getattr(importlib.import_module(f"plywise.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
