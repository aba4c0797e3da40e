"""Copying and comparing the values that fields hold."""

import contextlib
import copy
import enum
import functools
import sys
import types
from collections import deque
from collections.abc import Hashable
from typing import Any

from plywise.game.bitboard import Bitboard

ATOMS = frozenset({int, bool, float, str, bytes, type(None), Bitboard})


def is_array(value: object) -> bool:
    """Whether `value` is a NumPy array. NumPy is not imported for games that do without it."""
    numpy = sys.modules.get("numpy")  # Another thread may still be importing it.
    return numpy is not None and type(value) is getattr(numpy, "ndarray", None)


def clone(value: Any) -> Any:
    """A deep copy in which no two lists are shared, so `[[0] * 3] * 3` becomes three separate rows."""
    kind = type(value)
    if kind in ATOMS or kind is object or isinstance(value, enum.Enum):
        return value
    if kind is list or kind is tuple:
        return value[:] if ATOMS.issuperset(map(type, value)) else kind(map(clone, value))
    if kind is dict:
        return {key: clone(item) for key, item in value.items()}
    return copy.deepcopy(value)


def freeze(value: Any) -> Hashable:
    """A hashable stand-in: two values are the same state exactly when their stand-ins are equal."""
    if type(value) in ATOMS or isinstance(value, enum.Enum):
        return value  # type: ignore[no-any-return]
    if isinstance(value, list | tuple | deque | bytearray):
        return tuple(map(freeze, value))
    if isinstance(value, set | frozenset):
        return frozenset(value)
    if isinstance(value, dict):
        return frozenset((key, freeze(item)) for key, item in value.items())
    if is_array(value):
        return value.shape, freeze(value.tolist())
    cls: Any = type(value)
    if cls.__eq__ is object.__eq__ and hasattr(value, "__dict__") and not callable(value):
        return cls, freeze(vars(value))
    return _ByEquality(value) if cls.__hash__ is None else value


class _ByEquality:
    """Makes a value that can only be compared hashable."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByEquality) and bool(self.value == other.value)

    def __hash__(self) -> int:
        return hash(type(self.value))


def attributes_of(obj: object) -> dict[str, Any]:
    """An instance's attributes, those in `__slots__` included. Its `__getattr__` is not asked."""
    try:
        attributes = dict(object.__getattribute__(obj, "__dict__"))
    except AttributeError:
        attributes = {}
    for name, slot in slots_of(type(obj)).items():
        with contextlib.suppress(AttributeError):  # The slot is empty.
            attributes[name] = slot.__get__(obj)
    return attributes


@functools.lru_cache(maxsize=1024)
def slots_of(cls: type) -> dict[str, types.MemberDescriptorType]:
    """The descriptors that `__slots__` has made in a class and its bases."""
    return {
        name: member
        for base in reversed(cls.__mro__)
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if isinstance(member, types.MemberDescriptorType)
    }
