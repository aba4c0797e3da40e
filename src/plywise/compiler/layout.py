"""Writes a position as the words that compiled code reads.

A layout is plain data, so that it can be cached: a list that starts with the name of a kind of memory.
`lowering/structs.py` makes them.
"""

import enum
import struct
from typing import Any

from plywise.compiler.text_codes import text_code
from plywise.game import Bitboard, Game
from plywise.game.state import is_array

Layout = list[Any]

GROWS = "grows: "
"""Followed by the name of a field: the parameter that is on when its innermost lists change length."""
CONTAINERS = {"list": list, "tuple": tuple}
EXACT_FLOATS = 1 << 53
"""Every integer of smaller magnitude is a float too."""


class Misfit(Exception):
    """A position holds a value that the code was not compiled for."""


def encode(position: Game, fields: dict[str, Layout]) -> bytes:
    """The state of a position."""
    state = vars(position)
    if not state.keys() >= fields.keys():
        raise Misfit
    return b"".join([_encode(state[name], layout) for name, layout in fields.items()])


def _encode(value: Any, layout: Layout) -> bytes:
    cls = type(value)
    match layout:
        case ["int", low, high] if _is_integer(value, low, high):
            return struct.pack("q", int(value))
        case ["bits"] if cls is Bitboard:
            return struct.pack("Q", value)
        case ["list", item, length, name] if cls is CONTAINERS[name] and len(value) == length:
            return b"".join([_encode(each, item) for each in value])
        case ["growing", item, capacity, item_size] if cls is list and len(value) <= capacity:
            items = b"".join([_encode(each, item) for each in value])
            return struct.pack("q", len(value)) + items.ljust(capacity * item_size, b"\0")
        case ["rows", item, lengths, name] if cls is CONTAINERS[name] and len(value) == len(lengths):
            return b"".join(
                [_encode(row, ["list", item, n, "list"]) for row, n in zip(value, lengths, strict=True)]
            )
        case ["bool"] if cls is bool or _dtype(value) == "bool":
            return struct.pack("q", bool(value))
        case ["float" | "number"] if cls is float or _dtype(value) == "float64":
            return struct.pack("d", value)
        case ["number"] if _is_integer(value, -EXACT_FLOATS, EXACT_FLOATS):
            return struct.pack("d", value)
        case ["wide", bits] if _is_integer(value, -(1 << bits - 1), (1 << bits - 1) - 1):
            return int(value).to_bytes(bits // 8, "little", signed=True)
        case ["text"] if cls is str or _dtype(value).startswith("str"):
            return struct.pack("q", text_code(value))
        case ["none"] if value is None:
            return b""
        case ["member", name, members] if isinstance(value, enum.Enum) and cls.__qualname__ == name:
            if value.name in members:
                return struct.pack("q", members.index(value.name))
        case ["tuple", name, items] if cls.__qualname__ == name and len(value) == len(items):
            return b"".join(map(_encode, value, items))
        case ["union", options, sizes]:
            return _encode_union(value, options, sizes)
        case ["array", dtype, shape] if (
            is_array(value) and value.dtype == dtype and list(value.shape) == shape
        ):
            return bytes(value.tobytes() + bytes(-value.nbytes % 8))
    raise Misfit


def _encode_union(value: Any, options: list[Layout], sizes: list[int]) -> bytes:
    for tag, option in enumerate(options):
        try:
            return (
                struct.pack("q", tag)
                + bytes(sum(sizes[:tag]))
                + _encode(value, option)
                + bytes(sum(sizes[tag + 1 :]))
            )
        except Misfit:
            continue
    raise Misfit


def _dtype(value: Any) -> str:
    """The dtype of one of NumPy's scalars."""
    return str(value.dtype.name) if type(value).__module__ == "numpy" and not is_array(value) else ""


def _is_integer(value: Any, low: int, high: int) -> bool:
    """NumPy's narrow integers overflow early, so they only fit where compiled code checks for that."""
    if type(value) in (int, bool):
        return low <= value <= high or (high < 1 << 32 and value.bit_length() < 64)
    if "int" not in _dtype(value):
        return False
    return low <= int(value) <= high and high >> (8 * value.itemsize) == 0
