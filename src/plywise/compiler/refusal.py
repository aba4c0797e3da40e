"""How the compiler declines a game, and how compiled code gives up."""

from dataclasses import dataclass


class Unsupported(Exception):
    """The compiler has no native code with exactly the meaning of some Python."""

    def __init__(self, reason: str, advice: str = "", place: tuple[str, int] | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.advice = advice
        self.place = place
        """The file and line in the user's code."""


@dataclass(frozen=True)
class Fault:
    """A place where compiled code gives up."""

    file: str
    line: int
    reason: str
    signal: str = ""
    """The name of the engine's `Signal`, if it is not the rules that failed."""
