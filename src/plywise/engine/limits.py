"""When a search stops."""

import math
import numbers
from dataclasses import dataclass
from typing import Any

from plywise.engine.worker import MAX_PLY
from plywise.game import LimitError, SettingError


@dataclass(frozen=True)
class Limits:
    """The first of these that is reached stops the search. None is no limit."""

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None

    def __post_init__(self) -> None:
        if self.time is not None:
            check_amount("time", self.time, "seconds")
        if self.nodes is not None:
            check_count("nodes", self.nodes, least=1)
        if self.depth is not None:
            check_count("depth", self.depth, least=0)
            if self.depth > MAX_PLY:
                raise LimitError(
                    f"depth is {self.depth}, but the longest line that can be searched is {MAX_PLY}"
                )


def check_count(name: str, count: Any, least: int, most: float = math.inf) -> None:
    """Refuse what is not a whole number in a range."""
    if isinstance(count, bool) or not isinstance(count, numbers.Integral) or not least <= int(count) <= most:
        limit = f"at least {least}" if most == math.inf else f"from {least} to {most}"
        raise SettingError(f"{name} must be a whole number, {limit}, not {count!r}")


def check_amount(name: str, amount: Any, unit: str) -> None:
    """Refuse what is not a number above zero."""
    if isinstance(amount, bool) or not isinstance(amount, numbers.Real) or not float(amount) > 0:
        raise SettingError(f"{name} must be a number of {unit} above 0, not {amount!r}")
