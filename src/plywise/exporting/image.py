"""The memory of an exported program, as data that can be placed at any address.

Python prepares the records of a search just as it does for its own. Their types say which words are pointers.
"""

import array
import ctypes
import typing
from collections.abc import Iterable, Iterator
from typing import Any

from plywise.compiler.native import WORD, Buffer, Record, address_of, most_derived
from plywise.compiler.runtime import MAX_MET, Memory, ThreadState, mapped
from plywise.exporting.stage import Stage
from plywise.runtime.kernel import CACHE_LINE

FAR = 1 << 40
FIRST_CALL = 0x5DEE_CE66_D1CE_4E5B
"""See `ThreadState.call`."""


class Image:
    """Addresses count from the start of the memory. All that no segment covers starts as zeros."""

    def __init__(self, stage: Stage) -> None:
        self.size = 0
        self.segments: dict[int, bytearray] = {}
        """The bytes that are put back before each question, by their address."""
        self.scratch: dict[int, int] = {}
        """The sizes of the blocks that are zeroed before each search."""
        self.pointers: list[int] = []
        self.constant_pointers: list[int] = []
        """The words to which the address of the memory is added, and that of the program's constants."""
        self._moved: dict[int, int] = {}
        """Where each block of this process has gone."""
        self._entries, self._heap = tuple(stage.plan.entries), stage.runner._heap
        thread = self._add_start(stage)
        self.places = {"CALLS": self._reserve(WORD), "SESSION": self._add_record(stage.session)}
        """Where the things are that the glue needs, by their names there."""
        self.places["QUERY"] = query = self._moved[address_of(stage.query)]
        self.places["CLOCK"] = query + type(stage.query).clock.offset  # type: ignore[attr-defined]
        self.places["START_TABLES"] = self._add_tables(self._start_tables, self.pointers)
        constant_tables = stage.kernel.program.constant_tables
        self.places["CONSTANT_TABLES"] = self._add_tables(constant_tables, self.constant_pointers)
        self.places["THREAD"] = self._add_thread(stage, thread)

    def _reserve(self, size: int) -> int:
        start = self.size
        self.size += -(-max(size, 1) // CACHE_LINE) * CACHE_LINE
        return start

    def _add(self, data: bytes | bytearray, size: int = 0) -> int:
        start = self._reserve(max(size, len(data)))
        if data:
            self.segments[start] = bytearray(data)
        return start

    def _add_start(self, stage: Stage) -> ThreadState:
        """Write the start position for three pairs of addresses. The words that differ are its pointers."""
        kernel, program = stage.kernel, stage.kernel.program
        self._moved[stage.runner.worker.root] = root = self._reserve(kernel.position_bytes)
        objects, versions = self.size, []
        for base, constants in (0, 0), (FAR, 0), (0, FAR):
            image = program.image(kernel.census, objects + base, constants)
            versions.append((program.state_of(kernel.root, image, root + base), image))
        (state, image), *others = versions
        self.segments[root], self._start_tables = bytearray(state), image.tables
        self._add(image.data)
        for pointers, (other_state, other) in zip(
            (self.pointers, self.constant_pointers), others, strict=True
        ):
            pointers += [*_differing(root, state, other_state), *_differing(objects, image.data, other.data)]
        thread = ThreadState()
        thread.image, thread.position_bytes = objects, max(kernel.position_bytes, WORD)
        thread.image_digest = stage.runner._thread.image_digest
        return thread

    def _add_thread(self, stage: Stage, thread: ThreadState) -> int:
        """The heap comes last, since a walk takes all that lies above a position to be new."""
        start = self._reserve(ctypes.sizeof(thread))
        thread.heap_top = self._reserve(stage.runner._thread.heap_end - stage.runner._thread.heap_top)
        thread.heap_end = thread.met = self._reserve(2 * WORD * MAX_MET)
        thread.lowest_write, thread.call = -1, FIRST_CALL
        self.segments[start] = bytearray(thread)
        names = "image", "heap_top", "heap_end", "met"
        self.pointers += [start + getattr(ThreadState, name).offset for name in names]
        return start

    def _add_tables(self, tables: list[int], pointers: list[int]) -> int:
        """A `layout.Tables`. Every other word of its list is an address."""
        words = self._add(array.array("q", tables).tobytes())
        pointers += range(words + WORD, words + WORD * len(tables), 2 * WORD)
        start = self._add(array.array("q", [words, len(tables)]).tobytes())
        self.pointers.append(start)
        return start

    def _add_record(self, record: Record) -> int:
        self._moved[address_of(record)] = start = self._add(bytes(record))
        words = memoryview(self.segments[start]).cast("q")
        for holder, name, item in _buffers_in(record):
            if address := getattr(holder, name):
                offset = address_of(holder) - address_of(record) + getattr(type(holder), name).offset
                words[offset // WORD] = self._target_of(address, holder, name, item)
                self.pointers.append(start + offset)
        return start

    def _target_of(self, address: int, holder: Record, name: str, item: Any) -> int:
        """Where that which a buffer points to has gone. It is added if it is new."""
        if address in self._moved:
            return self._moved[address]
        if room := type(holder).rooms.get(name):
            return self._add_block(address, room.words * WORD, room.is_zeroed)
        if (memory := _memory_at(address)) is None:
            return self._add_record(most_derived(item, self._entries).from_address(address))
        if memory is self._heap:
            raise AssertionError(f"{type(holder).__name__}.{name} points into the heap, which is not carried")
        if memory.address not in self._moved:
            self._add_block(memory.address, memory.size, is_zeroed=True)
        return self._moved[memory.address] + address - memory.address

    def _add_block(self, address: int, size: int, is_zeroed: bool) -> int:
        self._moved[address] = start = self._add(ctypes.string_at(address, size).rstrip(b"\0"), size)
        if is_zeroed:
            self.scratch[start] = size
        return start


def _differing(start: int, first: bytes | bytearray, second: bytes | bytearray) -> Iterable[int]:
    pairs = zip(array.array("q", first), array.array("q", second), strict=True)
    return (start + place * WORD for place, (one, other) in enumerate(pairs) if one != other)


def _buffers_in(record: Record) -> Iterator[tuple[Record, str, Any]]:
    """Each buffer of a record and of the records inside it: its holder, its name, and its kind of item."""
    for name, kind in type(record).kinds.items():
        if typing.get_origin(kind) is Buffer:
            yield record, name, typing.get_args(kind)[0]
        elif isinstance(kind, type) and issubclass(kind, Record):
            yield from _buffers_in(getattr(record, name))


def _memory_at(address: int) -> Memory | None:
    return next((each for each in mapped.values() if 0 <= address - each.address < each.size), None)
