"""Places on a board: those that a field fills, and those that a move names.

A place is what the rules call it: an int, a name such as `a1`, or a tuple of ints.
"""

import itertools
import re
from typing import Any, NamedTuple

from plywise.game.drawing.layout.plain import ABSENT, AXES, Record, Table, is_int, items_of, part_at, parts_of

SQUARE = re.compile(r"[a-z]\d{1,2}")


class Reading(NamedTuple):
    """One way in which a field may say what is where.

    | kind | the field is |
    |---|---|
    | `nested` | sequences or strings, `depth` deep, with an item for each place |
    | `lines` | a text, with a character for each place |
    | `keys` | a dict from places to what is on them |
    | `members` | a collection of the places that are filled |
    | `edges` | the same, or a dict, where a place is two dots, or a direction with a row and a column |
    | `bits` | an int with a bit for each place |
    | `planes` | a sequence of such ints, one for each kind of piece |
    | `place` | the place of one piece |
    | `holders` | a collection of pieces, each of which has its place in the parts named by `at` |
    | `values` | a dict from pieces to their places |
    | `heights` | a dict from tracks to how far up each a marker is |
    """

    kind: str
    depth: int = 1
    at: tuple[Any, ...] = ()


def read(reading: Reading, value: Any) -> list[tuple[Any, Any]]:
    """Each place in a field's value, with what is on it. A place is None where the value has another form."""
    kind = reading.kind
    if value is None or value is ABSENT:
        return []
    if kind == "nested":
        return [(path[0] if len(path) == 1 else path, item) for path, item in _nested(value, reading.depth)]
    if kind == "lines" and isinstance(value, str):
        return _nested(tuple(value.splitlines()), 2)
    if kind == "keys" and isinstance(value, Table):
        return [(as_place(key), item) for key, item in value.items()]
    if kind == "members" and isinstance(value, tuple | frozenset):
        return [(as_place(item), True) for item in value if item is not None]
    if kind == "edges" and isinstance(value, tuple | frozenset | Table):
        return [(_as_edge(item), value[item] if isinstance(value, Table) else True) for item in value]
    if kind == "bits" and is_int(value) and value >= 0:
        return [(bit, True) for bit, digit in enumerate(reversed(f"{value:b}")) if digit == "1"]
    if kind == "planes" and isinstance(value, tuple):
        return [(bit, index) for index, bits in enumerate(value) for bit, _ in read(Reading("bits"), bits)]
    if kind == "place":
        return [(as_place(value), True)]
    if kind == "holders" and isinstance(value, tuple | frozenset | Table):
        pieces = value.values() if isinstance(value, Table) else value
        return [
            _held(piece, reading.at)
            for piece in pieces
            if part_at(piece, reading.at[:1]) is not None and piece is not None
        ]
    if kind == "values" and isinstance(value, Table):
        return [(as_place(place), piece) for piece, place in value.items() if place is not None]
    if kind == "heights" and isinstance(value, Table):
        return [((track, height), True) for track, height in value.items() if height]
    return [(None, value)]


def is_square(place: Any) -> bool:
    """Whether a place is a name like `a1`."""
    return isinstance(place, str) and SQUARE.fullmatch(place.lower()) is not None


def as_place(value: Any) -> Any:
    """The place that a plain value could be, or None."""
    if is_int(value):
        return int(value)
    if isinstance(value, str):
        return value
    parts = (
        tuple(value.parts.values()) if isinstance(value, Record) and AXES.issuperset(value.parts) else value
    )
    return parts if isinstance(parts, tuple) and 2 <= len(parts) <= 4 and all(map(is_int, parts)) else None


def places_in(move: Any) -> list[Any]:
    """All that could be a place in a move, in order. Ints that stand together count singly and in groups."""
    if is_int(move):
        return [int(move)]
    if isinstance(move, str):
        squares = [square for each in SQUARE.findall(move.lower()) for square in (each, each.upper())]
        numbers = tuple(map(int, re.findall(r"\d{1,3}", move)))
        return squares or [move, *places_in(numbers)]
    parts = list(parts_of(move).values() or items_of(move))
    ints = [int(part) for part in parts if is_int(part)]
    pairs = list(itertools.pairwise(ints))[:: 1 if len(ints) % 2 else 2]
    whole = [tuple(ints)] if len(ints) in (3, 4) else []
    return [*whole, *pairs, *(place for part in parts for place in places_in(part))]


def _as_edge(value: Any) -> Any:
    parts = tuple(parts_of(value).values()) or items_of(value)
    if len(parts) == 3 and isinstance(parts[0], str) and all(map(is_int, parts[1:])):
        return parts
    dots = tuple(map(as_place, parts))
    return (
        tuple(sorted(dots))
        if len(dots) == 2 and all(isinstance(dot, tuple) and len(dot) == 2 for dot in dots)
        else None
    )


def _nested(value: Any, depth: int) -> list[tuple[Any, Any]]:
    if not depth:
        return [((), value)]
    if not isinstance(value, tuple | str):
        return [((None,), value)]
    if depth == 1:
        return [((index,), item) for index, item in enumerate(value)]
    return [
        ((index, *path), item) for index, row in enumerate(value) for path, item in _nested(row, depth - 1)
    ]


def _held(piece: Any, at: tuple[Any, ...]) -> tuple[Any, Any]:
    """A piece's place, and the piece without it."""
    parts = parts_of(piece)
    where = tuple(parts.get(name) for name in at)
    rest = Table({name: part for name, part in parts.items() if name not in at})
    return as_place(where if len(at) > 1 else where[0]), Record(getattr(piece, "kind", ""), rest)
