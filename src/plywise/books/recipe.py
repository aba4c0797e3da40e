"""How the positions of a book are searched. The book stores this, so that a build can resume the same way."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from plywise.game import SettingError
from plywise.game.quantities import check_amount
from plywise.runtime.limits import DEFAULT_TIME, Limits

REPLIES = ("all", "book")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The keywords of `build_book` that have these names."""

    solve: bool = False
    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    margin: float | None = None
    replies: str = "all"

    def __post_init__(self) -> None:
        Limits(self.time, self.depth, self.nodes)
        if self.depth is not None and self.solve:
            raise SettingError("give solve or depth, not both: the solver searches to the end")
        if self.depth == 0:
            raise SettingError("depth must be at least 1, for a search to find a move")
        if self.margin is not None and (self.margin != 0 or isinstance(self.margin, bool)):
            check_amount("margin", self.margin, "the game's units")
        if self.replies not in REPLIES:
            raise SettingError(f"replies must be {' or '.join(REPLIES)}, not {self.replies!r}")

    @classmethod
    def following(cls, stored: dict[str, Any], given: dict[str, Any]) -> "Recipe":
        """The `given` settings, and the rest as they were `stored`. A new limit replaces all old ones."""
        method = ("solve", "time", "depth", "nodes")
        names = [field.name for field in dataclasses.fields(cls)]
        kept = [name for name in names if name not in method or given.keys().isdisjoint(method)]
        return cls(**{name: stored[name] for name in kept if name in stored} | given)

    @property
    def is_timed(self) -> bool:
        """Whether a busy machine would give other answers."""
        return self.time is not None or (not self.solve and self.depth is self.nodes is None)

    def stored(self) -> dict[str, Any]:
        """The recipe as a book's heading stores it."""
        facts = dataclasses.asdict(self) | ({"time": self.time or DEFAULT_TIME} if self.is_timed else {})
        return {name: value for name, value in facts.items() if value is not None and value is not False}
