"""How far a search by CFR goes, and how it draws its move. This is a plan: see `searches/core/plans.py`."""

from plywise.runtime.compiled.worker import NO_LIMIT
from plywise.runtime.limits import Limits
from plywise.searches.core.book_choice import draw

SEARCH_TARGET = 1e-4
"""An exploitability, as a share of the most that a game can win or lose."""
TARGET_PER_POSITION, COARSEST_TARGET = 1e-9, 1e-3
"""A larger tree gets a coarser target, since its iterations are both slower and more."""
SEARCH_WORK = 200_000_000
"""The iterations, times the size of the tree, of a search that has no limit of time."""


def target_for(stake: float, size: int, least: float = SEARCH_TARGET) -> float:
    """The exploitability to aim at, in a tree of a size."""
    return stake * min(max(least, TARGET_PER_POSITION * size), COARSEST_TARGET)


def iterations_for(limits: Limits, size: int, samples: int) -> int:
    """The most iterations of a search."""
    work = SEARCH_WORK if limits.time is None else NO_LIMIT // 2
    return max(1, min(work // size, samples))


def drawn(shares: list[float], codes: list[int], seed: int) -> int:
    """The index of a move, by its share. Moves go by their stable codes, so their order plays no part."""
    order = sorted(range(len(codes)), key=lambda index: codes[index])
    weights = [shares[index] if any(shares) else 1.0 for index in order]
    return order[draw(weights, 0, seed) or 0]
