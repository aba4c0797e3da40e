"""Refuses the numbers that make no sense as options."""

import math
import numbers
from typing import Any

from plywise.game.errors import SettingError


def check_count(name: str, count: Any, least: int, most: float = math.inf) -> int:
    """`count` as an int. Refuses what is not a whole number in a range."""
    if isinstance(count, bool) or not isinstance(count, numbers.Integral) or not least <= int(count) <= most:
        limit = f"at least {least}" if most == math.inf else f"from {least} to {most}"
        raise SettingError(f"{name} must be a whole number, {limit}, not {count!r}")
    return int(count)


def check_amount(name: str, amount: Any, unit: str) -> None:
    """Refuse what is not a number above zero."""
    if isinstance(amount, bool) or not isinstance(amount, numbers.Real) or not float(amount) > 0:
        raise SettingError(f"{name} must be a number of {unit} above 0, not {amount!r}")


def is_margin(number: Any) -> bool:
    """Whether it is a finite number of 0 or more."""
    return isinstance(number, numbers.Real) and 0 <= float(number) < math.inf
