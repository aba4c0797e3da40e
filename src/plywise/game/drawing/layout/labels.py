"""A move in the words that its rules have for it. Each label is empty where the move's text is as good."""

import enum
from collections.abc import Callable
from typing import Any

from plywise.game.drawing.layout.faces import face_of, is_card
from plywise.game.drawing.layout.plain import Record, attribute_text, is_int, plain, text_of, words
from plywise.game.drawing.layout.plan import Faces, MoveWords


def name_of(move: Any, names: MoveWords, legal_moves: Callable[[], list[Any]]) -> str:
    """The name of the constant that a move is, as `Roll` is for `ROLL = 0`."""
    if move is None:
        return "Pass"
    if isinstance(move, enum.Enum):
        return words(move._name_).capitalize()
    if not is_int(move) or move not in names.constants:
        return ""
    # The same numbers may be bids or cells at another stage, where several would have names and others none.
    are_named = [each in names.constants for each in legal_moves() if is_int(each)]
    return names.constants[move].capitalize() if all(are_named) or sum(are_named) == 1 else ""


def described(move: Any, names: MoveWords) -> str:
    """A move with the names of its parts, as in `heap 2, take 1`."""
    value = plain(move)
    if isinstance(value, Record) and not value.text:
        return _part(value, "") if is_card(value) else _parts(value.parts.values(), map(words, value.parts))
    if isinstance(value, tuple) and isinstance(move, tuple):
        label = _parts(value, names.parts.get(len(value), [""] * len(value)))
        return "" if label == ", ".join(map(str, move)).replace(",)", ")") else label
    return text_of(value) if isinstance(value, frozenset) else ""


def _parts(parts: Any, titles: Any) -> str:
    return ", ".join(
        _part(part, title) for part, title in zip(parts, titles, strict=True) if part not in (None, "")
    )


def _part(part: Any, title: str) -> str:
    """A word or a card speaks for itself, and a name such as `x1` says nothing."""
    if is_card(part):
        return face_of(part, Faces(has_suits=True)).face
    is_titled = len(title.rstrip("0123456789")) > 1 and not isinstance(part, str)
    return attribute_text(title, part) if is_titled else text_of(part, True)
