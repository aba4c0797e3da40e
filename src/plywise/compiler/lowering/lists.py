"""Lists whose length can change.

On the heap, a list is three words: its length, its capacity and the address of its items. In a position, it
is its length and then room for a fixed number of items.
"""

from plywise.compiler.layout import GROWS
from plywise.compiler.lowering import memory
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.context import UNLIKELY, Context, Demanded
from plywise.compiler.lowering.convert import convert
from plywise.compiler.lowering.flow import boolean, branch
from plywise.compiler.lowering.inference import widen
from plywise.compiler.native import WORD

FIRST_CAPACITY = 16
ADDRESS = t.Pointer(t.INT)
LENGTH, CAPACITY, ITEMS = HEADER = t.Cell(t.INT), t.Cell(t.INT), t.Cell(ADDRESS)


def new_list(cx: Context, values: list[t.Value], cls: type = list) -> t.Value:
    """A list of `values`. All lists made at this point of the program have one type of item."""
    cell = cx.facts.cell(cx.here("list"))
    for value in values:
        widen(cell, value.type)
    capacity = max(FIRST_CAPACITY, len(values))
    header = memory.allocate(cx, len(HEADER) * WORD + capacity * memory.size_of(cell))
    made, start = t.Value(t.List(cell, cls), (header,)), memory.offset(cx, header, len(HEADER) * WORD)
    for word, part in zip(HEADER, (str(len(values)), str(capacity), start), strict=True):
        _set(cx, made, word, part)
    for index, value in enumerate(values):
        _put(cx, start, cell, str(index), value)
    return made


def length(cx: Context, value: t.Value) -> str:
    """The number of items."""
    size = _get(cx, value, LENGTH)
    cx.intrinsic("void", "llvm.assume", f"i1 {cx.op(f'icmp ult i64 {size}, {1 << 40}')}")
    return size


def items(cx: Context, value: t.Value) -> str:
    """The address of the first item."""
    in_place = isinstance(value.type, t.List) and value.type.capacity is not None
    return memory.offset(cx, value.part, WORD) if in_place else _get(cx, value, ITEMS)


def append(cx: Context, value: t.Value, item: t.Value) -> None:
    """Add an item at the end, moving a list on the heap to twice the room if it is full."""
    kind = resizable(cx, value)
    cell = kind.item
    widen(cell, item.type)
    size = _get(cx, value, LENGTH)

    def grow() -> None:
        used = cx.op(f"mul i64 {size}, {memory.size_of(cell)}")
        room = memory.allocate(cx, cx.op(f"shl i64 {used}, 1"))
        memory.copy_bytes(cx, room, items(cx, value), used)
        _set(cx, value, ITEMS, room)
        _set(cx, value, CAPACITY, cx.op(f"shl i64 {size}, 1"))

    if kind.capacity is None:
        is_full = boolean(cx.op(f"icmp eq i64 {size}, {_get(cx, value, CAPACITY)}"))
        branch(cx, is_full, grow, lambda: None, UNLIKELY)
    else:
        cx.fail_if(
            cx.op(f"icmp eq i64 {size}, {kind.capacity}"), f"{cell.field} outgrows {kind.capacity} items"
        )
    _put(cx, items(cx, value), cell, size, item)
    _set(cx, value, LENGTH, cx.op(f"add nuw nsw i64 {size}, 1"))


def truncate(cx: Context, value: t.Value, size: str) -> None:
    """Drop all but the first `size` items."""
    kind = resizable(cx, value)
    if kind.capacity is not None:  # Equal positions must have equal words.
        start = memory.item_address(cx, items(cx, value), kind.item, size)
        dropped = cx.op(f"sub i64 {length(cx, value)}, {size}")
        memory.clear_bytes(cx, start, cx.op(f"mul i64 {dropped}, {memory.size_of(kind.item)}"))
    _set(cx, value, LENGTH, size)


def grows(field: str) -> str:
    """The parameter that is on when the innermost lists of a field change length."""
    return f"{GROWS}{field}"


def resizable(cx: Context, value: t.Value) -> t.List:
    """The type of a list whose length is about to change."""
    match kind := value.type:
        case t.List():
            return kind
        case t.View(t.Cell(field=field)) if field and grows(field) not in cx.facts.parameters:
            raise Demanded(grows(field))
        case t.View(t.Block() | t.Row() | t.Growing()):
            cx.refuse("the number of rows in a list of lists changes here", "keep the rows, and empty them")
    return cx.refuse("a constant is changed here", "keep all that changes in the game's fields")


def _put(cx: Context, start: str, cell: t.Cell, index: str, value: t.Value) -> None:
    converted = convert(cx, value, cell.root.content)
    memory.write(cx, memory.item_address(cx, start, cell, index), cell, converted)


def _address(cx: Context, value: t.Value, word: t.Cell) -> str:
    return memory.offset(cx, value.part, WORD * HEADER.index(word))


def _get(cx: Context, value: t.Value, word: t.Cell) -> str:
    return memory.read(cx, _address(cx, value, word), word).part


def _set(cx: Context, value: t.Value, word: t.Cell, part: str) -> None:
    memory.write(cx, _address(cx, value, word), word, t.Value(word.content, (part,)))
