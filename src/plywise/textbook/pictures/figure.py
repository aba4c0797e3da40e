"""What a picture shows, in no particular format. All its text is printable and of bounded length."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

Form = Literal["max", "min", "chance", "leaf", "more"]
"""`more` stands for siblings that there is no room for."""


@dataclass(eq=False)
class Spot:
    """A node of a picture."""

    form: Form
    node: int | None = None
    name: str = ""
    caption: str = ""
    """A leaf's value, or an inner node's with its relation, such as `≤ 2`."""
    window: str = ""
    edge: str = ""
    """The move or the probability that leads here."""
    folded: str = ""
    """What lies below, if that is not drawn."""
    reason: str = ""
    """Why it was skipped, if it is the root of a skipped subtree."""
    board_size: tuple[float, float] = (0, 0)
    """The room to leave above it for a diagram of its position."""
    is_deep: bool = False
    is_skipped: bool = False
    is_principal: bool = False
    children: list[Spot] = field(default_factory=list)

    def walk(self) -> Iterator[Spot]:
        """This spot and those below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def erase_search(self) -> None:
        """Leave only the leaves' values on this spot and those below it."""
        for spot in self.walk():
            spot.caption = spot.caption if spot.form in ("leaf", "more") else ""
            spot.window = spot.reason = ""
            spot.is_skipped = spot.is_principal = spot.is_deep = False


@dataclass(frozen=True)
class Figure:
    """A tree with its words."""

    root: Spot
    title: str | None
    summary: str
    reasons: Sequence[str] = ()
    has_blanks: bool = False
    """Whether to leave room for a student's answers."""
