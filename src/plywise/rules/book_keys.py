"""A position's key in a book: the same in every process, on every machine and in every release."""

import dataclasses
import enum
import hashlib
import numbers
from typing import Any

from plywise.game import Game, UnsupportedGameError
from plywise.game.base import ends_naturally, names_from_the_start
from plywise.game.state.freezing import Array, Freezer, Instance, Reference, freeze
from plywise.rules.stable_keys import stable_key


class _Opaque(Exception):
    """A value has no parts that can be spelt out."""


def key_of(position: Any) -> int:
    """A hash of the turn and the `key` hook, or else of the state. Finished games differ by result alone."""
    facts = None
    if ends_naturally(position):
        facts = ["over", *map(position.utility, range(position.players))]
    elif "key" in position.__anatomy__.hooks:
        facts = [position.turn, position.key()]
    freezer = Freezer(None if facts else position, is_stored=True)
    frozen = freezer.freeze(facts) if facts else frozenset(freezer.state().items())
    try:
        text = None if freezer.is_cyclic else _spelt(frozen)
    except _Opaque:
        text = None
    text = text or _by_notation(position)
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())


def spelling_of(value: Any) -> str | None:
    """A text for a value, such as a move, that no `__str__` affects. None if its parts cannot be listed."""
    try:
        return _spelt(freeze(value))
    except _Opaque:
        return None


def _by_notation(position: Game) -> str:
    """The default notation is only the moves so far, which say too little unless they lead from the start."""
    if position.__held__ is not None:
        return f"state {stable_key(position):x}"
    text = f"notation {position.notation()}"
    if type(position).notation is not Game.notation or names_from_the_start(position) is not None:
        return text
    try:
        return f"{text} {stable_key(position):x}"
    except UnsupportedGameError:
        return text


def _spelt(value: Any) -> str:
    """The text for a frozen value. Values that are the same state have the same text."""
    if isinstance(value, int):
        return f"{int(value):x}"
    if isinstance(value, tuple | bytes):
        return f"({','.join(map(_spelt, value))})"
    if isinstance(value, enum.Enum):
        return f"<{value.name}>" if not isinstance(value, str) else ascii(value.value)
    if value is None or isinstance(value, str):
        return ascii(value if value is None else str(value))
    if isinstance(value, frozenset):
        return f"{{{','.join(sorted(map(_spelt, value)))}}}"
    if isinstance(value, Array):
        return _spelt(value.items)
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        return _spelt(value.tolist())
    if isinstance(value, numbers.Rational):
        return _spelt(value.numerator) + ("" if value.denominator == 1 else f"/{value.denominator:x}")
    if isinstance(value, float):
        return _spelt(int(value)) if value.is_integer() else value.hex()
    if isinstance(value, Reference):
        return f"@{value.number}"
    if isinstance(value, Instance) and (
        dataclasses.is_dataclass(value.cls) or _has_attributes(value.original)
    ):
        return value.cls.__name__ + _spelt(value.attributes)
    raise _Opaque


def _has_attributes(instance: object) -> bool:
    return bool(getattr(instance, "__dict__", None)) and not callable(instance)
