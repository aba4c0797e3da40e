"""What an `Engine` offers to the method that answers a call, and keeps from one call to the next."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from plywise.compiler.program import EntryPoint
from plywise.rules.provenance import GameKey
from plywise.runtime.fallback import Answer, Job, run_job
from plywise.runtime.kernel import Kernel
from plywise.runtime.runner import Runner
from plywise.runtime.scale import Scale
from plywise.runtime.threads import SearchThreads
from plywise.searches.core.knowledge import EndgameTables
from plywise.searches.core.request import SearchRequest
from plywise.searches.core.shared_table import SharedTable

Kept = TypeVar("Kept")


class EngineState:
    """An engine's settings and memory, with the threads and the game of the call in hand."""

    def __init__(self, threads: int, table_mb: float, interpreted: bool) -> None:
        self.thread_count, self.table_mb, self.interpreted = threads, table_mb, interpreted
        self.threads = SearchThreads()
        self.game: GameKey | None = None
        self.table: SharedTable | None = None
        self._scale: Scale | None = None
        self._runners: list[Runner] = []
        self._kept: tuple[object, Any] | None = None

    def run_job(
        self, request: SearchRequest, entries: Sequence[EntryPoint], job: Job[Answer], **options: Any
    ) -> Answer:
        """`fallback.run_job` for a request's position and model."""
        root, game, model = request.position, self.game, request.model
        rules = game.fingerprint if game is not None and game.position is root else None
        inputs = None if model is None else model._kernel_inputs
        options |= {"inputs": inputs, "rules": rules, "threads": self.threads}
        return run_job(root, entries, job, self.interpreted, **options)

    def repeatably(self, search: Callable[[], Answer]) -> Answer:
        """`SearchThreads.repeatably`. Several threads never repeat a search, so they keep what they have."""
        return self.threads.repeatably(search, self.clear) if self.thread_count == 1 else search()

    def kept(self, subject: object, make: Callable[[], Kept]) -> Kept:
        """What `make` gave when this subject was last asked for. Another subject takes its place."""
        if self._kept is None or self._kept[0] != subject:
            self._kept = None  # Its memory is given back before more is taken.
            self._kept = subject, make()
        kept: Kept = self._kept[1]
        return kept

    def runners(self, kernel: Kernel, purpose: object, endgames: EndgameTables | None = None) -> list[Runner]:
        """One for each thread, with the table. It keeps its entries for the same program and purpose.

        They take over the memory of those that were last given out, which must not be used again.
        """
        self.table = self.table or SharedTable(self.table_mb)
        if self._scale is not None and self._scale.generation is not None:
            self.table.clear()  # Its scores have labels, which only that scale can read.
        self._scale = kernel.scale
        self.table.begin((kernel.rules, kernel.program, kernel.valuation, purpose, endgames))
        earlier = iter(self._runners)
        count = self.thread_count if kernel.compiled else 1
        self._runners = runners = [Runner(kernel, after=next(earlier, None)) for _ in range(count)]
        for thread, runner in enumerate(runners):
            self.table.attach(runner.worker, thread)
            runner.worker.threads = count
            runner.attachment = None if endgames is None else endgames.attach(runner)
        return runners

    def inherit(self, other: "EngineState") -> None:
        """Take the memory of a state that is done with, but nothing that it has found."""
        self.table, self._runners = other.table, other._runners
        self.clear()

    def clear(self) -> None:
        """Forget what earlier calls found."""
        self._kept = None
        if self.table is not None:
            self.table.clear()
