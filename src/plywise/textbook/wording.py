"""Numbers as they are shown to people."""

from fractions import Fraction
from math import inf
from typing import Any

ALPHA, BETA = "\N{GREEK SMALL LETTER ALPHA}", "\N{GREEK SMALL LETTER BETA}"
RELATIONS = {"exact": "=", "lower": "≥", "upper": "≤"}
LONGEST_FLOAT = 10
TASK = "Run alpha-beta from left to right. Give each node its value or bound, and mark the cuts."
"""What an exercise asks for."""


def number_text(number: Any, decided: bool = False) -> str:
    """A number in few characters. `decided` marks the utility of a won or lost game."""
    if number in (inf, -inf):
        text = "∞" if number > 0 else "-∞"
    elif isinstance(number, int) or (isinstance(number, Fraction) and _is_plain_fraction(number)):
        text = str(number)
    else:
        text = repr(float(number) + 0.0).removesuffix(".0")
        text = text if len(text) <= LONGEST_FLOAT else f"{float(number):.6g}"
    return f"{'win' if number > 0 else 'loss'} {text}" if decided else text


def _is_plain_fraction(number: Fraction) -> bool:
    """True of 1/3, but not of 1/4, which reads better as 0.25."""
    return number.denominator < 1000 and 10_000 % number.denominator != 0


def player_text(player: str) -> str:
    """`MAX`, `MIN` or `chance`."""
    return player if player == "chance" else player.upper()


def window_text(alpha: str, beta: str) -> str:
    """A window, from the text of its ends."""
    return f"{ALPHA}={alpha} {BETA}={beta}"
