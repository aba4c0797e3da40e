"""Reading and writing memory, and allocating it from the thread's heap.

Every function gets `%thread`, which points to the words of `runtime.ThreadState`.
"""

import math
from collections.abc import Callable

from plywise.compiler.library.positions.chunks import CHANGED
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.core.context import Context
from plywise.compiler.lowering.core.dtypes import item_bytes
from plywise.compiler.native import PORTABLE, WORD
from plywise.compiler.runtime import ENDLESS_LOOP, HEAP_IS_FULL, PATIENCE, ThreadState
from plywise.compiler.text_codes import CODE_BYTES

FIRST_ALIAS_TAG = 3
INLINE_COPY, SHORT_COPY = 256, 512
"""LLVM calls `memcpy` beyond `INLINE_COPY` bytes. Up to `SHORT_COPY`, two inline copies are faster."""
LEAST_CHUNK = 16 * WORD
HISTORY_BYTES = 4 * WORD
ALLOCATOR = "@plywise_allocate"
"""Where a user's own function is compiled: the function that all memory comes from."""
ALLOCATES = "allocates"
"""The parameter that is on when the rules use the heap."""

CHUNK_HASH = t.Cell(t.INT)
_THREAD_WORDS = {name: t.Cell(t.INT) for name in ThreadState.kinds}


def size_of(memory: t.Type) -> int:
    """The bytes that a memory type takes."""
    match memory:
        case t.Cell():
            return size_of(memory.root.content)
        case t.Block(t.Row(item, lengths)):
            return sum(lengths) * size_of(item)
        case t.Block(item, length):
            return length * size_of(item)
        case t.Growing(item, capacity):
            return WORD + capacity * size_of(item)
        case t.Packed(dtype, shape):
            return -(-math.prod(shape) * item_bytes(dtype) // WORD) * WORD
        case t.Struct():
            return hashes_offset(memory) + WORD * (-1 if memory.chunks is None else memory.chunks.count + 1)
    return sum(map(slot_size, memory.slots))


def slot_size(slot: str) -> int:
    """The bytes that one operand takes in memory."""
    return max(WORD, int(slot[1:]) // 8) if slot.startswith("i") else WORD


def block_size(cx: Context, length: str) -> str:
    """The bytes that hold a long string of this length. See `text_codes.block_of`."""
    unpadded = cx.op(f"mul i64 {length}, {CODE_BYTES}")
    return cx.op(f"and i64 {cx.op(f'add i64 {unpadded}, {2 * WORD - 1}')}, {-WORD}")


def state_size(struct: t.Struct) -> int:
    """The bytes of a position that are its state."""
    return unchunked_size(struct) + (struct.chunks.size * struct.chunks.count if struct.chunks else 0)


def unchunked_size(struct: t.Struct) -> int:
    """The bytes of state that come before any chunks."""
    chunked = struct.chunks.fields if struct.chunks else ()
    return sum(size_of(field) for name, field in struct.fields.items() if name not in chunked)


def hashes_offset(struct: t.Struct) -> int:
    """Where the hash of the first chunk is, if there are chunks."""
    return history_offset(struct) + HISTORY_BYTES * struct.has_history + WORD


def history_offset(struct: t.Struct) -> int:
    """Where the history is, if there is one. See `library/calls/positions.py`."""
    rebound = sum(map(size_of, struct.rebound.values()))
    return state_size(struct) + rebound + 2 * WORD * (struct.has_arena or struct.has_history)


def note_store(cx: Context, address: str) -> None:
    """Mark the chunk that an address lies in as changed, if it lies in one of the current position."""
    struct = cx.facts.position
    if struct.chunks is not None:
        start = thread_word(cx, "chunks")
        chunk = cx.op(f"udiv i64 {cx.op(f'sub i64 {as_word(cx, address)}, {start}')}, {struct.chunks.size}")
        chunk = cx.intrinsic("i64", "llvm.umin.i64", f"i64 {chunk}", f"i64 {struct.chunks.count}")
        hashes = offset(cx, as_pointer(cx, start), hashes_offset(struct) - unchunked_size(struct))
        write(cx, item_address(cx, hashes, t.INT, chunk), CHUNK_HASH, t.integer(str(CHANGED)))


def offset(cx: Context, address: str, distance: int | str) -> str:
    """The address `distance` bytes further on."""
    return address if distance == 0 else cx.op(f"getelementptr inbounds i8, ptr {address}, i64 {distance}")


def item_address(cx: Context, address: str, item: t.Type, index: str) -> str:
    """The address of an item in consecutive memory."""
    if isinstance(item, t.Struct) and item.has_arena:
        return offset(cx, address, cx.op(f"mul i64 {index}, {stride(cx, item)}"))
    return cx.op(f"getelementptr inbounds [{size_of(item)} x i8], ptr {address}, i64 {index}")


def stride(cx: Context, item: t.Type) -> int | str:
    """The distance between items in a buffer. The size of an arena is chosen at run time."""
    has_arena = isinstance(item, t.Struct) and item.has_arena
    return thread_word(cx, "position_bytes") if has_arena else size_of(item)


def as_word(cx: Context, address: str) -> str:
    """An address as an integer."""
    return cx.op(f"ptrtoint ptr {address} to i64")


def as_pointer(cx: Context, word: str) -> str:
    """The inverse of `as_word`."""
    return cx.op(f"inttoptr i64 {word} to ptr")


def barrier(cx: Context, address: str = "null") -> None:
    """No load or store moves across this, and the memory at `address` counts as read."""
    cx.do(f'call void asm sideeffect "", "r,~{{memory}}"(ptr {address})')


def field_place(cx: Context, record: t.Value, name: str) -> tuple[str, t.Type]:
    """The address and memory type of a field."""
    assert isinstance(record.type, t.Ref)
    struct = record.type.struct
    rebound = record.type.opened and name in struct.rebound
    distance = state_size(struct) if rebound else 0
    for other, memory in (struct.rebound if rebound else struct.fields).items():
        if other == name:
            return offset(cx, record.part, distance), memory
        distance += size_of(memory)
    raise KeyError(name)


def read(cx: Context, address: str, memory: t.Type) -> t.Value:
    """The value in memory. Lists, arrays and records that lie in place are referred to, not copied."""
    match memory:
        case t.Block(item, length, cls):
            return t.Value(t.View(item, length, cls), (address,))
        case t.Growing(item, capacity):
            return t.Value(t.List(item, list, capacity), (address,))
        case t.Struct():
            return t.Value(t.Ref(memory), (address,))
        case t.Packed(dtype, shape):
            return t.Value(t.Array(dtype, len(shape)), (address, *axes_of(shape)))
    kind = memory.root.content if isinstance(memory, t.Cell) else memory
    if kind == t.NEVER:
        cx.fail("an index is out of range", error=IndexError)
    mode, suffix = _access(cx, memory)
    parts = []
    for slot, at in _slot_addresses(cx, address, kind):
        part = cx.op(f"load {mode}{'i64' if slot == 'i1' else slot}, ptr {at}{suffix}")
        parts.append(cx.op(f"trunc nuw i64 {part} to i1") if slot == "i1" else part)
    return t.Value(kind, tuple(parts))


def write(cx: Context, address: str, memory: t.Type, value: t.Value) -> None:
    """Store a value that already has the type which the memory holds."""
    mode, suffix = _access(cx, memory)
    for (slot, at), part in zip(_slot_addresses(cx, address, value.type), value.parts, strict=True):
        if slot == "i1":
            slot, part = "i64", cx.op(f"zext i1 {part} to i64")
        elif slot == "ptr" and PORTABLE in cx.facts.parameters:  # The word may be compared or hashed whole.
            cx.do(f"store i64 0, ptr {at}{suffix}")
        cx.do(f"store {mode}{slot} {part}, ptr {at}{suffix}")
    if not isinstance(memory, t.Cell):
        return
    if memory.changed and memory.has(t.IN_CHUNKS) and (size := size_of(value.type)):
        for distance in sorted({*range(0, size, LEAST_CHUNK), size - WORD}):
            note_store(cx, offset(cx, address, distance))
    if not t.is_flat(value.type):
        cx.effects.changed[id(memory)] = memory
        if cx.facts.position.has_arena and cx.is_watched:
            _note_link(cx, address, value)


def _note_link(cx: Context, address: str, value: t.Value) -> None:
    """The write barrier: keep the lowest address at which a pointer to a new object may have been stored."""
    here = as_word(cx, address)
    if t.is_fixed(value.type) and not isinstance(value.type, t.Pointer):
        if t.STRING not in t.reached_from(value.type):
            return
        here = cx.op(f"select i1 {has_pointer(cx, value)}, i64 {here}, i64 -1")
    lowest = thread_word(cx, "lowest_write")
    set_thread_word(cx, "lowest_write", cx.intrinsic("i64", "llvm.umin.i64", f"i64 {lowest}", f"i64 {here}"))


def has_pointer(cx: Context, value: t.Value) -> str:
    """Whether any of a value's pointers is not null. A short string has a null pointer."""
    found = "false"
    for slot, part in zip(value.type.slots, value.parts, strict=True):
        if slot == "ptr":
            found = cx.op(f"or i1 {found}, {cx.op(f'icmp ne ptr {part}, null')}")
    return found


def copy_bytes(cx: Context, target: str, source: str, size: int | str) -> None:
    """Copy between places that do not overlap."""
    if isinstance(size, int) and INLINE_COPY < size <= SHORT_COPY:
        for at in range(0, size, INLINE_COPY):
            copy_bytes(cx, offset(cx, target, at), offset(cx, source, at), min(INLINE_COPY, size - at))
        return
    arguments = f"ptr align 8 {target}", f"ptr align 8 {source}", f"i64 {size}", "i1 false"
    cx.intrinsic("void", "llvm.memcpy.p0.p0.i64", *arguments)


def clear_bytes(cx: Context, target: str, size: str, byte: int = 0) -> None:
    """Fill memory with one byte."""
    arguments = f"ptr align 8 {target}", f"i8 {byte}", f"i64 {size}", "i1 false"
    cx.intrinsic("void", "llvm.memset.p0.i64", *arguments)


def thread_offset(name: str) -> int:
    """Where a field of the thread's state is, in bytes."""
    return WORD * list(ThreadState.kinds).index(name)


def thread_word(cx: Context, name: str) -> str:
    """Read a word of the thread's state."""
    return read(cx, offset(cx, "%thread", thread_offset(name)), _THREAD_WORDS[name]).part


def watch_loop(cx: Context) -> Callable[[], None]:
    """Start to time a loop that may never end. Returns the check, which each round has to lower.

    The loop faults once the watchdog has ticked `PATIENCE` times. Each loop counts from its own start, so a
    short loop inside an endless one is never blamed.
    """

    def ticks() -> str:
        address = offset(cx, "%thread", thread_offset("ticks"))
        tag = alias_tag(cx, _THREAD_WORDS["ticks"])
        return cx.op(f"load volatile i64, ptr {address}, align 8, !tbaa !{tag}")

    deadline = cx.op(f"add i64 {ticks()}, {PATIENCE}")
    return lambda: cx.fail_if(cx.op(f"icmp sgt i64 {ticks()}, {deadline}"), ENDLESS_LOOP)


def set_thread_word(cx: Context, name: str, word: str) -> None:
    """The inverse of `thread_word`."""
    address = offset(cx, "%thread", thread_offset(name))
    write(cx, address, _THREAD_WORDS[name], t.integer(word))


def note_allocation(cx: Context) -> None:
    """Have the searches free memory after each move, unless it is a plan that takes it."""
    if not cx.plan:
        cx.facts.turn_on(ALLOCATES)


def allocate(cx: Context, size: int | str, temporary: bool = True) -> str:
    """The address of `size` fresh bytes, a multiple of a word. The engine frees temporary ones in bulk."""
    if temporary:
        note_allocation(cx)
        cx.allocations += 1
        cx.effects.allocates = True
    if cx.facts.call:
        start = cx.op(f"call i64 {ALLOCATOR}(ptr %thread, i64 {size})")
        cx.fail_if(cx.op(f"icmp eq i64 {start}, 0"), "it keeps more objects than there is memory for")
        return as_pointer(cx, start)
    start = thread_word(cx, "heap_top")
    top = cx.op(f"add i64 {start}, {size}")
    cx.fail_if(cx.op(f"icmp ugt i64 {top}, {thread_word(cx, 'heap_end')}"), HEAP_IS_FULL)
    set_thread_word(cx, "heap_top", top)
    return as_pointer(cx, start)


def axes_of(shape: tuple[int, ...]) -> tuple[str, ...]:
    """The sizes and then the strides of a contiguous array."""
    return tuple(map(str, (*shape, *(math.prod(shape[axis + 1 :]) for axis in range(len(shape))))))


def alias_tag(cx: Context, cell: t.Cell) -> int:
    """The number of the metadata which tells the optimiser that this cell overlaps no other."""
    tags = cx.module.alias_tags
    cell.root.assumed.add("content")
    return tags.setdefault(id(cell.root), FIRST_ALIAS_TAG + 2 * len(tags))


def _slot_addresses(cx: Context, address: str, kind: t.Type) -> list[tuple[str, str]]:
    places, distance = [], 0
    for slot in kind.slots:
        places.append((slot, offset(cx, address, distance)))
        distance += slot_size(slot)
    return places


def _access(cx: Context, memory: t.Type) -> tuple[str, str]:
    """The words before and after the operands of a load or store."""
    if not isinstance(memory, t.Cell):
        return "", ", align 8"
    suffix = f", align 8, !tbaa !{alias_tag(cx, memory)}"
    return ("atomic ", f" monotonic{suffix}") if memory.atomic else ("", suffix)
