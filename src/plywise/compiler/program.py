"""A game and some of the engine's entry points as loaded native code, from memory, from disk or compiled."""

import ctypes
import functools
import hashlib
import itertools
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from plywise.compiler import backend, cache
from plywise.compiler.fingerprint import outline
from plywise.compiler.layout import GROWS, Misfit, encode
from plywise.compiler.native import Record, address_of
from plywise.compiler.refusal import Fault, Unsupported
from plywise.compiler.runtime import ThreadState
from plywise.game import Game
from plywise.game.base import copy_position

Entry = Callable[[Any], None]

MAX_LOADED = 256
_SIGNATURE = ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p

_lock = threading.RLock()
_loaded: dict[str, "Program"] = {}
_refused: dict[object, Unsupported] = {}
_growing: dict[object, list[str]] = {}


class Program:
    """Entry points that are specialised on one game."""

    def __init__(self, description: dict[str, Any], code: bytes) -> None:
        self.parameters = frozenset(description["parameters"])
        self.position_bytes: int = description["position_bytes"]
        self.fields = description["fields"]
        self._faults = [Fault(*fault) for fault in description["faults"]]
        self._library = backend.Library(code)
        # Code that calls Python keeps the interpreter's lock. All other code runs beside other threads.
        kind = ctypes.PYFUNCTYPE if description["calls_python"] else ctypes.CFUNCTYPE
        self._entries = {
            name: kind(*_SIGNATURE)(self._library.address(name)) for name in description["entries"]
        }

    def encode(self, position: Game) -> bytes:
        """A position as compiled code holds it. Raises `Misfit` if this program cannot."""
        return encode(position, self.fields)

    def run(self, entry: Entry, thread: ThreadState, record: Record) -> Fault | None:
        """Call an entry point, and free what it allocated."""
        heap_top = thread.heap_top
        try:
            status = self._entries[entry.__name__](address_of(thread), address_of(record))
        finally:
            thread.heap_top = heap_top
        return self._faults[status - 1] if status else None


def program_for(position: Game, rules: str, entries: Sequence[Entry], parameters: frozenset[str]) -> Program:
    """The program that can start from `position`, whose fingerprint is `rules`. Raises `Unsupported`."""
    purpose = (
        rules,
        tuple(f"{entry.__module__}.{entry.__name__}" for entry in entries),
        tuple(sorted(parameters)),
    )
    with _lock:
        if purpose in _refused:
            raise _refused[purpose].with_traceback(None)
        program, name = _first_that_fits(position, purpose)
        return program or _compile(name, purpose, position, entries, parameters)


def name_for(*parts: object) -> str:
    """The name in the cache of what follows from `parts`, in this version of Plywise."""
    return hashlib.blake2b(ascii((_toolchain(), *parts)).encode(), digest_size=16).hexdigest()


def _first_that_fits(position: Game, purpose: object) -> tuple[Program | None, str]:
    """A program that has been compiled before, or else the name to give a new one."""
    if purpose not in _growing:
        note = cache.load(name_for(purpose))
        _growing[purpose] = note[0]["growing"] if note else []
    key = name_for(purpose, outline(_without_lengths(position, _growing[purpose])))
    for variant in itertools.count():  # Positions of one outline can still differ in the types they hold.
        name = f"{key}-{variant}"
        program = _find(name)
        if program is None or _fits(program, position):
            break
    return program, name


def _without_lengths(position: Game, growing: list[str]) -> Game:
    """One program serves all lengths of a list that grows. An outline leaves out the lengths of tuples."""

    def blurred(value: Any) -> Any:
        if type(value) is not list:
            return value
        return [blurred(row) for row in value] if any(type(row) is list for row in value) else tuple(value)

    twin = copy_position(position) if growing else position
    vars(twin).update({name: blurred(vars(twin)[name]) for name in growing if name in vars(twin)})
    return twin


def _fits(program: Program, position: Game) -> bool:
    try:
        program.encode(position)
    except Misfit:
        return False
    return True


def _find(name: str) -> Program | None:
    if name not in _loaded and (stored := cache.load(name)) is not None:
        _remember(name, Program(*stored))
    return _loaded.get(name)


def _remember(name: str, program: Program) -> None:
    if len(_loaded) >= MAX_LOADED:
        del _loaded[next(iter(_loaded))]
    _loaded[name] = program


def _compile(
    name: str, purpose: object, position: Game, entries: Sequence[Entry], parameters: frozenset[str]
) -> Program:
    from plywise.compiler import translation  # A process that finds its code cached never needs this.

    translation.check_fields(position)
    try:
        description, code = translation.translate(position, entries, parameters)
    except Unsupported as refusal:
        if not isinstance(refusal.__cause__, Misfit):
            _refused[purpose] = refusal
        raise
    growing = sorted(flag.removeprefix(GROWS) for flag in description["parameters"] if flag.startswith(GROWS))
    if not set(growing) <= set(_growing[purpose]):
        _growing[purpose] = sorted({*growing, *_growing[purpose]})
        cache.save(name_for(purpose), {"growing": _growing[purpose]}, b"")
        _, name = _first_that_fits(position, purpose)
    cache.save(name, description, code)
    _remember(name, Program(description, code))
    return _loaded[name]


@functools.cache
def _toolchain() -> str:
    """A hash of Python's version, the processor, and the source of Plywise's own compiled code."""
    digest = hashlib.blake2b(f"{sys.version} {__debug__} {backend.target()}".encode())
    root = Path(__file__).parent.parent
    for package in ("game", "compiler", "engine", "knowledge"):
        for path in sorted((root / package).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()
