"""What an engine remembers between calls: the transposition table, and each thread's history of moves."""

import abc

from plywise.compiler.native import WORD
from plywise.compiler.runtime import Memory
from plywise.searches.core.compiled.ordering import HISTORY_WORDS
from plywise.searches.core.compiled.state import CORRECTION_WORDS, EVAL_CACHE_WORDS, DepthFirstWorker
from plywise.searches.core.compiled.table import AGE_BITS, BUCKET_WORDS

AGES = 1 << AGE_BITS
SALT_STEP, SALT_MASK = 0x3C6EF372FE94F82B, (1 << 63) - 1
MEMORY_WORDS = HISTORY_WORDS + EVAL_CACHE_WORDS + CORRECTION_WORDS
"""What each thread remembers beside the table."""


def buckets_in(megabytes: float) -> int:
    """The size of a table."""
    return max(1, int(megabytes * (1 << 20)) // (BUCKET_WORDS * WORD))


class Ageing(abc.ABC):
    """Which of a table's entries count. This is a plan: see `plans.py`.

    Clearing changes the salt in the entries' check words, so that it takes no time.
    """

    def __init__(self, buckets: int) -> None:
        self.buckets, self._age, self._first_age, self._salt = buckets, 1, 1, SALT_STEP
        self._subject: object = None

    def begin(self, subject: object) -> None:
        """Get ready for a search. Entries are kept only for the same subject."""
        if subject != self._subject:
            self.clear()
            self._subject = subject
            return
        self._age += 1
        if self._age == AGES:
            self._age, self._first_age = 1, 0

    def clear(self) -> None:
        """Forget every entry. The next search is the same, node for node, as on a new table."""
        if self._subject is None:
            return
        self._zero_histories()
        self._subject, self._salt = None, (self._salt + SALT_STEP) & SALT_MASK
        self._age += 1
        if self._age >= AGES or self._first_age == 0:
            self._zero_entries()
            self._age = 1
        self._first_age = self._age

    def stamp(self, worker: DepthFirstWorker) -> None:
        """Have a worker's entries be of the search that has just begun."""
        table = worker.table
        table.buckets, table.age, table.first_age, table.salt = (
            self.buckets,
            self._age,
            self._first_age,
            self._salt,
        )

    @abc.abstractmethod
    def _zero_entries(self) -> None: ...

    @abc.abstractmethod
    def _zero_histories(self) -> None: ...


class SharedTable(Ageing):
    """The memory of a table, and of each thread's history."""

    def __init__(self, megabytes: float) -> None:
        super().__init__(buckets_in(megabytes))
        self._memory = Memory(self.buckets * BUCKET_WORDS * WORD, huge_pages=True)
        self._histories: dict[int, Memory] = {}
        self._is_resident = False

    def begin(self, subject: object) -> None:
        """The memory is first made resident, or the search would wait for the system to find each page."""
        if not self._is_resident:
            self._memory.zero()
            self._is_resident = True
        super().begin(subject)

    def attach(self, worker: DepthFirstWorker, thread: int = 0) -> None:
        """Let a worker use the table, and the history of one thread."""
        if thread not in self._histories:
            self._histories[thread] = Memory(MEMORY_WORDS * WORD)
        worker.history, worker.table.words = self._histories[thread].address, self._memory.address
        self.stamp(worker)

    def _zero_entries(self) -> None:
        self._memory.zero()

    def _zero_histories(self) -> None:
        for history in self._histories.values():
            history.zero()
