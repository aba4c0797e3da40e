"""What the engine may write beyond ordinary Python: records, raw memory and compile-time parameters.

Most functions here have no Python body. `lowering/primitives/engine.py` gives their native code.
"""

import ctypes
import inspect
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NoReturn, TypeVar, cast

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


class Signal(Exception):
    """Raised by compiled engine code. It unwinds to the entry point, which reports the class's name."""


class Wide(int):
    """A signed 128-bit integer."""


class Shared(int):
    """In a record or buffer: a word that other threads read or write, so that every access is atomic."""


class Position:
    """In a record or buffer: a position of the game being compiled."""


class Move:
    """In a record or buffer: a move of the game being compiled."""


class Buffer(Generic[Item]):
    """A pointer to items. Indexes are not checked."""

    def __getitem__(self, index: int) -> Item:
        raise NotImplementedError

    def __setitem__(self, index: int, item: Item) -> None:
        raise NotImplementedError


class Record:
    """A structure in native memory, laid out as its annotations are.

    Python can reach the fields of a record that is made of words alone: ints, bools and buffers' addresses.
    """

    _places: ClassVar[dict[str, int]]

    def __init__(self) -> None:
        vars(self)["_words"] = (ctypes.c_int64 * len(self._places))()

    def __init_subclass__(cls) -> None:
        cls._places = {name: place for place, name in enumerate(inspect.get_annotations(cls))}

    def __getattr__(self, name: str) -> Any:
        if name not in self._places:
            raise AttributeError(name)
        return self._words[self._places[name]]

    def __setattr__(self, name: str, value: Any) -> None:
        self._words[self._places[name]] = value


def address_of(record: Record) -> int:
    """Where the words of a record made in Python are."""
    return ctypes.addressof(record._words)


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


def out_of_line(function: Function) -> Function:
    """Keep a rarely run function's code out of its callers."""
    function.__dict__["linkage"] = "noinline"
    return function


def unoptimised(function: Function) -> Function:
    """Spend no time on optimising a function that seldom runs."""
    function.__dict__["linkage"] = "noinline optnone"
    return function


def float_bits(value: float) -> int:
    """The 64 bits of a float, as a signed integer."""
    return cast(int, struct.unpack("q", struct.pack("d", value))[0])


def bits_float(bits: int) -> float:
    """The inverse of `float_bits`."""
    return cast(float, struct.unpack("d", struct.pack("q", bits))[0])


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
    """Whether the game has a hook. Known at compile time."""
    compiled_only()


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


def location(position: Game) -> int:
    """The address of a position."""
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


def poke(address: int, index: int, word: int) -> None:
    """Write a word of memory that Python owns."""
    compiled_only()


def peek(address: int, index: int) -> int:
    """A word of memory that Python owns."""
    compiled_only()
