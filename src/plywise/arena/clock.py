"""A player's clock."""

import math
import re
from dataclasses import dataclass, replace
from typing import Self

from plywise.game import SettingError

NUMBER = r"(\d+\.?\d*|\.\d+)"
CONTROL = re.compile(rf"(?:(\d{{1,9}})/)?{NUMBER}(?:\+{NUMBER})?")


@dataclass(frozen=True)
class Clock:
    """Times are in seconds. With `moves_to_go`, more time comes after that many moves."""

    left: float
    increment: float = 0.0
    moves_to_go: int | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """A clock at the start of a game, from `[MOVES/]SECONDS[+INCREMENT]`."""
        if found := CONTROL.fullmatch("".join(str(text).split())):
            clock = cls(float(found[2]), float(found[3] or 0), int(found[1]) if found[1] else None)
            if clock.left > 0 and clock.moves_to_go != 0 and math.isfinite(clock.left + clock.increment):
                return clock
        raise SettingError(f"a clock is [MOVES/]SECONDS[+INCREMENT], as in 2+0.02 or 40/60, not {text!r}")

    def after(self, seconds: float, start: "Clock") -> Self:
        """The clock after a move that took this long, in a game that began with `start`."""
        left = self.left - seconds + self.increment
        if self.moves_to_go == 1:
            return replace(self, left=left + start.left, moves_to_go=start.moves_to_go)
        return replace(self, left=left, moves_to_go=self.moves_to_go and self.moves_to_go - 1)

    def __str__(self) -> str:
        moves = f"{self.moves_to_go}/" if self.moves_to_go else ""
        return f"{moves}{self.left:g}" + (f"+{self.increment:g}" if self.increment else "")
