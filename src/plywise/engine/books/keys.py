"""A position's key in a book: the same in every process, on every machine and in every release."""

import dataclasses
import enum
import hashlib
import numbers
from collections import deque
from typing import Any

from plywise.game import Game
from plywise.game.base import copy_position, ends_naturally
from plywise.game.state import is_array


class _Opaque(Exception):
    """A value has no parts that can be spelt out."""


def key_of(position: Any) -> int:
    """A hash of the turn and the `key` hook, or else of the fields. Finished games differ by result alone."""
    if ends_naturally(position):
        facts: Any = ["over", *map(position.utility, range(position.players))]
    elif "key" in position.__anatomy__.hooks:
        facts = [position.turn, position.key()]
    else:
        facts = {name: getattr(position, name) for name in position.__anatomy__.fields}
    try:
        text = _spelt(facts)
    except (_Opaque, RecursionError):
        text = f"notation {position.notation()}"
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())


def child_of(position: Game, move: Any) -> Game:
    """The position after a move that is known to be legal."""
    child = copy_position(position)
    child.play(move)
    return child


def _spelt(value: Any) -> str:
    """Values that are the same state have the same text."""
    if isinstance(value, int):
        return f"{int(value):x}"
    if isinstance(value, list | tuple | deque | bytes | bytearray):
        return f"({','.join(map(_spelt, value))})"
    if isinstance(value, enum.Enum):
        return f"<{value.name}>" if not isinstance(value, str) else ascii(value.value)
    if value is None or isinstance(value, str):
        return ascii(value if value is None else str(value))
    if isinstance(value, set | frozenset | dict):
        return f"{{{','.join(sorted(map(_spelt, value.items() if isinstance(value, dict) else value)))}}}"
    if is_array(value) or (hasattr(value, "dtype") and hasattr(value, "tolist")):
        return _spelt(value.tolist())
    if isinstance(value, numbers.Rational):
        return _spelt(value.numerator) + ("" if value.denominator == 1 else f"/{value.denominator:x}")
    if isinstance(value, float):
        return _spelt(int(value)) if value.is_integer() else value.hex()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        parts = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif not (parts := getattr(value, "__dict__", {})) or callable(value):
        raise _Opaque
    return type(value).__name__ + _spelt(parts)
