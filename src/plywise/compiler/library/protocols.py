"""Python's protocols, for the user's own classes."""

import itertools
from collections.abc import Iterator
from typing import Any

from plywise.compiler.native import endless


@endless
def by_next(iterator: Any) -> Iterator[Any]:
    """A loop over something with `__next__`."""
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


def by_index(sequence: Any) -> Iterator[Any]:
    """A loop over something that has only `__getitem__`."""
    for index in itertools.count():
        try:
            item = sequence[index]
        except (IndexError, StopIteration):
            return
        yield item


def exhaust(items: Any) -> None:
    """Run a generator for its effects."""
    for _ in items:
        pass
