"""What the page sends. The names are those of `plywise.explain`'s arguments, and of a link's parts."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Typed:
    """A text of trees. It is only ever read as a notation, never as the name of a file or a game."""

    tree: str = ""
    branching: str = ""
    number: int = 1
    """Which of its trees is meant."""


@dataclass(frozen=True, kw_only=True)
class Query(Typed):
    """A search of a typed-in tree, or with `game` of a position in one of the server's games."""

    game: str | None = None
    position: str | None = None
    moves: list[str] = field(default_factory=list)
    played: str | None = None
    """The move that the engine chose in that position."""
    unfold: bool = False
    """Whether to draw the replies to every move of a game, and not only to the one that is chosen."""
    min_root: bool = False
    algorithm: str | None = None
    depth: int | None = None
    order: str = "left-to-right"
    strict: bool = False
    fail_hard: bool = False
    width: int | None = None


@dataclass(frozen=True, kw_only=True)
class Screen(Query):
    """A search as the stepper has it on show."""

    mode: Literal["watch", "practice"] = "watch"
    step: int = 0


@dataclass(frozen=True, kw_only=True)
class Edit(Typed):
    """A change to the node at `path`: set one of its facts to `text`, add a child, remove it or move it.

    `rest` gives an outcome the probability that the others leave, and `scale` makes a node's own sum to 1.
    """

    action: Literal["value", "name", "player", "probability", "rest", "scale", "add", "remove", "move"]
    path: list[int]
    text: str = ""
    to: int = 0
    """For `move`: its new index among its siblings."""


@dataclass(frozen=True, kw_only=True)
class Shape:
    """The shape of a random tree."""

    branching: str = "3"
    depth: int | None = None
