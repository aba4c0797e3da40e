"""`Searcher`: the transposition table and the threads that serve one call after another.

`Engine` wraps one, and adds the checking of arguments and the admission of books, models and endgame tables.
Opening books are built and verified with a bare one, so that `books/` need not import `engine/`.
"""

import contextlib
import os
import threading
from collections.abc import Iterator

from plywise.game import Game, RulesError, SettingError
from plywise.game.quantities import check_amount, check_count
from plywise.runtime.compiled.worker import MAX_THREADS
from plywise.runtime.limits import Limits
from plywise.runtime.system_memory import installed_megabytes
from plywise.runtime.threads import SearchThreads
from plywise.runtime.watchdog import watching
from plywise.searches.call import Call
from plywise.searches.core.engine_state import EngineState

DEFAULT_TABLE_MB = 64


class Searcher:
    """Runs one call at a time. Its arguments are those of `Engine`."""

    def __init__(self, threads: int, table_mb: float, interpreted: bool = False) -> None:
        check_count("threads", threads, least=1, most=MAX_THREADS)
        check_amount("table_mb", table_mb, "megabytes")
        if table_mb >= (installed := installed_megabytes()):
            raise SettingError(f"table_mb is {table_mb:g}, but this machine has {installed:.0f} MB")
        self.state = EngineState(threads, table_mb, interpreted)
        self._busy, self._process = threading.Lock(), os.getpid()

    def clear(self) -> None:
        """Forget what earlier calls found."""
        self._acquire()
        try:
            self.state.clear()
        finally:
            self._busy.release()

    @contextlib.contextmanager
    def call(self, position: Game, limits: Limits) -> Iterator[Call]:
        """Reserve the searcher for a call about `position`. Once it is overdue, a watchdog follows it."""
        self._acquire()
        try:
            call = Call(position, self.state)
            self.state.threads = SearchThreads(limits)
            with watching(limits.time):
                try:
                    yield call
                except (RulesError, LookupError) as error:
                    call.blame_unseen_state(error)
                    raise
        finally:
            self._busy.release()

    def _acquire(self) -> None:
        if self._process != os.getpid():
            if self._busy.locked():  # The fork has left the thread that was searching behind.
                self.state.clear()
            self._busy, self._process = threading.Lock(), os.getpid()
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("this Engine is already searching: give each thread an Engine of its own")
