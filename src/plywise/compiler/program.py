"""A game and some of the engine's entry points as loaded native code, from memory, from disk or compiled."""

import array
import contextlib
import ctypes
import dataclasses
import functools
import itertools
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, cast

from plywise.compiler import backend, cache
from plywise.compiler.layout import BOXED, GROWS, Format, Image, Layout, Misfit, Tables
from plywise.compiler.native import Record, address_of
from plywise.compiler.outline import Census, census_of, lengths_in
from plywise.compiler.refusal import ERROR_SHIFT, Fault, Unsupported
from plywise.compiler.runtime import ARENA_IS_FULL, HEAP_IS_FULL, Memory, ThreadState, running, thread_state
from plywise.game import Game
from plywise.game.forks import COMPILER_LOCK

if TYPE_CHECKING:  # A search never needs these.
    from plywise.compiler.calls.function_call import FunctionCall
    from plywise.compiler.calls.images import CallImage

EntryPoint = Callable[[Any], None]

MAX_LOADED = 256
INDEXING_BYTES = 64 << 20
_SIGNATURE = ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p

_refused: dict[object, Unsupported] = {}
_calls = itertools.count(0x5DEE_CE66_D1CE_4E5B)  # Far from any number that memory is likely to hold.
_name_of = functools.lru_cache(maxsize=MAX_LOADED)(cache.name_for)

around_compiling: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext
"""Entered for each compilation. An agent's process replaces it, to have its clock stopped meanwhile."""


class Outgrown(Exception):
    """A position's objects do not fit in its arena."""


class Program:
    """Entry points that are specialised on one game."""

    def __init__(self, description: dict[str, Any], code: bytes) -> None:
        self.parameters = frozenset(description["parameters"])
        self.position_bytes: int = description["position_bytes"]
        """Without the arena."""
        self.state_bytes: int = description["state_bytes"]
        self.has_arena: bool = description["has_arena"]
        self.arena_bytes = 0
        """The most that an arena has been found to need."""
        self.fields: dict[str, Layout] = description["fields"]
        self.move: Layout | None = description["move"]
        """The layout of a move, if the order of the moves may not be Python's."""
        self.signature = description["signature"] and description | description["signature"]
        """If it calls a user's own function: the layouts of all that this is given and gives."""
        self.tunables: list[tuple[Layout, int]] = description["tunables"]
        """The layout and the size of each of `Anatomy.tunables`."""
        texts = description["texts"]
        self._format = Format(
            description["shapes"], {}, description["is_exact"], None if texts is None else frozenset(texts)
        )
        self.faults = [Fault(*fault) for fault in description["faults"]]
        """An entry point's status is 0, or else counts among these from 1."""
        self.text: str = description.get("text", "")
        """Its IR, if it is `PORTABLE`."""
        self._library = backend.Library(code)
        # Code that calls Python keeps the interpreter's lock. All other code runs beside other threads.
        kind = ctypes.PYFUNCTYPE if description["calls_python"] else ctypes.CFUNCTYPE
        self._entries = {
            name: kind(*_SIGNATURE)(self._library.address(name)) for name in description["entries"]
        }
        self._constants_start = start = self._library.address_of_data("plywise_constants")
        self._constants: list[list[int]] = description["constants"]
        self.constant_tables: list[int] = description["constant_tables"]
        """Like `Image.tables`, for the program's constants. The addresses count from the start of those."""
        if self.constant_tables:
            heap = Memory(INDEXING_BYTES)
            placed = [word + start * (place % 2) for place, word in enumerate(self.constant_tables)]
            if fault := self.index(placed, thread_state(heap)):
                raise Unsupported(fault.reason, "", (fault.file, fault.line))

    def image(self, census: Census, base: int | None = None, start: int | None = None) -> Image:
        """An empty `Image` in this program's format. With no `base`, it is the same in any process.

        `start` is where the program's constants are, if the image is for another process.
        """
        if start is None:
            start = 1 if base is None else self._constants_start
        constants = {number: start + offset for number, offset in self._constants}
        return Image(dataclasses.replace(self._format, numbers=census.numbers), base or 0, constants)

    def state_of(self, root: Game, image: Image, address: int) -> bytes:
        """The words of a root that is to lie at `address`. What it points to goes into an empty image."""
        if self.tunables:
            image.start_with([each.get() for each in root.__anatomy__.tunables], self.tunables)
        state = image.position(root, self.fields, address).ljust(self.state_bytes, b"\0")
        if self.has_arena:
            state += array.array("q", [0, address + self.position_bytes]).tobytes()
        return state

    def call_image(self, root: Game, call: "FunctionCall", base: int) -> "CallImage":
        """The image of the values that a user's function is given. Raises `Misfit`."""
        constants = {number: self._constants_start + offset for number, offset in self._constants}
        form = dataclasses.replace(self._format, numbers=call.numbers)
        return call.image(form, base, constants, self.signature, root)

    def index(self, tables: list[int], thread: ThreadState) -> Fault | None:
        """Build the hash chains of the dicts and sets in an image, once it has been copied to its address."""
        words, record = array.array("q", tables), Tables()
        record.address, record.count = words.buffer_info()
        return self._run("index_tables", thread, record) if tables else None

    def run(self, entry: EntryPoint, thread: ThreadState, record: Record) -> Fault | None:
        """Call an entry point, and free what it allocated. Raises `Outgrown`."""
        return self._run(entry.__name__, thread, record)

    def _run(self, entry: str, thread: ThreadState, record: Record) -> Fault | None:
        heap, thread.call = (thread.heap_top, thread.heap_end), next(_calls)
        outer = running.get(threading.get_ident())  # Compiled code may have called back.
        running[threading.get_ident()] = thread
        try:
            status = self._entries[entry](address_of(thread), address_of(record)) % (1 << ERROR_SHIFT)
            fault = self.faults[status - 1] if status else None
            reason, is_in_arena = fault and fault.reason, thread.heap_end != heap[1]
            if reason == ARENA_IS_FULL or (reason == HEAP_IS_FULL and is_in_arena):
                raise Outgrown
        finally:
            running.pop(threading.get_ident(), None)
            if outer is not None:
                running[threading.get_ident()] = outer
            thread.heap_top, thread.heap_end = heap
        return fault


def program_for(
    position: Game,
    rules: str,
    entries: Sequence[EntryPoint],
    parameters: frozenset[str],
    call: "FunctionCall | None" = None,
) -> tuple[Program, Census]:
    """The program that can start from `position`, whose fingerprint is `rules`. Raises `Unsupported`."""
    methods = frozenset(name for entry in entries for name in getattr(entry, "also_reads", ()))
    census = call or census_of(position, rules, methods)
    with COMPILER_LOCK:
        parameters |= set(_noted(("remedies", rules)))
        names = tuple(f"{entry.__module__}.{entry.__name__}" for entry in entries)
        purpose = rules, census.digest, names, tuple(sorted(parameters))
        if purpose in _refused:
            raise _refused[purpose].bare()
        program, name = _first_that_fits(position, census, purpose)
        if program is None:
            with around_compiling():
                program = _compile(name, purpose, position, census, entries, parameters)
        return program, census


def learn_remedy(rules: str, remedy: str) -> None:
    """Have all programs for these rules compiled with a fault's remedy from now on."""
    with COMPILER_LOCK:
        _note(("remedies", rules), [remedy])


@functools.cache
def _noted(subject: object) -> list[str]:
    """The parameters that earlier runs have found to be needed. `_note` adds to the list."""
    note = cache.load(cache.name_for(subject))
    return note[0] if note else []


def _note(subject: object, parameters: list[str]) -> bool:
    known = _noted(subject)
    if set(parameters) <= set(known):
        return False
    known[:] = sorted({*parameters, *known})
    cache.save(cache.name_for(subject), known, b"")
    return True


def _first_that_fits(position: Game, census: Census, purpose: object) -> tuple[Program | None, str]:
    """A program that has been compiled before, or else the name to give a new one."""
    flags = _noted(purpose)
    boxed, growing = ({flag.removeprefix(kind) for flag in flags} for kind in (BOXED, GROWS))
    key = _name_of(purpose, str(lengths_in(position, boxed, growing)))
    for variant in itertools.count():  # Positions of one shape can still differ in the types they hold.
        name = f"{key}-{variant}"
        program = next(iter(_loaded(name)), None)
        if program is None or _fits(program, position, census):
            break
    return program, name


def _fits(program: Program, position: Game, census: Census) -> bool:
    try:
        if program.signature:
            program.call_image(position, cast("FunctionCall", census), 1)
        else:
            program.image(census).position(position, program.fields)
    except Misfit:
        return False
    return True


@functools.lru_cache(maxsize=MAX_LOADED)
def _loaded(name: str) -> list[Program]:
    """The program of this name, in a list that is empty until one has been compiled."""
    stored = cache.load(name)
    return [] if stored is None else [Program(*stored)]


def _compile(
    name: str,
    purpose: object,
    position: Game,
    census: Census,
    entries: Sequence[EntryPoint],
    parameters: frozenset[str],
) -> Program:
    from plywise.compiler import translation  # A process that finds its code cached never needs this.

    translation.check_fields(position, census)
    try:
        description, code = translation.translate(position, census, entries, parameters)
    except Unsupported as refusal:
        if not isinstance(refusal.__cause__, Misfit):
            _refused[purpose] = refusal.bare()
        raise
    if _note(purpose, [flag for flag in description["parameters"] if flag.startswith((GROWS, BOXED))]):
        _, name = _first_that_fits(position, census, purpose)
    program = Program(description, code)
    if program.signature and not _fits(program, position, census):
        reason = "it is given positions of different shapes or settings, or a part of a position beside it"
        raise Unsupported(
            reason, "pass one position, and read the rest from that", cast("FunctionCall", census).place
        )
    _loaded(name)[:] = [program]
    cache.save(name, description, code)
    return program
