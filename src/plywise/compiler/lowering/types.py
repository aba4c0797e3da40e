"""The types of compiled values, and of the memory that holds them.

A value is a `Type` and one LLVM operand for each of the type's `slots`. What is known at compile time is in
the type, so a constant is a `Static` with no operands at all.
"""

from __future__ import annotations

import enum
import functools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

MAX_INT = (1 << 63) - 1
MIN_INT = -(1 << 63)
DEQUE = deque
WRITTEN, CONSTANT, LOOPED_OVER, ANY_LENGTH = "written", "constant", "looped over", "any length"
"""What may be known of a cell: that the rules make or change its owner, that a constant is such an owner,
that the order of a dict with such keys can show, and that it holds the items of tuples of any length."""
IN_CHUNKS = "in chunks"
"""The flag of a cell whose stores have to be noted. See `chunks.py`."""
TOLD_APART = "told apart"
"""The flag of a family on whose instances the rules use `is`."""
MAX_BITS = 1024
"""The widest integer."""
MAX_FLAGS = 10
SHORT_TUPLE = 8
"""Constant tuples up to this length are handled item by item, and longer ones as tables."""


class Type:
    """The base of all types."""

    obj: Any = NotImplemented
    """See `Static`."""

    @property
    def slots(self) -> tuple[str, ...]:
        """The LLVM types of a value's operands."""
        return ()


@dataclass(frozen=True, eq=False)
class Simple(Type):
    """A type with no parameters. Each is made once."""

    name: str
    operands: tuple[str, ...] = ()

    @property
    def slots(self) -> tuple[str, ...]:
        return self.operands


@dataclass(frozen=True)
class Int(Type):
    """A 64-bit integer. NumPy's integers overflow sooner, so results are checked against `low` and `high`."""

    low: int = MIN_INT
    high: int = MAX_INT
    firm: bool = False
    """Whether it is surely a `numpy.int64`, which widens the narrower integers that it meets."""
    numpy: bool = False
    """Whether it may be one of NumPy's, so that comparing it may give a `NUMPY_BOOL`."""

    @property
    def slots(self) -> tuple[str, ...]:
        return ("i64",)


@dataclass(frozen=True)
class Wide(Type):
    """A signed integer of several words."""

    bits: int

    @property
    def slots(self) -> tuple[str, ...]:
        return (f"i{self.bits}",)


INT = Int()
BOOL = Simple("bool", ("i1",))
NUMPY_BOOL = Simple("bool of NumPy's", ("i1",))
"""A bool that may be NumPy's, for which `+` means `or` and `~` means `not`."""
BOOLS = (BOOL, NUMPY_BOOL)
BITS = Simple("Bitboard", ("i64",))
WIDE = Wide(128)
FLOAT = Simple("float", ("double",))
NUMBER = Simple("int or float", ("double",))
TEXT = Simple("str", ("i64",))
"""A string that is short, or else one of the program's constants. See `text_codes.py`."""
STRING = Simple("str", ("i64", "ptr"))
"""Any string: the word of a `TEXT`, and the address of its characters if it is long and was built."""
RANGE = Simple("range", ("i64", "i64", "i64"))
"""Its operands are the start, the step and the length."""
NEVER: Type = Simple("nothing")
"""The type of the items of a list that is always empty."""
POISON = Simple("function or generator that depends on the path taken")


@dataclass(frozen=True)
class Member(Type):
    """A member of an enum, as its place in `members_of` the class."""

    cls: type[enum.Enum]

    @property
    def slots(self) -> tuple[str, ...]:
        return ("i64",)


@functools.lru_cache(maxsize=1024)
def members_of(cls: type[enum.Enum]) -> Sequence[enum.Enum]:
    """Those of a `Flag` are all its combinations, in order, and none if there are too many."""
    if not issubclass(cls, enum.Flag):
        return list(cls)
    bits, values = sorted(member.value for member in cls), [0]
    if len(bits) > MAX_FLAGS or any(member.value & ~sum(bits) for member in cls.__members__.values()):
        return []
    for bit in bits:
        values += [value | bit for value in values]
    return list(map(cls, values))


def is_flag(kind: Type) -> bool:
    """Whether values of a run-time type are combinations of flags."""
    return isinstance(kind, Member) and issubclass(kind.cls, enum.Flag)


class Static(Type):
    """One Python object, known at compile time."""

    __slots__ = ("key", "obj")

    def __init__(self, obj: Any) -> None:
        self.obj = obj
        self.key = _identity(obj)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


def _identity(obj: Any) -> object:
    if type(obj) is float:
        return obj.hex(), float
    if isinstance(obj, int | str | range):
        return obj, type(obj)
    if isinstance(obj, tuple) and len(obj) <= SHORT_TUPLE:
        return tuple(map(_identity, obj)), type(obj)
    return id(obj)


class Transient:
    """A compile-time object that holds operands, such as a generator. It cannot be stored or merged."""

    noun = "function"


NONE = Static(None)
UNBOUND = Static(object())
"""The type of a variable before its first assignment."""


@dataclass(frozen=True)
class Tuple(Type):
    """A tuple of known length. Its operands are those of its items, in order."""

    items: tuple[Type, ...]
    cls: type = tuple

    @property
    def slots(self) -> tuple[str, ...]:
        return tuple(slot for item in self.items for slot in item.slots)


class Method(NamedTuple):
    """The class of the `Tuple` that is a bound method, so that one can be stored like any other value."""

    function: Any
    receiver: Any


class Identity(NamedTuple):
    """The class of the `Tuple` that `id()` gives. It is not an int, since it only holds within one call."""

    address: int


@dataclass(frozen=True)
class Union(Type):
    """One of several types: a tag, then the operands of every option, zero for those not in use."""

    options: tuple[Type, ...]

    @property
    def slots(self) -> tuple[str, ...]:
        return ("i64", *(slot for option in self.options for slot in option.slots))


class Cell(Type):
    """Writable memory of one kind: a field, or the items of the lists made at one place in the program.

    A cell widens to hold whatever is stored in it. If code has been written that assumed the old type, it
    then calls `changed`. Cells whose lists meet in one variable are merged. Different cells never overlap,
    which the optimiser is told.
    """

    def __init__(self, content: Type, changed: Callable[[], None] | None = None, field: str = "") -> None:
        self.held = content
        """The content, for inference alone: reading this assumes nothing."""
        self.changed = changed
        """None if the type is fixed."""
        self.field = field
        """The name of the game's field, if the memory lies in place in a position."""
        self.atomic = False
        self.merged_into: Cell | None = None
        self.flags: set[str] = set()
        self.assumed: set[str] = set()
        """What this pass has relied on: flags that are off, and "content"."""

    @property
    def content(self) -> Type:
        """The type of the values that it holds."""
        self.assumed.add("content")
        return self.held

    def has(self, flag: str) -> bool:
        """Whether a flag is on."""
        self.root.assumed.add(flag)
        return flag in self.root.flags

    def mark(self, flag: str) -> None:
        """Turn a flag on."""
        root = self.root
        if flag not in root.flags:
            root.flags.add(flag)
            root.note_change(flag)

    def note_change(self, what: str) -> None:
        """Ask for another pass, if this one has relied on something that no longer holds."""
        if what in self.assumed and self.changed is not None:
            self.changed()

    @property
    def root(self) -> Cell:
        """The cell that stands for all those merged with this one."""
        cell = self
        while cell.merged_into is not None:
            cell = cell.merged_into
        return cell

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cell) and self.root is other.root

    def __hash__(self) -> int:
        return 0  # The root can change.


@dataclass(frozen=True)
class Block(Type):
    """Memory that holds `length` items in place. Reading it gives a `View`."""

    item: Type
    length: int
    cls: type = list


@dataclass(frozen=True)
class Row(Type):
    """The item of a `Block` whose rows differ in length, as on a triangular board."""

    item: Type
    lengths: tuple[int, ...]
    starts: tuple[int, ...]


@dataclass(frozen=True)
class Growing(Type):
    """Memory that holds a field's list whose length changes: the length, the items, and then zeros."""

    item: Cell
    capacity: int


@dataclass(frozen=True)
class View(Type):
    """A list or tuple that cannot change length: a pointer, and the length unless it is known.

    It is writable if its innermost item is a `Cell`.
    """

    item: Type
    length: int | None
    cls: type = list

    @property
    def slots(self) -> tuple[str, ...]:
        return ("ptr", "i64") if self.length is None else ("ptr",)


@dataclass(frozen=True)
class List(Type):
    """A list, tuple or deque on the heap.

    With a `capacity`, it points to a `Growing` instead.
    """

    item: Cell
    cls: type = list
    capacity: int | None = None

    @property
    def slots(self) -> tuple[str, ...]:
        return ("ptr",)


@dataclass(frozen=True)
class Table(Type):
    """A dict or a set on the heap, or a view of a dict. A set's values are `NEVER`."""

    keys: Cell
    values: Cell
    cls: type
    factory: Static = NONE

    @property
    def slots(self) -> tuple[str, ...]:
        return ("ptr",)


@dataclass(eq=False)
class Family:
    """The classes that derive from one of the user's. Their instances are laid out alike."""

    root: type
    marker: Cell
    """It holds nothing, and has the family's flags."""
    classes: list[type] = field(default_factory=list)
    cells: dict[str, Cell] = field(default_factory=dict)
    """The attributes that the rules use."""
    samples: list[dict[str, Any]] = field(default_factory=list)
    """The attributes of each instance in the root position and the constants."""
    names: set[str] = field(default_factory=set)
    """The attributes that some instance has."""
    missed: set[str] = field(default_factory=set)
    """The names that have been looked for, and taken to belong to the class."""


@dataclass(frozen=True)
class Object(Type):
    """An instance of one of some classes of a family, on the heap."""

    family: Family
    classes: tuple[type, ...]

    @property
    def slots(self) -> tuple[str, ...]:
        return ("ptr",)


@dataclass(frozen=True)
class Pointer(Type):
    """One of the engine's buffers."""

    item: Type

    @property
    def slots(self) -> tuple[str, ...]:
        return ("ptr",)


@dataclass(frozen=True)
class Packed(Type):
    """Memory that holds a NumPy array in place. Reading it gives an `Array`."""

    dtype: str
    shape: tuple[int, ...]
    field: str


@dataclass(frozen=True)
class Array(Type):
    """A NumPy array: a pointer, the size of each axis, and the stride of each axis in items."""

    dtype: str
    axes: int
    writable: bool = True

    @property
    def slots(self) -> tuple[str, ...]:
        return ("ptr",) + ("i64",) * (2 * self.axes)


@dataclass(frozen=True)
class Chunks:
    """How the large fields of a position are cut up. See `chunks.py`."""

    fields: tuple[str, ...]
    size: int
    count: int


@dataclass(eq=False)
class Owned(Type):
    """A field's instance that nothing else refers to. Reading it gives a `Part`.

    It takes no memory. Those of its attributes that the rules use are fields too, named as in "board.cells".
    """

    cls: type
    name: str
    attributes: dict[str, Any]
    """As they are in the root."""


@dataclass(eq=False)
class Struct(Type):
    """Memory that holds a position or one of the engine's records. Reading it gives a `Ref`."""

    cls: type
    fields: dict[str, Type] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    rebound: dict[str, Cell] = field(default_factory=dict)
    """For each field to which `play` assigns a whole list or array: where it lives while `play` runs."""
    has_arena: bool = False
    """Whether its fields hold pointers. Its state is then followed by its mark and the top of its arena."""
    chunks: Chunks | None = None
    add_field: Callable[[str, Any], None] = field(init=False)
    """Takes a name, and the value in the root."""

    __hash__ = object.__hash__


@dataclass(frozen=True)
class Ref(Type):
    """A pointer to a `Struct`. While it is `opened`, the rebound fields are ordinary lists on the heap."""

    struct: Struct
    opened: bool = False

    @property
    def slots(self) -> tuple[str, ...]:
        return ("ptr",)


@dataclass(frozen=True)
class Part(Type):
    """An `Owned` instance, as a pointer to its position. It has no address, so it cannot be stored."""

    position: Ref
    owned: Owned

    @property
    def slots(self) -> tuple[str, ...]:
        return ("ptr",)


INSTANCE = Object | Part | Ref


@dataclass(slots=True, unsafe_hash=True)
class Value:
    """A type and its operands. It is never changed, but a frozen class is slow to make."""

    type: Type
    parts: tuple[str, ...] = ()

    @property
    def part(self) -> str:
        """The first operand, which for a scalar is the only one."""
        return self.parts[0]

    @property
    def is_static(self) -> bool:
        """Whether this is a Python object known at compile time."""
        return isinstance(self.type, Static) and not isinstance(self.type.obj, Transient)

    @property
    def obj(self) -> Any:
        """The compile-time object, or `NotImplemented` if there is none."""
        return self.type.obj


def constant(obj: Any) -> Value:
    """The value of a Python object known at compile time."""
    return Value(Static(obj))


def make_tuple(items: list[Value], cls: type = tuple) -> Value:
    """A tuple of values, which is a constant if they all are."""
    if all(item.is_static for item in items):
        return constant(tuple.__new__(cls, [item.obj for item in items]))
    return Value(
        Tuple(tuple(item.type for item in items), cls), tuple(p for item in items for p in item.parts)
    )


def split(types: tuple[Type, ...], parts: tuple[str, ...]) -> list[Value]:
    """Deal operands out to consecutive values."""
    values, start = [], 0
    for kind in types:
        end = start + len(kind.slots)
        values.append(Value(kind, parts[start:end]))
        start = end
    return values


def tuple_items(value: Value) -> list[Value] | None:
    """The items of a tuple of known length, or None for any other value."""
    if isinstance(value.type, Tuple):
        return split(value.type.items, value.parts)
    return [constant(item) for item in value.obj] if isinstance(value.obj, tuple) else None


_CLASSES: dict[Type, type] = {
    BOOL: bool,
    NUMPY_BOOL: bool,
    BITS: int,
    FLOAT: float,
    NUMBER: float,
    TEXT: str,
    STRING: str,
    RANGE: range,
}


def python_class(kind: Type) -> type | None:
    """The class of the Python objects that a type stands for, as far as it is known."""
    match kind:
        case Static():
            return type(kind.obj)
        case Tuple(cls=cls) | View(cls=cls) | List(cls=cls) | Table(cls=cls) | Member(cls=cls):
            return cls
        case Object(family, classes):
            return classes[0] if len(classes) == 1 else family.root
        case Ref(struct):
            return struct.cls
        case Part(_, owned):
            return owned.cls
        case Int() | Wide():
            return int
    return _CLASSES.get(kind)


def is_deque(kind: Type) -> bool:
    """Whether values of a type are deques."""
    return isinstance(kind, List) and kind.cls is deque


def is_flat(kind: Type) -> bool:
    """Whether values of a type are plain words, which can be copied and hashed as such."""
    if isinstance(kind, Tuple | Union):
        return all(map(is_flat, kind.items if isinstance(kind, Tuple) else kind.options))
    return "ptr" not in kind.slots


def innermost(memory: Type) -> Type:
    """The memory of the items of a list that lies in place, however deeply it is nested."""
    while isinstance(memory, Block | Row | Growing):
        memory = memory.item
    return memory


def holds_pointers(memory: Type) -> bool:
    """Whether a field is more than plain words."""
    return isinstance(cell := innermost(memory), Cell) and not is_flat(cell.root.content)


def marker_of(kind: Type) -> Cell:
    """The cell that has the flags of a list, a table or an instance."""
    if isinstance(kind, Object):
        return kind.family.marker
    assert isinstance(kind, List | Table)
    return kind.item if isinstance(kind, List) else kind.keys


def reached_from(start: Type) -> Iterator[Type]:
    """A type, and those of all the parts of its values. It does not look into a position."""
    waiting, seen = [start], set[int]()
    while waiting:
        match kind := waiting.pop():
            case Cell():
                if id(kind.root) not in seen:
                    seen.add(id(kind.root))
                    waiting.append(kind.root.content)
                continue
            case Tuple(parts) | Union(parts):
                waiting += parts
            case List(item) | View(item) | Block(item) | Row(item) | Growing(item):
                waiting.append(item)
            case Table(keys, values):
                waiting += (keys, values)
            case Object(family):
                waiting += family.cells.values()
        yield kind


def is_fixed(kind: Type) -> bool:
    """Whether the rules neither make nor change such a value or any part of it, so that all can share it."""
    parts = list(reached_from(kind))
    if any(isinstance(part, Ref) or (isinstance(part, Array) and part.writable) for part in parts):
        return False
    if any(isinstance(part, View) and getattr(innermost(part.item), "field", "") for part in parts):
        return False
    heaped = [part for part in parts if isinstance(part, List | Table | Object)]
    return not any(marker_of(part).has(WRITTEN) for part in heaped)


def is_text(kind: Type) -> bool:
    """Whether values of a type are plain strings."""
    if isinstance(kind, Static):
        return isinstance(kind.obj, str) and not isinstance(kind.obj, enum.Enum)
    return kind in (TEXT, STRING)


def describe(kind: Type) -> str:
    """A type in a user's words."""
    if isinstance(kind, Union):
        return " or ".join(describe(option) for option in kind.options if option != UNBOUND)
    if isinstance(kind, Simple):
        return kind.name
    if isinstance(kind, Static) and isinstance(kind.obj, Transient):
        return kind.obj.noun
    cls = python_class(kind)
    return "array" if cls is None else "None" if kind == NONE else cls.__name__
