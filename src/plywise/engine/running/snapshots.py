"""Fast copies and keys of Python positions: the state is pickled once, and unpickled for every child."""

import enum
import hashlib
import io
import itertools
import pickle
import types
from typing import Any

from plywise.game import Game
from plywise.game.base import copy_position

SHARED = (type, types.FunctionType, types.ModuleType, enum.Enum)

_shared: dict[int, Any] = {}


def _recall(identity: int) -> Any:
    return _shared[identity]


class _Pickler(pickle.Pickler):
    has_objects = False

    def reducer_override(self, obj: Any) -> Any:
        """Classes and the like go by identity, since one defined in a function has no name to find."""
        if obj is _recall:
            return NotImplemented
        if not (isinstance(obj, SHARED) or type(obj) is object):
            self.has_objects |= hasattr(obj, "__dict__")
            return NotImplemented
        _shared[id(obj)] = obj
        return _recall, (id(obj),)


class Snapshots:
    """Takes and restores snapshots of the positions of one game."""

    def __init__(self, root: Game) -> None:
        self._game = type(root)
        self._can_repeat = "draw_clock" in root.__anatomy__.hooks
        self._settings = {
            name: value for name, value in vars(root).items() if name in root.__anatomy__.settings
        }
        self._file = io.BytesIO()
        self._pickler = _Pickler(self._file, protocol=4)
        self._pickler.fast = True  # With no memo, equal values give equal bytes, and no two lists are shared.
        self._unique = itertools.count()

    def take(self, position: Game) -> bytes | None:
        """The state of a position, or None if it cannot be pickled."""
        state = vars(position)
        if self._settings:
            state = {name: value for name, value in state.items() if name not in self._settings}
        return self._pickled(state)

    def restore(self, snapshot: bytes | None, position: Game) -> Game:
        """A copy of `position`, of which `snapshot` was taken."""
        if snapshot is None:
            return copy_position(position)
        twin = object.__new__(self._game)
        state = vars(twin)
        state.update(pickle.loads(snapshot))
        state.update(self._settings)
        twin._played = twin._past = ()
        return twin

    def key(self, snapshot: bytes | None) -> int:
        """64 bits for a snapshot. A state that has none is never taken for one seen before."""
        data = snapshot or f"{id(self)} {next(self._unique)}".encode()
        return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)

    def key_of_value(self, value: Any) -> int:
        """64 bits for what a game's `key` hook returns."""
        return self.key(self._spelled(value) if self._can_repeat else self._pickled(value))

    def _spelled(self, value: Any) -> bytes | None:
        """Slower than a pickle, but the same for 0, False and Bitboard(0), so no repetition is missed."""
        if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
            return b"%x," % int(value)
        if not isinstance(value, tuple | list):
            return self._pickled(value)
        parts: list[Any] = [self._spelled(item) for item in value]
        return None if None in parts else b"(%b)" % b"".join(parts)

    def _pickled(self, value: Any) -> bytes | None:
        pickler = self._pickler
        self._file.seek(0)
        self._file.truncate()
        try:
            pickler.dump(value)
            data = self._file.getvalue()
        except (pickle.PicklingError, TypeError, ValueError, AttributeError, RecursionError):
            data = None
        if not pickler.fast:
            pickler.clear_memo()
        elif pickler.has_objects:  # They may refer to each other, which only the memo preserves.
            pickler.fast = False
            return self._pickled(value)
        return data
