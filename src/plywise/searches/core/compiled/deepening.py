"""Iterative deepening, with several best lines if they are asked for: the driver of every search to a depth.

An algorithm's entry point calls `prepare`, and then `search_deeper` until that returns False. So a whole
search is one native call, which Python stops through the node limit. `core/reports.py` reads the results.
"""

from collections.abc import Callable
from typing import Any

from plywise.compiler import native
from plywise.compiler.native import heap_mark, heap_release, inline, unoptimised
from plywise.runtime.compiled import clock
from plywise.runtime.compiled.worker import MAX_PLY, NO_MOVE, Stopped
from plywise.searches.core.compiled.state import DepthFirstWorker, Line, LineAddress

LineSearch = Callable[[Any, Line, int], None]
"""Searches the root to `worker.depth`, and fills in a line. It is also told which of the lines that is."""


@unoptimised
def prepare(worker: DepthFirstWorker) -> None:
    """Make room for the lines. Whatever is allocated after this lasts only until the next `restart`."""
    state = worker.deepening
    state.best = native.allocate(LineAddress, state.line_count)
    state.found = native.allocate(LineAddress, state.line_count)
    for number in range(2 * state.line_count):
        line = native.allocate(Line, 1)
        line[0].labels, line[0].moves = native.allocate(int, MAX_PLY), native.allocate(int, MAX_PLY)
        line[0].length = 0
        (state.found if number % 2 else state.best)[number // 2] = line
    state.heap_mark = heap_mark()


@unoptimised
def restart(worker: DepthFirstWorker) -> None:
    """Go back to the root, from wherever the last search of it has stopped."""
    heap_release(worker.deepening.heap_mark)
    worker.path_length = 0
    native.copy_into(worker.positions[0], worker.root[0])


@inline
def search_deeper(worker: DepthFirstWorker, search: Callable[[Any], None]) -> bool:
    """Search the next depth and report it. Returns False if there is none, or if its result is final."""
    state = worker.deepening
    if state.depth >= state.last_depth:
        return False
    worker.depth = state.depth + 1
    search(worker)
    state.depth += 1
    worker.costs[state.depth] = worker.nodes
    state.growth = float(worker.nodes) / float(max(worker.costs[state.depth >> 1], 1))
    clock.release(worker)
    report(worker)
    return not is_final(worker)


@inline
def search_lines(worker: DepthFirstWorker, search: LineSearch) -> None:
    """Find the best few lines. Each is a search of the root without the first moves of those before."""
    state, was_restricted = worker.deepening, worker.is_restricted
    for number in range(state.line_count):
        worker.first_move, worker.leader = _first_move(worker), NO_MOVE
        search(worker, state.found[number][0], number)
        if state.line_count > 1:
            _set_aside(worker, number)
    for number in range(state.line_count if state.line_count > 1 else 0):
        worker.allowed[state.found[number][0].labels[0]] = True
    worker.is_restricted, worker.leader = was_restricted, NO_MOVE


@unoptimised
def report(worker: DepthFirstWorker) -> None:
    """The lines that have just been found become the best ones."""
    state = worker.deepening
    state.best, state.found, state.reports = state.found, state.best, state.reports + 1
    if state.on_report and native.call_back(state.on_report):
        raise Stopped


@unoptimised
def is_final(worker: DepthFirstWorker) -> bool:
    """Whether a deeper search would be of no use.

    An exact search goes on after a proof that is not settled, since an earlier move may win as much.
    """
    state, is_settled, is_decided = worker.deepening, True, not worker.exact
    for number in range(state.line_count):
        line = state.best[number][0]
        is_settled &= line.is_settled
        is_decided &= line.is_proven and state.depth > state.proof_margin * (line.length - 1)
    return state.reports > 0 and (is_settled or is_decided)


@unoptimised
def _first_move(worker: DepthFirstWorker) -> int:
    """The best move of the last depth that is still allowed."""
    for number in range(worker.deepening.line_count):
        line = worker.deepening.best[number][0]
        if line.length and (not worker.is_restricted or worker.allowed[line.labels[0]]):
            return line.labels[0]
    return NO_MOVE


@unoptimised
def _set_aside(worker: DepthFirstWorker, number: int) -> None:
    """Leave the newest line's move out of the next search, and move the line up to its rank."""
    found = worker.deepening.found
    worker.allowed[found[number][0].labels[0]], worker.is_restricted = False, True
    while number and found[number][0].score > found[number - 1][0].score:
        found[number], found[number - 1] = found[number - 1], found[number]
        number -= 1
