"""A thread's worker and its memory, in which Python places the root and calls a kernel's entry points."""

import array
import ctypes
import hashlib
import math
from collections.abc import Sequence
from typing import Any, Self, cast

from plywise.compiler.layout import Image
from plywise.compiler.native import SHARES_IMAGE, WORD, Record, Room, Signal, items_at
from plywise.compiler.program import EntryPoint, Outgrown
from plywise.compiler.refusal import Fault
from plywise.compiler.runtime import ENDLESS_LOOP, Memory, thread_state
from plywise.game import Game
from plywise.rules import traits
from plywise.rules.contract import MAX_MOVES
from plywise.rules.valuation import Valuation
from plywise.runtime.compiled.worker import MAX_PLY, NO_LIMIT
from plywise.runtime.interpreter import Interpreter
from plywise.runtime.kernel import CACHE_LINE, Kernel
from plywise.runtime.system_memory import ARENAS_BYTES, LIST_BYTES, STACK_BYTES
from plywise.runtime.watchdog import endless_loop

MAX_ROOM = 1 << 20
"""The most moves that the positions along one line may have between them."""
IMAGE_BYTES = 256 << 20
"""Room for the objects of the root."""


class Faulted(Exception):
    """Compiled code gave up. The worker's `path` holds the labels of the moves that led there."""

    def __init__(self, fault: Fault, runner: Any) -> None:
        self.fault, self.runner = fault, runner


class Workspace:
    """A `Worker` of the class that a kernel needs, and the memory that it points to."""

    def __init__(
        self, kernel: Kernel, extra_bytes: int = 0, after: Self | None = None, most_room: int = MAX_ROOM
    ) -> None:
        """It may take over the memory of one that is done with, which saves finding the pages again."""
        self.kernel, self.worker = kernel, kernel.worker_kind()
        self.is_left_behind = False
        """Whether its thread could not be stopped, so that its memory is not free to be used again."""
        size, has_arena = max(kernel.position_bytes, WORD), kernel.program.has_arena
        stack_bytes = ARENAS_BYTES if has_arena or size * MAX_MOVES > STACK_BYTES else STACK_BYTES
        room = max(min(most_room, stack_bytes // size), 2 * MAX_PLY)
        has_slots = kernel.program.signature or kernel.program.tunables
        image_bytes = IMAGE_BYTES if has_arena or kernel.program.move is not None or has_slots else 0
        needed = image_bytes + room * size + LIST_BYTES + extra_bytes
        heap = None if after is None else after._give_up_memory(needed)
        is_reused = heap is not None
        self._heap: Memory = heap or Memory(needed)
        self._thread = thread_state(self._heap)
        self._thread.image, self._thread.position_bytes = self._heap.address, size
        self._thread.heap_top += image_bytes
        for name, buffer in {"root": Room(size // WORD), **kernel.worker_kind.rooms}.items():
            setattr(self.worker, name, self._thread.heap_top)
            if is_reused and buffer.is_zeroed:
                ctypes.memset(self._thread.heap_top, 0, buffer.words * WORD)
            self._thread.heap_top += math.ceil(buffer.words * WORD / CACHE_LINE) * CACHE_LINE
        self.worker.room, self.worker.players = room, int(kernel.root.players)
        self.worker.modelled = sum(1 << player for player in kernel.root.__anatomy__.policies)
        self.worker.node_limit = self.worker.next_look = NO_LIMIT
        self.interpreter = None if kernel.compiled else Interpreter(kernel)
        self.adopt(kernel.valuation)
        self.set_root(kernel.root)

    def adopt(self, valuation: Valuation) -> None:
        """Say how values are compared."""
        worker, squeeze = self.worker, valuation.squeeze
        even_estimate = valuation.even_estimate if traits.has_evaluation(self.kernel.root) else 0
        worker.even, worker.even_estimate = float(valuation.even), float(even_estimate)
        worker.least_estimate, worker.most_estimate = squeeze.least, squeeze.most
        worker.knee, worker.is_plain = squeeze.knee, valuation.is_plain

    def _give_up_memory(self, needed: int) -> Memory | None:
        """Its memory, if that will do for another. If not, it goes back before more is taken."""
        heap: Memory | None = vars(self).pop("_heap", None)
        return heap if heap and heap.size == needed and not self.is_left_behind else None

    def set_root(self, position: Game) -> None:
        """Start the next call from another position of the same layout."""
        if self.interpreter is not None:
            position = self.interpreter.stand_in(position)
        self._place(self._image_of_root(position))

    def _image_of_root(self, position: Game) -> Image:
        program, address = self.kernel.program, self.worker.root
        image, start = program.image(self.kernel.census, self._heap.address), address - self._heap.address
        state = program.state_of(position, image, address)
        self._heap.bytes[start : start + len(state)] = state
        if SHARES_IMAGE in program.parameters:
            anywhere = program.image(self.kernel.census)
            anywhere.position(position, program.fields)
            self._thread.image_digest = int.from_bytes(hashlib.blake2b(anywhere.data, digest_size=7).digest())
        return image

    def _place(self, image: Image) -> None:
        if len(image.data) > IMAGE_BYTES:
            raise self.kernel.refusal(f"the objects of a position take over {IMAGE_BYTES >> 20} MB")
        self._heap.bytes[: len(image.data)] = image.data
        if fault := self.kernel.program.index(image.tables, self._thread):
            raise Faulted(fault, self)

    def call(self, entry: EntryPoint, record: Record | None = None) -> None:
        """Run an entry point on the worker, or on another record. Raises its `Signal`, or `Faulted`."""
        try:
            fault = self.kernel.program.run(entry, self._thread, self.worker if record is None else record)
        except Outgrown:
            self.kernel.enlarge_arena()
            raise
        if fault is not None and fault.reason == ENDLESS_LOOP:
            raise endless_loop(fault.file, fault.line)
        if fault is not None:
            signals = {signal.__name__: signal for signal in Signal.__subclasses__()}
            raise signals[fault.signal]() if fault.signal else Faulted(fault, self)

    def words(self, buffer: str, count: int) -> list[int]:
        """The start of one of the worker's buffers."""
        return cast(list[int], items_at(getattr(self.worker, buffer), count))

    def set_words(self, buffer: str, words: Sequence[int]) -> None:
        """Fill the start of one of the worker's buffers that has a `Room`."""
        start = (getattr(self.worker, buffer) - self._heap.address) // WORD
        self._heap.words[start : start + len(words)] = array.array("q", words)
