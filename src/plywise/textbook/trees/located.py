"""Lists, mappings and words that remember the line on which they were typed."""

from typing import Any, NamedTuple

from plywise.game import NotationError, PlywiseError


class Group(list[Any]):
    """What stood between a pair of brackets."""

    __slots__ = ("bracket", "line")

    def __init__(self, items: Any = (), line: int = 0, bracket: str = "[") -> None:
        super().__init__(items)
        self.line, self.bracket = line, bracket


class Table(dict[Any, Any]):
    """A mapping, with the line of each key where that is worth keeping."""

    __slots__ = ("line", "lines")

    def __init__(self, line: int, /, **entries: Any) -> None:
        super().__init__(entries)
        self.line = line
        self.lines: dict[Any, int] | None = None


class Word(str):
    """A name, quoted or bare."""

    line: int


class Pair(NamedTuple):
    """`key: item` or `key = item`."""

    key: Any
    item: Any
    line: int


def word(text: str, line: int) -> Word:
    """`text` as a `Word`."""
    result = Word(text)
    result.line = line
    return result


def line_of(item: object, otherwise: int = 0) -> int:
    """The line of `item`. Python's own data has none, which is 0."""
    return item.line or otherwise if isinstance(item, Group | Table | Word | Pair) else otherwise


def fault(line: int, cause: str) -> NotationError:
    """The error for a mistake on a line."""
    return NotationError(f"line {line}: {cause}" if line else cause)


def located(error: PlywiseError, line: int) -> PlywiseError:
    """`error` with its line, unless it has one."""
    return error if not line or str(error).startswith("line ") else type(error)(f"line {line}: {error}")
