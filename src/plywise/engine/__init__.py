"""The search, one technique a file. `docs/architecture.md` says which parts are compiled."""

from plywise.engine.functions import perft, search, solve
from plywise.engine.interface import Engine
from plywise.engine.probcut_fitting import fit_probcut
from plywise.engine.result import Result

__all__ = ["Engine", "Result", "fit_probcut", "perft", "search", "solve"]
