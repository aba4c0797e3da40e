"""Remembers what a walk of the rules read, so that seeing that none of it has changed is quick."""

import functools
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any


class Witness:
    """Each reading gives some objects, and must give the very same ones again."""

    def __init__(self) -> None:
        self._readings: list[tuple[Callable[[], Iterable[Any]], tuple[Any, ...]]] = []
        self.is_complete = True
        """False if something was read that could change unnoticed."""

    def watch(self, read: Callable[[], Iterable[Any]]) -> None:
        """Add a reading."""
        self._readings.append((read, tuple(read())))

    def watch_names(self, namespace: Mapping[str, Any], names: Iterable[str]) -> None:
        """Watch which names a namespace has, and what some of them stand for."""
        self.watch(namespace.keys)
        self.watch(functools.partial(map, namespace.get, tuple(names)))

    def holds(self) -> bool:
        """Whether nothing has changed."""
        for read, before in self._readings:
            now = tuple(read())
            if len(now) != len(before) or not all(map(operator.is_, now, before)):
                return False
        return True
