"""The source of an algorithm, for a stepper to show, and the way from a running frame to its line."""

import ast
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from plywise.textbook import algorithms


@dataclass(frozen=True)
class Listing:
    """The lines of an algorithm and of the functions that it calls, without their docstrings."""

    lines: tuple[str, ...]
    indexes: dict[CodeType, dict[int, int]]
    searching: frozenset[CodeType]
    """The functions that search one node: those that keep a value `v`."""

    def line_of(self, frame: FrameType) -> int:
        """The index of the line that `frame` is running."""
        return self.indexes[frame.f_code][frame.f_lineno]


@functools.cache
def listing_of(algorithm: Callable[..., Any]) -> Listing:
    """The listing that starts with `algorithm`."""
    functions, indexes = [algorithm], {}
    lines: list[str] = []
    for function in functions:
        source, first = inspect.getsourcelines(function)
        docstring = ast.parse("".join(source)).body[0].body[0]  # type: ignore[attr-defined]
        index = indexes[function.__code__] = dict[int, int]()
        for offset, line in enumerate(source):
            index[first + offset] = len(lines)
            if not docstring.lineno <= offset + 1 <= docstring.end_lineno:
                lines.append(line.rstrip())
        lines.append("")
        for name in function.__code__.co_names:
            called = function.__globals__.get(name)
            is_ours = inspect.isfunction(called) and called.__module__.startswith(algorithms.__name__)
            if called is not None and is_ours and called not in functions:
                functions.append(called)
    return Listing(tuple(lines[:-1]), indexes, frozenset(code for code in indexes if "v" in code.co_varnames))
