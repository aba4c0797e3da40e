"""Checks the parts that a hook returns, and copies them into plain values that can be drawn."""

import dataclasses
import functools
import itertools
import math
import numbers
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, get_args

from plywise.game.drawing import parts
from plywise.game.drawing.paints import COLOURS
from plywise.game.drawing.parts import Card, Cell, Column, Panel, Part, Piece, Row, Score
from plywise.game.drawing.spots import spot_name
from plywise.game.text import shorten
from plywise.game.wording import did_you_mean

PARTS = (*get_args(parts.Figure), *get_args(parts.Group), parts.Amount)
LONGEST_SCORE = 24
"""A longer string in a dict is a sentence under its title."""
SQUARE_NAME = re.compile(r"([a-zA-Z])(\d+)|(-?\d+),(-?\d+)")

Reader = Callable[[Any], Any]


class PartError(Exception):
    """Something that cannot be drawn. `path` says where it is in the picture."""

    def __init__(self, value: object, advice: str) -> None:
        super().__init__(advice)
        self.value, self.advice, self.path = value, advice, ""

    def __str__(self) -> str:
        shown = shorten(repr(self.value), 60)
        return (
            f"{shown} as {self.path.lstrip(' >')}: {self.advice}" if self.path else f"{shown}: {self.advice}"
        )


def read(part: Any) -> Part:
    """A part whose every value has its proper type. Lists and dicts have become rows and columns."""
    if isinstance(part, str):
        return part.expandtabs()
    if isinstance(part, PARTS):
        read_part: Part = _with_fields_read(part)
        return read_part
    if isinstance(part, list | tuple):
        return Column(_each(_optional(read))(part))
    if isinstance(part, Mapping):
        return _titled({str(title): _within(f"[{title!r}]", _entry, each) for title, each in part.items()})
    holder = {Piece: "a board, such as a Grid", Cell: "a board, such as a Grid", Card: "Cards([...])"}
    if type(part) in holder:
        raise PartError(part, f"put it in {holder[type(part)]}")
    if isinstance(part, numbers.Number):
        raise PartError(part, "show a number with plywise.parts.Score")
    raise PartError(
        part, "use a plywise.Grid or another of plywise.parts, a string, or a list or dict of them"
    )


def place_named(name: str) -> tuple[float, float] | None:
    """The x and y of a point whose name is like `a1` or `row,column`."""
    if (found := SQUARE_NAME.fullmatch(name)) is None:
        return None
    letter, rank, row, column = found.groups()
    return (ord(letter.lower()), -int(rank)) if letter else (int(column), int(row))


def _entry(value: Any) -> Part | None:
    return str(value) if isinstance(value, numbers.Number) else _optional(read)(value)


def _titled(entries: dict[str, Part | None]) -> Part:
    """Short values become scores, in rows of their own."""

    def titled(title: str, part: Part) -> Part:
        if title and isinstance(part, str) and len(part) <= LONGEST_SCORE and "\n" not in part:
            return Score(part, title)
        return Panel(title, part) if title else part

    shown = [titled(title, part) for title, part in entries.items() if part is not None]
    runs = itertools.groupby(shown, lambda part: type(part.part if isinstance(part, Panel) else part))
    return Column([Column(list(run)) if kind is str else Row(list(run)) for kind, run in runs])


def _within(step: str, reader: Reader, value: Any) -> Any:
    try:
        return reader(value)
    except PartError as error:
        error.path = step + error.path
        raise


@functools.cache
def _readers(kind: Any) -> list[tuple[str, Any, str, Reader]]:
    """For each field of a kind of part: its name, its default, its step in a path, and its reader."""
    paths = [(field, f"{kind.__name__}.{field.name}") for field in dataclasses.fields(kind)]
    return [
        (field.name, field.default, f" > {path}", READERS.get(path) or READERS[field.name])
        for field, path in paths
    ]


def _with_fields_read(part: Any) -> Any:
    """An instance of a user's subclass becomes one of the part itself."""
    kind = next(base for base in type(part).__mro__ if base.__module__ == parts.__name__)
    values = {
        name: _within(step, reader, value)
        for name, default, step, reader in _readers(kind)
        if (value := getattr(part, name)) is not default
    }
    return _consistent(kind(**values))


def _consistent(part: Any) -> Any:
    """Check what depends on several fields."""
    if isinstance(part, parts.Points):
        places = part.places or {name: place for name in part.cells if (place := place_named(name))}
        for name in (name for name in part.cells if name not in places):
            raise PartError(name, "this point of Points has no place, so give its (x, y) in `places`")
        for name in (name for line in part.lines for name in line if name not in places):
            raise PartError(name, "a line of Points runs through this point, which is not in `cells`")
        if len(set(places.values())) < len(places):
            raise PartError(places, "two points of Points have the same place")
        return parts.Points({name: part.cells.get(name) for name in places}, part.lines, places)
    if isinstance(part, parts.HexGrid) and len(part.edges) not in (0, 2):
        raise PartError(part.edges, "the `edges` of a HexGrid are two players")
    if isinstance(part, parts.Buttons) and len(part.spots) not in (0, len(part.labels)):
        raise PartError(part.spots, f"the `spots` of Buttons must match its {len(part.labels)} labels")
    if isinstance(part, parts.Track) and part.centre is not None and part.style != "ring":
        raise PartError(part.style, 'a Track with a `centre` needs style="ring"')
    if isinstance(part, parts.Amount) and part.move.count("{}") != 1:
        raise PartError(part.move, 'the `move` of an Amount has one {} for the number, as in "raise {}"')
    if isinstance(part, parts.Amount) and part.least > part.most:
        raise PartError(part, "its `least` is more than its `most`")
    return part


def _optional(reader: Reader) -> Reader:
    return lambda value: None if value is None else reader(value)


def _each(reader: Reader, advice: str = "give a list") -> Reader:
    def read_each(items: Any) -> list[Any]:
        if isinstance(items, Mapping) or not (isinstance(items, Iterable) or hasattr(items, "__getitem__")):
            raise PartError(items, advice)
        if isinstance(items, set | frozenset):
            items = sorted(items, key=spot_name)
        return [_within(f"[{index}]", reader, item) for index, item in enumerate(items)]

    return read_each


def _by_point(reader: Reader) -> Reader:
    def read_points(points: Any) -> dict[str, Any]:
        if not isinstance(points, Mapping):
            raise PartError(points, "give a dict that has each point's name as a key")
        return {spot_name(name): _within(f"[{name!r}]", reader, each) for name, each in points.items()}

    return read_points


def _pair(reader: Reader, advice: str) -> Reader:
    def read_pair(value: Any) -> tuple[Any, ...]:
        if len(items := _each(reader, advice)(value)) != 2:
            raise PartError(value, advice)
        return tuple(items)

    return read_pair


def _whole(least: float = -math.inf, advice: str = "give a whole number") -> Reader:
    def read_whole(value: Any) -> int:
        try:
            number = operator.index(value)
        except TypeError:
            raise PartError(value, advice) from None
        if number < least:
            raise PartError(value, f"the least is {least}")
        return int(number)

    return read_whole


def _player(value: Any) -> int:
    try:
        return int(value)
    except (TypeError, ValueError, OverflowError):
        raise PartError(value, "give a player's number, or None") from None


def _real(value: Any) -> float:
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise PartError(value, "give a finite number")
    return float(value)


def _word(*choices: str) -> Reader:
    def read_word(value: Any) -> str:
        if not isinstance(value, str) or value not in choices:
            listed = ", ".join(filter(None, choices))
            raise PartError(value, f"the choices are {listed}.{did_you_mean(value, choices)}")
        return value

    return read_word


def _colour(*others: str) -> Reader:
    read_name = _word(*COLOURS, *others, "", "#rrggbb")

    def read_colour(value: Any) -> Any:
        if not (isinstance(value, str) and value.startswith("#")):
            return read_name(value or "")
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", value):
            raise PartError(value, "give six hexadecimal digits after the #")
        return value

    return read_colour


def _text(value: Any) -> str:
    if isinstance(value, (*PARTS, Piece, Cell, Card)):
        raise PartError(value, "give a string")
    return str(value)


def _spot(value: Any) -> str:
    if isinstance(value, list | set | dict):
        raise PartError(value, "a spot's name is a string, a number, an enum or a tuple of those")
    return spot_name(value)


def _piece(value: Any) -> Any:
    if not isinstance(value, Piece):
        raise PartError(value, "give a Piece")
    return _with_fields_read(value)


def _pieces(value: Any) -> Any:
    is_one = isinstance(value, Piece | str)
    return _piece(value) if is_one else _each(_piece, "give a Piece, a list of them, or None")(value)


def _content(value: Any) -> Any:
    """Anything that is not a part is a label."""
    if isinstance(value, Piece | Cell):
        return _with_fields_read(value)
    if isinstance(value, (*PARTS, Card)):
        raise PartError(value, "a cell holds a Piece, a list of them, a Cell, a string or None")
    is_list = isinstance(value, list | tuple) and (
        not value or any(isinstance(each, Piece) for each in value)
    )
    return _pieces(value) if is_list else str(value)


def _card(value: Any) -> Any:
    return _with_fields_read(value) if isinstance(value, Card) else _text(value)


def _face(value: Any) -> int | str:
    return int(value) if isinstance(value, numbers.Integral) else _text(value)


def _value(value: Any) -> float | str:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value)
    if is_number:
        return int(value) if value % 1 == 0 else float(value)
    return _text(value)


def _not_one_text(reader: Reader) -> Reader:
    def read_list(value: Any) -> Any:
        if isinstance(value, str) and " " in value:
            raise PartError(value, "give a list, such as text.split()")
        return reader(value)

    return read_list


_CELLS = _each(_optional(_content), "give a list of cells, or a list of such rows for a grid")
READERS: dict[str, Reader] = {
    **dict.fromkeys(("symbol", "label", "note", "face", "title", "move"), _text),
    **dict.fromkeys(("columns", "rows", "labels", "headings"), _each(_text)),
    **dict.fromkeys(("count", "level", "slots"), _whole(0)),
    **dict.fromkeys(("width", "step"), _whole(1)),
    **dict.fromkeys(("least", "most"), _whole()),
    **dict.fromkeys(("colour", "band"), _colour()),
    **dict.fromkeys(("tall", "active"), bool),
    "align": _word("centre", "start", "end"),
    "cards": _not_one_text(_each(_optional(_card))),
    "cells": _each(_CELLS, "give a list of rows"),
    "centre": read,
    "edges": _each(_player),
    "faces": _each(_optional(_face), "give a list, even for one die"),
    "goal": _real,
    "lines": _each(_not_one_text(_each(_spot))),
    "name": _spot,
    "part": read,
    "parts": _each(_optional(read)),
    "pieces": _pieces,
    "places": _by_point(_pair(_real, "give (x, y)")),
    "player": _player,
    "seats": _each(read),
    "shape": _word("", "disc", "ring", "dot", "block", "tile", "pawn", "house", "text"),
    "spot": _spot,
    "spots": _each(_spot),
    "squares": _each(_pair(_whole(), "give (row, column)")),
    "value": _value,
    "Cards.style": _word("hand", "row", "tiles", "stack"),
    "Cell.colour": _colour("none"),
    "Grid.style": _word("squares", "chequered", "lines"),
    "HexGrid.style": _word("rhombus", "staggered", "centred"),
    "Points.cells": _by_point(_optional(_content)),
    "TextTable.rows": _each(_not_one_text(_each(_text))),
    "Track.cells": _CELLS,
    "Track.style": _word("right", "up", "snake", "ring"),
}
"""How each field is read, by its name, or else by its part's and its own."""
