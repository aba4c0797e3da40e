"""What is decided around a run of expectiminimax or of max^n. This is a plan: see `core/plans.py`."""

from collections.abc import Callable

from plywise.game import Game
from plywise.rules import traits
from plywise.runtime.compiled.worker import LineTooLong
from plywise.searches.core.reports import Reports
from plywise.searches.expectimax.compiled.star import OutOfBounds
from plywise.searches.expectimax.compiled.state import ExpectimaxWorker

Attempt = Callable[[bool], None]
"""Runs the search with a new worker. It is told whether that may trust the game's bounds."""


def take_sides(worker: ExpectimaxWorker, root: Game) -> None:
    """The scores are those of the player to move, whose team raises them."""
    hero = traits.viewer_of(root)
    worker.hero, worker.allies = hero, traits.allies_of(root, hero)


def within_bounds(search: Reports, attempt: Attempt) -> None:
    """If the estimates break the game's bounds, start again without those."""
    try:
        attempt(True)
    except OutOfBounds:
        search.best = None
        attempt(False)


def deepen(search: Reports, attempt: Attempt, needs_depth: bool = True) -> None:
    """Too long a line only ends the search, unless it was given a depth, or needs one and has none."""
    try:
        within_bounds(search, attempt)
    except LineTooLong:
        if search.has_depth or (search.best is None and needs_depth):
            raise
