"""Lists on the heap. A list is three words: its length, its capacity and the address of its items."""

from plywise.compiler.lowering import memory
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.context import UNLIKELY, Context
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
    return _get(cx, value, ITEMS)


def append(cx: Context, value: t.Value, item: t.Value) -> None:
    """Add an item at the end, moving the list to twice the room if it is full."""
    cell = _resizable(cx, value)
    widen(cell, item.type)
    size = _get(cx, value, LENGTH)

    def grow() -> None:
        used = cx.op(f"mul i64 {size}, {memory.size_of(cell)}")
        room = memory.allocate(cx, cx.op(f"shl i64 {used}, 1"))
        memory.copy_bytes(cx, room, items(cx, value), used)
        _set(cx, value, ITEMS, room)
        _set(cx, value, CAPACITY, cx.op(f"shl i64 {size}, 1"))

    is_full = boolean(cx.op(f"icmp eq i64 {size}, {_get(cx, value, CAPACITY)}"))
    branch(cx, is_full, grow, lambda: None, UNLIKELY)
    _put(cx, items(cx, value), cell, size, item)
    _set(cx, value, LENGTH, cx.op(f"add nuw nsw i64 {size}, 1"))


def truncate(cx: Context, value: t.Value, size: str) -> None:
    """Drop all but the first `size` items."""
    _resizable(cx, value)
    _set(cx, value, LENGTH, size)


def _resizable(cx: Context, value: t.Value) -> t.Cell:
    if not isinstance(value.type, t.List):
        advice = "give the list its full length from the start, and count the items in use in an int field"
        cx.refuse("the length of a field or a constant changes here", advice)
    return value.type.item


def _put(cx: Context, start: str, cell: t.Cell, index: str, value: t.Value) -> None:
    converted = convert(cx, value, cell.root.content)
    memory.write(cx, memory.item_address(cx, start, cell, index), cell, converted)


def _address(cx: Context, value: t.Value, word: t.Cell) -> str:
    return memory.offset(cx, value.part, WORD * HEADER.index(word))


def _get(cx: Context, value: t.Value, word: t.Cell) -> str:
    return memory.read(cx, _address(cx, value, word), word).part


def _set(cx: Context, value: t.Value, word: t.Cell, part: str) -> None:
    memory.write(cx, _address(cx, value, word), word, t.Value(word.content, (part,)))
