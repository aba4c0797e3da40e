"""How large a tree may be, and the stack that the recursive algorithms need for it."""

import contextlib
import gc
import sys
from collections.abc import Iterator

from plywise.game.forks import fork_safe_lock

MAX_LEAVES = 2_000_000
MAX_NODES = 5_000_000
MAX_LEVELS = 1_000
MAX_CHARACTERS = 500_000_000
MAX_POSITIONS_WITHOUT_DEPTH = 600_000
"""For a trace of a game to its very end. Minimax on tic-tac-toe fits."""

_FRAMES_PER_LEVEL = 3
_lock = fork_safe_lock()
_limits_to_restore: list[int] = []


@contextlib.contextmanager
def deep_stack() -> Iterator[None]:
    """Make room to recurse through `MAX_LEVELS` levels. The last thread to leave puts the limit back."""
    with _lock:
        usual = _limits_to_restore[0] if _limits_to_restore else sys.getrecursionlimit()
        _limits_to_restore.append(usual)
        sys.setrecursionlimit(usual + _FRAMES_PER_LEVEL * MAX_LEVELS)
    try:
        yield
    finally:
        with _lock:
            _limits_to_restore.pop()
            if not _limits_to_restore:
                sys.setrecursionlimit(usual)


@contextlib.contextmanager
def building_in_bulk() -> Iterator[None]:
    """Pause the garbage collector, which would take half the time looking through nodes that all stay."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
