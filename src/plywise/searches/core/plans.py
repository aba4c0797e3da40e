"""What a plan may ask of the searches.

A *plan* is the code that decides around the native searches: which to run, within which limits, and what
their results mean. It is plain enough both for Python to run and for the compiler to take. Python runs it for
`search`, which therefore waits for none of it to be compiled. A player that needs no Python has it compiled.

So a plan keeps to what compiles, and reaches threads, memory and the user's objects only through abstract
classes. `searches/hosted.py` and the drivers fill those in with Python, and `searches/standalone/` without.
A plan has no `with`, and catches nothing but a `Signal`, since any other handler would slow the rules.
"""

import abc
from typing import Any

from plywise.compiler.native import Record
from plywise.runtime.limits import Limits
from plywise.searches.core.result import Result, Spending


class Route(Record):
    """What a plan needs to know of the method that has been chosen."""

    is_mcts: bool
    has_depth: bool
    may_combine: bool
    """Whether the caller has left the search free to use other methods too."""
    has_only_ends: bool
    """Whether it searches to a depth with nothing to go by but finished games."""


class Searches(abc.ABC):
    """The searches of one root, in one call. Their limits count from the start of that call."""

    route: Route
    spending: Spending
    lines: int
    """How many lines the caller wants."""
    seed: int
    has_chance: bool
    is_chance_next: bool

    @abc.abstractmethod
    def search(self, limits: Limits, lines: int) -> Result:
        """The result of the chosen method."""

    @abc.abstractmethod
    def sample(self, limits: Limits, runners_up: int) -> Result:
        """The result of MCTS, with at least so many alternatives."""

    @abc.abstractmethod
    def look_ahead(self, limits: Limits, moves: list[Any] | None) -> Result | None:
        """The result of a search to a depth, of some moves or all. None if only MCTS copes with the game."""

    @abc.abstractmethod
    def looks_ahead(self) -> bool:
        """What the game's `MonteCarlo` says."""

    @abc.abstractmethod
    def ends_within(self, plies: int) -> bool:
        """Whether random games last no longer than this on average, not counting the moves of chance."""

    @abc.abstractmethod
    def allowed(self, moves: list[Any]) -> list[Any]:
        """Those of some later positions' moves that the search may choose at the root too."""

    @abc.abstractmethod
    def style(self, level: int) -> tuple[float, int, float]:
        """The `Style` of `levels/ladder.py` in which a level plays the game with a search to a depth."""

    def is_stopped(self) -> bool:
        """Whether the caller has ended the call."""
        return False

    def overtime(self, limits: Limits) -> Limits:
        """These limits, or after a stop those of a last short search."""
        return limits

    def announce(self, result: Result) -> Result:
        """Tell the caller of a result that no search has reported, and return it."""
        return result
