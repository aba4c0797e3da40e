"""What the engine may write beyond ordinary Python: records, raw memory and compile-time parameters.

Most functions here have no Python body. `lowering/primitives/engine.py` gives their native code.
"""

import ctypes
import functools
import inspect
import struct
import typing
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, NoReturn, Self, TypeVar, cast

from plywise.game import Bitboard, Game

Item = TypeVar("Item")
Function = TypeVar("Function", bound=Callable[..., Any])

WORD = 8
"""Bytes in a word. Every scalar takes one word of memory, and a `Wide` takes two."""
READS = "reads: "
"""Followed by the name of a field: the parameter that puts it among `fields_read`."""
TWINS_VARY = "the order of twins varies"
"""The parameter that is on when the rules loop over a set whose members may differ only in identity."""
ORDER_VARIES = "order varies"
"""The parameter that is on when compiled code may list the moves in another order than Python does."""
BRANCHES = "branches"
"""The parameter that is on when a program copies a position for each move."""
SHARES_IMAGE = "shares image"
"""The parameter that is on when positions point to unchanging parts of the root, and are hashed by where."""
SEEDED = "seeded digests"
"""The parameter that is on when a program calls `seeded_digest`."""
PORTABLE = "portable"
"""The parameter that is on when a program is for other machines, whose pointers may be half a word.

Such a program keeps its IR. Here it is only tried out, so its machine code is not optimised.
"""


class Signal(Exception):
    """Raised by compiled engine code. Unless that catches it by name, the entry point reports its class."""


class Wide(int):
    """A signed 128-bit integer."""


class Shared(int):
    """In a record or buffer: a word that other threads read or write, so that every access is atomic."""


class Position:
    """In a record or buffer: a position of the game being compiled."""


class Move:
    """In a record or buffer: a move of the game being compiled."""


class Buffer(Generic[Item]):
    """A pointer to items. Indexes are not checked. In a record, Python reads and writes it as an address."""

    def __getitem__(self, index: int) -> Item:
        compiled_only()

    def __setitem__(self, index: int, item: Item) -> None:
        compiled_only()

    if typing.TYPE_CHECKING:

        def __get__(self, record: object, kind: object) -> Self: ...

        def __set__(self, record: object, value: "int | Buffer[Item]") -> None: ...


@dataclass(frozen=True)
class Room:
    """In `Annotated[Buffer[...], Room(words)]`: the memory that whoever makes the record gives the buffer."""

    words: int
    is_zeroed: bool = False


if typing.TYPE_CHECKING:
    from _ctypes import _PyCStructType as StructureType
else:
    StructureType = type(ctypes.Structure)


class _RecordType(StructureType):
    """Turns the annotations of a record into the fields of a C structure."""

    kinds: dict[str, Any]
    """The annotation of each field."""
    rooms: dict[str, Room]

    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> Any:
        return super().__new__(cls, name, bases, members | {"__slots__": ()})

    def __init__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> None:
        super().__init__(name, bases, members)
        cls.kinds, cls.rooms = dict(getattr(cls, "kinds", {})), dict(getattr(cls, "rooms", {}))
        fields: list[tuple[str, Any]] = []
        for field, kind in inspect.get_annotations(cls).items():
            if hasattr(kind, "__metadata__"):
                kind, cls.rooms[field] = typing.get_args(kind)
            cls.kinds[field] = kind
            if kind is Wide:
                fields.append((f"_{field}", ctypes.c_uint64 * 2))
                setattr(cls, field, _wide_property(f"_{field}"))
            else:
                scalar = ctypes.c_double if kind is float else ctypes.c_int64
                fields.append((field, kind if isinstance(kind, _RecordType) else scalar))
        cls._fields_ = fields


def _wide_property(words: str) -> property:
    return property(
        lambda record: int.from_bytes(getattr(record, words), "little", signed=True),
        lambda record, value: setattr(record, words, (value, value >> 64)),
    )


class Record(ctypes.Structure, metaclass=_RecordType):
    """A structure in native memory, with a field for each annotation, after those of its base class.

    Python and compiled code can share one whose fields are numbers, bools, buffers and other records.
    """


def address_of(record: Record) -> int:
    """Where a record made in Python is."""
    return ctypes.addressof(record)


def items_at(buffer: Any, count: int, kind: Any = ctypes.c_int64) -> Any:
    """For Python: the first items of a record's buffer, which are words or else of a `kind` of ctypes."""
    return ctypes.cast(buffer, ctypes.POINTER(kind))[:count]


@functools.cache
def most_derived(record: Any, entries: tuple[Callable[..., Any], ...]) -> Any:
    """The subclass of a record that some entry points use. It stands for the record throughout a program."""
    met = [kind for entry in entries for kind in inspect.get_annotations(entry).values()]
    for kind in met:
        inner = kind.kinds.values() if isinstance(kind, _RecordType) else typing.get_args(kind)
        met += [each for each in inner if each not in met]
    derived = [kind for kind in met if isinstance(kind, _RecordType) and issubclass(kind, record)]
    return max(derived, key=lambda kind: len(kind.__mro__), default=record)


@dataclass(frozen=True)
class Parameter:
    """A compile-time flag, off until it is given to the compiler or code calls `demand`."""

    name: str


@dataclass(frozen=True)
class Either:
    """In a record or buffer: one type if a parameter is on, and another if it is off."""

    parameter: Any
    on: type
    off: type


def parameter(name: str) -> bool:
    """A module constant that reads as a compile-time flag."""
    return cast(bool, Parameter(name))


def inline(function: Function) -> Function:
    """Have a function's code placed in its callers."""
    function.__dict__["linkage"] = "alwaysinline"
    return function


def endless(function: Function) -> Function:
    """Mark a generator of the library whose `while` may never end, so that a watchdog can stop it."""
    function.__dict__["is_endless"] = True
    return function


def rehearsal(function: Function) -> Function:
    """Mark an entry point that is never run. It is lowered first, to learn the rules' types cheaply."""
    function.__dict__["is_rehearsal"] = True
    return function


def reading(*methods: str) -> Callable[[Function], Function]:
    """Mark an entry point that calls methods which no search does, so that its cache key covers them."""

    def mark(function: Function) -> Function:
        function.__dict__["also_reads"] = methods
        return function

    return mark


def plan(function: Function) -> Function:
    """Mark an entry point that keeps ordinary objects, and calls searches that the rules are inlined into.

    Its objects last until it returns, as do those of its folder and of the code that it calls and Python runs
    too. They are no reason for the searches to free memory after each move.
    """
    function.__dict__["is_plan"] = True
    return function


def out_of_line(function: Function) -> Function:
    """Keep a rarely run function's code out of its callers."""
    function.__dict__["linkage"] = "noinline"
    return function


def unoptimised(function: Function) -> Function:
    """Spend no time on optimising a function that seldom runs."""
    function.__dict__["linkage"] = "noinline optnone"
    return function


def ordinal(value: float) -> int:
    """The place of a float among all floats: an integer with the same sign and order, which is 0 for 0.0."""
    size: int = struct.unpack("q", struct.pack("d", abs(value)))[0]
    return -size if value < 0 else size


def from_ordinal(place: int) -> float:
    """The inverse of `ordinal`."""
    size: float = struct.unpack("d", struct.pack("q", abs(place)))[0]
    return -size if place < 0 else size


def is_compiled() -> bool:
    """For code that Python runs too: whether this is its compiled form. Known at compile time."""
    return False


def compiled_only() -> NoReturn:
    """The Python body of a function that exists only as native code."""
    raise NotImplementedError("this function only exists in compiled code")


def demand(name: str) -> None:
    """Turn a parameter on. It takes effect if the call is compiled, whether or not it ever runs."""
    compiled_only()


def note(name: str) -> None:
    """Like `demand`, for a parameter under which all that has been learnt about the program still holds."""
    compiled_only()


def has_hook(position: Game, name: str) -> bool:
    """Whether the game has a hook. Known at compile time, and Python may ask too."""
    return name in position.__anatomy__.hooks


def is_called(position: Game, method: str) -> bool:
    """Whether the entry points before this one call a method of the rules. Known at compile time."""
    compiled_only()


def has_arena(position: Game) -> bool:
    """Whether the game's positions hold pointers. Known at compile time."""
    compiled_only()


def is_float(value: Any) -> bool:
    """Whether a value is held as a float."""
    compiled_only()


def is_plain_int(value: Any) -> bool:
    """Whether a value is held as a 64-bit int, and is neither an enum, a `Bitboard` nor one of NumPy's."""
    compiled_only()


def location(value: Any) -> int:
    """The address of a position, a list or an array."""
    compiled_only()


def allocate(kind: type[Item], count: int) -> Buffer[Item]:
    """Uninitialised room in this thread's heap."""
    compiled_only()


def heap_mark() -> int:
    """How full this thread's heap is."""
    compiled_only()


def heap_release(mark: int) -> None:
    """Free all that the rules have allocated since `heap_mark` gave `mark`."""
    compiled_only()


def copy_into(target: Game, source: Game) -> None:
    """Overwrite one position with another."""
    compiled_only()


def apply_move(position: Game, move: Any) -> None:
    """Call `position.play(move)`, in the way that lets it replace whole lists."""
    compiled_only()


def settle(position: Game) -> bool:
    """Have a position own all that the rules have linked to it, and return whether they have linked anything.

    A call of a method does this itself. After a loop over `stream`, the engine must.
    """
    compiled_only()


def relocated(move: Any) -> Any:
    """Straight after `copy_into` or `settle`: a move with the position's objects replaced by their copies."""
    compiled_only()


def copy_of(move: Any) -> Any:
    """Like `relocated`, but all else that the move holds is copied too, to the top of the heap."""
    compiled_only()


def apply_sample(position: Game, player: int, random: Any) -> None:
    """Call `position.sample(player, random)` in the same way."""
    compiled_only()


def keep(position: Game) -> None:
    """Stop the optimiser from skipping the work that made a position, even though nothing reads it."""
    compiled_only()


def stream(method: Callable[[], Any]) -> Iterator[Any]:
    """The items of `method()`, for a loop that leaves the position alone, so that no list has to be built."""
    compiled_only()


def digest(value: Any) -> Bitboard:
    """A well-mixed hash of a position or value. Different one-word values have different digests."""
    compiled_only()


def value_digest(value: Any) -> Bitboard:
    """A hash on which equal values and positions agree, however they are held."""
    compiled_only()


def seeded_digest(position: Game, seed: int) -> Bitboard:
    """A hash on which equal positions agree. Each seed gives another hash function, so two make 128 bits."""
    compiled_only()


def word_count(position: Game) -> int:
    """How many words hold the state of a position."""
    compiled_only()


def word_at(position: Game, index: int) -> int:
    """One of the words that hold the state of a position."""
    compiled_only()


def fields_read(position: Game) -> tuple[Any, ...]:
    """The values of the fields that `READS` names, in alphabetical order."""
    compiled_only()


def word_of(value: Any) -> int:
    """An int or a bool as a word, a string as its `stored_code`, or an enum's member as its place."""
    compiled_only()


def signed(bits: int) -> int:
    """The low 64 bits of an integer, read as a signed one."""
    compiled_only()


def multiply_high(first: Bitboard, second: int) -> int:
    """The high 64 bits of an unsigned product."""
    compiled_only()


def prefetch(buffer: Buffer[Any], index: int) -> None:
    """Start loading an item into the processor's cache."""
    compiled_only()


def fetch_add(record: Record, field: str, amount: int) -> int:
    """Add to a `Shared` field in one step that no other thread can split, and return what it held."""
    compiled_only()


def fence() -> None:
    """Order this thread's reads and writes: a writer calls it before it sets a flag, and a reader after."""
    compiled_only()


def call_python(function: int, first: int, second: int) -> int:
    """Call the Python object whose `id` is `function`. If it raises, so does the entry point."""
    compiled_only()


def call_back(function: int) -> int:
    """Call the C function at an address, which takes nothing and returns a word."""
    compiled_only()


def buffer_at(kind: type[Item], address: int) -> Buffer[Item]:
    """The items at an address in memory that Python owns."""
    compiled_only()


def thread_word(name: str) -> int:
    """A field of this thread's `ThreadState`."""
    compiled_only()


def set_thread_word(name: str, word: int) -> None:
    """The inverse of `thread_word`."""
    compiled_only()


def stack_address() -> int:
    """An address in this function's frame, in which it also saves the registers of its callers."""
    compiled_only()


def call_function(allocate: Callable[[int], int]) -> None:
    """Make the program's `FunctionCall`. Its memory comes from `allocate`, which gives 0 on failure."""
    compiled_only()
