"""A thread's side of its limits. `runtime/threads.py` keeps the time, and stops it through `node_limit`.

Where there is no Python, the thread looks at a clock itself, about once a millisecond.
"""

from plywise.compiler.native import call_back, fetch_add, inline, out_of_line, parameter
from plywise.runtime.compiled.worker import NO_LIMIT, Stopped, Worker

KEEPS_ITS_OWN_TIME = "keeps its own time"
KEEPS_TIME = parameter(KEEPS_ITS_OWN_TIME)
BETWEEN_LOOKS, LONGEST_STRIDE = 0.001, 1 << 12


@inline
def count_node(worker: Worker) -> None:
    """Every search counts its moves, and is stopped, here."""
    nodes = worker.nodes
    if KEEPS_TIME and nodes >= worker.next_look:
        _look(worker)
    if nodes >= worker.node_limit:
        raise Stopped
    worker.nodes = nodes + 1


@inline
def look_if_own(worker: Worker) -> None:
    """For long steps that are no nodes: look at the clock, if the thread keeps its own time."""
    if KEEPS_TIME:
        _look(worker)


@inline
def now(worker: Worker) -> float:
    """The time by the thread's own clock, in seconds."""
    return call_back(worker.clock) * 1e-9


@out_of_line
def _look(worker: Worker) -> None:
    time = now(worker)
    is_soon = time - worker.last_look < BETWEEN_LOOKS
    worker.stride = min(2 * worker.stride, LONGEST_STRIDE) if is_soon else max(worker.stride // 2, 1)
    worker.last_look, worker.next_look = time, worker.nodes + worker.stride
    if time >= worker.deadline:
        worker.next_look = NO_LIMIT
        run_out(worker)


@inline
def run_out(worker: Worker) -> None:
    """The time is up, so the thread stops at once unless it is spared. Python runs this too."""
    worker.is_out_of_time = True
    if (allowed := worker.spared_nodes) < worker.node_limit:
        worker.node_limit = allowed


@inline
def set_limit(worker: Worker, nodes: int) -> None:
    """Change the node limit. The flag is read afterwards, so that a stop is never overwritten."""
    worker.node_limit = nodes
    if fetch_add(worker, "is_out_of_time", 0):
        worker.node_limit = 0


@inline
def ration(worker: Worker, nodes: int) -> int:
    """Allow only so many more nodes, and return the limit to go back to."""
    limit = worker.node_limit
    set_limit(worker, min(limit, worker.nodes + nodes))
    return limit


@inline
def release(worker: Worker) -> None:
    """The search has a move, so it need no longer be spared when the time is up."""
    worker.spared_nodes = 0
    set_limit(worker, worker.node_limit)
