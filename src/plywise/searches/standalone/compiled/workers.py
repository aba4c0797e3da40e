"""What the runtime does for Python's searches: it makes a worker, keeps the account, and frees the memory."""

import math
from typing import Any

from plywise.compiler.native import (
    WORD,
    Buffer,
    Item,
    allocate,
    buffer_at,
    fence,
    heap_mark,
    location,
    set_thread_word,
    unoptimised,
)
from plywise.rules.valuation import Valuation
from plywise.runtime.compiled import clock
from plywise.runtime.limits import Limits
from plywise.searches.standalone.compiled.query import Method, Query


@unoptimised
def fresh_worker(query: Query, template: Any) -> Any:
    """Make `query.searcher` a copy of a worker, with the root's past and with clean rooms, and return it."""
    words, source = buffer_at(int, location(query.searcher)), buffer_at(int, location(template))
    for at in range(query.worker_words):
        words[at] = source[at]
    for at in range(query.zeroed_count):
        zero(words[query.zeroed[2 * at]], query.zeroed[2 * at + 1])
    fence()
    worker, given = query.searcher[0], query.worker[0]
    worker.past, worker.past_repeats, worker.clock = given.past, given.past_repeats, query.clock
    return worker


def zero(address: int, count: int) -> None:
    """Clear some words."""
    words = buffer_at(int, address)
    for at in range(count):
        words[at] = 0
    fence()


def zeroed(kind: type[Item], count: int) -> Buffer[Item]:
    """Room for some items, all of whose words are 0."""
    start = heap_mark()
    items = allocate(kind, count)
    zero(start, (heap_mark() - start) // WORD)
    return items


def free_since(mark: int) -> None:
    """Free all that has been allocated since `heap_mark` gave `mark`, which must include no plan's object."""
    fence()
    set_thread_word("heap_top", mark)


class Account:
    """The nodes and the time of one call."""

    def __init__(self, query: Query) -> None:
        self._query, self.nodes, self._start = query, 0, clock.now(query.searcher[0])

    @property
    def seconds(self) -> float:
        """The time since the call began."""
        return clock.now(self._query.searcher[0]) - self._start

    def start(self, limits: Limits, spared: int, share: float = 1.0) -> None:
        """Have the worker stop at a share of some limits, or at `spared` nodes if the time is up first."""
        worker = self._query.searcher[0]
        worker.nodes, worker.node_limit = 0, limits.nodes_left(self.nodes, share)
        worker.spared_nodes, worker.is_out_of_time = spared, False
        worker.deadline = math.inf if limits.time is None else self._start + limits.time * share
        worker.next_look, worker.stride = 0, 1

    def finish(self) -> None:
        """Count what the worker has done since `start`."""
        self.nodes += self._query.searcher[0].nodes


class Values:
    """What a result needs to know of a method."""

    compiled = True

    def __init__(self, method: Method) -> None:
        self.valuation = Valuation(method.even, method.even_estimate, method.is_plain, method.is_levelled)
        self.is_averaged = method.is_averaged
