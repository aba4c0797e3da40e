"""The strengths that the page offers. A request names one, so it cannot ask for a longer search."""

from typing import NamedTuple

from plywise.apps.web import caps
from plywise.searches.levels.ladder import TOP_LEVEL

HINT_SECONDS = 1
LEVEL_SECONDS = 5
"""A level takes so long only if the rules are slow. It then moves with what it has found."""


class Strength(NamedTuple):
    """One of the engine's levels, or its full strength for some seconds."""

    title: str
    seconds: float
    level: int | None = None


_REMARKS = {1: ": easiest", TOP_LEVEL: ": hardest"}
LEVELS = {
    **{
        str(level): Strength(f"Level {level}{_REMARKS.get(level, '')}", LEVEL_SECONDS, level)
        for level in range(1, TOP_LEVEL + 1)
    },
    "strong": Strength("Full, 1 s", 1),
    "stronger": Strength("Full, 5 s", 5),
    "strongest": Strength(f"Full, {caps.SEARCH_SECONDS} s", caps.SEARCH_SECONDS),
}
USUAL = "2"
