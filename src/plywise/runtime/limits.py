"""When a search stops."""

from dataclasses import dataclass

from plywise.compiler.native import is_compiled
from plywise.game import LimitError
from plywise.game.quantities import check_amount, check_count
from plywise.runtime.compiled.worker import MAX_PLY, NO_LIMIT

DEFAULT_TIME = 1.0
"""The seconds that a search takes if it is given no limit."""


@dataclass(frozen=True)
class Limits:
    """The first of these that is reached stops the search. None is no limit."""

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None

    def __post_init__(self) -> None:
        if is_compiled():  # Whoever starts a compiled plan has checked its limits.
            return
        if self.time is not None:
            check_amount("time", self.time, "seconds")
        if self.nodes is not None:
            check_count("nodes", self.nodes, least=1)
        if self.depth is not None:
            check_count("depth", self.depth, least=0)
            if self.depth > MAX_PLY:
                longest = f"the longest line that can be searched is {MAX_PLY}"
                raise LimitError(f"depth is {self.depth}, but {longest}")

    def share(self, share: float) -> "Limits":
        """A share of the time and of the nodes, to any depth."""
        time = None if self.time is None else self.time * share
        return Limits(time, None, None if self.nodes is None else max(1, self.nodes_left(0, share)))

    def capped(self, depth: int | None, nodes: int | None) -> "Limits":
        """These limits, and two more."""
        return Limits(self.time, _lesser(self.depth, depth), _lesser(self.nodes, nodes))

    def share_used(self, seconds: float, nodes: int) -> float:
        """The share of the time or of the nodes that so many come to, whichever is greater."""
        of_time = 0.0 if self.time is None else seconds / self.time
        return min(1.0, max(of_time, 0.0 if self.nodes is None else nodes / self.nodes))

    def nodes_left(self, used: int, share: float = 1.0) -> int:
        """What is left of a share of the nodes."""
        if self.nodes is None:
            return NO_LIMIT
        allowed = min(self.nodes, NO_LIMIT) * share
        return max(0, (int(allowed) if allowed < float(NO_LIMIT) else NO_LIMIT) - used)


def search_limits(
    time: float | None, depth: int | None, nodes: int | None, has_level: bool = False
) -> Limits:
    """The limits that are given, or the default time if there are none. A level ends by itself."""
    is_endless = time is None and depth is None and nodes is None and not has_level
    return Limits(DEFAULT_TIME if is_endless else time, depth, nodes)


def _lesser(one: int | None, other: int | None) -> int | None:
    return one if other is None else other if one is None else min(one, other)
