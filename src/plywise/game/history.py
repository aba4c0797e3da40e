"""The moves or positions that led to a position, in a form that shares them with the earlier positions."""

from collections.abc import Iterator
from typing import Any, TypeAlias

CHUNK = 64

History: TypeAlias = "tuple[Any, ...] | Chain"
"""A short history is a tuple."""


class Chain:
    """A persistent list of chunks. Adding an item copies only the last, so memory grows linearly."""

    __slots__ = ("earlier", "latest", "length")

    def __init__(self, earlier: History, latest: tuple[Any, ...]) -> None:
        self.earlier, self.latest, self.length = earlier, latest, len(earlier) + len(latest)

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Any]:
        rest: History = self
        chunks = []
        while isinstance(rest, Chain):
            chunks.append(rest.latest)
            rest = rest.earlier
        yield from rest
        for chunk in reversed(chunks):
            yield from chunk

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled as a tuple, which takes no recursion."""
        return tuple, (tuple(self),)


def extended(history: History, items: tuple[Any, ...]) -> History:
    """A history with some more items at its end."""
    if not isinstance(history, Chain):
        return history + items if len(history) < CHUNK else Chain(history, items)
    if len(history.latest) < CHUNK:
        return Chain(history.earlier, history.latest + items)
    return Chain(history, items)
