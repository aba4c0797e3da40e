"""A position's state as plain data, which can be hashed, and which no later move changes.

A plain value is an atom, a tuple, a frozenset, a `Table` or a `Record`. Arrays, lists and deques become
tuples, and the member of an enum becomes its name.
"""

import array
import enum
import functools
import numbers
import re
from collections import deque
from collections.abc import Mapping, Sized
from dataclasses import dataclass
from typing import Any

from plywise.game.state.analysis.parts import Kind, kind_in
from plywise.game.state.values import ATOMS, attributes_of, is_flat

DEEPEST = 8
ELIDED = "…"
"""Stands for an object inside one of its own class, such as the last position, or for what lies too deep."""
ABSENT = "(absent)"
"""The value at a path that leads nowhere in this position."""

AXES = frozenset("row col column rank file x y z q r s c i j".split())
"""The names that people give to coordinates."""

Path = tuple[Any, ...]
"""The attributes, keys and indices that lead to a part of a plain value."""


class Table(dict[Any, Any]):
    """A dict that nothing changes."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


@dataclass(frozen=True)
class Record:
    """An object or a named tuple: the name of its class, its attributes, and its own `str` if it has one."""

    kind: str
    parts: Table
    text: str = ""


def plain(value: Any, holders: tuple[Any, ...] = ()) -> Any:
    """A value as plain data. `holders` are the objects and containers around it."""
    cls = type(value)
    if cls in ATOMS or (cls in (tuple, frozenset) and is_flat(value)):
        return value
    if isinstance(value, enum.Enum):
        return _member(value)
    if hasattr(cls, "dtype") or cls is array.array:
        return plain(value.tolist(), holders)
    if len(holders) > DEEPEST or id(value) in map(id, holders):
        return ELIDED
    inner = (*holders, value)
    if isinstance(value, Mapping):
        return Table({plain(key, inner): plain(item, inner) for key, item in value.items()})
    if isinstance(value, list | tuple | deque | set | frozenset | range | bytearray):
        if hasattr(cls, "_fields"):
            return _record(value, dict(zip(cls._fields, value, strict=True)), holders)
        if cls is range and len(value) > 1000:
            return str(value)
        items = value if is_flat(value) else [plain(item, inner) for item in value]
        return frozenset(items) if isinstance(value, set | frozenset) else tuple(items)
    kind = kind_in(object, cls)
    if kind is Kind.INSTANCE:
        return ELIDED if hasattr(cls, "__anatomy__") else _record(value, attributes_of(value), holders)
    if isinstance(value, numbers.Integral):
        return int(value)
    if kind in (Kind.METHOD, Kind.RESOURCE):
        return ELIDED
    if kind is Kind.CODE:
        return str(getattr(value, "__name__", cls.__name__))
    return own_text(value) or _repr(value)


def length_of(value: Any) -> int:
    """The number of items in a container or an array, and 0 for any other value."""
    if hasattr(type(value), "dtype"):
        return int(value.size)
    return len(value) if isinstance(value, Sized) else 0


def own_text(value: Any) -> str:
    """An object's `str`, if its class defines one that works."""
    try:
        return "" if type(value).__str__ is object.__str__ else str(value)  # type: ignore[comparison-overlap]
    except Exception:
        return ""


def parts_of(value: Any) -> Mapping[Any, Any]:
    """The parts of a plain value that a path can lead to, by their attributes, keys or indices."""
    if isinstance(value, Record):
        return value.parts
    return value if isinstance(value, Table) else dict(enumerate(value)) if isinstance(value, tuple) else {}


def part_at(value: Any, path: Path) -> Any:
    """The part at the end of a path, or `ABSENT`."""
    for step in path:
        value = parts_of(value).get(step, ABSENT)
    return value


def items_of(value: Any) -> tuple[Any, ...]:
    """The items of a sequence, or those of a set in their natural order. Other values have none."""
    if isinstance(value, frozenset):
        return tuple(sorted(value, key=in_order))
    return value if isinstance(value, tuple) else ()


def is_int(value: Any) -> bool:
    """Whether a value is an int and not a bool."""
    return isinstance(value, int) and not isinstance(value, bool)


def is_atom(value: Any) -> bool:
    """Whether a plain value has no parts."""
    return not isinstance(value, tuple | frozenset | Table | Record)


def in_order(value: Any) -> list[Any]:
    """A key that sorts any plain values, alike in every process, with 9 before 10."""
    pieces = re.split(r"(\d{1,18})", text_of(value))
    return [int(piece) if number % 2 else piece for number, piece in enumerate(pieces)]


def text_of(value: Any, is_inner: bool = False) -> str:
    """A plain value as people read it. An inner one is in brackets if it has parts."""
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    if isinstance(value, int):
        return f"{value:d}" if abs(value) < 1 << 64 else hex(value)
    if is_atom(value):
        return f"{value:g}" if isinstance(value, float) else str(value)
    if isinstance(value, Record) and value.text:
        return value.text
    if isinstance(value, Record) and is_inner and AXES.issuperset(value.parts):
        return text_of(tuple(value.parts.values()), True)
    if isinstance(value, Record):
        texts = [attribute_text(name, part) for name, part in value.parts.items()] or [value.kind]
    elif isinstance(value, Table):
        texts = [f"{text_of(key, True)}: {text_of(part, True)}" for key, part in value.items()]
    else:
        texts = [text_of(item, True) for item in items_of(value)]
    return f"{getattr(value, 'kind', '')}({', '.join(texts)})" if is_inner else ", ".join(texts)


def attribute_text(name: str, value: Any) -> str:
    """An attribute with its value, as in `cost 3`. One that is true or false is `tall` or `not tall`."""
    if isinstance(value, bool):
        return "not " * (not value) + words(name).removeprefix("is ")
    return f"{words(name)} {text_of(value, True)}"


def words(name: Any) -> str:
    """An identifier as lower-case words: `whiteToMove` and `_white_to_move` are both `white to move`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", text_of(name)).strip().lower()


def _member(member: enum.Enum) -> str:
    """Its value if that is a mark such as `X` or `♥`, and otherwise its own `str` or its name."""
    value = member.value
    if isinstance(value, str) and len(value) <= 1 and (value in "XO" or not value.isalnum()):
        return value
    has_own_text = getattr(type(member).__str__, "__module__", "enum") != "enum"
    return (own_text(member) if has_own_text else "") or str(member._name_ or value)


def _record(value: Any, attributes: dict[str, Any], holders: tuple[Any, ...]) -> Any:
    """An object that only wraps one container stands for it. A piece or a card keeps its own `str`."""
    cls = type(value)
    if cls in map(type, holders):
        return ELIDED
    parts = Table(
        {
            name: plain(part, (*holders, value))
            for name, part in attributes.items()
            if not isinstance(getattr(cls, name, None), functools.cached_property)
        }
    )
    if len(parts) == 1 and isinstance(only := next(iter(parts.values())), tuple | frozenset | Table):
        return only
    return Record(cls.__name__, parts, own_text(value) if all(map(is_atom, parts.values())) else "")


def _repr(value: Any) -> str:
    return type(value).__name__ if " at 0x" in (text := repr(value)) else text
